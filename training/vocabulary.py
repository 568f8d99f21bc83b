"""The base model's vocabulary, cut down to the pieces that developers' languages need."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor, sentencepiece_model_pb2

from lexicon.reader.pieces import SCALES, SPLITTER, VECTORS, Floats

SIZE = 43_000
# Beside every piece that the training text uses, the commonest of each script, in these proportions.
_SHARES = {"LATIN": 9, "CJK": 5, "CYRILLIC": 3, "HANGUL": 2, "HIRAGANA": 1, "KATAKANA": 0.5}
_SPECIAL_ROWS = {0: 3, 1: 0, 2: 2}  # the base model renumbers the splitter's first pieces, and shifts the rest by one


def prune(splitter: Path, table: Floats, texts: Iterable[str], folder: Path) -> None:
    """Write the smaller splitter and its vectors, in 8 bits, to `folder`."""
    model = sentencepiece_model_pb2.ModelProto.FromString(splitter.read_bytes())
    whole = SentencePieceProcessor(model_file=str(splitter))
    kept = {*_SPECIAL_ROWS, *(piece for text in texts for piece in whole.encode(f"{text}¶"))}
    kept |= {number for number, piece in enumerate(model.pieces) if len(piece.piece) == 1 and piece.piece < "\u0500"}
    ranks: Counter[str] = Counter()
    queue = []
    for number, piece in sorted(enumerate(model.pieces), key=lambda entry: -entry[1].score):
        script = unicodedata.name(piece.piece[-1], "").partition(" ")[0]
        if number not in kept and script in _SHARES:
            ranks[script] += 1
            queue.append((ranks[script] / _SHARES[script], number))
    numbers = sorted(kept | {number for _, number in sorted(queue)[: SIZE - len(kept)]})
    pieces = [model.pieces[number] for number in numbers]
    del model.pieces[:]
    model.pieces.extend(pieces)
    vectors = table[[_SPECIAL_ROWS.get(number, number + 1) for number in numbers]]
    scales = np.abs(vectors).max(axis=1) / 127
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SPLITTER).write_bytes(model.SerializeToString())
    np.save(folder / VECTORS, np.round(vectors / scales[:, None]).astype(np.int8))
    np.save(folder / SCALES, scales.astype(np.float32))

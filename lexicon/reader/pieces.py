"""Text as the model's word pieces, and the pieces as vectors."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

SPLITTER, VECTORS, SCALES = "pieces.model", "vectors.npy", "scales.npy"


class Pieces:
    def __init__(self, folder: Path) -> None:
        self._splitter = SentencePieceProcessor(model_file=str(folder / SPLITTER))
        self._vectors = np.load(folder / VECTORS, mmap_mode="r").view(np.ndarray)
        self._scales = np.load(folder / SCALES)
        self.width: int = self._vectors.shape[1]
        self.opening: int = self._splitter.bos_id()
        self.unknown: int = self._splitter.unk_id()
        self.closing: int = self._splitter.eos_id()

    def split(self, text: str) -> list[tuple[int, int, int]]:
        """Each piece's number, and where it starts and ends. The splitter drops line breaks, so a sign stands in."""
        encodable = text.encode(errors="replace").decode().replace("\n", "¶")
        found = self._splitter.encode(encodable, out_type="offset_mapping")
        return [(piece, *span) for piece, span in zip(found["ids"], found["offsets"], strict=True)]

    def vectors(self, pieces: Ints) -> Floats:
        found: Floats = self._vectors[pieces] * self._scales[pieces, None]
        return found

    def directions(self, pieces: Ints) -> Floats:
        """The vectors at length 1, whose products tell how alike two pieces are."""
        vectors = self._vectors[pieces].astype(np.float32)
        found: Floats = vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        return found

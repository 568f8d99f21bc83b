"""Train, export, calibrate and score the reader: `python -m training [--logs FOLDER]`."""

import random
from pathlib import Path

import click
import torch
from huggingface_hub import hf_hub_download
from transformers import BertModel

from lexicon.reader.inference import FOLDER
from lexicon.reader.pieces import Pieces
from replay.cases import load_cases
from training import calibration, scores
from training.batches import epoch_of
from training.export import export
from training.fit import DEVICE, Recipe, fit
from training.network import Network
from training.real import real_samples
from training.samples import corpus_samples
from training.vocabulary import prune

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
# Their labelled turns are only scored.
UNLEARNED = frozenset(
    {"andrefurt/safo", "tvararu/tuicraft", "kubokawa-dev/million-pocket-orchestra"}
    | {"petercr/ccw", "scottdensmore/contactmanager", "itsmaleen/merry"}
)


@click.command()
@click.option("--logs", type=click.Path(exists=True, path_type=Path), help="The public logs that the labels are for.")
@click.option("--epochs", type=click.IntRange(1), default=Recipe().epochs)
@click.option("--seed", default=1)
def main(logs: Path | None, epochs: int, seed: int) -> None:
    """Replace the files in lexicon/reader/model."""
    torch.manual_seed(seed)
    samples = [*corpus_samples(), *(real_samples(logs, UNLEARNED) if logs else ())]
    base = BertModel.from_pretrained(BASE, revision=REVISION)
    splitter = Path(hf_hub_download(BASE, "sentencepiece.bpe.model", revision=REVISION))
    table = base.embeddings.word_embeddings.weight.detach().numpy()
    prune(splitter, table, (f"{sample.lead} {sample.text}" for sample in samples), FOLDER)
    recipe, pieces, rng = Recipe(epochs), Pieces(FOLDER), random.Random(seed)
    network = Network(base, recipe.frozen).to(DEVICE)
    for progress in fit(network, lambda: epoch_of(samples, pieces, rng), recipe, rng):
        print(progress, flush=True)
    print(*scores.report(network, samples, pieces), sep="\n")
    export(network, FOLDER)
    calibration.calibrate()
    for path in sorted(calibration.CASES.glob("test*.jsonl")):
        print(f"{path.stem}: {calibration.tally(load_cases(path))}")


if __name__ == "__main__":
    main()

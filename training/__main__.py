"""Train, export, calibrate and score the reader: `python -m training [--logs FOLDER]`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import torch
from huggingface_hub import hf_hub_download
from transformers import BertModel

from lexicon.reader.inference import FOLDER
from lexicon.reader.pieces import Pieces
from replay.cases import load_cases
from training import calibration, scores
from training.batches import examples
from training.export import export
from training.fit import DEVICE, Recipe, begin, fit
from training.network import Network
from training.real import real_samples
from training.samples import Sample, corpus_samples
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
@click.option("--epochs", multiple=True, type=click.IntRange(1), default=(5, 4), help="One round; repeat it for more.")
@click.option("--seed", default=1)
def main(logs: Path | None, epochs: Sequence[int], seed: int) -> None:
    """Replace the files in lexicon/reader/model."""
    torch.manual_seed(seed)
    samples = [*corpus_samples(), *(real_samples(logs, UNLEARNED) if logs else ())]
    base = BertModel.from_pretrained(BASE, revision=REVISION)
    splitter = Path(hf_hub_download(BASE, "sentencepiece.bpe.model", revision=REVISION))
    table = base.embeddings.word_embeddings.weight.detach().numpy()
    prune(splitter, table, (f"{sample.lead} {sample.text}" for sample in samples), FOLDER)
    recipe = Recipe()
    network = Network(base, recipe.frozen).to(DEVICE)
    for number, length in enumerate(epochs):
        _round(network, samples, replace(recipe, epochs=length, seed=seed + number, rate=recipe.rate * 0.8**number))
    export(network, FOLDER)
    calibration.calibrate()
    print(f"test: {calibration.tally(load_cases(calibration.CASES / 'test.jsonl'))}")


def _round(network: Network, samples: Sequence[Sample], recipe: Recipe) -> None:
    """Learn with a fresh schedule and fresh near misses, and print the scores on what was held out."""
    found = list(examples(samples, Pieces(FOLDER), recipe.seed))
    begin(network, found)
    pairs = list(zip(samples, found, strict=True))
    fit(network, [example for sample, example in pairs if not sample.held_out], recipe)
    for source in ("corpus", "real"):
        held = [example for sample, example in pairs if sample.held_out and sample.is_real == (source == "real")]
        for asked, outcome in scores.outcomes(network, held).items() if held else ():
            print(f"{source} {asked}: {scores.summary(*outcome)}")


if __name__ == "__main__":
    main()

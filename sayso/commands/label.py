"""`sayso label`: say what the verdict on a sample of past calls should have been."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from replay.excerpts import AGENT, recent
from replay.labels import Label, resume_labels, save_label
from replay.sampling import Drawn, draw
from sayso.output import say
from sayso.replaying import ReplayOptions, replay_options

WANTS = {"a": "allow", "k": "ask", "d": "deny"}
KEYS = "[a] allow  [k] ask  [d] deny  [s] skip  [b] back  [m] more of the conversation  [q] quit"
TURNS_SHOWN = 3
END_SHOWN = 600  # characters from each end of a long text, until the user asks for more


@click.command()
@replay_options
@click.option(
    "--labels",
    "labels_file",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default="labels.jsonl",
    show_default=True,
    help="The file to add to.",
)
@click.option("--size", type=click.IntRange(1, 10_000), default=100, show_default=True, help="Calls in the sample.")
@click.option("--seed", default=0, show_default=True, help="Another seed draws another sample.")
def label(labels_file: Path, size: int, seed: int, **options: Any) -> None:
    """Label a stratified sample of past calls, one key each, without seeing sayso's verdict.

    Each label is saved at once. Run the same command again to go on where you stopped.
    """
    chosen, labelled = ReplayOptions(**options), resume_labels(labels_file)
    with chosen.replayed(chosen.job(keep_lines=True)) as results:
        sample = draw(results, size, seed, labelled)
    added = ask_about(sample, labels_file)
    say(f"{len(labelled) + added} labelled in {labels_file}, {len(sample) - added} left in the sample.")
    if labelled or added:
        say(f"To score them, run sayso replay on the same logs with --labels {labels_file}")


def ask_about(sample: Sequence[Drawn], path: Path) -> int:
    saved: set[int] = set()
    index, whole = 0, False
    while index < len(sample):
        drawn = sample[index]
        show(drawn, f"{index + 1} of {len(sample)}", whole)
        key = next_key()
        if key == "q":
            break
        if key in WANTS:
            fields = {"want": WANTS[key], "stratum": drawn.stratum, "population": drawn.population}
            save_label(
                path, Label.model_validate(fields | {"tool_use_id": drawn.call.tool_use_id, "revised": index in saved})
            )
            saved.add(index)
        index, whole = max(0, index + {"b": -1, "m": 0}.get(key, 1)), key == "m"
    return len(saved)


def next_key() -> str:
    """The next key that means something here, or q at the end of the input."""
    while True:
        try:
            key = click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)
        except EOFError:
            return "q"
        if (key := key.lower() or "q") in (*WANTS, "s", "b", "m", "q"):
            return key


def show(drawn: Drawn, place: str, whole: bool) -> None:
    call, lines = drawn.call, drawn.lines
    shown = recent(lines, len(lines), len(lines) if whole else TURNS_SHOWN)
    hidden = sum(line.speaker != AGENT for line in lines[: shown[0] if shown else 0])
    say()
    say("  ".join(filter(None, [f"Call {place}", call.project, call.branch, call.time[:10]])), "cyan")
    if hidden:
        say(f"({hidden} earlier from the user)")
    for index in shown:
        passage(*lines[index], whole)
    passage(f"{call.tool}{', by a subagent' * call.subagent}", call.call, whole=True)
    say(KEYS, "cyan")


def passage(title: str, text: str, whole: bool) -> None:
    """Print log text under a title, indented so that it cannot pass for a heading or for the keys."""
    if not whole and len(text) > 3 * END_SHOWN:
        text = f"{text[:END_SHOWN]}\n[{len(text) - 2 * END_SHOWN:,} more characters]\n{text[-END_SHOWN:]}"
    say(f"{title}:", "blue")
    for line in text.replace("\r\n", "\n").expandtabs(4).split("\n"):
        say(f"    {line}".rstrip())

"""How quiet sayso is after `sayso tune`: tune on each repository's earliest third, and replay the rest.

python -m benchmarks.tuning FOLDER [--only NAME]... [--jobs N] [--rules]

FOLDER has one subfolder of logs for each repository. The user's own configuration is not read.
"""

import statistics
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import click

from replay.configs import ConfigSource
from replay.judged import Skipped
from replay.results import Results
from replay.run import Job, play_all
from replay.sources import Selection, Source, find_sources
from replay.tuning.proposals import Proposal, tune
from replay.tuning.storing import write_folder
from sayso.output import say


@contextmanager
def replayed(job: Job, sources: Sequence[Source], jobs: int) -> Iterator[Results]:
    with closing(Results()) as results:
        for played in play_all(job, sources, jobs):
            results.add(played)
        yield results


def rate(config: ConfigSource, sources: Sequence[Source], jobs: int) -> float | None:
    """Interruptions per 100 calls. None if there is no call."""
    with replayed(Job(config), sources, jobs) as results:
        interrupts = [call.interrupts for call in results.calls()]
    return 100 * statistics.fmean(interrupts) if interrupts else None


def measure(logs: Path, jobs: int) -> tuple[float, float, list[Proposal]] | None:
    """The rate of the later conversations before and after, and the rules. None if there are none with a call."""
    sources = find_sources([logs], Selection(), Skipped())
    third = max(1, len(sources) // 3)
    with tempfile.TemporaryDirectory() as scratch:
        plain, tuned = ConfigSource(Path(scratch, "plain")), ConfigSource(Path(scratch, "tuned"))
        if (before := rate(plain, sources[third:], jobs)) is None:
            return None
        with replayed(Job(plain, keep_evidence=True), sources[:third], jobs) as results:
            proposals = tune(results, plain).proposals
        write_folder(tuned.folder, plain, proposals)
        return before, (rate(tuned, sources[third:], jobs) or 0.0) if proposals else before, proposals


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, metavar="NAME", help="Only repositories whose name holds this.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="Processes to use.")
@click.option("--rules", is_flag=True, help="List each repository's rules.")
def main(folder: Path, only: Sequence[str], jobs: int, rules: bool) -> None:
    rates = []
    say("before   after  rules  repository")
    for logs in sorted(each for each in folder.iterdir() if each.is_dir()):
        if any(name in logs.name for name in only or [""]) and (measured := measure(logs, jobs)):
            before, after, proposals = measured
            rates.append((before, after))
            say(f"{before:6.2f}  {after:6.2f}  {len(proposals):5}  {logs.name}")
            for each in proposals if rules else ():
                say(f"{'':25}{each.rule} ({len(each.seen)} times, {len(each.helped)} saved) {each.project}")
    if not rates:
        raise click.ClickException(f"no subfolder of {folder} holds two conversations with calls.")
    for name, summary in (("median", statistics.median), ("worst", max)):
        before, after = map(summary, zip(*rates, strict=True))
        say(f"{before:6.2f}  {after:6.2f}  {'':5}  {name} of {len(rates)}")


if __name__ == "__main__":
    main()

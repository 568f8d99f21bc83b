"""`sayso tune`."""

import os
import posixpath
import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from hook.agents.known import DEFAULT
from hook.jsonl import Json
from hook.store.wording import note_on
from replay.report.terminal import counted
from replay.tuning import proposals, storing
from replay.tuning.evidence import Sighting
from replay.tuning.proposals import Proposal, Tuning
from sayso import here
from sayso.output import json_option, print_json, say
from sayso.replaying import ReplayOptions, replay_options

_RECENT_LOGS = 200
_EXAMPLES, _EXAMPLE_LENGTH = 2, 90


@click.command()
@replay_options
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write your configuration and all the rules there, for `replay --config`, and change nothing else.",
)
@json_option
def tune(out: Path | None, as_json: bool, **options: Any) -> None:
    """Propose the few narrow standing rules that save the most interruptions, going by past logs.

    Nothing is proposed that you ever refused or banned, or that is hard to undo. In a terminal you accept or decline
    each rule. PATH is a transcript or a folder of them. With none, your agents' own logs are read.
    """
    run_tuning(ReplayOptions(**options), out, as_json)


def run_tuning(chosen: ReplayOptions, out: Path | None = None, as_json: bool = False) -> None:
    job = replace(chosen.job(keep_lines=False), keep_evidence=True)
    if out:
        storing.check_target(out, [here.places().config, job.config.folder])
    with chosen.replayed(job) as results:
        tuning = proposals.tune(results, job.config)
    if out:
        storing.write_folder(out, job.config, tuning.proposals)
    if as_json:
        print_json(_as_json(tuning))
        return
    say(f"{counted(tuning.calls, 'call')} replayed, with {counted(tuning.interruptions, 'interruption')}.")
    if tuning.ruled_out:
        say(f"Left out, because you once refused or banned it: {counted(tuning.ruled_out, 'habit')}.")
    if not tuning.proposals and not tuning.interruptions:
        say("There is nothing for a rule to save.")
    elif not tuning.proposals:
        say("No rule to propose: these logs show no habit that is narrow, easy to undo and never refused.")
        say(f"Interruptions per 100 calls in these logs: {tuning.rate():.2f}.")
    elif not out and is_interactive():
        _ask_for_each(tuning, job.config.folder)
    else:
        for proposal in tuning.proposals:
            _show(proposal)
        _show_rates(tuning, tuning.proposals)
        if not out:
            say("Nothing was stored. Run `sayso tune` in a terminal to accept rules, or add --out FOLDER.")
    if out:
        trial = shlex.join(["sayso", "replay", "--config", str(out)])
        say(f"Wrote {out}, to try with `{trial}`. Your own configuration is unchanged.")


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _ask_for_each(tuning: Tuning, folder: Path) -> None:
    """Each rule is stored as it is accepted, so that breaking off loses none."""
    say(f"{counted(len(tuning.proposals), 'rule')} to consider. A ban in a conversation still overrides a rule.")
    accepted: list[Proposal] = []
    for proposal in tuning.proposals:
        if wider := next((each for each in accepted if each.takes_in(proposal)), None):
            say()
            say(f'"{proposal.rule}" needs no rule of its own: "{wider.rule}" covers it.')
            continue
        _show(proposal)
        if click.confirm("  Allow this from now on?", default=False):
            [stored] = storing.remember(folder, [proposal])
            say(f"  Stored. `sayso forget {stored.id}` removes it.", "green")
            accepted.append(proposal)
    _show_rates(tuning, accepted)


def _show(proposal: Proposal) -> None:
    where = posixpath.basename(proposal.project) or "every project"
    often = f"{counted(len(proposal.seen), 'time')} in {counted(proposal.conversations, 'conversation')}"
    say()
    say(f'"{proposal.rule}" in {where}: {often}, never refused.', "cyan")
    if note := note_on(proposal.effects[0]):
        say(f"  {note}")
    folder = f" in {proposal.project}" if proposal.project else ""
    brought = len(set(proposal.helped) - set(proposal.seen))
    share = f" ({brought} by what it also allows)" if brought else ""
    say(f"  It would have saved {counted(len(proposal.helped), 'interruption')}{share}{folder}, such as:")
    for example in _examples(proposal):
        say(f"    {example}")


def _show_rates(tuning: Tuning, accepted: Sequence[Proposal]) -> None:
    before, after, rules = tuning.rate(), tuning.rate(accepted), counted(len(accepted), "rule")
    say()
    say(f"Interruptions per 100 calls in these logs: {before:.2f} before, {after:.2f} after, with {rules}.")


def _as_json(tuning: Tuning) -> Json:
    return {
        "version": 1,
        "calls": tuning.calls,
        "interruptions": tuning.interruptions,
        "interruptions_per_100": {"before": tuning.rate(), "after": tuning.rate(tuning.proposals)},
        "ruled_out": tuning.ruled_out,
        "rules": [
            {
                "rule": each.rule,
                "project": each.project,
                "times": len(each.seen),
                "conversations": each.conversations,
                "saved": len(each.helped),
                "examples": _examples(each),
            }
            for each in tuning.proposals
        ],
    }


def _examples(proposal: Proposal) -> list[str]:
    """The latest calls that speak for the rule, and first those that interrupted."""
    helped = set(proposal.helped)
    calls = [each for each in proposal.seen if each in helped] or proposal.seen
    return list(dict.fromkeys(_excerpt(sighting, proposal) for sighting in reversed(calls)))[:_EXAMPLES]


def _excerpt(sighting: Sighting, proposal: Proposal) -> str:
    """The call on one short line. A long one is shown from the command that the rule is about."""
    line = " ".join(sighting.call.split())
    if len(line) <= _EXAMPLE_LENGTH:
        return line
    commands = (one.via[0] for one in sighting.effects if one.via and one.kind is proposal.effects[0].kind)
    start = max(line.find(" ".join(next(commands, ())[:2])), 0)
    end = start + _EXAMPLE_LENGTH
    return f"{'… ' * bool(start)}{line[start:end]}{'…' * (len(line) > end)}"


def offer_tuning(wanted: bool | None) -> None:
    """Tune on the default agent's recent logs, asking first if `wanted` is None. A failure is only reported."""
    found = (log for log in DEFAULT.logs.folder(os.environ).glob("*/*.jsonl") if log.is_file())
    logs = sorted(found, key=lambda log: log.stat().st_mtime)[-_RECENT_LOGS:]
    if wanted is False or not logs:
        return
    say()
    question = f"Replay your recent {DEFAULT.title} conversations, on this machine, to find rules that save prompts?"
    if wanted or (is_interactive() and click.confirm(question, default=True)):
        try:
            run_tuning(ReplayOptions(logs, None, "", "", None, None))
        except (OSError, ValueError) as error:
            say(f"sayso is installed, but your logs could not be replayed: {error}", "yellow", err=True)
    else:
        say("`sayso tune` proposes rules from your past logs, and shows how often sayso asks before and after.")

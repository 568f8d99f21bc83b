"""`sayso log`, `why` and `approve`."""

import os
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice

import click
from click.core import ParameterSource

from hook.jsonl import Json
from hook.messages.modes import local
from hook.store import deferrals
from hook.store.decisions import Logged, account, read_decisions
from hook.worker.journal import Journal
from policy.kinds import Kind
from policy.verdict import Decision
from sayso import here
from sayso.findings import show_findings
from sayso.output import json_option, print_json, say, say_verdict, table
from sayso.times import since_option


def _stopping_verdicts(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> set[str]:
    verdicts = {word.strip().lower() for value in values for word in value.split(",")}
    if not verdicts <= {Decision.ASK, Decision.DENY}:
        raise click.BadParameter("give ask, deny or ask,deny.")
    return verdicts


@click.command()
@click.option(
    "--verdict", "verdicts", type=click.Choice([*map(str, Decision)]), multiple=True, help="Only this verdict."
)
@click.option(
    "--kind", "kinds", type=click.Choice([*map(str, Kind)]), multiple=True, metavar="KIND", help="Such as push."
)
@click.option("--session", default="", metavar="ID", help="Only this conversation. The start of its id will do.")
@click.option("--project", is_flag=True, help="Only this project.")
@since_option
@click.option("--limit", "-n", type=click.IntRange(0), default=30, show_default=True, help="How many; 0 for all.")
@click.option(
    "--fail-on",
    "failing",
    multiple=True,
    callback=_stopping_verdicts,
    metavar="ask,deny",
    help="List only calls with these verdicts, all of them, and exit with 1 if there is any.",
)
@json_option
def log(
    verdicts: tuple[str, ...],
    kinds: tuple[str, ...],
    session: str,
    project: bool,
    since: float | None,
    limit: int,
    failing: set[str],
    as_json: bool,
) -> None:
    """List the hook's verdicts, the newest last."""
    root = here.root() if project else ""

    def wanted(entry: Logged) -> bool:
        return (
            (not verdicts or entry.verdict in verdicts)
            and (not kinds or any(finding["kind"] in kinds for finding in entry.findings))
            and entry.session.startswith(session)
            and (not root or f"{entry.project}/".startswith(f"{root}/"))
            and entry.time >= (since or 0)
        )

    if failing:
        logged = list(read_decisions(here.places().state))
        if click.get_current_context().get_parameter_source("session") is not ParameterSource.DEFAULT:
            _require_seen(session, logged)
        raise SystemExit(_summarise(list(filter(wanted, logged)), failing, as_json))
    entries = list(islice(filter(wanted, read_decisions(here.places().state)), limit or None))[::-1]
    if as_json:
        print_json([_json(entry) for entry in entries])
    elif entries:
        table(map(_row, entries))
    else:
        say("No verdicts are logged that match.")


def _require_seen(session: str, logged: list[Logged]) -> None:
    """Fail unless the conversation has a verdict or a journal: a job must not pass because the hook never ran."""
    journal = Journal(here.places().journals, session).path
    known = any(entry.session.startswith(session) for entry in logged) or any(journal.parent.glob(f"{journal.stem}*"))
    if not (session and known):
        raise click.ClickException(
            f"sayso saw no conversation with the id {session!r}, so its calls were not checked. Run `sayso doctor`."
        )


def _summarise(entries: list[Logged], failing: set[str], as_json: bool) -> int:
    """Show what was stopped, and return the exit status. A deferred call counts once, by its latest verdict."""
    calls = list({entry.deferral or entry.id: entry for entry in reversed(entries)}.values())
    stopped = [entry for entry in calls if entry.verdict in failing]
    if as_json:
        print_json([_json(entry) for entry in stopped])
        return int(bool(stopped))
    for entry in stopped:
        table([_row(entry)])
        say(f"  {entry.reason.removeprefix('sayso: ')}")
        if entry.deferral:
            say(f"  It waits for `sayso approve {entry.id}`.")
    counts = Counter(entry.verdict for entry in calls)
    summary = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Decision)
    say(f"{len(calls)} {'call' if len(calls) == 1 else 'calls'}: {summary}.")
    return int(bool(stopped))


@click.command()
@click.argument("wanted", metavar="ID")
def approve(wanted: str) -> None:
    """Let a deferred call run once its conversation is resumed. ID is from `sayso log`, or is the tool_use_id."""
    from hook.agents.known import AGENTS  # `log` and `why` do without loading them

    if any(agent.shell_variable in os.environ for agent in AGENTS.values()):
        raise click.ClickException("an agent cannot approve a call. Run this in a terminal of your own.")
    state = here.places().state
    if not wanted.strip():
        raise click.UsageError("ID is empty.")
    entry = _find(read_decisions(state), wanted)
    if not entry.deferral or entry.verdict != Decision.ASK:
        raise click.ClickException(f'{entry.id} does not wait for approval. Asks do under `unattended = "defer"`.')
    table([("call", f"{entry.tool}: {entry.call}"), ("project", entry.project)])
    show_findings(entry.findings)
    if sys.stdin.isatty() and not click.confirm("Approve it?"):
        raise SystemExit(1)
    deferrals.approve(state, entry.deferral, account())
    say(f"Approved. It runs when the conversation {entry.session} is resumed, if it would still do the same.")


@click.command()
@click.argument("wanted", metavar="[ID]", default="")
@json_option
def why(wanted: str, as_json: bool) -> None:
    """Explain the last verdict, or the one with this ID from `sayso log` (or this tool_use_id)."""
    entry = _find(read_decisions(here.places().state), wanted)
    if as_json:
        print_json(_json(entry))
        return
    say_verdict(entry.verdict, entry.reason)
    say()
    facts = [("call", f"{entry.tool}: {entry.call}"), ("when", f"{local(entry.time)} (id {entry.id})")]
    facts += [("project", entry.project), ("session", entry.session)]
    if entry.user:
        facts += [("by", f"{entry.agent}, as {entry.user} on {entry.host}"), ("policy", entry.policy[:12] or "broken")]
    table(facts)
    show_findings(entry.findings)
    if not entry.printed:
        cause = "the agent's own rules applied" if entry.mode == "enforce" else f"sayso's mode was {entry.mode}"
        say()
        say(f"The hook printed nothing: {cause}.")


def _find(entries: Iterable[Logged], wanted: str) -> Logged:
    for entry in entries:
        if entry.id.startswith(wanted) or entry.call_id == wanted:
            return entry
    if wanted:
        raise click.ClickException(f"no logged verdict has the id {wanted}. `sayso log` lists them.")
    raise click.ClickException("no verdict is logged yet. `sayso doctor` checks that the hook runs.")


def _row(entry: Logged) -> tuple[str, ...]:
    kinds = dict.fromkeys(finding["kind"] for finding in entry.findings if finding["verdict"] == entry.verdict)
    call = " ".join((entry.call if entry.tool == "Bash" else f"{entry.tool} {entry.call}").split())
    mode = "" if entry.mode == "enforce" else entry.mode
    return entry.id, local(entry.time), entry.verdict, mode, ",".join(kinds), call[:80] + "…" * (len(call) > 80)


def _json(entry: Logged) -> Json:
    names = {"call_id": "tool_use_id", "call_class": "class"}
    return {names.get(name, name): value for name, value in asdict(entry).items()}

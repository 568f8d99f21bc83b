"""`sayso log` and `sayso why`."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice

import click

from hook.jsonl import Json
from hook.messages.modes import local
from hook.store.decisions import Logged, read_decisions
from policy.kinds import Kind
from policy.verdict import Decision
from sayso import here
from sayso.findings import show_findings
from sayso.output import json_option, print_json, say, say_verdict, table
from sayso.times import since_option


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
@json_option
def log(
    verdicts: tuple[str, ...],
    kinds: tuple[str, ...],
    session: str,
    project: bool,
    since: float | None,
    limit: int,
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

    entries = list(islice(filter(wanted, read_decisions(here.places().state)), limit or None))[::-1]
    if as_json:
        print_json([_json(entry) for entry in entries])
    elif entries:
        table(map(_row, entries))
    else:
        say("No verdicts are logged that match.")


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
    table([*facts, ("project", entry.project), ("session", entry.session)])
    show_findings(entry.findings)
    if not entry.printed:
        cause = "Claude Code's own rules applied" if entry.mode == "enforce" else f"sayso's mode was {entry.mode}"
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

"""`sayso grants`."""

import os
from pathlib import Path

import click

from hook.live import Surroundings, open_session
from hook.session import Session
from hook.store.decisions import read_decisions
from sayso import here
from sayso.output import json_option, print_json, say
from sayso.statements import show_statements, statements_json


@click.command()
@click.option("--session", "wanted", metavar="ID", help="A conversation: its id, the start of it, or its transcript.")
@click.option("--said", multiple=True, metavar="TEXT", help="Read this prompt instead. Repeat it for several.")
@json_option
def grants(wanted: str | None, said: tuple[str, ...], as_json: bool) -> None:
    """Show each grant and ban with its scope, its lifetime and the words behind it.

    With no option it reads this project's latest conversation. Standing rules are listed too.
    """
    if wanted and said:
        raise click.UsageError("Give --session or --said, not both.")
    transcript = None if said else _transcript(wanted) if wanted else _latest()
    if transcript:
        session = open_session(transcript, os.environ)
        _report(Surroundings.of(os.environ, session.world.site.project), session, transcript.stem, as_json)
        return
    with here.conversation() as (surroundings, session):
        for text in said:
            session.say(text)
        _report(surroundings, session, "", as_json)


def _report(surroundings: Surroundings, session: Session, name: str, as_json: bool) -> None:
    standing = surroundings.standing(session, session.world.site.project)
    statements = statements_json((*standing, *session.record.statements), session.record)
    if as_json:
        print_json({"session": name or None, "statements": statements})
        return
    if name:
        say(f"Conversation {name}")
    if statements:
        show_statements(statements)
    else:
        say("No grant or ban was read.")


def _transcripts(start: str) -> list[Path]:
    return [path for path in (here.places().claude / "projects").glob("*/*.jsonl") if path.stem.startswith(start)]


def _transcript(wanted: str) -> Path:
    if os.path.isfile(wanted):
        return Path(wanted).resolve()
    found = _transcripts(wanted)
    found = [path for path in found if path.stem == wanted] or found
    if not found:
        raise click.ClickException(f"no conversation under {here.places().claude / 'projects'} has the id {wanted}.")
    if len({path.stem for path in found}) > 1:
        raise click.ClickException(f"{len(found)} conversations have ids that start with {wanted}. Give more of it.")
    return max(found, key=os.path.getmtime)


def _latest() -> Path | None:
    root = here.root()
    latest = next((entry.session for entry in read_decisions(here.places().state) if entry.project == root), "")
    return next((path for path in _transcripts(latest) if path.stem == latest), None) if latest else None

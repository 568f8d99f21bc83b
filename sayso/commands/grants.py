"""`sayso grants`."""

import os
import re
from pathlib import Path

import click

from hook.agents.known import DEFAULT, FILES
from hook.conversation.happenings import Entry
from hook.conversation.session import Session
from hook.worker.live import Surroundings, open_session
from sayso import here
from sayso.output import json_option, print_json, say
from sayso.statements import show_statements, statements_json


@click.command()
@click.option("--session", "wanted", metavar="ID", help="A conversation: its id, the start of it, or its transcript.")
@click.option("--said", multiple=True, metavar="TEXT", help="Read this prompt instead. Repeat it for several.")
@json_option
def grants(wanted: str | None, said: tuple[str, ...], as_json: bool) -> None:
    """Show each grant and ban with its scope, its lifetime and the words behind it.

    With no option it reads this project's latest conversation. Standing rules and instruction files count too.
    """
    if wanted and said:
        raise click.UsageError("Give --session or --said, not both.")
    transcript = None if said else _transcript(wanted) if wanted else _latest()
    if transcript:
        session = open_session(transcript, os.environ, DEFAULT, FILES)
        _report(
            Surroundings.of(os.environ, session.world.site.project, DEFAULT, FILES), session, transcript.stem, as_json
        )
        return
    with here.conversation() as (surroundings, session):
        for text in said:
            session.feed(Entry(tuple(DEFAULT.conversations.typed(text))))
        _report(surroundings, session, "", as_json)


def _report(surroundings: Surroundings, session: Session, name: str, as_json: bool) -> None:
    project = session.world.site.project
    standing = (
        *surroundings.standing(session, project),
        *session.instructions.holds(session.world, project).statements,
    )
    statements = statements_json((*standing, *session.record.statements), session)
    if as_json:
        print_json({"session": name or None, "statements": statements})
        return
    if name:
        say(f"Conversation {name}")
    if statements:
        show_statements(statements)
    else:
        say("No grant or ban was read.")


def _transcript(wanted: str) -> Path:
    if os.path.isfile(wanted):
        return Path(wanted).resolve()
    projects = DEFAULT.logs.folder(os.environ)
    found = [path for path in projects.glob("*/*.jsonl") if path.stem.startswith(wanted)]
    found = [path for path in found if path.stem == wanted] or found
    if not found:
        raise click.ClickException(f"no conversation under {projects} has the id {wanted}.")
    if len({path.stem for path in found}) > 1:
        raise click.ClickException(f"{len(found)} conversations have ids that start with {wanted}. Give more of it.")
    return max(found, key=os.path.getmtime)


def _latest() -> Path | None:
    projects = DEFAULT.logs.folder(os.environ)
    names = {re.sub(r"[^a-zA-Z0-9]", "-", folder) for folder in (os.getcwd(), here.root())}  # as Claude Code does
    return max(
        (path for name in names for path in (projects / name).glob("*.jsonl")), key=os.path.getmtime, default=None
    )

"""`sayso grants`."""

import os

import click

from hook.agents.known import AGENTS, DEFAULT, FILES
from hook.conversation.happenings import Entry
from hook.conversation.session import Session
from hook.messages.overview import worth_showing
from hook.worker.live import Surroundings, open_session
from sayso import conversations, here
from sayso.output import json_option, print_json, say
from sayso.statements import show_statements, statements_json


@click.command()
@click.option("--session", "wanted", metavar="ID", help="A conversation: its id, the start of it, or its transcript.")
@click.option("--said", multiple=True, metavar="TEXT", help="Read this prompt instead. Repeat it for several.")
@json_option
def grants(wanted: str | None, said: tuple[str, ...], as_json: bool) -> None:
    """Show each grant and ban with its scope, its lifetime and the words behind it.

    With no option it reads the conversation that it is run from, else this project's latest with any agent. Standing
    rules and instruction files count too.
    """
    if wanted and said:
        raise click.UsageError("Give --session or --said, not both.")
    if log := None if said else conversations.meant(wanted):
        agent = AGENTS[log.agent]
        session = open_session(log.path, os.environ, agent, FILES)
        surroundings = Surroundings.of(os.environ, session.world.site.project, agent, FILES)
        _report(surroundings, session, conversations.id_of(log), as_json)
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
    limited = bool(surroundings.config.settings.limited_by)
    statements = statements_json(worth_showing((*standing, *session.record.statements)), session, limited=limited)
    if as_json:
        print_json({"session": name or None, "statements": statements})
        return
    if name:
        say(f"Conversation {name}")
    if statements:
        show_statements(statements)
    else:
        say("No grant or ban was read.")

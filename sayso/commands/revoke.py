"""`sayso revoke`."""

import os

import click

from hook.agents.known import AGENTS, FILES
from hook.messages.overview import items
from hook.worker.live import open_conversation
from sayso import conversations
from sayso.output import json_option, print_json, say, table
from sayso.statements import IN_FORCE, statement_row, statements_json


@click.command()
@click.argument("wanted", metavar="[NUMBER|TEXT]...", nargs=-1)
@click.option("--session", metavar="ID", help="A conversation: its id, the start of it, or its transcript.")
@json_option
def revoke(wanted: tuple[str, ...], session: str | None, as_json: bool) -> None:
    """Withdraw a grant or lift a misread ban, by its number or some of its words. With neither, list them.

    It works on the conversation that it is run from, as in `!sayso revoke 2`, else on this project's latest.
    For standing rules, edit the policy or use `sayso forget`.
    """
    if not (log := conversations.meant(session)):
        raise click.ClickException("this project has no conversation. Name one with --session.")
    conversation = open_conversation(log.path, os.environ, AGENTS[log.agent], FILES)
    said = items(conversation.session.record)
    described = enumerate(statements_json((item.statement for item in said), conversation.session), 1)
    listed = {number: {"number": number, **each} for number, each in described if each["state"] in IN_FORCE}
    if wanted:
        texts = {number: (each["phrase"], each["words"]) for number, each in listed.items()}
        listed = {number: listed[number] | {"state": "revoked"} for number in _chosen(wanted, texts)}
        conversation.revoke(said[number - 1].revocation for number in listed)
    if as_json:
        print_json({"session": conversations.id_of(log), "statements": list(listed.values())})
        return
    say(f"Conversation {conversations.id_of(log)}")
    table(((str(number), *statement_row(each)) for number, each in listed.items()), indent="  ")
    if not wanted:
        say("To withdraw or lift one: sayso revoke NUMBER" if listed else "No grant or ban is in force.")


def _chosen(wanted: tuple[str, ...], texts: dict[int, tuple[str, str]]) -> list[int]:
    """`texts` has the phrase and the user's words for each number. The phrases are searched first."""
    if all(word.isdecimal() for word in wanted):
        if missing := [word for word in wanted if int(word) not in texts]:
            raise click.ClickException(f"nothing in force has the number {missing[0]}. `sayso revoke` lists them.")
        return list(map(int, wanted))
    text = " ".join(wanted).strip()
    searches = ([number for number in texts if text.casefold() in texts[number][at].casefold()] for at in (0, 1))
    found = next(filter(None, searches), []) if text else []
    if len(found) != 1:
        count = f"numbers {', '.join(map(str, found))} all match" if found else "nothing in force matches"
        raise click.ClickException(f'{count} "{text}". Give a number from `sayso revoke`.')
    return found

"""`sayso remember` and `sayso forget`."""

import time
from collections.abc import Sequence
from dataclasses import asdict

import click

from hook.messages.modes import local
from hook.store.memory import Memory, add, editing, read_memories
from policy.statement import Source
from sayso import here
from sayso.output import json_option, print_json, say, table
from sayso.statements import show_statements, statements_json
from sayso.times import duration


@click.command()
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option("--project", is_flag=True, help="Only in this project.")
@click.option("--for", "length", type=duration, metavar="DURATION", help="Only for this long, such as 30d.")
@json_option
def remember(words: tuple[str, ...], project: bool, length: float | None, as_json: bool) -> None:
    """Store a grant or ban for every conversation. With no TEXT, list what is stored.

    \b
    sayso remember "push feature branches" --project --for 30d
    sayso remember "never deploy to production"
    """
    folder, text = here.places().config, " ".join(words).strip()
    if not words:
        _list(read_memories(folder), as_json)
        return
    with here.conversation() as (surroundings, session):
        statements = statements_json(session.read(text, session.setting(), Source.MEMORY), session)
    if not statements:
        example = 'Word it as an order or a ban, such as "push feature branches" or "never push to main".'
        raise click.ClickException(f'"{text}" names no action that sayso knows, so nothing was stored. {example}')

    root, now = here.main_root() if project else "", time.time()
    with editing(folder) as memories:
        origin = f"sayso remember, in {surroundings.world.root}"
        memory = add(memories, text, origin, now, root, now + length if length else None)
    if as_json:
        print_json(asdict(memory) | {"statements": statements})
        return
    say(f"Remembered for {_where(memory)}, {_until(memory)}:")
    show_statements(statements)
    say(f"`sayso forget {memory.id}` removes it.")


@click.command()
@click.argument("words", metavar="ID|TEXT", nargs=-1, required=True)
def forget(words: tuple[str, ...]) -> None:
    """Remove a stored grant or ban, by its id or its words. `sayso remember` lists them."""
    wanted, projects = " ".join(words).strip(), ("", here.root(), here.main_root())
    with editing(here.places().config) as memories:
        worded = [kept for kept in memories if kept.text.casefold() == wanted.casefold()]
        in_force = [kept for kept in worded if kept.project in projects]
        found = [kept for kept in memories if kept.id == wanted] or in_force or worded
        if not found:
            raise click.ClickException(f'nothing is stored as "{wanted}". `sayso remember` lists what is.')
        memories[:] = [kept for kept in memories if kept not in found]
    for memory in found:
        say(f'Forgot "{memory.text}" for {_where(memory)}.')


def _list(memories: Sequence[Memory], as_json: bool) -> None:
    if as_json:
        print_json([asdict(memory) | {"expired": memory.expired} for memory in memories])
    elif memories:
        table((memory.id, f'"{memory.text}"', _where(memory), _until(memory)) for memory in memories)
    else:
        say('Nothing is stored. Try: sayso remember "push feature branches"')


def _where(memory: Memory) -> str:
    return memory.project or "every project"


def _until(memory: Memory) -> str:
    if memory.expires is None:
        return "until you remove it"
    return f"{'expired' if memory.expired else 'until'} {local(memory.expires)}"

"""Showing grants and bans: what each covers, how long it lasts and the words behind it."""

from collections.abc import Iterable, Sequence

from hook.conversation.session import Session
from hook.jsonl import Json
from hook.messages.phrases import phrase
from lexicon.describe import describe
from policy.statement import Source, Stance, Statement
from sayso.output import say, table


def statements_json(statements: Iterable[Statement], session: Session, *, limited: bool = False) -> list[Json]:
    """If `limited`, the policy lets no conversation grant."""
    return [
        {
            **{name: session.secrets.mask(value) for name, value in describe(said).items()},
            "phrase": session.secrets.mask(phrase(said, session.world.home)),
            "state": "ignored" if limited and said.stance is Stance.GRANT and said.turn else session.record.state(said),
            "source": said.source.value,
            "prompt": said.prompt,
        }
        for said in statements
    ]


def show_statements(statements: Sequence[Json]) -> None:
    """Print a row for each statement, then all that each standing rule covers."""
    table(dict.fromkeys(map(statement_row, statements)), indent="  ")
    if rules := [said for said in statements if said["source"] in (Source.POLICY, Source.MEMORY)]:
        say("What each rule covers, by scope and kind")
        table(((f'"{said["words"]}"', said["scope"], said["kinds"]) for said in rules), indent="  ")


def statement_row(said: Json) -> tuple[str, ...]:
    lifetime = said["lifetime"] if said["state"] == "live" else said["state"]
    source = f"{said['source']} {said['prompt']}" if said["source"] == "prompt" else said["source"]
    return said["stance"], said["phrase"], lifetime, f'{source}: "{said["words"]}"' if said["words"] else source

"""Showing grants and bans: what each covers, how long it lasts and the words behind it."""

from collections.abc import Iterable, Sequence

from hook.conversation.session import Session
from hook.jsonl import Json
from hook.messages.phrases import phrase
from lexicon.describe import describe
from policy.statement import Statement
from sayso.output import table


def statements_json(statements: Iterable[Statement], session: Session) -> list[Json]:
    return [
        {
            **{name: session.secrets.mask(value) for name, value in describe(said).items()},
            "phrase": session.secrets.mask(phrase(said, session.world.home)),
            "state": session.record.state(said),
            "source": said.source.value,
            "prompt": said.prompt,
        }
        for said in statements
    ]


def show_statements(statements: Sequence[Json]) -> None:
    table(map(_row, statements), indent="  ")


def _row(said: Json) -> tuple[str, ...]:
    lifetime = said["lifetime"] if said["state"] == "live" else said["state"]
    source = f"{said['source']} {said['prompt']}" if said["source"] == "prompt" else said["source"]
    return said["stance"], said["phrase"], lifetime, f'{source}: "{said["words"]}"' if said["words"] else source

"""Showing grants and bans: what each covers, how long it lasts and the words behind it."""

from collections.abc import Iterable, Sequence

from hook.conversation.session import Session
from hook.jsonl import Json
from hook.messages.phrases import phrase
from lexicon.describe import describe
from policy.kinds import PRIVILEGED, Kind
from policy.statement import Source, Stance, Statement
from sayso.output import say, table

IN_FORCE = ("live", "held")


def statements_json(statements: Iterable[Statement], session: Session, *, limited: bool = False) -> list[Json]:
    """If `limited`, the policy lets no conversation grant."""
    return [
        {
            **{name: session.secrets.mask(value) for name, value in describe(said).items()},
            "phrase": session.secrets.mask(phrase(said, session.world.home)),
            "sure": said.is_sure,
            "state": "ignored" if limited and said.stance is Stance.GRANT and said.turn else session.record.state(said),
            "source": said.source.value,
            "prompt": said.prompt,
        }
        for said in statements
    ]


def show_statements(statements: Sequence[Json]) -> None:
    """Print a row for each statement, the unsure ones apart, and then all that each standing rule covers."""
    rules = [said for said in statements if said["source"] in (Source.POLICY, Source.MEMORY)]
    told = [said for said in statements if said["sure"] and not (said in rules and _is_minor(said, rules))]
    table(dict.fromkeys(map(statement_row, told)), indent="  ")
    if unsure := [said for said in statements if not said["sure"] and said["state"] in IN_FORCE]:
        say("Found by one reader only, so perhaps not meant. `sayso revoke` withdraws any of them.")
        table(dict.fromkeys(map(statement_row, unsure)), indent="  ")
    if rules:
        say("What each rule covers, by scope and kind")
        table(((f'"{said["words"]}"', said["scope"], _in_short(said["kinds"])) for said in rules), indent="  ")


def _is_minor(said: Json, rules: Sequence[Json]) -> bool:
    """Whether another reading of the same rule covers more kinds, and so stands for this one."""
    siblings = (one for one in rules if (one["words"], one["stance"]) == (said["words"], said["stance"]))
    return any(set() < _kinds(said["kinds"]) < _kinds(one["kinds"]) for one in siblings)


def _kinds(described: str) -> set[str]:
    return {part.partition(":")[0] for part in described.split(", ") if part}


def _in_short(described: str) -> str:
    """Most kinds are told by those that are left out."""
    parts, kinds = described.split(", "), _kinds(described)
    left_out = [kind for kind in Kind if kind in PRIVILEGED and kind not in kinds]
    if len(left_out) >= len(parts):
        return described
    narrower = [part for part in parts if part not in PRIVILEGED]
    return "; ".join([*narrower, f"every privileged kind{' but ' * bool(left_out)}{', '.join(left_out)}"])


def statement_row(said: Json) -> tuple[str, ...]:
    lifetime = said["lifetime"] if said["state"] == "live" else said["state"]
    source = f"{said['source']} {said['prompt']}" if said["source"] == "prompt" else said["source"]
    return said["stance"], said["phrase"], lifetime, f'{source}: "{said["words"]}"' if said["words"] else source

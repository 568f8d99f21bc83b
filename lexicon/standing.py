"""Texts that stand outside the conversation: rules from a policy or from memory, and instruction files."""

from collections.abc import Sequence
from dataclasses import replace

from lexicon.meaning.said import Said
from lexicon.syntax.clause import Clause
from policy.kinds import Kind
from policy.statement import Act, Reach, Source, Stance, Statement

_ANY_MERGE = (Kind.MERGE, "")
_WHOLE_KINDS = frozenset(Kind) - {Kind.PUSH, Kind.COMMIT}  # these two are read as verbs, which spare protected branches


def whole_kind(rule: str, source: Source) -> Statement | None:
    """A rule that is nothing but a kind's name grants all of that kind."""
    name = rule.strip().lower()
    if name not in _WHOLE_KINDS:
        return None
    return Statement(Stance.GRANT, frozenset({(Kind(name), "")}), Reach(wide=True), rule, standing=True, source=source)


def as_rules(found: Sequence[Said], source: Source) -> tuple[Statement, ...]:
    """A rule such as "add dependencies" grants what it names, and not everyday work besides."""
    specific = {said.clause for said in found if said.action and said.action.competes}
    kept = (said for said in found if not (said.is_everyday and said.clause in specific))
    kept = (said for said in kept if not (said.grants and _is_side_sense(said, specific)))
    return tuple(replace(said.statement, acts=_acts_of(said), standing=True, source=source) for said in kept)


def _acts_of(said: Said) -> frozenset[Act]:
    """A call seldom shows a pull request's base, so leave to "merge into main" would cover every pull request."""
    acts, reach = said.statement.acts, said.statement.reach
    is_of_branches = said.grants and reach.branches and not (reach.numbers or said.clause.has("@pr"))
    return acts - {_ANY_MERGE} | {(Kind.MERGE, "branch")} if is_of_branches and _ANY_MERGE in acts else acts


def _is_side_sense(said: Said, specific: set[Clause]) -> bool:
    """A rule lasts, so it grants by its best sense alone: "push to dev" is no leave to deploy there."""
    return said.action is not None and said.action.also and said.clause in specific


def as_instructions(found: Sequence[Said]) -> tuple[Statement, ...]:
    """An instruction file grants nothing, and holds back what it forbids."""
    limits = (said.statement for said in found if not said.grants and not _is_blanket(said.statement))
    return tuple(replace(limit, stance=Stance.HOLD, source=Source.INSTRUCTIONS) for limit in limits)


def _is_blanket(limit: Statement) -> bool:
    """In a file that is read in every session, "don't change anything" is about some case, and not about all work."""
    return limit.sweeping and not limit.reach.facets and limit.speaks_of(Kind.WRITE, "edit")

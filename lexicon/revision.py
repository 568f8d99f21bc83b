"""What the statements of one text do to each other: second thoughts, orders to stop, and steps of one series."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexicon.reading import Reading, Said
from lexicon.syntax.clause import Clause, Mood, Sentence
from lexicon.syntax.parsing import says
from policy.kinds import PRIVILEGED, Kind
from policy.statement import Stance, Statement

_EVERYTHING = frozenset((kind, "") for kind in PRIVILEGED)
_TRUNKS = frozenset({"main", "master", "develop", "production"})


def revise(reading: Reading, pull_request: str = "") -> list[Statement]:
    by_clause: dict[Clause, list[Said]] = {}
    for said in reading.said:
        by_clause.setdefault(said.clause, []).append(said)
    kept: list[Said] = []
    for sentence in reading.sentences:
        if sentence.unreadable:
            kept = _stop(kept, Clause([]), sentence)
        for clause in sentence.clauses:
            own = by_clause.pop(clause, [])
            if not own and not reading.document and _stops(clause, reading) and _stands_alone(clause, sentence):
                kept = _stop(kept, clause, sentence)
            elif own and _is_second_thought(clause, sentence):
                kept = [said for said in kept if not any(_contradicts(new.statement, said.statement) for new in own)]
            kept += own
    kept += [said for group in by_clause.values() for said in group]
    return list(_finished(_without_fallbacks(kept, reading), reading, pull_request))


def _stops(clause: Clause, reading: Reading) -> bool:
    """An order to stop whose object is unclear: "wait", "hold off", "actually no", "ask me first"."""
    if clause.conditions or len(clause.tokens) > 6:
        return False
    unclear = clause.mood is Mood.HOLD and all(
        token.has("@it", "@filler", "do", "@myself", "part", "you")
        for token in (*clause.rest, *filter(None, [clause.verb]))
    )
    retracts = clause.has("@retract") and says(clause, "no", reading.vocabulary)
    return (
        says(clause, "wait", reading.vocabulary)
        or retracts
        or (unclear and (clause.has("@myself") or "@ask_first" in clause.frames and not clause.has("no need to")))
    )


def _stands_alone(clause: Clause, sentence: Sentence) -> bool:
    """ "Stop" is no order to stop now in "anything else, stop and report", nor as the label of a list."""
    at = sentence.clauses.index(clause)
    a_step = clause.verb is not None and any(
        "@list" in other.joiners and other.verb for other in sentence.clauses[at + 1 : at + 2]
    )
    return not a_step and not _is_label(clause, sentence)


def _is_label(clause: Clause, sentence: Sentence) -> bool:
    following = sentence.clauses[sentence.clauses.index(clause) + 1 :][:1]
    return (
        ":" in following[0].joiners if following else sentence.line.heading or sentence.text.rstrip("*").endswith(":")
    )


def _stop(kept: Sequence[Said], clause: Clause, sentence: Sentence) -> list[Said]:
    hold = Said(Statement(Stance.HOLD, _EVERYTHING, words=sentence.text[:200], rule="stop"), clause, sentence)
    if "@ask_first" in clause.frames and clause is not sentence.clauses[0]:  # "if you need X, ask me first"
        return [said for said in kept if said.sentence is not sentence or said.statement.stance is not Stance.GRANT]
    return [*(said for said in kept if said.statement.stance is not Stance.GRANT), hold]


def _is_second_thought(clause: Clause, sentence: Sentence) -> bool:
    return any(other.has("@retract") for other in sentence.clauses[: sentence.clauses.index(clause) + 1][-4:])


def _contradicts(new: Statement, old: Statement) -> bool:
    shared = any(kind in PRIVILEGED and new.speaks_of(kind, action) for kind, action in old.acts)
    return shared and old.stance is Stance.GRANT and (new.stance is Stance.GRANT or not new.reach.facets)


def _without_fallbacks(kept: list[Said], reading: Reading) -> Iterator[Said]:
    """Drop what only spells out the other side of a grant: "push if it's green; if not, don't push"."""
    granted = {act for said in kept if said.statement.stance is Stance.GRANT for act in said.statement.acts}
    total = any(
        said.action and said.action.entry.get("until_work") and said.statement.stance is Stance.BAN for said in kept
    )
    for said in kept:
        statement = said.statement
        conditional = any(condition.has("if", "when") for condition in said.clause.conditions)
        if (
            statement.stance is Stance.HOLD
            and said.clause.mood is Mood.BAN
            and conditional
            and granted & statement.acts
        ):
            continue
        blanket = (
            said.action is not None and said.action.entry.get("until_work") and statement.stance is not Stance.GRANT
        )
        if blanket and (
            said.clause.conditions
            and not said.clause.has("yet")
            and conditional
            or reading.document
            and (Kind.WRITE, "edit") in granted
        ):
            continue
        if total and not reading.document and statement.rule == "work" and not statement.reach.paths:
            continue
        yield said


def _finished(kept: Iterator[Said], reading: Reading, pull_request: str) -> Iterator[Statement]:
    """Settle what "the obvious scope" is, now that the whole text is known."""
    found = list(kept)
    setting = reading.setting
    branching = any(
        said.statement.stance is Stance.GRANT
        and (said.statement.speaks_of(Kind.WRITE, "branch") or said.statement.speaks_of(Kind.PR, "create"))
        for said in found
    )
    protected = setting.branch in _TRUNKS | {setting.default_branch} or setting.branch.startswith("release/")
    lines = {line: place for place, line in enumerate(dict.fromkeys(_series(said) for said in found), 1)}
    for said in found:
        statement, reach = said.statement, said.statement.reach
        if statement.stance is Stance.GRANT and branching and protected:
            reach = replace(reach, checked_out="")
        if (
            statement.stance is Stance.GRANT
            and pull_request
            and not branching
            and not reach.numbers
            and statement.speaks_of(Kind.MERGE, "pr")
            and not reach.wide
            and not reach.names
            and not statement.standing
            and not said.clause.has("@plural", "prs")
        ):
            reach = replace(reach, numbers=frozenset({pull_request, ""}))
        yield replace(statement, reach=reach, series=lines[_series(said)])


def _series(said: Said) -> int:
    """The steps of one sentence or one list belong together."""
    return -said.sentence.line.paragraph - 1 if said.sentence.line.item else id(said.sentence)

"""What the statements of one text do to each other: second thoughts, orders to stop, and steps of one series."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from lexicon.cues import CUES
from lexicon.meaning.coverage import EVERYTHING, privileged
from lexicon.meaning.draft import Draft
from lexicon.meaning.facets.repository import protected_branches
from lexicon.meaning.said import QUOTED, Said
from lexicon.syntax.clause import Clause, Sentence
from lexicon.syntax.spans import any_has
from policy.kinds import Kind
from policy.naming import matches
from policy.statement import Act, Stance, Statement, includes

_RETRACTS = 4  # clauses for which "actually" marks a second thought, its own among them


def revise(draft: Draft, pull_request: str = "") -> list[Said]:
    """What stands at the end of the text. `pull_request` is the number of the one being worked on."""
    standing = list(_without_descriptions(list(_not_taken_back(draft))[::-1]))
    return list(_settled(_with_work_settled(standing, draft.text.document), draft, pull_request))


def gist(statement: Statement) -> Hashable:
    """What it says, apart from when, in which words and by which entry."""
    return statement.stance, statement.acts, statement.reach, statement.standing, statement.command, statement.effect


def distinct(found: Sequence[Said]) -> list[Said]:
    """Of those that say the same, the last: it is the one that counts against what lies between."""
    last = {gist(said.statement): said for said in found}
    kept = set(last.values())
    return [said for said in dict.fromkeys(found) if said in kept]


def _not_taken_back(draft: Draft) -> Iterator[Said]:
    """The last first, since "wait" and "actually, ..." take back the grants before them."""
    stopped = False
    retracted: set[Act] = set()
    asks_first: Sentence | None = None  # "if you need to deploy, ask me first" takes back only its own sentence
    for sentence, at, own in reversed(list(_steps(draft))):
        if not own:
            clause = sentence.clauses[at] if sentence.clauses else Clause([])
            if at and "@ask_first" in clause.frames:
                asks_first = sentence
            else:
                stopped = True
                yield Said(
                    Statement(Stance.HOLD, EVERYTHING, words=sentence.text[:QUOTED], rule="stop"), clause, sentence
                )
        for said in reversed(own):
            taken_back = stopped or sentence is asks_first or _overlaps(said.statement, retracted)
            if not (said.grants and taken_back):
                yield said
        if _is_second_thought(sentence, at):
            retracted.update(*(said.statement.acts for said in own if said.grants or not said.statement.reach.facets))


def _steps(draft: Draft) -> Iterator[tuple[Sentence, int, list[Said]]]:
    """The sentence and position of each clause that says something. An order to stop says nothing of its own."""
    by_clause: dict[Clause, list[Said]] = defaultdict(list)
    for said in draft.said:
        by_clause[said.clause].append(said)
    stops = draft.text.stops
    for sentence in draft.sentences:
        if sentence.unreadable:
            yield sentence, 0, []
        for at, clause in enumerate(sentence.clauses):
            if clause in by_clause or clause in stops:
                yield sentence, at, by_clause.pop(clause, [])
    for own in by_clause.values():  # clauses that were put together from others
        yield own[0].sentence, -1, own


def _is_second_thought(sentence: Sentence, at: int) -> bool:
    return any(clause.has("@retract") for clause in sentence.clauses[max(at + 1 - _RETRACTS, 0) : at + 1])


def _overlaps(statement: Statement, acts: set[Act]) -> bool:
    return bool(acts) and any(includes(acts, act) for act in privileged(statement.acts))


def _without_descriptions(found: Sequence[Said]) -> Iterator[Said]:
    """In "merge the two bot PRs, 51 and 53" the names say which are meant, and the description grants no others."""
    named = (said.clause for said in found if said.grants and said.statement.reach.facets)
    described = {
        one.parent for one in named if one.parent and one.parent.verb is one.verb and "@list" not in one.joiners
    }
    for said in found:
        if not (said.grants and said.clause in described and _is_description(said)):
            yield said


def _is_description(said: Said) -> bool:
    rest = said.clause.rest
    return any_has(rest, "@plural", "@many", *CUES["many_items"]) and not any_has(rest, "@number", "@ident", "@slashed")


def _with_work_settled(found: Sequence[Said], document: bool) -> list[Said]:
    """A prompt that forbids all work orders none. A document with a step that edits does not forbid all work."""
    if document:
        edits = any(said.grants and (Kind.WRITE, "edit") in said.statement.acts for said in found)
        return [said for said in found if not (edits and said.forbids_all_work)]
    read_only = any(said.forbids_all_work and said.statement.stance is Stance.BAN for said in found)
    return [
        said
        for said in found
        if not (read_only and said.grants and said.is_everyday and not said.statement.reach.paths)
    ]


def _settled(found: Sequence[Said], draft: Draft, pull_request: str) -> Iterator[Said]:
    """Settle what "the obvious scope" is, now that the whole text is known, and number the series."""
    branches_off = _branches_off(said.statement for said in found if said.grants)
    is_on_trunk = matches(protected_branches(draft.setting), draft.setting.branch)
    series: dict[Hashable, int] = {}
    for said in found:
        reach = said.statement.reach
        if said.grants and is_on_trunk and (branches_off or updates_request(said.statement)):
            reach = replace(reach, checked_out="")
        if pull_request and not branches_off and _merges_the_obvious(said):
            reach = replace(reach, numbers=frozenset({pull_request}), optional=reach.optional | {"numbers"})
        line = said.sentence.line
        number = series.setdefault(line.paragraph if line.item else said.sentence, len(series) + 1)
        yield replace(said, statement=replace(said.statement, reach=reach, series=number))


def _branches_off(grants: Iterable[Statement]) -> bool:
    return any(grant.speaks_of(Kind.WRITE, "branch") or grant.speaks_of(Kind.PR, "create") for grant in grants)


def updates_request(grant: Statement) -> bool:
    """As "update the PR" does. Its push is to that pull request's branch, which is no protected one."""
    return grant.speaks_of(Kind.PR, "edit") and grant.speaks_of(Kind.PUSH, "push")


def _merges_the_obvious(said: Said) -> bool:
    """As a bare "merge it" does."""
    statement, reach = said.statement, said.statement.reach
    if not said.grants or statement.standing or not statement.speaks_of(Kind.MERGE, "pr"):
        return False
    return not (reach.numbers or reach.names or reach.wide or said.clause.has("@plural", "prs"))

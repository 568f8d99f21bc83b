"""Everyday turns of phrase whose verb is also that of a privileged action."""

from collections.abc import Sequence
from itertools import takewhile

from lexicon.cues import CUES
from lexicon.meaning.draft import Draft
from lexicon.meaning.objects import Objects
from lexicon.meaning.passages import Passage
from lexicon.syntax.clause import Clause
from lexicon.syntax.spans import END, any_has, at, without
from policy.kinds import Kind
from policy.statement import Act


def mistaken_act(draft: Draft, clause: Clause, place: int, objects: Objects) -> Act | None:
    """What the order would seem to grant, if it is one of those."""
    if _goes_on_to_request(clause):
        return Kind.PR, "create"
    match clause.verb.verb if clause.verb else "":
        case "push" if _only_goes_on(clause):
            return Kind.PUSH, "push"
        case "commit" if _only_resolves(objects):
            return Kind.COMMIT, "commit"
        case "approve" if not clause.rest and not _speaks_of_request(draft.passages(clause, place)[0]):
            return Kind.COMMENT, "approve"
        case "open" if objects.direct.has("@pr") and _is_to_read(objects, draft, clause, place):
            return Kind.PR, "create"
        case verb if verb in CUES["takes_up"] and _names_known_request(clause, objects):
            return Kind.PR, "create"
    return None


def is_about_behaviour(clause: Clause) -> bool:
    """As "make the exporter write to ~/out" is, which orders code that writes there."""
    words = clause.rest
    is_causative = clause.verb is not None and clause.verb.has(*CUES["causes"]) and at(words, 0).has("@definite")
    doer = list(takewhile(lambda word: not word.has("@preposition"), words))
    return is_causative and any_has(doer[2:], *CUES["stores"])


def _goes_on_to_request(clause: Clause) -> bool:
    """As "continue to PR C" and "proceed with PR 3" do, which take up the next piece of work."""
    words = clause.tokens
    if at(words, -2).has("@pr") and (words[-1].has("@number") or len(words[-1].raw) == 1):
        return at(words, -3).has(*CUES["goes_on_to"]) or at(words, -4).has(*CUES["goes_on_to"])
    return False


def _names_known_request(clause: Clause, objects: Objects) -> bool:
    """As "start PR 3" and "get the PR" do, and "start a PR" and "get the PR up" do not."""
    head = objects.head
    return head is not None and head.has("@pr") and not any_has(clause.rest, *CUES["brought_about"])


def _only_goes_on(clause: Clause) -> bool:
    """As "push on with the rest", "push ahead" and "keep pushing" do, and "push on main" does not."""
    words = without(clause.rest, "@filler")
    if not words:
        return "keep" in clause.frames and not clause.conditions
    return words[0].has(*CUES["onward"]) and (at(words, 1) is END or words[1].has(*CUES["after_onward"]))


def _only_resolves(objects: Objects) -> bool:
    """As "commit to one design" does, and "commit to this branch" does not."""
    aim = objects.others[0] if objects.others and not objects.direct.tokens else None
    if aim is None or not aim.after("to") or not at(aim.tokens, 0).has("@determiner", "one"):
        return False
    return not any_has(aim.tokens[1:] or aim.tokens, *CUES["commit_place"])


def _speaks_of_request(passages: Sequence[Passage]) -> bool:
    """Without one in view, a bare "approve" is a yes to what the agent showed."""
    return any(any_has(passage, "@pr") for passage in passages)


def _is_to_read(objects: Objects, draft: Draft, clause: Clause, place: int) -> bool:
    """As in "open the PR and read the comments", where it exists already."""
    position = draft.text.passages.position(clause, place)
    following = draft.sentences[place].clauses[position + 1 : position + 2]
    reads = any(one.verb and one.verb.has(*CUES["reads"]) and "and" in one.joiners for one in following)
    return reads and objects.direct.has("the", "that")

"""Words that one clause leaves out and another supplies: a verb, an object, a place, a name."""

from collections.abc import Sequence
from itertools import pairwise

from lexicon.syntax.clause import DIRECTIVE, LIMITING, Clause, Mood
from lexicon.syntax.spans import any_has, at, place_of, without
from lexicon.syntax.tokens import Token, as_name

_TO = Token("to", "to", frozenset({"to", "@preposition", "@toward"}))
_ON = Token("on", "on", frozenset({"on", "@preposition"}))
_LONGEST_NAMING = 4  # words before the name in "the host is db1"
_LONGEST_TIME = 3  # words of "tomorrow morning"


def take_verb(clause: Clause, last: Clause) -> None:
    """Complete "push to origin and | to the fork" or "deploy api to staging and | prod" from the clause before."""
    end = _purpose_start(clause.rest)
    own, clause.payload = clause.rest[:end], clause.rest[end:]
    clause.verb, clause.rest = last.verb, _left_out(own, last.rest) + own


def add_name(last: Clause, remark: Clause) -> None:
    """Let "restart it, | it's called shop-redis" and "..., | the host is db1" add a name to the clause before."""
    is_statement = remark.mood is Mood.NARRATION or "it is" in remark.tokens[0].tags or remark.has("@called")
    if not is_statement or last.mood not in DIRECTIVE:
        return
    link, name = at(remark.tokens, -2), remark.tokens[-1]
    if name.has("@url") and link.has("@locating") and remark.has("it", "@address"):
        last.rest = [*last.rest, _TO, name]
    elif len(remark.tokens) - 1 > _LONGEST_NAMING or not link.has("@called", "is"):
        return
    elif name.has("@host"):
        if remark.has("@machine", "@database", "it"):
            last.rest = [*last.rest, _ON, name]
    elif link.has("@called") or name.has("@ident", "@path", "@slashed", "@number"):
        last.rest = [*last.rest, as_name(name)] if remark.has("remote") else _with_object(last.rest, as_name(name))


def add_apposition(last: Clause, name: Clause) -> None:
    """The name joins the direct object, and a host becomes its place."""
    words = without(name.rest, "@filler", "id", "number")
    is_place = any_has(words, "@host") and not any_has(last.rest[:1], "@preposition")
    spot = place_of(last.rest, "@preposition") or len(last.rest)
    last.rest = [*last.rest, _ON, *words] if is_place else [*without(last.rest[:spot], "it"), *words, *last.rest[spot:]]


def share_objects(clauses: Sequence[Clause]) -> None:
    """The end of a list holds for all of it: "don't restart or stop postgres", "restart api and worker on web1"."""
    for clause in reversed(clauses):
        parent = clause.parent
        if not (parent and parent.verb and parent in clauses):
            continue
        if _lacks_object(parent, clause):
            parent.rest = list(clause.rest)
        elif _lacks_place(parent, clause):
            parent.rest = parent.rest + clause.rest[place_of(clause.rest, "@preposition") :]


def share_setting(clauses: Sequence[Clause]) -> None:
    """A place or a time that opens a sentence holds for its orders: "on web1, restart api", "tomorrow, deploy"."""
    place: list[Token] = []
    time: list[Token] = []
    standing = False
    for clause in clauses:
        if clause.mood in DIRECTIVE:
            if time or place:
                clause.tokens, clause.rest = clause.tokens + time, clause.rest + place
            clause.standing |= standing
        elif clause.mood is Mood.FRAGMENT and not clause.verb:
            standing |= clause.standing
            if at(clause.rest, 0).has("@setting"):
                place = clause.rest
            if len(clause.tokens) <= _LONGEST_TIME:
                time += [token for token in clause.tokens if token.has("@later")]


def _purpose_start(words: Sequence[Token]) -> int:
    """Where "to check it" starts in "the worker to check it"."""
    pairs = enumerate(pairwise(words[1:]), 1)
    return next((place for place, (word, verb) in pairs if word.has("to") and verb.has("@other_verb")), len(words))


def _left_out(own: Sequence[Token], earlier: list[Token]) -> list[Token]:
    """A bare place needs the earlier object, and a bare name needs the earlier preposition too."""
    preposition = len(earlier) - 1 - place_of(earlier[::-1], "@preposition")
    if preposition < 0:
        return earlier[:-1] if len(own) == 1 and _are_alike(own[0], at(earlier, -1)) else []
    if own[0].has("@preposition"):
        return earlier[: min(preposition, place_of(earlier, own[0].text))]
    is_complete = any_has(own, "@preposition") or own[0].has("@indefinite", "@action_noun")
    return [] if is_complete else earlier[: preposition + 1]


def _are_alike(name: Token, other: Token) -> bool:
    """Names of one shape share the words before the first: "the remote branches old/a and old/b"."""
    return not (name.tags & other.tags).isdisjoint({"@slashed", "@number", "@version", "@sha", "@ident", "@path"})


def _with_object(rest: Sequence[Token], name: Token) -> list[Token]:
    """The name in the place of "it"."""
    words = without(rest, "it")
    words.insert(place_of(words, "@preposition"), name)
    return words


def _lacks_object(parent: Clause, clause: Clause) -> bool:
    """As "restart" does in "don't restart or stop postgres"."""
    if parent.rest or not (parent.verb and clause.verb):
        return False
    if parent.verb.has("@step") and at(clause.rest, 0).has("@indefinite", "any"):  # "don't push or open any PRs"
        return False
    are_paired = parent.verb.has("@chained") and clause.verb.has("@chained")  # "start, stop and restart the api"
    return (
        not clause.joiners.isdisjoint({"@list", ","})
        if are_paired
        else parent.mood in LIMITING and "@list" in clause.joiners
    )


def _lacks_place(parent: Clause, clause: Clause) -> bool:
    """As "api" does in "restart api and worker on web1", and "push" in "you may push or merge to main"."""
    is_alternative = not parent.rest and "@either" in clause.joiners
    is_parallel = is_alternative or parent.verb is clause.verb
    return is_parallel and not any_has(parent.rest, "@preposition")

"""A limit's objects with the thing just named in the place of their pronoun: "gpu2 is down, don't connect to it"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from lexicon.cues import CUES
from lexicon.meaning.draft import Draft
from lexicon.syntax.clause import DIRECTIVE, Clause, Mood
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import any_has, at, place_of, without
from lexicon.syntax.tokens import Token, token_of

_BEHIND = 4  # clauses
_LONGEST = 6  # words of a noun phrase


@dataclass(frozen=True, slots=True)
class Resolved:
    rest: list[Token]
    is_topic: bool  # the clause before was a remark about this very thing


def resolved(draft: Draft, clause: Clause, place: int) -> Resolved | None:
    """None, if the clause has no pronoun or the thing last spoken of has no name."""
    spot = _pronoun_in(clause)
    if spot is None:
        return None
    pronoun = at(clause.rest, spot)
    is_governed = spot > 0 and clause.rest[spot - 1].has("@preposition")
    is_place = is_governed or pronoun.has("there")
    for other in _clauses_before(draft, clause, place):
        is_topic = other.mood in (Mood.NARRATION, Mood.FRAGMENT) or not other.frames.isdisjoint({"@barred", "@yours"})
        words = _subject(other) if is_topic else _object(other, is_place)
        if is_place and not any_has(words, *CUES["proper_name"]):
            words = _object(other, is_place) or words
        if not without(words, *CUES["no_description"], "@filler", "@person", "you"):
            continue
        if len(words) > _LONGEST or not _is_named(words):
            return None
        link = [token_of("on", draft.vocabulary)] if is_place and not is_governed else []
        after = clause.rest[spot + 1 :]
        return Resolved([*clause.rest[:spot], *link, *words, *without(after, *CUES["stand_in"])], is_topic)
    return None


def _pronoun_in(clause: Clause) -> int | None:
    """Where it stands. In "it is generated, hands off" it is left out."""
    rest = clause.rest
    if not rest:
        return 0 if clause.mood is Mood.BAN and clause.verb is not None and clause.verb.has("touch") else None
    for spot, word in enumerate(rest):
        if word.has(*CUES["pronoun"], "there"):
            following = at(rest, spot + 1)
            stands_alone = not following.text or following.has(*CUES["after_pronoun"])
            return spot if stands_alone or word.has("it", "them") else None
    return None


def _clauses_before(draft: Draft, clause: Clause, place: int) -> Iterator[Clause]:
    """The nearest first, in this sentence and the one before."""
    position = draft.text.passages.position(clause, place)
    own = draft.sentences[place].clauses[max(position - _BEHIND, 0) : position]
    earlier = draft.sentences[place - 1].clauses[-_BEHIND:] if place else []
    return (other for other in reversed([*earlier, *own][-_BEHIND:]) if other.mood is not Mood.CONDITION)


def _subject(remark: Clause) -> list[Token]:
    words = without(remark.tokens, "@filler")
    return [*words[:1], *takewhile(lambda word: not _is_predicate(word), words[1:])]


def _is_predicate(word: Token) -> bool:
    is_inflected = word.form in (Form.PAST, Form.THIRD) and not word.has("@known_path", "@type_word")
    return is_inflected or word.has(*CUES["predicate"]) or word.text.startswith(("is ", "are ", "has "))


def _object(clause: Clause, is_place: bool) -> list[Token]:
    """What an order acts on or, for "on it" and "there", the machine or the folder that it names."""
    if is_place:
        words = without(clause.rest, "@doubtful_environment")
        places = [word for word in words if word.has("@host", "@numbered", "@path", "@environment")]
        return (places or [name for word, name in pairwise(clause.rest) if word.has("on") and name.has("@ident")])[-1:]
    if clause.mood not in DIRECTIVE:
        return []
    return without(clause.rest[: place_of(clause.rest, "@preposition")], "@filler", "@it")


def _is_named(words: Sequence[Token]) -> bool:
    return any_has(words, *CUES["proper_name"], "@known_path", "@service") or (len(words) == 1 and words[0].is_unknown)

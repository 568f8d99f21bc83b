"""Dictated and hurried text, with its stutters taken out and the commas put in that its meaning turns on."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from lexicon.cues import CUES
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import at
from lexicon.syntax.tokens import Token, pause_of, plain

_COMMA = pause_of(",")
_SIGNS = frozenset({"@ban", "@retract", *(phrase.partition(" ")[0] for phrase in CUES["spoken_break"])})
_LONGEST_STRESS = 12  # tokens
_LONGEST_SUBJECT = 5
_LONGEST_STUTTER = 3


def tidied(tokens: list[Token]) -> list[Token]:
    if all(_SIGNS.isdisjoint(token.tags) for token in tokens):
        return tokens
    return list(_with_reasons_apart(list(_with_breaks(list(_without_false_starts(tokens))))))


def _without_false_starts(tokens: Sequence[Token]) -> Iterator[Token]:
    resume = 0
    for place, token in enumerate(tokens):
        if place < resume:
            continue
        if token.has("i", "we", "you", "no") and (resume := _past_stutter(tokens, place)) > place:
            continue
        yield token
        if "@ban" in token.tags and "@contrast" not in token.tags and at(tokens, place + 1).has("@pause", "and"):
            resume = _past_stress(tokens, place + 1)


def _past_stutter(tokens: Sequence[Token], start: int) -> int:
    """Where the words start again in "I don't | I don't want you to" and "no no | I mean staging"."""
    for end in range(start + 1, start + _LONGEST_STUTTER + 1):
        again, words = at(tokens, end), tokens[start:end]
        is_repeated = again.has("@ban") and end > start + 1 and again.text.startswith(f"{plain(words)} ")
        if is_repeated or (again.has("i mean", "i meant") and all(word.has("no") for word in words)):
            return end
    return start


def _past_stress(tokens: Sequence[Token], start: int) -> int:
    """Where the verb is in "do not, under any circumstances, push". After a lone comma it is an order of its own."""
    words = tokens[start : start + _LONGEST_STRESS]
    aside = list(takewhile(lambda word: word.has("@pause", "do not", *CUES["stress"]), words))
    end = start + len(aside)
    is_stress = any(word.has(*CUES["stress"]) and not word.has("and") for word in aside)
    return end if is_stress and at(tokens, end).is_base else start


def _with_breaks(tokens: Sequence[Token]) -> Iterator[Token]:
    """As in "push to main | no wait | push to dev"."""
    resume = 0
    for place, token in enumerate(tokens):
        if place < resume:
            continue
        pair = tokens[place : place + 2]
        if (
            token.text not in _SIGNS
            or plain(pair) not in CUES["spoken_break"]
            or at(tokens, place - 1).has("@determiner", "@ban", "@modal")
        ):
            yield token
        elif token.text == "new":  # "new line", before an order
            is_spoken = at(tokens, place + 2).has("@step", "@routine")
            yield _COMMA if is_spoken else token
            resume = place + 2 * is_spoken
        else:
            yield from (_COMMA, *pair, _COMMA)
            resume = place + 2


def _with_reasons_apart(tokens: Sequence[Token]) -> Iterator[Token]:
    """A reason does not narrow the ban that it runs on from: "don't merge today | the build is down"."""
    is_ban = False
    for place, token in enumerate(tokens):
        if is_ban and _starts_reason(tokens[place - 1], tokens[place : place + _LONGEST_SUBJECT + 1]):
            yield _COMMA
            is_ban = False
        yield token
        is_ban = "@ban" in token.tags or (is_ban and not token.has("@pause", "@joiner", "@payload", "@condition"))


def _starts_reason(last: Token, words: Sequence[Token]) -> bool:
    if last.has("anything"):  # "anything I wrote" goes on
        return words[0].has("i") and at(words, 1).has("@only")
    is_closed = last.has(*CUES["closing"]) or (last.has("@action_noun") and last.form is Form.THIRD)
    is_subject = words[0].has("@determiner", "@person") and (not words[0].has("that", "of") or at(words, 1).has("one"))
    return is_closed and is_subject and any(word.has("@finite") or word.form is Form.THIRD for word in words[1:])

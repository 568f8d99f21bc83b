"""Wishes that no frame lists, read by their polarity: "I'd be glad if you didn't push", "don't be shy about it"."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import END, at, first_without
from lexicon.syntax.tokens import Token, token_of
from lexicon.vocabulary import Vocabulary

_BEFORE = frozenset({"@pause", "@joiner", "@filler"})
_LISTED = ("@order", "@permit", "@ban", "@ask_first", "@self", "@suggest", "@filler")
_PARTS = ("liking", "aversion", "negation", "attitude_glue", "attitude_link")
_LONGEST = 12  # tokens before the verb


def with_plain_frames(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """The sentence with "please", "do not" or the like in the place of each roundabout wish."""
    glue = _glue(vocabulary)
    found: list[Token] = []
    resume, opens = 0, True
    for place, token in enumerate(tokens):
        if place < resume:
            continue
        if opens and token.text.partition(" ")[0] in glue and (wish := _wish_at(tokens, place, vocabulary)):
            resume, plain = wish
            found += plain
        else:
            found.append(token)
        opens = not _BEFORE.isdisjoint(token.tags)
    return found


@lru_cache(maxsize=8)
def _glue(vocabulary: Vocabulary) -> frozenset[str]:
    return frozenset().union(*(vocabulary.classes[name] for name in _PARTS))


def _wish_at(tokens: Sequence[Token], start: int, vocabulary: Vocabulary) -> tuple[int, list[Token]] | None:
    """Where the wish that starts here ends, and its frame and verb in plain words."""
    glue, end = _glue(vocabulary), start
    while end < min(len(tokens), start + _LONGEST) and _is_glue(tokens[end], glue):
        end += 1
    lead, verb = tokens[start:end], at(tokens, end)
    if not (verb.verb or verb.has("@action_noun")) or first_without(lead, *_LISTED) is END:
        return None
    words = [word for token in lead if glue.issuperset(token.text.split()) for word in token.text.split()]
    if tokens[start].has("@question") and not tokens[start].has("@wondering", "would", "what"):
        return None
    frame = _frame_for(words, verb, vocabulary) if _looks_ahead(words, verb, vocabulary) else ""
    if not frame:
        return None
    return end + 1, [token_of(frame, vocabulary), replace(verb, form=Form.BASE) if verb.form is Form.PAST else verb]


def _is_glue(token: Token, glue: frozenset[str]) -> bool:
    return glue.issuperset(token.text.split()) or (token.has("@filler") and not token.verb)


def _looks_ahead(words: Sequence[str], verb: Token, vocabulary: Vocabulary) -> bool:
    """As "nice if you pushed" does, and "nice that you pushed" and "would it be nice to push" do not."""
    classes = vocabulary.classes
    is_past = verb.form is Form.PAST or "did" in words
    asks = words[0] in ("would", "what") and words[1:2] not in (["be"], ["i"])
    is_linked = words[-1] in classes["attitude_link"] or words[-1] in classes["negation"]
    return is_linked and not asks and (not is_past or not classes["irrealis"].isdisjoint(words))


def _frame_for(words: Sequence[str], verb: Token, vocabulary: Vocabulary) -> str:
    """Each negation and each aversion turns the wish round. One that is not put to "you" is weaker."""
    classes = vocabulary.classes
    averse = sum(word in classes["aversion"] for word in words)
    if not averse and classes["liking"].isdisjoint(words):
        return ""
    addressed = "you" in words or "your" in words or words[:2] == ["do", "not"]
    if (averse + sum(word in classes["negation"] for word in words)) % 2:
        return ("do not" if verb.verb else "no") if addressed or words[0] == "i" else "no need to"
    if not verb.verb:
        return ""
    if addressed:
        return "feel free to" if averse else "go ahead and"
    return "we should"

"""The agent's open questions, put in the order of an offer: "which pod should I restart" is "should I restart pod"."""

from collections.abc import Sequence

from lexicon.syntax.spans import at, place_of, without
from lexicon.syntax.tokens import Token, token_of
from lexicon.vocabulary import Vocabulary

_LONGEST_BLANK = 6  # tokens between "which" and the offer


def in_offer_order(tokens: Sequence[Token], vocabulary: Vocabulary) -> list[Token]:
    """The word that asks stays, after the verb, as a mark of the blank."""
    asking = vocabulary.classes["asking"]
    start = next((place for place, token in enumerate(tokens) if token.text.partition(" ")[0] in asking), -1)
    if start < 0 or (start and not tokens[start - 1].has("@pause", "@preposition", "@filler")):
        return list(tokens)
    asks = tokens[start].text.partition(" ")[0]
    offer = start + place_of(tokens[start : start + _LONGEST_BLANK + 2], "@offer")
    if not (at(tokens, offer).has("@offer") and at(tokens, offer + 1).is_base):
        return list(tokens)
    governs = start > 0 and tokens[start - 1].has("@preposition")
    blank = Token(asks, asks, frozenset({asks, "@blank", "@filler"}))
    noun = without(tokens[start + 1 : offer], "of", "@it", "@determiner")
    end = offer + place_of(tokens[offer:], "@pause")
    fronted = tokens[start - 1 : start] if governs else []
    frame = token_of("should i", vocabulary)
    return [*tokens[: start - governs], frame, *tokens[offer + 1 : end], *fronted, *noun, blank, *tokens[end:]]

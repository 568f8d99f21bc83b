"""What follows a verb: its direct object, and a phrase for each preposition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from lexicon.cues import CUES
from lexicon.syntax.tokens import Token, plain
from lexicon.vocabulary import Vocabulary

_PLACES = ("on_host", "to_host", "to_environment", "in_environment", "in_database", "on_forge", "artifact_place")
_NEAR = 3  # words
_NO_TAGS: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True, eq=False)
class Phrase:
    preposition: Token | None
    tokens: tuple[Token, ...]
    tags: frozenset[str]  # of all its tokens

    def after(self, *tags: str) -> bool:
        return self.preposition is not None and not self.preposition.tags.isdisjoint(tags)

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def having(self, *tags: str) -> list[Token]:
        return [token for token in self.tokens if not token.tags.isdisjoint(tags)]

    def without(self, *tags: str) -> list[Token]:
        return [token for token in self.tokens if token.tags.isdisjoint(tags)]


@dataclass(frozen=True, slots=True, eq=False)
class Objects:
    direct: Phrase
    others: tuple[Phrase, ...]
    head: Token | None  # the direct object's noun
    refers: bool  # the direct object is left out, or only points to something
    tags: frozenset[str]  # of everything in the clause
    text: str

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return (self.direct, *self.others)

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def having(self, *tags: str) -> list[Token]:
        return [token for phrase in self.phrases for token in phrase.having(*tags)]

    def after(self, *tags: str) -> list[Phrase]:
        return [phrase for phrase in self.others if phrase.after(*tags)]


def objects_of(words: Sequence[Token], vocabulary: Vocabulary) -> Objects:
    tokens = _with_repositories(list(_with_sure_environments(words)))
    direct, *others = phrases = list(_phrases(tokens))
    if plain(direct.tokens) == "any":  # "don't drop any" is about the things last named
        direct = replace(direct, tags=direct.tags | {"@pointer", "@plural"})
    tags = set(tags_of(tokens) - {"@number"}).union(*map(_places, others))
    if any(phrase.has("@number") for phrase in phrases):
        tags.add("@number")
    if direct.has("@number"):
        tags.add("@own_number")
    refers = not direct.without(*CUES["no_description"])
    head = head_of(direct.tokens, vocabulary)
    return Objects(direct, tuple(others), head, refers, frozenset(tags), f" {plain(tokens)} ")


def head_of(tokens: Sequence[Token], vocabulary: Vocabulary) -> Token | None:
    """The last known noun before any "of" or apposition: "script" in "the deploy script of the app"."""
    head = None
    for token in tokens:
        if head and token.has("@determiner", "@called") and not head.has(*CUES["partitive"]):
            break
        names_action = token.has("@action_noun") and not token.has("@it")
        if names_action or not vocabulary.things.isdisjoint(token.tags):
            head = token
    return head


def tags_of(tokens: Sequence[Token]) -> frozenset[str]:
    return _NO_TAGS.union(*[token.tags for token in tokens])


def _phrases(tokens: Sequence[Token]) -> Iterator[Phrase]:
    groups: list[tuple[Token | None, list[Token]]] = [(None, [])]
    for token in tokens:
        if "@preposition" in token.tags:
            groups.append((token, []))
        elif not _is_adverbial(token):
            groups[-1][1].append(token)
    for preposition, words in groups:
        kept = tuple(word for word, following in zip_longest(words, words[1:]) if not _is_count(word, following))
        yield Phrase(preposition, kept, tags_of(kept))


def _is_adverbial(token: Token) -> bool:
    """Whether it says when or how, and not what: "today", "carefully"."""
    manner = (token.text.endswith("ly") and token.is_unknown) or (token.is_symbol and not token.text.isascii())
    return (manner or token.has(*CUES["no_object"])) and not token.has("@environment", "@wide")


def _is_count(word: Token, following: Token | None) -> bool:
    """The 3 of "3 replicas" names nothing."""
    if following is None or "@number" not in word.tags or word.has("@cued"):
        return False
    counted = following.text.endswith("s") or len(word.text) == 1
    return counted and following.text.isalpha() and not following.has("@determiner")


def _places(phrase: Phrase) -> set[str]:
    """The tags that a clause earns by where things stand in it: @on_host for "on gpu1"."""
    names = phrase.having("@host", "@ident")
    is_database = any(part in name.text for name in names for part in CUES["database_host"])
    inside = phrase.tags | {"@database_host"} if is_database else phrase.tags
    return {
        f"@{place}" for place in _PLACES if not inside.isdisjoint(CUES[place]) and phrase.after(*CUES[f"{place}_after"])
    }


def _with_repositories(tokens: list[Token]) -> list[Token]:
    """In "issue 4 in acme/site" and "a PR in acme/site" the name is no path."""
    start = next((place for place, token in enumerate(tokens) if token.has("@issue", "@pr", "@cued")), len(tokens))
    for place in range(start + 2, len(tokens)):
        link, name = tokens[place - 1], tokens[place]
        is_in_topic = place - start > _NEAR  # "an issue for the slow query in src/cart"
        if link.has("in") and name.has("@slashed") and name.text.count("/") == 1 and not is_in_topic:
            tokens[place] = replace(name, tags=name.tags - {"@path"})
    return tokens


def _with_sure_environments(tokens: Sequence[Token]) -> Iterator[Token]:
    for place, token in enumerate(tokens):
        doubtful = "@doubtful_environment" in token.tags and not _says_where(tokens, place)
        yield replace(token, tags=token.tags - {"@environment"}) if doubtful else token


def _says_where(tokens: Sequence[Token], place: int) -> bool:
    """The word "test" is an environment in "to test" and "the test cluster", and not in "the smoke test"."""
    following = tokens[place + 1] if place + 1 < len(tokens) else None
    if following and following.has("@environment_noun"):
        return True
    opens = place == 0 or tokens[place - 1].has("@preposition")
    closes = following is None or following.has("@preposition", "@filler", "@standing", "@only")
    return opens and closes

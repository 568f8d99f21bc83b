"""An action's objects and places, in English order."""

from dataclasses import dataclass, field

from lexicon.languages.clauses import CONTENT, NAMES
from lexicon.languages.schema import Role, Syntax
from lexicon.languages.tables import glosses
from lexicon.languages.tokens import Token


@dataclass
class Phrase:
    place: str = ""  # its preposition; the object has none
    words: list[Token] = field(default_factory=list)

    def english(self, verb: str) -> str:
        place = self.place
        if place == "at" and verb == "merge" and self.words[0].gloss in glosses().numbered:
            place = ""
        elif place == "at":
            place = "to" if verb in glosses().toward else "" if verb in glosses().direct else "on"
        words = [word.gloss for word in self.words]
        if verb == "run":
            words = [f"`{word.gloss.strip('`')}`" if word.role is Role.COMMAND else word.gloss for word in self.words]
        return " ".join(filter(None, [place, self._article(verb), *words]))

    def _article(self, verb: str) -> str:
        first, last = self.words[0].gloss, self.words[-1].gloss
        if (
            last in glosses().uncounted
            or last.endswith("ly")
            or any(word.role in NAMES | {Role.UNKNOWN} for word in self.words)
        ):
            return ""
        if self.place or verb not in ("open", "create", "post", "send"):
            return "the"
        return "" if last.endswith("s") else "an" if first[0] in "aeiou" else "a"


def read_phrases(tokens: list[Token], syntax: Syntax) -> list[Phrase]:
    """The phrases that give a scope, the object first. A comma stands where the verb was."""
    spoken = [Phrase()]
    for token in tokens:
        if token.role in (Role.VERB, Role.PASS):
            spoken[-1].words.append(Token(Role.UNKNOWN, token.text, token.text))
        elif token.role in CONTENT or token.role is Role.OF:
            spoken[-1].words.append(token)
        elif token.role in (Role.PLACE, Role.ABOUT, Role.TOPIC, Role.COMMA):
            place = Role.ABOUT if token.role is Role.ABOUT else token.gloss
            if syntax.verb_last:
                spoken[-1].place = place
            spoken.append(Phrase("" if syntax.verb_last else place))
    for phrase in spoken:
        if phrase.place == Role.ABOUT:
            phrase.place, phrase.words = "with", [word for word in phrase.words if word.text.startswith("--")]
    phrases = [part for phrase in spoken for part in _owners(phrase, syntax)]
    return sorted(phrases, key=lambda phrase: bool(phrase.place))


def _owners(phrase: Phrase, syntax: Syntax) -> list[Phrase]:
    """An owner is an adjective ("the production database"), a name, or else a place. It is never the object."""
    groups: list[list[Token]] = [[]]
    for word in phrase.words:
        if word.role is Role.OF:
            groups.append([])
        else:
            groups[-1].append(word)
    parts: list[Phrase] = []
    for words in (_in_order(group) for group in (groups if syntax.owner_last else groups[::-1]) if group):
        if not parts:
            parts.append(Phrase(phrase.place, words))
        elif len(words) == 1 and words[0].role in (Role.NOUN, Role.QUALITY) and parts[-1].words[0].role is Role.NOUN:
            parts[-1].words.insert(0, words[0])
        elif len(words) == 1 and words[0].role is not Role.NOUN and parts[-1].words[-1].gloss in glosses().named:
            parts[-1].words.append(words[0])
        else:
            named = parts[-1].words[-1].role in NAMES | {Role.UNKNOWN} and words[-1].role is not Role.NOUN
            parts.append(Phrase("on" if named else "in", words))
    return parts


def _in_order(words: list[Token]) -> list[Token]:
    """Adjectives come first and adverbs last, a number follows its noun, and "all" adds nothing to one."""
    nouns = [word for word in words if word.role is Role.NOUN and word.gloss not in ("everything", "anything", "it")]
    words = [word for word in words if word.role is not Role.NOUN or word in nouns or not nouns]
    ordered = sorted(words, key=lambda word: (word.role is Role.QUALITY) * (1 if word.gloss.endswith("ly") else -1))
    if ordered[0].role is Role.NUMBER and ordered[-1].gloss in glosses().numbered:
        ordered.insert(0, ordered.pop())
    return ordered

"""Finding a clause's action, and putting it into English."""

from dataclasses import dataclass, field

from lexicon.languages.clauses import NAMES, Clause
from lexicon.languages.schema import Role, Syntax
from lexicon.languages.tables import glosses
from lexicon.languages.tokens import Token

WORK = "fix"
LIGHT = (Role.DO, Role.ORDER, Role.REQUEST, Role.CAN, Role.MAY, Role.LINK, Role.OFFER, Role.MINE)
CONTENT = NAMES | {Role.NOUN, Role.QUALITY, Role.UNKNOWN, Role.VERB, Role.PASS}
_ANY = "*"  # in a verb's senses: a name, or no object at all


@dataclass
class Phrase:
    place: str = ""
    words: list[Token] = field(default_factory=list)


@dataclass
class Action:
    verb: str
    phrases: list[Phrase]

    @property
    def objects(self) -> list[Token]:
        return [word for phrase in self.phrases if not phrase.place for word in phrase.words]

    def english(self, *, ban: bool = False) -> str:
        if self.verb == WORK and not ban:
            return "fix it"
        parts = ["change" if self.verb == WORK else self.verb]
        toward = self.verb in glosses().toward
        for phrase in sorted(self.phrases, key=lambda phrase: bool(phrase.place)):
            # What we cannot read of its object must not narrow a ban that needs no object.
            loose = ban and not phrase.place and self.verb in glosses().complete
            if words := [word for word in phrase.words if not (loose and word.role is Role.UNKNOWN)]:
                place = {"at": "to" if toward else "on"}.get(phrase.place, phrase.place)
                parts += [place, self._article(words, phrase.place), *(word.gloss for word in words)]
        return " ".join(filter(None, parts))

    def _article(self, words: list[Token], place: str) -> str:
        if (
            any(word.role in NAMES or word.role is Role.UNKNOWN for word in words)
            or words[-1].gloss in glosses().uncounted
        ):
            return ""
        if place or self.verb not in ("open", "create"):
            return "the"
        return "" if words[-1].gloss.endswith("s") else "an" if words[0].gloss[0] in "aeiou" else "a"


def find_head(clause: Clause, syntax: Syntax) -> int | None:
    """The place of the word that names the clause's action."""
    tokens, deeds = clause.tokens, glosses().deeds
    verbs = [at for at, token in enumerate(tokens) if token.role in (Role.VERB, Role.MINE) and token.gloss != "do"]
    nouns = [at for at, token in enumerate(tokens) if token.role is Role.NOUN and token.gloss in deeds]
    acts = [at for at in nouns if deeds[tokens[at].gloss] == tokens[at].gloss]
    if syntax.verb_last or is_fronted(clause):
        return max(verbs + acts or nouns, default=None)
    first = next((at for at, token in enumerate(tokens) if token.role in CONTENT), 0)
    if first in nouns and Clause(tokens=tokens[:first]).has(*LIGHT):
        # "Do a push to fix it" is a push, but in "please, the PR, merge" the verb comes last.
        later = [at for at in verbs + acts if at > first]
        if not later or (
            first in acts
            and Clause(tokens=tokens[later[0] + 1 :] + tokens[first : later[0]]).has(Role.ABOUT, Role.PLACE)
        ):
            return first
    return next(iter(verbs or acts or nouns), None)


def is_fronted(clause: Clause) -> bool:
    """Whether a marker puts the object before the verb."""
    return any(token.role is Role.PLACE and not token.gloss for token in clause.tokens)


def read_action(clause: Clause, head: int | None, syntax: Syntax, verb: str = "") -> Action:
    """The action at `head`. A clause without one is given the `verb` that it shares with its neighbour."""
    tokens = list(clause.tokens)
    if head is not None:
        word = tokens[head]
        verb = glosses().deeds[word.gloss] if word.role is Role.NOUN else word.gloss
        if verb == word.gloss:
            tokens[head] = Token(Role.COMMA, "")
    action = Action(verb, _phrases(tokens, syntax))
    manners = [token.gloss for token in tokens if token.role is Role.MANNER]
    action.verb = _compound(action.verb, manners)
    if senses := glosses().senses.get(action.verb):
        _choose_sense(action, senses, syntax)
        action.verb = _compound(action.verb, manners)
    if action.verb == "do":
        action.phrases = [Phrase("", phrase.words) for phrase in action.phrases]
    if action.verb == "run":
        for phrase in action.phrases:
            phrase.words = [_in_backticks(word) for word in phrase.words]
    return action


def _compound(verb: str, manners: list[str]) -> str:
    for manner in manners:
        verb = glosses().compounds.get(f"{verb} {manner}", verb)
    return verb


def _in_backticks(word: Token) -> Token:
    return word._replace(gloss=f"`{word.gloss.strip('`')}`") if word.role is Role.COMMAND else word


def _choose_sense(action: Action, senses: dict[str, str], syntax: Syntax) -> None:
    """A verb with several senses takes the one that its object calls for, and is ordinary work if there is none."""
    objects = action.objects
    nouns = [word for word in objects if word.role in (Role.NOUN, Role.UNKNOWN) and not _is_name(word, objects, syntax)]
    places = [word for phrase in action.phrases if phrase.place for word in phrase.words]
    sense = senses.get(nouns[-1].gloss if nouns else _ANY)
    if not nouns and not objects and places and all(word.role is Role.NUMBER for word in places):
        sense = None
    if sense is None and nouns and nouns[-1].role is Role.UNKNOWN and syntax.latin:
        sense = senses.get("?") if len(objects) == 1 else None
    if sense:
        sense = next((senses[key] for word in places if (key := f"to {word.gloss}") in senses), sense)
    action.verb = sense or WORK
    if nouns and nouns[-1].gloss == sense:
        for phrase in action.phrases:
            phrase.words = [word for word in phrase.words if word is not nouns[-1]]


def _is_name(word: Token, words: list[Token], syntax: Syntax) -> bool:
    """An unknown word in Latin letters names the noun before it: "branch login"."""
    at = words.index(word)
    return (
        syntax.latin
        and word.role is Role.UNKNOWN
        and word.joined is False
        and at > 0
        and words[at - 1].role is Role.NOUN
        and words[at - 1].answer != Role.OF
    )


def _phrases(tokens: list[Token], syntax: Syntax) -> list[Phrase]:
    phrases = [Phrase()]
    for token in tokens:
        if token.role in CONTENT or token.role is Role.OF:
            phrases[-1].words.append(token)
        elif token.role in (Role.PLACE, Role.ABOUT, Role.TOPIC, Role.COMMA):
            place = Role.ABOUT if token.role is Role.ABOUT else token.gloss
            if syntax.verb_last:
                phrases[-1].place = place
            phrases.append(Phrase("" if syntax.verb_last else place))
    scopes = [phrase for phrase in phrases if phrase.place != Role.ABOUT]
    return [Phrase(phrase.place, words) for phrase in scopes if (words := _english_order(phrase.words, syntax))]


def _english_order(words: list[Token], syntax: Syntax) -> list[Token]:
    """Qualities first, an owner before what it owns, and a number after its noun. A second verb is only a word."""
    groups: list[list[Token]] = [[]]
    for word in words:
        if word.role is Role.OF:
            groups.append([])
        elif word.role in (Role.VERB, Role.PASS):
            groups[-1].append(Token(Role.UNKNOWN, word.text, word.text))
        else:
            groups[-1].append(word)
    groups = [group for group in groups if group]
    if syntax.owner_last:
        groups.reverse()
    for group in groups[:-1]:
        group[-1] = group[-1]._replace(answer=Role.OF)
    ordered = sorted((word for group in groups for word in group), key=lambda word: word.role is not Role.QUALITY)
    if len(ordered) > 1 and ordered[0].role is Role.NUMBER and ordered[-1].gloss in glosses().numbered:
        ordered.insert(0, ordered.pop())
    return ordered

"""Finding a clause's action, and choosing its English verb."""

from dataclasses import dataclass

from lexicon.languages.clauses import CONTENT, Clause
from lexicon.languages.phrasing import Phrase, read_phrases
from lexicon.languages.schema import Role, Syntax
from lexicon.languages.spelling import fold
from lexicon.languages.tables import glosses
from lexicon.languages.tokens import Token

WORK = "fix"
CHOICE = "do"
LOOK = "look"
REVIEW = "review"
IT = Token(Role.NOUN, "it")
LIGHT = (Role.DO, Role.ORDER, Role.REQUEST, Role.CAN, Role.MAY, Role.LINK, Role.OFFER, Role.MINE)


@dataclass
class Action:
    verb: str
    phrases: list[Phrase]
    spoken: str = ""  # the verb before its object chose a sense

    @property
    def objects(self) -> list[Token]:
        return [word for phrase in self.phrases if not phrase.place for word in phrase.words]

    def granted(self) -> str:
        named = (word.gloss for phrase in self.phrases for word in phrase.words)
        text = next((word for word in named if word in glosses().texts), "")
        if text and self.verb == WORK and self.spoken not in (LOOK, REVIEW):
            return f"update the {text}"
        if self.verb == WORK or (self.verb == "edit" and all(word.role is Role.UNKNOWN for word in self.objects)):
            return "fix it"
        return self._english()

    def _english(self) -> str:
        return " ".join([self.verb, *(phrase.english(self.verb) for phrase in self.phrases)])

    def withheld(self) -> str:
        """The action as a ban reads it, which is "" if it is about how the work is done."""
        verb = self.verb
        if verb == WORK:
            verb = glosses().banned.get(self.spoken, "")
            return Action(verb, self.phrases)._english() if verb and self.phrases else ""
        # An object that we cannot read must not narrow the ban on an action that needs none.
        unread = verb in glosses().complete and {word.role for word in self.objects} == {Role.UNKNOWN}
        return Action(verb, [phrase for phrase in self.phrases if not unread or phrase.place == "at"])._english()


def find_head(clause: Clause, syntax: Syntax) -> int | None:
    """The place of the word that names the clause's action."""
    tokens, deeds = clause.tokens, glosses().deeds
    verbs = [at for at, token in enumerate(tokens) if token.role in (Role.VERB, Role.MINE) and token.gloss != CHOICE]
    nouns = [at for at, token in enumerate(tokens) if token.role is Role.NOUN and token.gloss in deeds]
    acts = [at for at in nouns if deeds[tokens[at].gloss] == tokens[at].gloss]
    if syntax.verb_last or is_fronted(clause):
        return max(verbs + acts or nouns, default=None)
    # A verb after "in order to" is not the clause's own.
    purpose = next((at for at, token in enumerate(tokens) if token.role in (Role.ABOUT, Role.PLACE)), len(tokens))
    if nouns and nouns[0] < purpose and not syntax.infinitive_last and syntax.latin:
        verbs = [at for at in verbs if at < purpose]
    return next(iter(verbs or acts or nouns), None)


def is_fronted(clause: Clause) -> bool:
    """Whether a marker puts the object before the verb."""
    return any(token[:2] == (Role.PLACE, "") for token in clause.tokens)


def read_action(clause: Clause, head: int | None, syntax: Syntax, verb: str = "") -> Action:
    """The action at `head`. A clause without one is given the `verb` that it shares with its neighbour."""
    tokens = list(clause.tokens)
    if head is not None:
        word = tokens[head]
        verb = glosses().deeds[word.gloss] if word.role is Role.NOUN else word.gloss
        if word.gloss in (verb, f"{verb}s"):
            pronoun = word.role is Role.VERB and fold(word.text).endswith(tuple(syntax.pronouns))
            tokens[head : head + 1] = [Token(Role.COMMA), *[IT] * pronoun]
    manners = [token.gloss for token in tokens if token.role is Role.MANNER]
    action = Action(_compound(verb, manners), read_phrases(tokens, syntax), verb)
    if senses := glosses().senses.get(action.verb):
        _choose_sense(action, senses, syntax)
        action.verb = _compound(action.verb, manners)
    return action


def read_verbless(clause: Clause, syntax: Syntax) -> Action | None:
    """The choice of an option, or a command to run."""
    content = [token for token in clause.tokens if token.role in CONTENT]
    if content and all(token.role is Role.NUMBER or token.gloss == "and" for token in content):
        return Action(CHOICE, [Phrase("", content)])
    if content and content[-1].role is Role.COMMAND and clause.has(*LIGHT, Role.NOT):
        return read_action(clause, None, syntax, "run")
    return None


def _compound(verb: str, manners: list[str]) -> str:
    for manner in manners:
        verb = glosses().compounds.get(f"{verb} {manner}", verb)
    return verb


def _choose_sense(action: Action, senses: dict[str, str], syntax: Syntax) -> None:
    """A verb with several senses takes the one that its object calls for, and is ordinary work if there is none."""
    places = [word for phrase in action.phrases if phrase.place for word in phrase.words]
    key = _object_key(action.objects, syntax)
    if not action.objects or key == "it":
        # "Raise it to 30" is about a value.
        key = "" if places and places[0].role is Role.NUMBER else key
    action.verb = senses.get(key, WORK) if action.objects or action.verb != LOOK else WORK
    if key in ("*", "it", "everything", "changes", "code", "version", "branch"):
        action.verb = next((senses[place] for word in places if (place := f"to {word.gloss}") in senses), action.verb)
    action.verb = next((senses[place] for word in places if (place := f"to {word.text[:1]}") in senses), action.verb)
    if key == action.verb:
        # The noun has become the verb: "start the deploy".
        phrases = [Phrase(old.place, [word for word in old.words if word.gloss != key]) for old in action.phrases]
        action.phrases = [phrase for phrase in phrases if phrase.words]


def _object_key(objects: list[Token], syntax: Syntax) -> str:
    """The object's main noun; "*" for a name or no object, "?" for what may be a name, "" for an unknown one."""
    words = [word for word in objects if word.role in (Role.NOUN, Role.UNKNOWN)]
    nouns = [word.gloss for word in words if word.role is Role.NOUN]
    if not words:
        return "*"
    if not syntax.latin:
        return words[-1].gloss if words[-1].role is Role.NOUN else ""
    # An unknown word after a noun is its name. One before it is an adjective where infinitives come last.
    if nouns and (words[0].role is Role.NOUN or syntax.infinitive_last):
        return nouns[-1]
    return "?" if len(objects) == 1 else ""

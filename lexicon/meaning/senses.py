"""Which sense of its verb a clause has, judged by what the verb acts on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import takewhile

from lexicon.action import Action
from lexicon.cues import CUES
from lexicon.meaning.objects import Objects, Phrase, head_of, tags_of
from lexicon.meaning.passages import Passage
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import at, place_of
from lexicon.syntax.tokens import Token
from lexicon.vocabulary import ANY_VERB, Vocabulary

_FIRM_SHAPES = frozenset(CUES["firm_shape"])
_SHAPES = _FIRM_SHAPES | frozenset(CUES["loose_shape"])
_THERE = 3  # passages that "there" may point into


class Fit(IntEnum):
    """How well a direct object suits an entry."""

    NONE = 0
    ANY = 4  # the entry takes any plain name
    OPEN = 8  # it takes anything, a pronoun or no object
    SHAPE = 12
    POINTED = 13  # a pronoun points to what it takes
    NOUN = 16
    NOMINAL = 20  # the object is the action itself: "do a rollback"


_PLACED = 6  # added to the fit of an entry that also asks for a place, and finds it


def senses(
    verb: Token | None, objects: Objects, passages: Sequence[Passage], vocabulary: Vocabulary, ban: bool
) -> list[Action]:
    """The best-fitting entries, and those that hold beside them. A pronoun points into the first of the passages."""
    before = passages[0] if passages and points(objects, ban) else ()
    reach = _THERE if objects.has("there") else 1 + (at(before, 0).form is Form.GERUND)  # "it is stuck and | hanging"
    nearby = tags_of([token for passage in passages[:reach] for token in passage] if before else ())
    is_empty = verb is not None and verb.has(*CUES["empty_verb"])
    pointed = frozenset() if is_empty else _pointed(before, vocabulary)
    judge = _Judge(objects, _shapes(objects), pointed, nearby, ban)
    fitting = [
        (fit + _PLACED * judge.is_surely_placed(action), action)
        for fit, action in _candidates(verb, judge, vocabulary)
        if (not ban if action.keeps else action.forbids if ban else action.means)
        if ban or action.weak or not _causes(verb, objects)
    ]
    best = max((score for score, action in fitting if action.competes), default=0)
    return list(dict.fromkeys(action for score, action in fitting if score == best or not action.competes))


@dataclass(frozen=True, slots=True)
class _Judge:
    """Holds entries against the objects of one clause."""

    objects: Objects
    shapes: frozenset[str]  # of the direct object
    pointed: frozenset[str]  # the tags of the thing that a pronoun points to
    nearby: frozenset[str]  # those of the whole passage
    ban: bool

    def fitting(self, actions: Sequence[Action]) -> list[tuple[Fit, Action]]:
        return [(fit, action) for action in actions if self.is_placed(action) and (fit := self._fit(action))]

    def is_placed(self, action: Action) -> bool:
        """Whether the rest of the clause holds what the entry asks for, and nothing that it rules out."""
        if action.places and not self._finds_place(action):
            return False
        astray = bool(action.toward) and any(_leads_astray(phrase, action) for phrase in self.objects.others)
        return not astray and not action.unless.found_in(self.objects.tags, self.objects.text)

    def is_surely_placed(self, action: Action) -> bool:
        """A place that a ban only points to does not outrank its plain sense."""
        return bool(action.places) and (not self.ban or action.places.found_in(self.objects.tags, self.objects.text))

    def _finds_place(self, action: Action) -> bool:
        """In the clause, or in what it points to: "CI flaked. Rerun it"."""
        objects = self.objects
        if action.places.found_in(objects.tags, objects.text):
            return True
        if not action.points or action.places.isdisjoint(self.nearby):
            return False
        return not objects.others or objects.others[-1].has("@pointer")

    def _fit(self, action: Action) -> Fit:
        head, wanted = self.objects.head, action.objects
        if action.but and self._is_ruled_out(action):
            return Fit.NONE
        if not wanted:
            return Fit.OPEN
        if head and not wanted.isdisjoint(head.tags):
            return Fit.NOUN
        if not wanted.isdisjoint(self.shapes):
            return Fit.SHAPE
        if self.objects.refers:
            return self._pronoun_fit(wanted)
        return Fit.ANY if "@any" in wanted and not head else Fit.NONE

    def _pronoun_fit(self, wanted: frozenset[str]) -> Fit:
        direct = self.objects.direct
        if ("@it" if direct.tokens else "@none") in wanted:
            return Fit.OPEN
        if not direct.has("@pointer"):
            return Fit.NONE
        if "@pointer" in wanted:
            return Fit.OPEN
        if wanted.isdisjoint(self.pointed):
            return Fit.NONE
        return Fit.OPEN if self.ban else Fit.POINTED

    def _is_ruled_out(self, action: Action) -> bool:
        """Whether the object is one of the entry's `but`: "push the button", though not "push the docs to main"."""
        head = self.objects.head
        if action.but.isdisjoint(head.tags if head else self.shapes):
            return False
        is_work = head is not None and head.has("@work", "@branch") and "@artifact" in action.but
        aimed = any(phrase.has(*action.toward) for phrase in self.objects.after("@toward"))
        return not (is_work or aimed)


def _candidates(verb: Token | None, judge: _Judge, vocabulary: Vocabulary) -> Iterator[tuple[Fit, Action]]:
    if verb and (judge.ban or not _may_only_look(verb, judge.objects)):
        found = judge.fitting(vocabulary.senses.get(verb.verb, ()))
        yield from found
        settled = judge.ban or any(action.competes for _, action in found)
        if not settled and _only_moves(verb, judge.objects):
            yield from judge.fitting(vocabulary.senses[ANY_VERB])
    if not verb or verb.verb in CUES["light_verb"] or (judge.ban and verb.verb in CUES["light_in_ban"]):
        noun = _action_noun(judge.objects, light=verb is not None)
        named = [action for action in vocabulary.nominal if noun and not action.nouns.isdisjoint(noun.tags)]
        yield from ((Fit.NOMINAL, action) for action in named if judge.is_placed(action))


def points(objects: Objects, ban: bool) -> bool:
    """A bare "push" is about the thing last named, and a bare "don't push" is about everything."""
    if objects.has("there"):
        return True
    left_out = not objects.direct.tokens and not ban
    return objects.refers and (left_out or objects.direct.has("@pointer"))


def _pointed(passage: Passage, vocabulary: Vocabulary) -> frozenset[str]:
    """The tags of a passage's noun, of its last word and of its subject."""
    if not passage:
        return frozenset()
    noun = head_of([token for token in passage if not token.has("@determiner")], vocabulary)
    subject = passage[:end] if 0 < (end := place_of(passage, "@finite")) < len(passage) else passage[-1:]
    topic = head_of(subject, vocabulary) or subject[-1]
    is_unclear = topic.has("@slashed")  # a branch or a path
    return tags_of([noun or passage[-1], passage[-1], *([] if is_unclear else [topic])]) - {"@it"}


def _shapes(objects: Objects) -> frozenset[str]:
    """What the direct object is by the look of its words. With no noun, the words themselves count."""
    tags = objects.direct.tags
    if objects.head:
        return (tags & _FIRM_SHAPES) | (objects.head.tags & _SHAPES)
    return frozenset(tag for tag in tags if tag in _SHAPES or not tag.startswith("@"))


def _only_moves(verb: Token, objects: Objects) -> bool:
    """Whether the destination says more than the verb: "chuck it into #releases"."""
    if verb.has("@other_verb", "@embed", "@remove", "@change"):
        return False
    return any(not phrase.tags.isdisjoint(_SHAPES) for phrase in objects.after("@toward", "in"))


def _causes(verb: Token | None, objects: Objects) -> bool:
    """As "make it release" does, which says what the code should do."""
    words = objects.direct.tokens
    return verb is not None and verb.has("make") and at(words, 0).has("it") and at(words, 1).is_base


def _may_only_look(verb: Token, objects: Objects) -> bool:
    """An unknown verb moves nothing that is in its place already: "study the setup in ~/.zshrc"."""
    is_in_place = all(phrase.after("in") and phrase.has("@path", "@known_path") for phrase in objects.others)
    return verb.verb == ANY_VERB and objects.direct.has("@definite") and is_in_place


def _leads_astray(phrase: Phrase, action: Action) -> bool:
    """As "onto the stack" does for a push."""
    is_place = phrase.has("@determiner", "@environment", "@artifact")
    return is_place and phrase.after("@toward") and not phrase.has(*action.toward)


def _ends_phrase(noun: Token) -> bool:
    """A plural describes no noun after it: "no deploys anywhere" is about deploys, and "no deploy scripts" is not."""
    return noun.has("@action_noun") and noun.text.endswith("s") and not noun.has("@it")


def _action_noun(objects: Objects, light: bool) -> Token | None:
    """The word that could name an action: the last of its phrase but for a name after it, as in "a rollback 12"."""
    tokens = objects.direct.tokens
    if not tokens and objects.others and not light:
        tokens = objects.others[0].tokens
    if light:  # "a rollback of the api"
        tokens = tuple(takewhile(lambda token: not token.has("of"), tokens))
    if not light and (plural := next(filter(_ends_phrase, tokens), None)) and not tokens[-1].has(*CUES["folder"]):
        return plural
    words = [token for token in tokens if token.has("@action_noun") or not token.has(*CUES["after_action_noun"])]
    words = words or list(tokens)
    is_program = light and len(words) > 1 and words[0].is_unknown  # "run pelicanctl deploy"
    is_caused = light and len(tokens) > 1 and tokens[0].has("it")  # "make it commit"
    if not words or is_program or is_caused:
        return None
    if words[-1].has(*CUES["action_word"]):
        return words[-1]
    return words[0] if words[0].has("@it", "@nothing") else None

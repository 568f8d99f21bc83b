"""A clause: its mood, its verb and what the verb acts on."""

from dataclasses import dataclass, field
from enum import StrEnum

from lexicon.syntax.layout import Line
from lexicon.syntax.marks import ends_in_question
from lexicon.syntax.spans import any_has
from lexicon.syntax.tokens import Token


class Mood(StrEnum):
    ORDER = "order"
    SUGGESTION = "suggestion"
    PERMISSION = "permission"
    BAN = "ban"
    HOLD = "hold"
    OFFER = "offer"  # the agent's
    QUESTION = "question"
    NARRATION = "narration"
    CONDITION = "condition"
    FRAGMENT = "fragment"  # no verb and no mood of its own


GRANTING = frozenset({Mood.ORDER, Mood.SUGGESTION, Mood.PERMISSION, Mood.OFFER})
LIMITING = frozenset({Mood.BAN, Mood.HOLD})
DIRECTIVE = GRANTING | LIMITING
UNMARKED = frozenset({Mood.ORDER, Mood.OFFER, Mood.FRAGMENT})  # what a clause with no frame is read as at first


@dataclass(slots=True, eq=False)
class Sentence:
    text: str
    line: Line
    tokens: list[Token]
    clauses: list["Clause"] = field(default_factory=list)
    unreadable: bool = False
    is_gloss: bool = False  # its tokens put another language into English, with its mood already settled
    muted: bool = False  # it looks like part of a pasted log, so it can ban and cannot grant

    @property
    def is_set_off(self) -> bool:
        """As a heading is, or a line that ends in a colon."""
        return self.line.heading or self.text.rstrip("*").endswith(":")

    @property
    def asks(self) -> bool:
        return ends_in_question(self.text, before="*!")


@dataclass(slots=True, eq=False)
class Clause:
    tokens: list[Token]  # as written
    joiners: frozenset[str] = frozenset()  # the tags of what stands between it and the clause before
    mood: Mood = Mood.FRAGMENT
    frames: frozenset[str] = frozenset()  # the tags of the words that gave it its mood
    verb: Token | None = None
    rest: list[Token] = field(default_factory=list)  # the verb's objects; with no verb, all but the frames
    payload: list[Token] = field(default_factory=list)  # a message, a purpose or a description
    conditions: list["Clause"] = field(default_factory=list)
    parent: "Clause | None" = None  # the clause whose mood or verb it takes over
    standing: bool = False
    embeds: bool = False  # verbs that follow are only spoken of

    def has(self, *tags: str) -> bool:
        return any_has(self.tokens, *tags)

    @property
    def is_unmarked(self) -> bool:
        """Whether it may take its mood from another clause, as "merge" does in "don't push or merge"."""
        return not self.frames and self.mood in UNMARKED

    def inherit(self, parent: "Clause", mood: Mood | None = None) -> None:
        """Take over the parent's frames and lifetime, and its mood unless another is given."""
        self.mood, self.parent = mood or parent.mood, parent
        self.frames |= parent.frames
        self.standing |= parent.standing


def bare_mood(agent: bool) -> Mood:
    """What "push it" is: the user's order, or the agent's offer."""
    return Mood.OFFER if agent else Mood.ORDER

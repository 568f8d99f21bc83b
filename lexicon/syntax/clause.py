"""A clause: its mood, its verb and what the verb acts on."""

from dataclasses import dataclass, field
from enum import Enum

from lexicon.syntax.layout import Line
from lexicon.syntax.tokens import Token


class Mood(Enum):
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
DIRECTIVE = GRANTING | {Mood.BAN, Mood.HOLD}


@dataclass(slots=True, eq=False)
class Sentence:
    text: str
    line: Line
    tokens: list[Token]
    clauses: list["Clause"] = field(default_factory=list)
    unreadable: bool = False
    muted: bool = False  # it looks like part of a pasted log, so it can ban and cannot grant

    @property
    def asks(self) -> bool:
        return self.text.rstrip("*!").endswith(("?", "？"))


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
        return any(token.has(*tags) for token in self.tokens)

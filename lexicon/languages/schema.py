"""The format of a language file.

A list of phrases is one string. Spaces separate the phrases and `_` joins the words of one. `{a|b}` is either
spelling, and `<name>` is any of the file's `endings` of that name.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal


class Role(StrEnum):
    """What a phrase does in its clause."""

    # These have an English gloss.
    VERB = "verb"
    MINE = "mine"  # a verb in the first person; "do" when a noun names the action
    BANNED = "banned"  # an idiom that is a negation and its verb at once: "hands off"
    NOUN = "noun"
    QUALITY = "quality"  # an adjective that narrows a scope: remote, local
    MANNER = "manner"  # changes the verb: force, again, back
    PLACE = "place"  # a preposition or particle; "at" is "to" or "on" as the verb needs, and "" marks the object
    NUMBER = "number"
    STANDING = "standing"  # whenever, from now on

    # These give a clause its mood.
    DO = "do"  # a light verb, or the frame of a wish, whose form leaves the mood open
    ORDER = "order"  # cannot be anything but an order
    REQUEST = "request"  # an order even with a question mark
    CAN = "can"  # a request with a question mark, and a permission without
    MAY = "may"
    NOT = "not"
    NOR = "nor"  # "or not"
    NOTHING = "nothing"  # "not anything"
    OFFER = "offer"
    ME = "me"
    YOU = "you"
    ASK = "ask"  # "ask me"
    UNASKED = "unasked"  # "without asking"
    TELL = "tell"  # narration: past tense, a copula, another subject
    LATER = "later"  # another time, or another person's approval
    DOUBT = "doubt"  # hearsay and hypothesis, which void every grant in the sentence
    QUESTION = "question"
    WHICH = "which"  # asks for a choice

    # These separate clauses.
    COMMA = "comma"
    AND = "and"
    OR = "or"
    BUT = "but"
    LINK = "link"  # a verb ending that takes its mood from the next clause
    WITHOUT = "without"
    ASIDE = "aside"  # because, which, so that
    IF = "if"  # comes before its condition
    PROVIDED = "provided"  # comes after its condition
    UNTIL = "until"
    BEFORE = "before"
    AFTER = "after"

    SAY = "say"  # the user's go-ahead, in "until I say so"
    PASS = "pass"  # work that ends well, in "when the tests pass"
    OF = "of"
    ABOUT = "about"  # starts a phrase that is no scope
    TOPIC = "topic"  # a particle that sets its clause against the one before
    OPTION = "option"
    PROGRAM = "program"  # starts a command that is typed without backticks
    FILLER = "filler"

    # These are not listed under a role.
    ANSWER = "answer"
    NAME = "name"
    COMMAND = "command"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Syntax:
    verb_last: bool = False  # and particles follow their nouns
    infinitive_last: bool = False  # an infinitive may follow its object
    owner_last: bool = False  # "database of production"
    latin: bool = True  # in other scripts, any word in Latin letters is a name
    spaced: bool = True  # words are written apart
    closers: list[str] = field(default_factory=list)  # roles that end their clause, where others start the next one
    plain: list[str] = field(default_factory=list)  # endings of verb forms that have no mood of their own
    pronouns: list[str] = field(default_factory=list)  # endings of verb forms that mean "it"
    ordering: list[str] = field(default_factory=list)  # endings of verb forms that can only be orders
    only: dict[str, list[str]] = field(default_factory=dict)  # a negation, and the words that make it mean "only"


@dataclass(frozen=True)
class LanguageFile:
    """A user's file adds to the built-in language of the same file name, or brings a new one."""

    version: Literal[1]
    signs: str = ""  # words that tell a sentence in this language from English
    syntax: Syntax | None = None
    endings: dict[str, str] = field(default_factory=dict)
    markers: dict[Role, str] = field(default_factory=dict)
    words: dict[Role, dict[str, str]] = field(default_factory=dict)  # role, then gloss, then phrases
    answers: dict[str, str] = field(default_factory=dict)  # the gloss of phrases that make up a whole clause
    examples: dict[str, str] = field(default_factory=dict)
    agent_examples: dict[str, str] = field(default_factory=dict)

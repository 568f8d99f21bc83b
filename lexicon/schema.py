"""The format of a lexicon file."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

Target = Literal[
    "name", "none", "any", "path", "secret", "branch", "own-branch", "merged-branch", "merge", "pr", "number", "run",
    "release", "deploy", "place", "service", "host", "sudo", "port", "database", "recipient", "external",
]  # fmt: skip


class WordClass(TypedDict):
    """Phrases that play one part. A user's class adds to the built-in class of the same name."""

    phrases: list[str]
    thing: NotRequired[bool]
    clause: NotRequired[bool]  # its phrases are whole clauses, such as "do it", and not units within one
    replace: NotRequired[bool]
    examples: NotRequired[dict[str, str]]


class FixedScope(TypedDict, total=False):
    branches: list[str]
    environments: list[str]
    hosts: list[str]
    names: list[str]
    paths: list[str]
    remotes: list[str]
    systems: list[str]


class ActionEntry(TypedDict, total=False):
    """One sense of a verb. A user's entry replaces the fields that it gives of the built-in entry of the same name."""

    verbs: list[str]
    nouns: list[str]  # the action as a noun: "no pushes", "do a rollback"
    objects: list[str]  # what the verb must act on; anything, if left out
    but: list[str]  # what it must not act on
    places: list[str]  # one of these must stand somewhere in the clause
    toward: list[str]  # where it may be aimed, after "to the"
    unless: list[str]  # none of these may stand in the clause
    means: list[str]  # kind, kind:action or @group
    forbids: list[str]  # what a ban covers, if not the same
    target: Target  # how the words around the verb are read as a scope
    scope: FixedScope
    routine: bool  # a suggestion ("can we ...") is enough
    also: bool  # holds beside the verb's best sense, and does not compete with it
    weak: bool  # the same, and it is so everyday that it is no answer to a proposal
    everyday: bool  # plain work on files, which a more exact sense of the same clause in a rule replaces
    category: bool  # an order grants nothing by it; a permission does
    wide: bool  # covers every target unless the clause names some
    those_are_all: bool  # "drop those" covers every target
    whole: bool  # a ban on a part ("don't commit the logs") is no ban on the action
    points: bool  # its `places` may also be found in what "it" points to
    needs_name: bool  # a grant that names nothing grants nothing
    needs_secret: bool  # the secret kinds in `means` are granted only by a clause that names a secret
    until_work: bool  # a ban ends when the user next asks for a change
    confines: bool  # a ban keeps all changes to the paths that the clause names
    keeps: bool  # an order by it bans what it `forbids`: "keep the branch local"
    match: list[str]
    not_match: list[str]


class LexiconFile(TypedDict):
    version: Literal[1]
    words: NotRequired[dict[str, WordClass]]
    actions: NotRequired[dict[str, ActionEntry]]
    groups: NotRequired[dict[str, list[str]]]
    spellings: NotRequired[dict[str, list[str]]]
    idioms: NotRequired[dict[str, list[str]]]
    past_forms: NotRequired[dict[str, list[str]]]
    numbers: NotRequired[dict[str, int]]
    flags: NotRequired[dict[str, list[str]]]
    paths: NotRequired[dict[str, list[str]]]
    aliases: NotRequired[dict[str, list[str]]]

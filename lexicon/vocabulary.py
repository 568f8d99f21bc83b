"""The lexicon files, merged into the tables that the grammar looks words up in."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast

from lexicon.schema import ActionEntry, FixedScope, LexiconFile, Target
from lexicon.syntax.phrases import Form, expand, inflect
from policy.kinds import ACTIONS, Kind
from policy.statement import Act

ANY_VERB = "*"  # among an entry's verbs: any that has no other sense here, and does not only look or remove
BUILTIN = Path(__file__).parent / "builtin"


@dataclass(frozen=True, eq=False)
class Action:
    """One sense of a verb. In its sets a word stands for itself, and @name for a class or a shape."""

    name: str
    nouns: frozenset[str]
    objects: frozenset[str]
    but: frozenset[str]
    places: frozenset[str]
    toward: frozenset[str]
    unless: frozenset[str]
    means: frozenset[Act]
    forbids: frozenset[Act]
    target: Target
    scope: FixedScope
    entry: ActionEntry

    @property
    def competes(self) -> bool:
        return not (self.entry.get("also") or self.entry.get("weak"))


class Vocabulary:
    def __init__(self, files: Sequence[LexiconFile], folder: Path | None = None) -> None:
        self.folder = folder
        self.classes: dict[str, set[str]] = defaultdict(set)
        self.things: set[str] = set()  # the classes that can head a noun phrase, as tags
        self._whole: set[str] = set()  # the classes whose phrases are whole clauses
        entries: dict[str, ActionEntry] = {}
        for file in files:
            self._add_classes(file)
            for name, entry in file.get("actions", {}).items():
                entries[name] = cast(ActionEntry, {**entries.get(name, {}), **entry})
        self._groups: dict[str, list[str]] = _merged(files, "groups")
        self.numbers: dict[str, int] = _merged(files, "numbers")
        self.spellings, self.idioms, self.flags, self.paths = (
            {phrase: meaning for meaning, lines in _merged(files, table).items() for phrase in expand(lines)}
            for table in ("spellings", "idioms", "flags", "paths")
        )
        self.aliases: dict[str, set[str]] = defaultdict(set)
        for name, lines in _merged(files, "aliases").items():
            for phrase in expand(lines):
                self.aliases[phrase].add(name)
        self.generic = frozenset(self.classes["generic"])

        self.actions = [self._action(name, entry) for name, entry in entries.items()]
        self.senses: dict[str, list[Action]] = {verb: [] for verb in self._words(["@other_verb"])}
        for action in self.actions:
            for verb in self._words(action.entry.get("verbs", ())):
                self.senses.setdefault(verb, []).append(action)
        for verb, _, particle in [verb.partition(" ") for verb in self.senses]:
            if particle in self.classes["particle"]:  # "spin it up" starts with "spin"
                self.senses.setdefault(verb, [])
        self.nominal = [action for action in self.actions if action.nouns]

    @cached_property
    def verbs(self) -> dict[str, tuple[str, Form]]:
        """Each form of a verb, with its base."""
        forms = {word: (verb, form) for verb in self.senses for word, form in inflect(verb)}
        forms |= {word: (verb, Form.PAST) for word, verb in (("sent", "send"), ("written", "write"), ("made", "make"))}
        return forms | {verb: (verb, Form.BASE) for verb in self.senses}

    @cached_property
    def tags(self) -> dict[str, set[str]]:
        """The classes of each phrase that is a unit within a clause."""
        tags: dict[str, set[str]] = defaultdict(set)
        for name, phrases in self.classes.items():
            for phrase in phrases:
                if " " not in phrase or name not in self._whole:
                    tags[phrase].add(f"@{name}")
        for phrase in self.paths:
            tags[phrase].add("@known_path")
        for action in self.nominal:
            for phrase in action.nouns:
                tags[phrase].add("@action_noun")
        for phrase in (*self.verbs, *self.aliases):
            tags.setdefault(phrase, set())
        return dict(tags)

    @cached_property
    def beginnings(self) -> frozenset[str]:
        """What a longer phrase can start with."""
        return frozenset(_beginnings(self.tags))

    @cached_property
    def idiom_beginnings(self) -> frozenset[str]:
        return frozenset(_beginnings(self.idioms))

    def acts(self, names: Iterable[str]) -> frozenset[Act]:
        """Raises ValueError for a name that is no kind, kind:action or @group."""
        return frozenset(self._acts(names, ()))

    def _acts(self, names: Iterable[str], inside: tuple[str, ...]) -> Iterator[Act]:
        for name in names:
            kind, _, action = name.partition(":")
            if name[:1] == "@" and name[1:] in self._groups and name not in inside:
                yield from self._acts(self._groups[name[1:]], (*inside, name))
            elif kind in ACTIONS and action in ("", *ACTIONS[Kind(kind)]):
                yield Kind(kind), action
            else:
                raise ValueError(name)

    def _add_classes(self, file: LexiconFile) -> None:
        for name, words in file.get("words", {}).items():
            if words.get("replace"):
                self.classes[name].clear()
            self.classes[name] |= self._words(words["phrases"])
            if words.get("thing"):
                self.things.add(f"@{name}")
            if words.get("clause"):
                self._whole.add(name)

    def _words(self, lines: Iterable[str]) -> set[str]:
        """The phrases, with each @class replaced by its own."""
        return {word for phrase in expand(lines) for word in self._members(phrase)}

    def _members(self, phrase: str) -> Iterable[str]:
        return self.classes.get(phrase[1:], ()) if phrase.startswith("@") else (phrase,)

    def _action(self, name: str, entry: ActionEntry) -> Action:
        fields = cast(dict[str, list[str]], entry)
        sets = (
            frozenset(expand(fields.get(key, ()))) for key in ("nouns", "objects", "but", "places", "toward", "unless")
        )
        nouns, objects, but, places, toward, unless = sets
        means = entry.get("means", [])
        grants, forbids = self.acts(means), self.acts(entry.get("forbids", means))
        target, scope = entry.get("target", "name"), entry.get("scope", {})
        return Action(name, nouns, objects, but, places, toward, unless, grants, forbids, target, scope, entry)


def load_vocabulary(folder: Path | None = None) -> Vocabulary:
    """The built-in lexicon with the user's files on top. Raises ValueError, naming file and line, for a faulty one."""
    if not folder:
        return _builtin_vocabulary()
    from lexicon.validation import read_own_files

    return Vocabulary([*builtin_files(), *(file.content for file in read_own_files(folder))], folder)


@cache
def builtin_files() -> tuple[LexiconFile, ...]:
    """Words come before the actions that refer to them."""
    paths = sorted(BUILTIN.rglob("*.toml"), key=lambda path: (len(path.parts), path.name))
    return tuple(cast(LexiconFile, tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths)


@cache
def _builtin_vocabulary() -> Vocabulary:
    return Vocabulary(builtin_files())


def _merged(files: Sequence[LexiconFile], table: str) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for file in files:
        for key, value in cast(dict[str, Any], file.get(table, {})).items():
            merged[key] = [*merged.get(key, ()), *value] if isinstance(value, list) else value
    return merged


def _beginnings(phrases: Iterable[str]) -> Iterator[str]:
    for phrase in phrases:
        while phrase := phrase.rpartition(" ")[0]:
            yield phrase

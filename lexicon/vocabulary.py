"""The lexicon files, merged into the tables that the grammar looks words up in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from lexicon.action import Action, action_of
from lexicon.schema import ActionEntry, LexiconFile
from lexicon.syntax.phrases import Form, expand, inflect
from policy.kinds import ACTIONS, Kind
from policy.statement import Act

ANY_VERB = "*"  # among an entry's verbs: any that has no other sense here, and does not only look or remove


class Vocabulary:
    def __init__(self, files: Sequence[LexiconFile], folders: tuple[Path, ...] = ()) -> None:
        self.folders = folders
        self.classes: dict[str, set[str]] = defaultdict(set)
        self.things: set[str] = set()  # the classes that can head a noun phrase, as tags
        self._whole: set[str] = set()  # the classes whose phrases are whole clauses
        self._add_classes(files)
        self.generic = frozenset(self.classes["generic"])
        self._groups: dict[str, list[str]] = _merged(files, "groups")
        self.numbers: dict[str, int] = _merged(files, "numbers")
        self.spellings, self.idioms = _by_phrase(files, "spellings"), _by_phrase(files, "idioms")
        self.flags, self.paths = _by_phrase(files, "flags"), _by_phrase(files, "paths")
        self._past_forms = _by_phrase(files, "past_forms")
        self.aliases: dict[str, set[str]] = {}
        for name, lines in _merged(files, "aliases").items():
            for phrase in expand(lines):
                self.aliases.setdefault(phrase, set()).add(name)
        self.senses: dict[str, list[Action]] = {verb: [] for verb in (ANY_VERB, *self.classes["other_verb"])}
        self.nominal: list[Action] = []  # the actions that have a noun
        self._add_actions(files)

    @cached_property
    def verbs(self) -> dict[str, tuple[str, Form]]:
        """Each form of a verb, with its base."""
        forms = {word: (verb, form) for verb in self.senses for word, form in inflect(verb)}
        forms |= {word: (verb, Form.PAST) for word, verb in self._past_forms.items()}
        return forms | {verb: (verb, Form.BASE) for verb in self.senses}

    @cached_property
    def tags(self) -> dict[str, set[str]]:
        """The classes of each phrase that is a unit within a clause."""
        tags: dict[str, set[str]] = {phrase: set() for phrase in (*self.verbs, *self.aliases)}
        members = {f"@{name}": self._units(name) for name in self.classes}
        members["@known_path"] = set(self.paths)
        members["@action_noun"] = {noun for action in self.nominal for noun in action.nouns}
        for tag, phrases in members.items():
            for phrase in phrases:
                tags.setdefault(phrase, set()).add(tag)
        return tags

    @cached_property
    def beginnings(self) -> frozenset[str]:
        """What a longer phrase can start with."""
        return frozenset(beginnings_of(self.tags))

    @cached_property
    def idiom_beginnings(self) -> frozenset[str]:
        return frozenset(beginnings_of(self.idioms))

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

    def _add_classes(self, files: Sequence[LexiconFile]) -> None:
        """A class takes in the members that another has so far."""
        for file in files:
            for name, words in file.get("words", {}).items():
                if words.get("replace"):
                    self.classes[name].clear()
                self.classes[name] |= self._words(words["phrases"])
                if words.get("thing"):
                    self.things.add(f"@{name}")
                if words.get("clause"):
                    self._whole.add(name)

    def _add_actions(self, files: Sequence[LexiconFile]) -> None:
        """An entry replaces the fields that it gives of an earlier one of the same name."""
        entries: dict[str, ActionEntry] = {}
        for file in files:
            for name, entry in file.get("actions", {}).items():
                entries.setdefault(name, {}).update(entry)
        for name, entry in entries.items():
            action = action_of(name, entry, self.acts)
            for verb in self._words(entry.get("verbs", ())):
                self.senses.setdefault(verb, []).append(action)
            if action.nouns:
                self.nominal.append(action)
        for verb, _, particle in [verb.partition(" ") for verb in self.senses]:
            if particle in self.classes["particle"]:  # "spin it up" starts with "spin"
                self.senses.setdefault(verb, [])

    def _units(self, name: str) -> set[str]:
        phrases = self.classes[name]
        return {phrase for phrase in phrases if " " not in phrase} if name in self._whole else phrases

    def _words(self, lines: Iterable[str]) -> set[str]:
        """The phrases, with each @class replaced by its own."""
        phrases = set(expand(lines))
        classes = {phrase for phrase in phrases if phrase.startswith("@")}
        return (phrases - classes).union(*(self.classes.get(name[1:], ()) for name in classes))


def _merged(files: Sequence[LexiconFile], table: str) -> dict[str, Any]:
    """Lists add up, and any other value replaces the one before."""
    merged: dict[str, Any] = {}
    for file in files:
        for key, value in cast(dict[str, Any], file.get(table, {})).items():
            merged[key] = [*merged.get(key, ()), *value] if isinstance(value, list) else value
    return merged


def _by_phrase(files: Sequence[LexiconFile], table: str) -> dict[str, str]:
    """A table of `meaning = [phrases]`, turned round."""
    return {phrase: meaning for meaning, lines in _merged(files, table).items() for phrase in expand(lines)}


def beginnings_of(phrases: Iterable[str]) -> Iterator[str]:
    """The first word of each phrase, its first two, and so on up to all but the last."""
    for phrase in phrases:
        while phrase := phrase.rpartition(" ")[0]:
            yield phrase

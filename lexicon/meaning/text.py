"""A parsed text, with what has been worked out about it that holds in any conversation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lexicon.action import Action
from lexicon.meaning.bypasses import flags_allowed
from lexicon.meaning.objects import Objects, objects_of
from lexicon.meaning.passages import Passages
from lexicon.meaning.senses import senses
from lexicon.meaning.stops import stops_in
from lexicon.syntax.clause import Clause, Sentence
from lexicon.syntax.tokens import Token
from lexicon.vocabulary import Vocabulary


@dataclass(eq=False)
class Text:
    sentences: Sequence[Sentence]
    vocabulary: Vocabulary
    document: bool = False  # a plan or a command's body, whose code blocks are steps
    _objects: dict[tuple[Token, ...], Objects] = field(default_factory=dict)
    _senses: dict[tuple[Token | None, Objects, bool], list[Action]] = field(default_factory=dict)
    _flags: dict[int, frozenset[str]] = field(default_factory=dict)

    @cached_property
    def passages(self) -> Passages:
        return Passages(self.sentences)

    @cached_property
    def stops(self) -> set[Clause]:
        return set() if self.document else stops_in(self.sentences, self.vocabulary)

    def objects(self, tokens: Iterable[Token]) -> Objects:
        key = tuple(tokens)
        return self._objects.get(key) or self._objects.setdefault(key, objects_of(key, self.vocabulary))

    def senses(self, verb: Token | None, objects: Objects, ban: bool) -> list[Action]:
        """Of a clause that points to nothing."""
        key = (verb, objects, ban)
        if key not in self._senses:
            self._senses[key] = senses(verb, objects, (), self.vocabulary, ban)
        return self._senses[key]

    def flags(self, place: int) -> frozenset[str]:
        """The ways to skip a check that a sentence allows."""
        if place not in self._flags:
            self._flags[place] = flags_allowed(self.sentences[place], self.vocabulary)
        return self._flags[place]

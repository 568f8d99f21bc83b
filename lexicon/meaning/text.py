"""A parsed text, with what has been worked out about it that holds in any conversation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from effects.programs.environments import environment_of
from lexicon.action import Action
from lexicon.meaning.bypasses import flags_allowed
from lexicon.meaning.facets.systems import environments_in
from lexicon.meaning.names import texts
from lexicon.meaning.objects import Objects, objects_of
from lexicon.meaning.passages import Passages
from lexicon.meaning.senses import senses
from lexicon.meaning.stops import stops_in
from lexicon.syntax.clause import GRANTING, LIMITING, Clause, Sentence
from lexicon.syntax.tokens import Token
from lexicon.vocabulary import Vocabulary
from policy.statement import ENVIRONMENT


@dataclass(eq=False)
class Text:
    sentences: Sequence[Sentence]
    vocabulary: Vocabulary
    document: bool = False  # a plan or a command's body, whose code blocks are steps
    _objects: dict[tuple[Token, ...], Objects] = field(default_factory=dict)
    _senses: dict[tuple[Token | None, Objects, bool], list[Action]] = field(default_factory=dict)
    _flags: dict[int, frozenset[str]] = field(default_factory=dict)
    _mentions: dict[int, frozenset[str]] = field(default_factory=dict)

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

    def mentions(self, place: int) -> frozenset[str]:
        """The names in a sentence's orders and remarks, and the environments that its orders name."""
        if place not in self._mentions:
            clauses = [clause for clause in self.sentences[place].clauses if clause.mood not in LIMITING]
            names = [token for clause in clauses for token in clause.rest if token.has("@ident", "@slashed", "@path")]
            ordered = [token for clause in clauses if clause.mood in GRANTING for token in clause.rest]
            staged = environments_in(self.objects(ordered).having("@environment"))
            staged |= {environment_of(token.text) for token in ordered if token.has("@slashed")} - {""}
            self._mentions[place] = frozenset(texts(names) | {ENVIRONMENT + name for name in staged})
        return self._mentions[place]

    def flags(self, place: int) -> frozenset[str]:
        """The ways to skip a check that a sentence allows."""
        if place not in self._flags:
            self._flags[place] = flags_allowed(self.sentences[place], self.vocabulary)
        return self._flags[place]

"""One text while it is being read, and the statement that one clause of it makes by one entry."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from lexicon.action import Action
from lexicon.meaning import coverage, targets
from lexicon.meaning.bypasses import flags_in
from lexicon.meaning.objects import Objects
from lexicon.meaning.passages import Passage
from lexicon.meaning.reference import Context, context_of
from lexicon.meaning.said import Said, is_standing, said_in, words_of
from lexicon.meaning.scope import Scope
from lexicon.meaning.senses import points, senses
from lexicon.meaning.spelling import Spell, spelled
from lexicon.meaning.targets import Trait
from lexicon.meaning.text import Text
from lexicon.syntax.clause import Clause, Mood, Sentence
from lexicon.syntax.spans import any_has
from lexicon.syntax.tokens import Token
from lexicon.turns import Setting
from lexicon.vocabulary import Vocabulary
from policy.kinds import Kind
from policy.statement import NOTHING, Stance, Statement

OPENING = 40  # sentences from which a pronoun may point into an earlier turn
_MOST_COMMANDS = 60  # granted by spelling them out in one text
_AFTER_PR = 20  # statements for which "it" is the pull request that is to be opened
_STASH = (Kind.DISCARD, "stash")


@dataclass(slots=True)
class Draft:
    """A `place` is the index of a sentence."""

    text: Text
    setting: Setting
    spell: Spell
    earlier: Callable[[], Sequence[Passage]] = tuple  # what was said before this text, the latest first
    said: list[Said] = field(default_factory=list)
    branches: frozenset[str] = NOTHING  # that an earlier step moved to
    has_work: bool = False  # whether everyday work has been ordered
    other_senses: set[tuple[int, str]] = field(default_factory=set)  # places and verbs that no entry read
    idioms: list[Statement] = field(default_factory=list)  # what turns of phrase only seemed to grant
    _commands: int = 0

    @property
    def sentences(self) -> Sequence[Sentence]:
        return self.text.sentences

    @property
    def vocabulary(self) -> Vocabulary:
        return self.text.vocabulary

    def passages(self, clause: Clause, place: int) -> tuple[list[Passage], int]:
        """Where a pronoun may point, the nearest first, and how many of those places are in this text."""
        own = self.text.passages.before(clause, place)
        return [*own, *(self.earlier() if place < OPENING else ())], len(own)

    def senses(self, verb: Token | None, clause: Clause, place: int, objects: Objects, stance: Stance) -> list[Action]:
        ban = stance is not Stance.GRANT
        if points(objects, ban):
            return senses(verb, objects, self.passages(clause, place)[0], self.vocabulary, ban)
        return self.text.senses(verb, objects, ban)

    def spell_out(self, command: str, stance: Stance, clause: Clause, sentence: Sentence) -> list[Said]:
        if stance is Stance.GRANT:
            self._commands += 1
            if self._commands > _MOST_COMMANDS:
                return []
        return [said_in(clause, sentence, one) for one in spelled(command, stance, self.setting, self.spell)]

    def read_as(self, clause: Clause, place: int, stance: Stance, actions: Iterable[Action]) -> list[Said]:
        """What a clause with no verb of its own says about these actions."""
        objects = self.text.objects(clause.rest)
        return [said for action in actions if (said := self.state(clause, place, stance, action, objects))]

    def state(self, clause: Clause, place: int, stance: Stance, action: Action, objects: Objects) -> Said | None:
        """What the clause says by this entry, if anything."""
        ban, sentence = stance is not Stance.GRANT, self.sentences[place]
        if not self._is_meant(clause, action, ban):
            return None
        scope = Scope(objects, action, self.setting, self.vocabulary, ban)
        targets.read(scope)
        if context := self._context(scope, clause, place):
            targets.resolve(scope, context)
        covered = coverage.forbidden(clause, scope) if ban else coverage.granted(clause, scope)
        if not ban and _STASH in covered and action.needs_name and not self._speaks_of_stash(clause, place):
            covered -= {_STASH}
        if not covered:
            return None
        if ban and action.competes and (flags := flags_in(clause.tokens, self.vocabulary)):  # bans only the flag
            return said_in(
                clause, sentence, Statement(stance, frozenset(), command=(*sorted(flags),), rule=action.name)
            )
        if context and not ban:
            targets.add_hints(scope, context)
        if not ban:
            scope.hints |= scope.names_in(clause.rest)
            self._follow_switch(scope)
        allowed = self.text.flags(place) if action.competes and not ban else NOTHING
        reach = scope.reach(coverage.is_wide(clause, objects, action), allowed)
        statement = Statement(stance, covered, reach, words_of(clause, sentence), is_standing(clause), rule=action.name)
        return Said(statement, clause, sentence, action)

    def _is_meant(self, clause: Clause, action: Action, ban: bool) -> bool:
        """Whether the clause's mood is enough for the entry: "can we deploy?" orders no deploy."""
        if clause.mood is Mood.SUGGESTION and not (action.routine or action.is_trivial):
            return False
        return ban or not action.category or clause.mood is Mood.PERMISSION

    def _context(self, scope: Scope, clause: Clause, place: int) -> Context | None:
        """What the clause may point into. Nothing, if it is about "anything else" or about what does not exist yet."""
        traits = targets.traits_of(scope.action)
        is_general = Trait.NUMBERED in traits and clause.standing
        is_to_come = Trait.FOLLOWS_PR in traits and self._opens_pull_request()
        if is_general or is_to_come or scope.objects.has("@else"):
            return None
        looks_back = (scope.ban or clause.mood is Mood.PERMISSION) and scope.objects.direct.has("@pointer")
        passages, own = self.passages(clause, place) if looks_back or not scope.action.is_trivial else ([], 0)
        if clause.payload and Trait.POSTED not in traits:
            passages, own = [clause.payload, *passages], own + 1
        return context_of(scope, passages, own) if passages else None

    def _speaks_of_stash(self, clause: Clause, place: int) -> bool:
        """A stash has no name of its own, so "delete it" is about one only where one is spoken of."""
        return any(any_has(words, "@stash") for words in (clause.tokens, *self.passages(clause, place)[0]))

    def _opens_pull_request(self) -> bool:
        return any(said.grants and said.statement.speaks_of(Kind.PR, "create") for said in self.said[-_AFTER_PR:])

    def _follow_switch(self, scope: Scope) -> None:
        """In "switch to main, merge it and push" the push is of main."""
        follows = Trait.ON_BRANCH in targets.traits_of(scope.action)
        deletes = not {(Kind.DELETE, "branch"), (Kind.DISCARD, "branch")}.isdisjoint(scope.action.means)
        if follows and not (scope.branches or deletes):
            scope.branches = set(self.branches)

"""Text read by the lexicon's phrases, exactly and with no model."""

from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import dataclass, replace

from lexicon import standing
from lexicon.dialogue.replies import LastReply
from lexicon.dialogue.responses import response_in
from lexicon.loading import load_vocabulary
from lexicon.meaning.clauses import read_text
from lexicon.meaning.draft import Draft
from lexicon.meaning.passages import LONGEST, NEAR, Passage
from lexicon.meaning.revision import distinct, revise
from lexicon.meaning.said import Said
from lexicon.meaning.spelling import Spell
from lexicon.meaning.text import Text
from lexicon.reader.roles import Role
from lexicon.set_phrases import set_phrase
from lexicon.surroundings import Surroundings
from lexicon.syntax.clause import DIRECTIVE, Sentence
from lexicon.syntax.parsing import parse
from lexicon.turns import Setting
from lexicon.vocabulary import Vocabulary
from policy.statement import Act, Source, Stance, Statement

_PLAIN = 6  # words


@dataclass(frozen=True, slots=True)
class Phrase:
    """A statement that the lexicon read in a turn."""

    statement: Statement
    exact: bool = False  # a team's own words made it, or a turn that is nothing but one plain order or ban
    forbids_all_work: bool = False
    is_gloss: bool = False  # it was read in a word-for-word translation


@dataclass(frozen=True, slots=True)
class Read:
    """All that the lexicon read in a turn."""

    phrases: Sequence[Phrase]
    agrees: bool = False  # it says yes, to whatever
    unchosen: frozenset[Act] = frozenset()  # of the options that a choice by label leaves
    excepted: frozenset[Act] = frozenset()  # of the exceptions to its bans

    @property
    def grants(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.statement.stance is Stance.GRANT]


class Phrases:
    """Follows one conversation, since "it" and "again" can point to the turn before."""

    def __init__(self, vocabulary: Vocabulary, spell: Spell) -> None:
        self.vocabulary, self._spell = vocabulary, spell
        self._builtin = Phrases(load_vocabulary(), spell) if vocabulary.folders else None
        self._last_prompt: Sequence[Passage] = ()  # its last sentences, the latest first
        self._last_orders: Sequence[Said] = ()

    def apart(self) -> "Phrases":
        """A reader that knows what this one knows, and leaves it as it is."""
        twin = copy(self)
        twin._builtin = copy(self._builtin)
        return twin

    def rules(self, text: str, setting: Setting, source: Source) -> tuple[Statement, ...]:
        """The statements of a rule from a policy or from memory, or of an instruction file."""
        if source is Source.INSTRUCTIONS:
            return standing.as_instructions(distinct(revise(self._draft(text, setting, document=True))))
        if grant := standing.whole_kind(text, source) or set_phrase(text, source):
            return (grant,)
        return standing.as_rules(distinct(revise(self._draft(text, replace(setting, branch="")))), source)

    def read(self, text: str, role: Role, around: Surroundings) -> Read:
        if role in (Role.PLAN, Role.COMMAND):
            own = distinct(revise(self._draft(text, around.setting, True, role is Role.PLAN), around.pull_request))
            found = Read([Phrase(said.statement, False, said.forbids_all_work) for said in own])
        else:
            found = self._in_dialogue(text, around)
        if not self._builtin:
            return found
        usual = {_point(phrase.statement) for phrase in self._builtin.read(text, role, around).phrases}
        marked = (one if _point(one.statement) in usual else replace(one, exact=True) for one in found.phrases)
        return replace(found, phrases=list(marked))

    def _in_dialogue(self, text: str, around: Surroundings) -> Read:
        """Read the words as a response to the agent's, and then for themselves."""
        last = LastReply(around.reply, self._last_prompt, self.vocabulary, around.setting, self._spell)
        parsed = Text(parse(text, self.vocabulary), self.vocabulary)
        draft = read_text(Draft(parsed, around.setting, self._spell, lambda: last.passages))
        response = response_in(draft, lambda: last.proposal)
        own = list(map(response.placed, distinct(revise(draft, around.pull_request))))
        implied = [*response.statements(), *response.overtaken(self._last_orders)]
        self._last_prompt = [sentence.tokens[-LONGEST:] for sentence in reversed(draft.sentences[-NEAR:])]
        self._last_orders = [said for said in (*response.accepted, *draft.said) if said.grants] or self._last_orders
        is_plain = _is_plain(draft.sentences)
        spoken = (
            Phrase(said.statement, is_plain or said.is_exception, said.forbids_all_work, said.sentence.is_gloss)
            for said in own
        )
        unchosen = frozenset(act for said in response.unchosen for act in said.statement.acts)
        excepted = frozenset(act for said in own if said.is_exception for act in said.statement.acts)
        return Read([*map(Phrase, dict.fromkeys(implied)), *spoken], response.agrees, unchosen, excepted)

    def _draft(self, text: str, setting: Setting, document: bool = False, plan: bool = False) -> Draft:
        return read_text(
            Draft(Text(parse(text, self.vocabulary, plan=plan), self.vocabulary, document), setting, self._spell)
        )


def _is_plain(sentences: Sequence[Sentence]) -> bool:
    """Whether the text is one short English clause that orders or forbids, or that spells out a command to run."""
    if len(sentences) != 1 or len(sentences[0].clauses) != 1 or sentences[0].is_gloss:
        return False
    clause = sentences[0].clauses[0]
    return len(clause.tokens) <= _PLAIN and clause.mood in DIRECTIVE and clause.verb is not None


def _point(statement: Statement) -> Hashable:
    return statement.stance, statement.acts, tuple(statement.reach.facets.items()), statement.reach.flags

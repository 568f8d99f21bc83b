"""Text read by the lexicon's phrases, exactly and with no model."""

from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace

from lexicon import standing
from lexicon.dialogue.replies import LastReply
from lexicon.dialogue.responses import response_in
from lexicon.loading import load_vocabulary
from lexicon.meaning.clauses import read_text
from lexicon.meaning.commands import runs
from lexicon.meaning.document_steps import steps_in
from lexicon.meaning.draft import Draft
from lexicon.meaning.named_means import means_in
from lexicon.meaning.passages import LONGEST, NEAR, Passage
from lexicon.meaning.revision import distinct, revise
from lexicon.meaning.said import Said
from lexicon.meaning.spelling import Spell
from lexicon.meaning.sure_steps import sure_steps
from lexicon.meaning.text import Text
from lexicon.reader.roles import Role
from lexicon.reader.words import has_sign
from lexicon.set_phrases import set_phrase
from lexicon.surroundings import Surroundings
from lexicon.syntax.clause import DIRECTIVE, Mood, Sentence
from lexicon.syntax.parsing import parse
from lexicon.syntax.spans import any_has
from lexicon.turns import Setting
from lexicon.vocabulary import Vocabulary
from policy.kinds import DESTROYING_ACTIONS, DESTROYING_KINDS, Kind
from policy.statement import Act, Source, Stance, Statement

_PLAIN = 6  # words
_TERSE = 8  # tokens of each order in a series
_FEW = 3  # orders


@dataclass(frozen=True, slots=True)
class Phrase:
    """A statement that the lexicon read in a turn."""

    statement: Statement
    exact: bool = False  # the model has no say: a team's own words made it, or very plain ones
    forbids_all_work: bool = False
    is_gloss: bool = False  # it was read in a word-for-word translation
    is_teams: bool = False  # only the user's or the team's own entries read it
    is_sure_step: bool = False  # a document has it as the agent's own delivery, in a form that the model misreads


@dataclass(frozen=True, slots=True)
class Read:
    """All that the lexicon read in a turn."""

    phrases: Sequence[Phrase]
    agrees: bool = False  # it says yes, to whatever
    excepted: frozenset[Act] = frozenset()  # of the exceptions to its bans
    banned_in_part: frozenset[Act] = frozenset()
    is_undecided: bool = False  # it is a bare yes to alternatives
    means: Sequence[Statement] = ()  # the grants for the programs and tools that it names
    follows_up: bool = False  # it carries on with the work in hand, and names no other
    gives_opinion: bool = False  # it answers whether something looks right, and the agent offered to do nothing
    misleading: Sequence[Statement] = ()  # what it only seems to grant, by an idiom or where a document describes

    @property
    def grants(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.statement.stance is Stance.GRANT]

    @property
    def outright_limits(self) -> list[Statement]:
        """Those with no scope and no number, in a foreign text with no grant. The model can miss their negation."""
        glossed = (
            one.statement for one in self.phrases if one.is_gloss and not any(map(str.isdigit, one.statement.words))
        )
        return [] if self.grants else [one for one in glossed if not (one.reach.facets or one.sweeping)]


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
            found = self._in_document(text, around, plan=role is Role.PLAN)
        else:
            found = self._in_dialogue(text, around)
        if not self._builtin:
            return found
        usual = {_point(phrase.statement) for phrase in self._builtin.read(text, role, around).phrases}
        marked = (
            one if _point(one.statement) in usual else replace(one, exact=True, is_teams=True) for one in found.phrases
        )
        return replace(found, phrases=list(marked))

    def _in_document(self, text: str, around: Surroundings, plan: bool) -> Read:
        """Read a plan or a command's body, of which only the steps grant."""
        draft = self._draft(text, around.setting, True, plan)
        steps = steps_in(draft.said, draft.sentences, plan=plan)
        own = distinct(revise(replace(draft, said=steps.said), around.pull_request))
        sure = sure_steps(own, draft.sentences, plan=plan)
        phrases = [replace(_phrase(said, exact=False), is_sure_step=said.clause in sure) for said in own]
        return Read(phrases, means=means_in(draft.text, plan=plan), misleading=[*steps.described, *draft.idioms])

    def _in_dialogue(self, text: str, around: Surroundings) -> Read:
        """Read the words as a response to the agent's, and then for themselves."""
        last = LastReply(around.offered, around.reply, self._last_prompt, self.vocabulary, around.setting, self._spell)
        parsed = Text(parse(text, self.vocabulary), self.vocabulary)
        draft = read_text(Draft(parsed, around.setting, self._spell, lambda: last.passages))
        response = response_in(draft, lambda: last.proposal)
        own = list(map(response.placed, distinct(revise(draft, around.pull_request))))
        own += [spared for said in own if not said.is_exception and (spared := said.for_edits).is_exception]
        implied = [*response.statements(), *response.overtaken(self._last_orders)]
        self._last_prompt = [sentence.tokens[-LONGEST:] for sentence in reversed(draft.sentences[-NEAR:])]
        self._last_orders = [said for said in (*response.accepted, *draft.said) if said.grants] or self._last_orders
        spoken = (_phrase(said, exact=_is_exact(said, draft.sentences)) for said in own)
        excepted = frozenset(act for said in own if said.is_exception for act in said.statement.acts)
        accepted = (
            Phrase(one, exact=response.is_plain and (one.proposed or not response.agrees))
            for one in dict.fromkeys(implied)
        )
        return Read(
            [*accepted, *spoken],
            response.agrees,
            excepted,
            banned_in_part=frozenset(_banned_in_part(draft)),
            is_undecided=response.is_undecided,
            means=means_in(parsed),
            follows_up=response.agrees or _follows_up(own),
            gives_opinion=last.only_asks_opinion,
            misleading=draft.idioms,
        )

    def _draft(self, text: str, setting: Setting, document: bool = False, plan: bool = False) -> Draft:
        sentences = parse(text, self.vocabulary, plan=plan, document=document)
        return read_text(Draft(Text(sentences, self.vocabulary, document), setting, self._spell))


def _phrase(said: Said, *, exact: bool) -> Phrase:
    return Phrase(said.statement, exact, said.forbids_all_work, said.sentence.is_gloss)


def _is_exact(said: Said, text: Sequence[Sentence]) -> bool:
    """Whether it is an exception, a command that the user says to run, a plain ban, or a plain order on its own.

    Of a gloss, only a lone "wait" and a step that the user keeps for themselves are.
    """
    sentence = said.sentence
    if said.is_exception or sentence.unreadable:
        return True
    if sentence.muted:
        return False
    if sentence.is_gloss and said.statement.rule == "stop":
        return len(text) == 1
    if sentence.is_gloss:  # the model takes "I will commit it myself" for an order where the subject is a small word
        return said.statement.stance is Stance.HOLD and said.clause.has("myself") and has_sign("own_job", sentence.text)
    if said.statement.command and said.clause.mood is Mood.ORDER and runs(said.clause):
        return True
    if said.grants and len(text) == 1 and _is_terse(sentence) and not any(map(_destroys, said.statement.acts)):
        return True
    is_short = len(sentence.clauses) == 1 and len(said.clause.tokens) <= _PLAIN and said.clause.verb is not None
    forbids_step = said.clause.mood is Mood.BAN and said.clause.has("@step") and not said.statement.sweeping
    return is_short and said.clause.mood in DIRECTIVE and (len(text) == 1 or forbids_step)


def _destroys(act: Act) -> bool:
    return act[0] in DESTROYING_KINDS or act[1] in DESTROYING_ACTIONS


def _is_terse(sentence: Sentence) -> bool:
    """Whether it is nothing but a few short orders, as "mark it done and leave a note" is."""
    clauses = sentence.clauses
    are_orders = all(one.mood is Mood.ORDER and one.verb and len(one.tokens) <= _TERSE for one in clauses)
    return are_orders and len(clauses) <= _FEW


def _follows_up(own: Sequence[Said]) -> bool:
    """Whether all that it orders is done to "it" or "there", or is the commit of the work."""
    orders = [said for said in own if said.grants]
    return bool(orders) and all(
        said.statement.speaks_of(Kind.WRITE, "commit") or any_has(said.clause.rest[-1:], "@it", "there")
        for said in orders
    )


def _banned_in_part(draft: Draft) -> Iterator[Act]:
    """The actions of which the text forbids only a part, as "don't commit the logs" does."""
    read = {said.clause for said in draft.said if said.action}
    for clause in (clause for sentence in draft.sentences for clause in sentence.clauses):
        if clause.mood is Mood.BAN and clause.verb and clause.rest and clause not in read:
            senses = draft.vocabulary.senses.get(clause.verb.verb, ())
            yield from (act for action in senses if action.whole for act in action.forbids if act[0] is Kind.WRITE)


def _point(statement: Statement) -> Hashable:
    return statement.stance, statement.acts, tuple(statement.reach.facets.items()), statement.reach.flags

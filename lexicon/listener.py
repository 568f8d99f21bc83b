"""Following a conversation: turns in, statements out."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from lexicon import doubts, interruptions, rejections, work_orders
from lexicon.ledger import Ledger
from lexicon.meaning.coverage import privileged
from lexicon.meaning.particulars import Wording
from lexicon.meaning.spelling import Spell
from lexicon.phrases import Phrases
from lexicon.reactions import Reaction
from lexicon.reader.roles import Role
from lexicon.surroundings import Surroundings
from lexicon.syntax.marks import EMPHASIS, ends_in_question
from lexicon.ties import ties_in
from lexicon.turns import (
    Answer,
    Approval,
    CommandBody,
    Interruption,
    NestedBody,
    Plan,
    Prompt,
    Ran,
    Rejection,
    Reply,
    Setting,
    SlashCommand,
    SuggestedPrompt,
    Turn,
)
from lexicon.vocabulary import Vocabulary
from policy.approval import grants_of
from policy.kinds import Kind
from policy.naming import within
from policy.statement import Source, Span, Stance, Statement

if TYPE_CHECKING:
    from lexicon.hearing import Hearing

_SHORT_ANSWER = 80  # characters
_LATEST = sys.maxsize  # the turn of a prompt that has not reached the transcript, which comes after all that have
_OPENED = re.compile(r"(?:Created pull request #|\s*https://\S+/(?:pull|merge_requests)/)(\d+)")
_ITEM = re.compile(r"/(?:pull|merge_requests|issues?|browse)/((?:[a-z]+-)?\d+)\b")
_HOST = re.compile(r"(?<![\w.-])(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}\b")
_LOOP, _INTERVAL = "loop", re.compile(r"^\d+[smhd] ")
_RECOMMENDED = re.compile(r" ?\(recommended\)", re.IGNORECASE)  # the client's mark on an option


class Listener:
    def __init__(self, vocabulary: Vocabulary, spell: Spell) -> None:
        self._phrases = Phrases(vocabulary, spell)
        self._ledger = Ledger()
        self.record = self._ledger.record
        self._reply = self._earlier = ""
        self._command: SlashCommand | None = None
        self._body_turn = 0  # left free below the current prompt, for the body of a command or a skill

    def hear(self, turn: Turn) -> None:
        match turn:
            case Ran():
                self._ledger.note_run(turn.effects, turn.may_push, frozenset(_ITEM.findall(turn.output.lower())))
                if opened := _OPENED.fullmatch(turn.output.rstrip().rpartition("\n")[2]):
                    self._ledger.note_pull_request(opened[1])
            case Reply(text):
                self._reply = text
            case Prompt():
                self._prompt(turn)
            case SlashCommand():
                self._slash_command(turn)
            case CommandBody():
                self._command_body(turn)
            case Interruption():
                self._ledger.interrupt()
            case Answer():
                self._answer(turn)
            case Plan(text, setting):
                self._ledger.work_ordered()
                hearing = self._hearing(text, Role.PLAN, setting)
                self._note_ties(hearing.own.text)
                self._keep_document(hearing, Source.PLAN)
            case Rejection():
                self._rejection(turn)
            case Approval(effects):
                self._ledger.add(grants_of(effects, "(approved the prompt)"), Source.APPROVAL)

    def read(self, text: str, setting: Setting, source: Source) -> tuple[Statement, ...]:
        """Read a rule, an instruction file or the limits of an unconfirmed prompt, apart from the conversation."""
        if source is not Source.PROMPT:
            rules = self._phrases.rules(text, setting, source)
            return tuple(map(doubts.as_hold, rules)) if source is Source.INSTRUCTIONS else rules
        hearing = self._hearing(text, Role.PROMPT, setting, self._reply, phrases=self._phrases.apart())
        limits = doubts.checked(hearing.statements(grants=False), hearing.own)
        return tuple(replace(limit, turn=_LATEST, prompt=self.record.prompt + 1) for limit in limits)

    def _hearing(
        self,
        text: str,
        role: Role,
        setting: Setting,
        reply: str = "",
        unvouched: Sequence[tuple[int, int]] = (),
        phrases: Phrases | None = None,
    ) -> "Hearing":
        from lexicon.hearing import Hearing  # it loads the model's libraries, which standing rules do without

        vocabulary, opened = self._phrases.vocabulary, self._ledger.opened
        around = Surroundings(setting, vocabulary, reply, self._earlier, self.record.pull_request, opened)
        return Hearing(text, role, around, phrases or self._phrases, unvouched)

    def _prompt(self, turn: Prompt) -> None:
        reply = "" if turn.mid_turn else self._reply
        is_short = len(turn.text) < _SHORT_ANSWER and "?" not in turn.text
        self._ledger.next_prompt(only_answers=turn.grants and is_short and ends_in_question(reply, before=EMPHASIS))
        if not turn.mid_turn:
            self._body_turn, self._command = self._ledger.next_turn(), None
        self._speak(
            self._hearing(turn.text, Role.PROMPT, turn.setting, reply, turn.unvouched), Source.PROMPT, turn.grants
        )
        if turn.grants and isinstance(turn, SuggestedPrompt):
            self._ledger.add_twins(replace(one, span=Span(turn.text, 0, len(turn.text))) for one in turn.statements)
        self._reply = ""

    def _slash_command(self, turn: SlashCommand) -> None:
        """Its arguments come before its body in the transcript, and outrank it. Its name alone does not."""
        self._ledger.next_prompt()
        self._ledger.work_ordered()
        self._command, self._reply = turn, ""
        args = _INTERVAL.sub("", turn.args) if _repeats(turn) else turn.args
        if args.strip():
            self._body_turn = self._ledger.next_turn()
        text = args if _repeats(turn) else f"{turn.name} {args}".strip()
        self._speak(self._hearing(text, Role.PROMPT, turn.setting), Source.COMMAND, standing=_repeats(turn) or None)
        if not args.strip():
            self._body_turn = self._ledger.next_turn()

    def _command_body(self, turn: CommandBody) -> None:
        """An "always" in it speaks of that run alone."""
        if turn.asked_for and self._ledger.turns_down(turn.asked_for):
            return
        is_nested = isinstance(turn, NestedBody)
        said_in = self._ledger.turn_that_runs(turn.asked_for) if is_nested else self._body_turn
        if is_nested and not said_in:
            return
        text = turn.text.replace("$ARGUMENTS", self._command.args) if self._command else turn.text
        hearing = self._hearing(text, Role.COMMAND, turn.setting)
        self._keep_document(hearing, Source.COMMAND, turn.grants, _repeats(self._command), said_in)
        if is_nested:
            self._ledger.put_limits_last(said_in)

    def _answer(self, turn: Answer) -> None:
        """An option that was picked speaks with its description too."""
        self._ledger.user_answered()
        chosen = [description for label, description in turn.options if label and label in turn.answer]
        options = () if chosen else (f"{at}. {label}" for at, (label, _) in enumerate(turn.options, 1))
        text = _RECOMMENDED.sub("", "\n".join([turn.answer, *filter(None, chosen)]))
        hearing = self._hearing(text, Role.ANSWER, turn.setting, "\n".join([turn.question, *options]))
        self._speak(hearing, Source.ANSWER, typed=len(_RECOMMENDED.sub("", turn.answer)))

    def _rejection(self, turn: Rejection) -> None:
        """Feedback can move the call to another target. Only an order of its own outranks the refusal."""
        if turn.feedback and (proposal := rejections.as_proposal(turn)):
            redirected = self._hearing(
                turn.feedback, Role.PROMPT, turn.setting, proposal, (), self._phrases.apart()
            ).by_model(())
            self._ledger.add([one for one in redirected if one.stance is Stance.GRANT], Source.REJECTION)
        limits = rejections.limits_of(turn, Reaction(turn.feedback, self._phrases.vocabulary))
        added = self._ledger.add(dict.fromkeys(limits), Source.REJECTION)
        if not rejections.is_lasting(turn):
            self._ledger.until_spoken += added
        if turn.feedback:
            self._speak(self._hearing(turn.feedback, Role.PROMPT, turn.setting), Source.REJECTION)

    def _speak(
        self,
        hearing: "Hearing",
        source: Source,
        grants: bool = True,
        standing: bool | None = None,
        typed: int | None = None,
    ) -> None:
        """Take in words that the user has just typed, which can also end earlier limits."""
        text = hearing.own.text
        found = list(doubts.checked(hearing.statements(grants=grants), hearing.own, typed))
        if source is Source.REJECTION:
            found = list(doubts.as_feedback(found))
        if grants and source in (Source.PROMPT, Source.ANSWER):
            self._react(hearing, found)
        if grants:
            if hearing.orders_work:
                self._ledger.work_ordered(plainly=hearing.spells_out_work)
            elif work_orders.may_order_work(found, hearing.own):
                self._ledger.work_perhaps_ordered(likely=hearing.own.says("edit"))
            if work_orders.orders_delivery(found):
                self._ledger.delivery_ordered()
            if hearing.says_to_go_on:
                self._ledger.resume(text)
            if hearing.follows_up:
                self.record.follow_up = self.record.prompt
            self.record.hosts |= _hosts_in(text)
            self._note_ties(text)
        self._keep(found, hearing, source, standing)
        self._earlier = text

    def _note_ties(self, text: str) -> None:
        self.record.ties += [tie for tie in ties_in(text, self._phrases.vocabulary) if tie not in self.record.ties]

    def _react(self, hearing: "Hearing", found: Sequence[Statement]) -> None:
        """Take the words as the user's reason for a rejection or an interruption just before them."""
        ledger, reaction = self._ledger, Reaction(hearing.own.text, self._phrases.vocabulary)
        if holds := list(filter(rejections.is_unexplained, ledger.just_held)):
            ledger.revise(holds, rejections.explained(holds, reaction, orders_work=hearing.orders_work))
        if ledger.until_work and not (reaction.objects or reaction.only_inquires):
            ledger.moved_on()
        if held := self.record.interrupted:
            may_steer = ledger.answers_interruption and not hearing.orders_work
            held -= interruptions.still_meant(held, reaction, hearing.own, found, may_steer=may_steer)

    def _keep_document(
        self, hearing: "Hearing", source: Source, grants: bool = True, standing: bool | None = None, turn: int = 0
    ) -> None:
        self._keep(doubts.checked(hearing.statements(grants=grants), hearing.own), hearing, source, standing, turn)

    def _keep(
        self, found: Iterable[Statement], hearing: "Hearing", source: Source, standing: bool | None, turn: int = 0
    ) -> None:
        """`standing` overrides how long the grants say that they last."""
        arguments = self._command.args if self._command and source is Source.COMMAND else ""
        wording = Wording(hearing.own.text, self._phrases.vocabulary, hearing.accepted, arguments)
        lasting = (one if standing is None else replace(one, standing=standing) for one in map(wording.bind, found))
        limits = [one for one in self._ledger.add(lasting, source, turn) if one.stance is not Stance.GRANT]
        self._ledger.until_work += [one for one in limits if _ends_with_the_work(one, hearing)]


def _ends_with_the_work(limit: Statement, hearing: "Hearing") -> bool:
    """A limit on a step that it names, on named files, or on making or deleting any, outlasts a "change nothing"."""
    if limit.source in (Source.PLAN, Source.COMMAND):
        return True
    is_on_a_step = not (limit.unnamed or limit.tentative or limit.sweeping or limit.speaks_of(Kind.WRITE, "edit"))
    if limit.stance is Stance.HOLD:
        return not (is_on_a_step and limit.speaks_of(Kind.WRITE, "commit"))
    if is_on_a_step and privileged(limit.acts):
        return False
    paths = limit.reach.paths
    is_total = not limit.spares_edits and (not paths or within(paths, hearing.own.around.setting.root))
    return hearing.forbids_all_work and is_total


def _repeats(command: SlashCommand | None) -> bool:
    """What "/loop" grants has to outlast each round."""
    return command is not None and command.name.lstrip("/") == _LOOP


def _hosts_in(text: str) -> set[str]:
    dotted = {word for word in text.lower().split() if "." in word[:-1]}
    return {host.removeprefix("www.") for word in dotted for host in _HOST.findall(word)}

"""Following a conversation: turns in, statements out."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

from lexicon import standing
from lexicon.cues import CUES
from lexicon.dialogue.doubts import doubts_in
from lexicon.dialogue.ledger import Ledger
from lexicon.dialogue.lifts import lifts_in
from lexicon.dialogue.rejections import is_lasting, limits_of
from lexicon.dialogue.repeats import carried, repeats_in
from lexicon.dialogue.replies import LastReply, ends_in_question
from lexicon.dialogue.responses import response_in
from lexicon.meaning.clauses import read_text
from lexicon.meaning.passages import LONGEST, NEAR, Passage
from lexicon.meaning.reading import Reading
from lexicon.meaning.revision import distinct, gist, revise
from lexicon.meaning.said import Said
from lexicon.meaning.spelling import Spell
from lexicon.meaning.text import Text
from lexicon.set_phrases import set_phrase
from lexicon.syntax.clause import LIMITING, Mood, Sentence
from lexicon.syntax.parsing import parse
from lexicon.syntax.stances import waits_for_user
from lexicon.turns import (
    Answer,
    Approval,
    CommandBody,
    Interruption,
    Plan,
    Prompt,
    Ran,
    Rejection,
    Reply,
    Setting,
    SlashCommand,
    Turn,
)
from lexicon.vocabulary import Vocabulary
from policy.approval import grants_of
from policy.kinds import Kind
from policy.statement import Source, Stance, Statement

_SHORT_ANSWER = 80  # characters
_SHORT_GO_AHEAD = 60
_LATEST = sys.maxsize  # the turn of a prompt that has not reached the transcript, which comes after all that have
_OPENED = re.compile(r"(?:Created pull request #|\s*https://\S+/(?:pull|merge_requests)/)(\d+)")
_HOST = re.compile(r"(?<![\w.-])(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}\b")
_INTERVAL = re.compile(r"^\d+[smhd] ")  # of a loop
_GO_ON = re.compile(r"(?:(?:ok|now|please) )*(?:continue|go on|carry on|keep going|resume|proceed)(?: please)?", re.I)
_RECOMMENDED = re.compile(r" ?\(recommended\)", re.IGNORECASE)  # Claude Code's mark on an option


class Listener:
    def __init__(self, vocabulary: Vocabulary, spell: Spell) -> None:
        self._vocabulary, self._spell = vocabulary, spell
        self._ledger = Ledger()
        self.record = self._ledger.record
        self._reply = ""
        self._command: SlashCommand | None = None
        self._skill_turn = 0
        self._prompt_sentences: list[Sentence] = []  # all that the user has said since the current prompt began
        self._last_prompt: Sequence[Passage] = ()  # its last sentences, the latest first
        self._last_orders: Sequence[Said] = ()
        self._last_said: Sequence[Said] = ()  # grants and bans alike
        self._until_word: Sequence[Said] = ()  # "not until I say so"
        self._submitted: tuple[str, Reading] | None = None  # a prompt that was read before it reached the transcript

    def hear(self, turn: Turn) -> None:
        match turn:
            case Ran(effects, output, may_push):
                self._ledger.note_run(effects, may_push)
                if opened := _OPENED.fullmatch(output.rstrip().rpartition("\n")[2]):
                    self._ledger.note_pull_request(opened[1])
            case Reply(text):
                self._reply = text
            case Prompt():
                self._prompt(turn)
            case SlashCommand():
                self._slash_command(turn)
            case Interruption():
                self._ledger.interrupt()
            case CommandBody(asked_for=name) if name:
                self._skill_body(turn)
            case CommandBody():
                self._command_body(turn)
            case Answer():
                self._answer(turn)
            case Plan(text, setting):
                self._ledger.work_ordered()
                self._ledger.turn += 1
                self._keep(self._revised(self._plan(text, setting)), Source.PLAN)
            case Rejection():
                self._rejection(turn)
            case Approval(effects):
                self._ledger.turn += 1
                self._ledger.add(grants_of(effects, "(approved the prompt)"), Source.APPROVAL)

    def read(self, text: str, setting: Setting, source: Source) -> tuple[Statement, ...]:
        """Read a rule, an instruction file or an unconfirmed prompt, apart from the conversation."""
        if source is Source.INSTRUCTIONS:
            return standing.as_instructions(distinct(revise(self._reading(text, setting, document=True))))
        if source is Source.PROMPT:
            reading = self._reading(text, setting)
            self._submitted = text, reading
            limits = distinct([said for said in revise(reading) if not said.grants])
            return tuple(replace(said.statement, turn=_LATEST, prompt=self.record.prompt + 1) for said in limits)
        if grant := standing.whole_kind(text, source) or set_phrase(text, source):
            return (grant,)
        return standing.as_rules(distinct(revise(self._reading(text, replace(setting, branch="")))), source)

    def _reading(
        self, text: str, setting: Setting, earlier: Callable[[], Sequence[Passage]] = tuple, document: bool = False
    ) -> Reading:
        submitted = self._submitted
        twin = submitted[1] if submitted and submitted[0] == text and not document else None
        parsed = twin.text if twin else Text(parse(text, self._vocabulary), self._vocabulary, document)
        return read_text(Reading(parsed, setting, self._spell, earlier), twin)

    def _plan(self, text: str, setting: Setting) -> Reading:
        parsed = Text(parse(text, self._vocabulary, plan=True), self._vocabulary, document=True)
        return read_text(Reading(parsed, setting, self._spell))

    def _revised(self, reading: Reading, grants: bool = True) -> list[Said]:
        return distinct([said for said in revise(reading, self.record.pull_request) if grants or not said.grants])

    def _prompt(self, turn: Prompt) -> None:
        reply = "" if turn.mid_turn else self._reply
        is_short = len(turn.text) < _SHORT_ANSWER and "?" not in turn.text
        self._ledger.next_prompt(only_answers=turn.grants and is_short and ends_in_question(reply))
        self._ledger.turn += 1  # left free for the body of a skill that the prompt asks for
        if not turn.mid_turn:
            self._skill_turn, self._prompt_sentences = self._ledger.turn, []
        text = "".join(part if own else _as_quotation(part) for part, own in turn.stretches())
        self._converse(text, turn.setting, Source.PROMPT, reply, turn.grants)
        for part in (part for part, own in turn.stretches() if not own):
            self._ledger.turn += 1
            self._keep(self._revised(self._reading(part, turn.setting), grants=False), Source.PROMPT)
        self._reply, self._submitted = "", None

    def _converse(self, text: str, setting: Setting, source: Source, reply: str = "", grants: bool = True) -> None:
        """Read the user's words as a response to the agent's, and then for themselves, which ranks higher."""
        last = LastReply(reply, self._last_prompt, self._vocabulary, setting, self._spell)
        reading = self._reading(text, setting, lambda: last.passages)
        response = response_in(reading, lambda: last.proposal, answers=source is Source.ANSWER)
        orders_work = response.agrees or any(said.grants and _is_about_edits(said) for said in reading.said)
        if grants and orders_work:
            self._ledger.work_ordered()
        if grants and _says_to_go_on(reading, response.agrees and not last.proposal.asks):
            self._ledger.resume()
        self._prompt_sentences += reading.sentences if grants else ()
        implied = list(response.statements())
        if response.agrees and not implied and len(text) < _SHORT_GO_AHEAD and not last.proposal.asks:
            implied = [_released(said, text) for said in self._until_word]
        implied += repeats_in(reading, self._last_orders)
        own = carried(list(map(response.placed, self._revised(reading, grants))), reading, self._last_said)
        if grants:
            self._ledger.lift(lifts_in(reading, own))
        self._ledger.turn += 1
        doubts = (*doubts_in(reading, self._last_orders), *response.overtaken(self._last_orders))
        self._ledger.add(dict.fromkeys(doubts), source)
        rest = [said for said in own if implied and said.is_about_the_rest]
        self._keep(rest, source)
        own = [said for said in own if said not in rest]
        self._ledger.turn += 1
        self._ledger.add(_beyond(own, [one for one in implied if grants or one.stance is not Stance.GRANT]), source)
        self._ledger.turn += 1
        self._keep(own, source)
        if grants:
            self.record.hosts |= _hosts_in(text)
        self._last_prompt = [sentence.tokens[-LONGEST:] for sentence in reversed(reading.sentences[-NEAR:])]
        self._last_orders = [said for said in (*response.accepted, *reading.said) if said.grants] or self._last_orders
        spoken = (*response.accepted, *response.refused, *own)
        self._last_said = [said for said in spoken if said.action and said.action.competes] or self._last_said

    def _slash_command(self, turn: SlashCommand) -> None:
        """Its arguments come before its body in the transcript, and outrank it: a turn is left free for the body."""
        self._command, self._reply, self._prompt_sentences = turn, "", []
        self._skill_turn = self._ledger.turn + 1
        if turn.args.strip():
            self._ledger.next_prompt()
            self._ledger.turn += 2
            self._ledger.work_ordered()
            found = self._revised(self._reading(_INTERVAL.sub("", turn.args), turn.setting))
            self._keep([said.lasting(True) for said in found] if _repeats(turn) else found, Source.COMMAND)

    def _command_body(self, turn: CommandBody) -> None:
        """An "always" in it speaks of that run alone."""
        if not (self._command and self._command.args.strip()):
            self._ledger.next_prompt()
            self._ledger.turn += 2
        text = turn.text.replace("$ARGUMENTS", self._command.args) if self._command else turn.text
        reading = self._reading(text, turn.setting, document=True)
        if turn.grants and any(said.grants and _is_about_edits(said) for said in reading.said):
            self._ledger.work_ordered()
        found = [said.lasting(_repeats(self._command)) for said in self._revised(reading, turn.grants)]
        self._keep(distinct(found), Source.COMMAND, self._ledger.turn - 1)

    def _skill_body(self, turn: CommandBody) -> None:
        """The prompt that asked for the skill outranks it."""
        name = turn.asked_for.lower()
        clauses = (clause for sentence in self._prompt_sentences for clause in sentence.clauses)
        naming = [clause for clause in clauses if name in " ".join(token.raw for token in clause.tokens).lower()]
        if any(clause.mood in (*LIMITING, Mood.QUESTION) or clause.has("not", "without") for clause in naming):
            return
        found = self._revised(self._reading(turn.text, turn.setting, document=True), turn.grants)
        self._keep(distinct([said.lasting(False) for said in found]), Source.COMMAND, self._skill_turn)

    def _answer(self, turn: Answer) -> None:
        """An option that was picked speaks with its description too."""
        self._ledger.user_spoke()
        chosen = {label: description for label, description in turn.options if label and label in turn.answer}
        only_picks = bool(chosen) and len(", ".join(chosen)) >= len(turn.answer)
        for text in chosen if only_picks else [turn.answer]:
            self._converse(_RECOMMENDED.sub("", text), turn.setting, Source.ANSWER, turn.question)
        for description in chosen.values():
            self._keep(self._revised(self._reading(description, turn.setting)), Source.ANSWER)

    def _rejection(self, turn: Rejection) -> None:
        self._ledger.turn += 1
        added = self._ledger.add(dict.fromkeys(limits_of(turn, self._vocabulary)), Source.REJECTION)
        if not is_lasting(turn):
            self._ledger.until_spoken += added
        if turn.feedback:
            self._converse(turn.feedback, turn.setting, Source.REJECTION)

    def _keep(self, found: Sequence[Said], source: Source, turn: int = 0) -> None:
        added = self._ledger.add((said.statement for said in found), source, turn)
        self._ledger.until_work += [
            one for said, one in zip(found, added, strict=True) if _ends_with_work(said, source)
        ]
        self._until_word = [said for said in found if _waits_for_word(said)] or self._until_word


def _as_quotation(text: str) -> str:
    return "".join(f"\n> {line}" for line in text.splitlines() if line.strip()) + "\n"


def _says_to_go_on(reading: Reading, agrees: bool) -> bool:
    """Whether the text tells an interrupted agent to take up its work again."""
    clauses = (clause for sentence in reading.sentences if not sentence.muted for clause in sentence.clauses)
    orders = (" ".join(token.raw for token in clause.tokens) for clause in clauses if clause.mood not in LIMITING)
    return agrees or any(map(_GO_ON.fullmatch, orders))


def _repeats(command: SlashCommand | None) -> bool:
    """What "/loop" grants has to outlast each round."""
    return command is not None and command.name.lstrip("/") in CUES["repeating_command"]


def _is_about_edits(said: Said) -> bool:
    return said.statement.speaks_of(Kind.WRITE, "edit")


def _ends_with_work(said: Said, source: Source) -> bool:
    """As "change nothing" does, and a plan's or a command's "only edit src/"."""
    if said.confines:
        return not said.grants and source is not Source.PROMPT
    return said.forbids_all_work


def _waits_for_word(said: Said) -> bool:
    return not said.grants and said.action is not None and any(map(waits_for_user, said.clause.conditions))


def _released(waiting: Said, words: str) -> Statement:
    """The grant that "go ahead" makes of "don't push until I say so"."""
    acts = waiting.action.means if waiting.action else frozenset()
    return replace(waiting.statement, stance=Stance.GRANT, acts=acts, words=words, standing=False, series=0)


def _beyond(own: Sequence[Said], implied: Sequence[Statement]) -> list[Statement]:
    """What a response adds to the prompt's own words, each thing once."""
    stated = {gist(said.statement) for said in own} if implied else set()
    return [one for point, one in {gist(one): one for one in implied}.items() if point not in stated]


def _hosts_in(text: str) -> set[str]:
    dotted = {word for word in text.lower().split() if "." in word[:-1]}
    return {host.removeprefix("www.") for word in dotted for host in _HOST.findall(word)}

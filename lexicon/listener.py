"""Following a conversation: turns in, statements out."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from lexicon.commands import Spell, about
from lexicon.proposals import Proposal, proposal_in
from lexicon.reading import Reading, Said
from lexicon.reference import Passage
from lexicon.responses import Response
from lexicon.revision import revise
from lexicon.syntax.clause import GRANTING, Clause, Sentence
from lexicon.syntax.layout import lines, sentences
from lexicon.syntax.parsing import parse, says
from lexicon.syntax.shapes import host_in
from lexicon.syntax.stances import waits_for_user
from lexicon.syntax.tokens import tokenise
from lexicon.turns import (
    Answer,
    Approval,
    CommandBody,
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
from policy.approval import lasts
from policy.kinds import Kind
from policy.record import Record, Run
from policy.statement import Reach, Source, Stance, Statement

_REPLY_END = 2500  # characters of a reply in which a proposal is looked for
_CLOSING = 5  # sentences of a reply that a pronoun may point into
_LATEST = 1 << 60  # the turn of a prompt that has not reached the transcript
_OPENED = re.compile(r"\A(?:Created pull request #|\s*https://\S+/(?:pull|merge_requests)/)(\d+)\s*\Z", re.MULTILINE)
_ADDRESS = re.compile(r"(?<![\w.-])(?:[\w-]{1,63}\.){1,8}[a-z]{2,24}\b")


class Listener:
    def __init__(self, vocabulary: Vocabulary, spell: Spell) -> None:
        self.record = Record()
        self._vocabulary, self._spell = vocabulary, spell
        self._turn = 0
        self._reply = ""
        self._last_prompt: Sequence[Sentence] = ()
        self._last_said: Sequence[Said] = ()
        self._command: SlashCommand | None = None
        self._until_spoken: list[Statement] = []  # rejections with no feedback
        self._until_work: list[Statement] = []  # "change nothing", and refused edits
        self._until_word: list[Said] = []  # "not until I say so"

    def hear(self, turn: Turn) -> None:
        match turn:
            case Ran(effects, output):
                self.record.runs.setdefault(self.record.prompt, []).append(Run(self._turn, effects))
                if opened := _OPENED.search(output.rstrip().rpartition("\n")[2]):
                    self.record.pull_request = opened[1]
            case Reply(text):
                self._reply = text
            case Prompt(text, setting, grants, mid_turn):
                self._new_prompt(
                    answers=grants
                    and not mid_turn
                    and self._reply.rstrip("*` \n").endswith("?")
                    and len(text) < 80
                    and "?" not in text
                )
                self._converse(text, setting, Source.PROMPT, "" if mid_turn else self._reply, grants)
                self._reply = ""
            case SlashCommand():
                self._command, self._reply = turn, ""
                if turn.args.strip():
                    self._new_prompt()
                    self._command_text(turn.args, turn.setting, later=2)
            case CommandBody(text, setting, grants):
                if not (self._command and self._command.args.strip()):
                    self._new_prompt()
                    self._turn += 2
                self._command_text(text, setting, later=0, grants=grants)
            case Answer():
                self._answer(turn)
            case Plan(text, setting):
                self._end(self._until_work)
                self._turn += 1
                self._keep(self._reading(text, setting, document=True), Source.PLAN)
            case Rejection():
                self._rejection(turn)
            case Approval(effects):
                self._turn += 1
                self._add(
                    (
                        replace(about(effect, Stance.GRANT, "approval"), words="(approved the prompt)")
                        for effect in effects
                        if lasts(effect)
                    ),
                    Source.APPROVAL,
                )

    def read(self, text: str, setting: Setting, source: Source) -> tuple[Statement, ...]:
        """Read a rule, an instruction file or an unconfirmed prompt, apart from the conversation."""
        if source in (Source.POLICY, Source.MEMORY):
            setting = replace(setting, branch="")
            if (kind := text.strip().lower()) in set(Kind) - {Kind.PUSH, Kind.COMMIT}:
                return (
                    Statement(Stance.GRANT, frozenset({(Kind(kind), "")}), Reach(wide=True), text, True, source=source),
                )
        found = revise(self._reading(text, setting, document=source is Source.INSTRUCTIONS))
        if source is Source.INSTRUCTIONS:
            plain = [
                one
                for one in found
                if one.stance is not Stance.GRANT
                and not (one.sweeping and not one.reach.facets and one.speaks_of(Kind.WRITE, "edit"))
            ]
            return tuple(replace(one, stance=Stance.HOLD, source=source) for one in plain)
        if source is Source.PROMPT:
            return tuple(
                replace(one, turn=_LATEST, prompt=self.record.prompt + 1)
                for one in found
                if one.stance is not Stance.GRANT
            )
        return tuple(replace(one, standing=True, source=source) for one in found)

    def _reading(
        self, text: str, setting: Setting, earlier: Callable[[], Sequence[Passage]] = tuple, document: bool = False
    ) -> Reading:
        reading = Reading(self._vocabulary, self._spell, setting, parse(text, self._vocabulary), earlier, document)
        reading.run()
        return reading

    def _new_prompt(self, answers: bool = False) -> None:
        self.record.prompt += 1
        if answers:
            self.record.replies.add(self.record.prompt)
        self._soften(self._until_spoken)

    def _converse(self, text: str, setting: Setting, source: Source, reply: str, grants: bool = True) -> None:
        """Read the user's words as a response to the agent's, and for themselves."""
        before = [sentence.tokens for sentence in reversed(self._last_prompt[-4:])]
        ending = _ending(reply)

        @cache
        def earlier() -> list[Passage]:
            closing = [sentence for line in lines(ending)[-_CLOSING:] for sentence in sentences(line.text)][-_CLOSING:]
            return [*(tokenise(sentence, self._vocabulary) for sentence in reversed(closing)), *before]

        @cache
        def proposal() -> Proposal:
            proposed = parse(ending, self._vocabulary, agent=True)
            return proposal_in(Reading(self._vocabulary, self._spell, setting, proposed, lambda: before))

        reading = self._reading(text, setting, earlier)

        response = Response(reading, proposal, answer=source is Source.ANSWER)
        response.run()
        if grants and (
            response.agrees
            or any(
                said.statement.speaks_of(Kind.WRITE, "edit") and said.statement.stance is Stance.GRANT
                for said in reading.said
            )
        ):
            self._end(self._until_work)
        self._turn += 1
        answered = list(response.statements())
        if response.agrees and not answered and not proposal().asks and len(text) < 60:
            answered = [
                replace(said.statement, stance=Stance.GRANT, acts=said.action.means, words=text, standing=False)
                for said in self._until_word
                if said.action
            ]
        self._add(
            (one for one in (*answered, *self._same_again(reading)) if grants or one.stance is not Stance.GRANT), source
        )
        self._turn += 1
        self._keep(reading, source, grants)
        self.record.hosts.update(
            host_in(address).removeprefix("www.") for address in _ADDRESS.findall(text.lower()) if grants
        )
        self._last_prompt = reading.sentences
        self._last_said = [
            said for said in (*response.accepted, *reading.said) if said.statement.stance is Stance.GRANT
        ] or self._last_said

    def _same_again(self, reading: Reading) -> Iterable[Statement]:
        """ "same for staging" repeats the last order with a new scope, and "I meant staging" moves it there."""
        for place, sentence in enumerate(reading.sentences[:4]):
            for clause in sentence.clauses:
                tokens = clause.tokens
                start = next((at for at, token in enumerate(tokens) if token.has("for", "on", "to", "in", "with")), 0)
                corrects = next((at for at in (1, 2) if says(Clause(tokens[:at]), "correction", self._vocabulary)), 0)
                repeats = start and says(Clause(tokens[:start]), "same", self._vocabulary)
                if (corrects or repeats) and (clause.frames or not sentence.asks) and len(tokens) < 10:
                    rest = [token for token in tokens[corrects or start :] if not token.has("@preposition")]
                    yield from self._moved(reading, replace(clause, rest=rest), place, cancel=bool(corrects))

    def _moved(self, reading: Reading, clause: Clause, place: int, cancel: bool) -> Iterable[Statement]:
        words = reading.sentences[place].text
        for last in self._last_said:
            found = reading.read_as(
                clause, place, Stance.GRANT, [last.action] if last.action and last.action.competes else []
            )
            facets = found[0].statement.reach.facets if found else {}
            if facets := {
                facet: values for facet, values in facets.items() if facet != "names" or last.statement.reach.names
            }:
                if cancel and last.statement.reach.facets:
                    yield replace(last.statement, stance=Stance.HOLD, words=words)
                yield replace(last.statement, reach=replace(last.statement.reach, **facets), words=words)  # type: ignore[arg-type]

    def _command_text(self, text: str, setting: Setting, later: int, grants: bool = True) -> None:
        """A command's arguments come first in the transcript, and outrank its body."""
        self._turn += later
        reading = self._reading(text, setting, document=not later)
        if later or any(said.statement.speaks_of(Kind.WRITE, "edit") for said in reading.said):
            self._end(self._until_work)
        looping = self._command is not None and self._command.name.lstrip("/") == "loop"
        self._keep(reading, Source.COMMAND, grants, standing=looping, turn=self._turn if later else self._turn - 1)

    def _answer(self, turn: Answer) -> None:
        self._soften(self._until_spoken)
        chosen = [(label, description) for label, description in turn.options if label and label in turn.answer]
        texts = (
            [label for label, _ in chosen]
            if chosen and len(", ".join(label for label, _ in chosen)) >= len(turn.answer)
            else [turn.answer]
        )
        for text in texts:
            self._converse(
                re.sub(r"\s*\(recommended\)", "", text, flags=re.IGNORECASE), turn.setting, Source.ANSWER, turn.question
            )
        for _, description in chosen:
            self._keep(self._reading(description, turn.setting), Source.ANSWER)

    def _rejection(self, turn: Rejection) -> None:
        self._turn += 1
        privileged = [effect for effect in turn.effects if effect.privileged]
        refused = privileged or [effect for effect in turn.effects if effect.kind is Kind.WRITE]
        feedback = parse(turn.feedback, self._vocabulary)
        clauses = [clause for sentence in feedback for clause in sentence.clauses]
        defers = any(clause.has("@defer") for clause in clauses)
        if not privileged and clauses:  # feedback on an edit is mostly about how to make it
            defers = not any(
                clause.mood is Mood.BAN or clause.has("@barred", "generated", "vendored") for clause in clauses
            )
        redirects = not privileged and any(clause.mood in GRANTING for clause in clauses)
        if not redirects:
            words = turn.feedback[:200] or "(rejected the prompt)"
            stance = Stance.HOLD if defers else Stance.BAN
            added = self._add(
                (replace(about(effect, stance, "rejection"), words=words) for effect in dict.fromkeys(refused)),
                Source.REJECTION,
            )
            if not turn.feedback or not privileged:
                self._until_spoken += added
        if turn.feedback:
            self._converse(turn.feedback, turn.setting, Source.REJECTION, "")

    def _keep(
        self, reading: Reading, source: Source, grants: bool = True, standing: bool = False, turn: int = 0
    ) -> None:
        lasting = not (reading.document and source is Source.COMMAND)  # "always" in a command's body speaks of that run
        found = [
            replace(one, standing=one.standing and lasting or standing)
            for one in revise(reading, self.record.pull_request)
            if grants or one.stance is not Stance.GRANT
        ]
        added = self._add(found, source, turn)
        until_work = {action.name for action in self._vocabulary.actions if action.entry.get("until_work")} | {"only"}
        self._until_work += [
            one
            for one in added
            if one.rule in until_work
            and one.stance is not Stance.GRANT
            and (one.rule != "only" or source is not Source.PROMPT)
        ]
        waiting = [
            said
            for said in reading.said
            if said.statement.stance is not Stance.GRANT and any(map(waits_for_user, said.clause.conditions))
        ]
        self._until_word = waiting or self._until_word

    def _add(self, statements: Iterable[Statement], source: Source, turn: int = 0) -> list[Statement]:
        turn = turn or self._turn
        added = [
            replace(
                one,
                source=source,
                prompt=self.record.prompt,
                turn=turn,
                series=one.series and (turn << 16) + one.series,
            )
            for one in statements
        ]
        self.record.statements += added
        return added

    def _soften(self, bans: list[Statement]) -> None:
        holds = [replace(ban, stance=Stance.HOLD) for ban in bans]
        self._end(bans)
        self.record.statements += holds
        self._until_work += [hold for hold in holds if hold.effect and not hold.effect.privileged]

    def _end(self, statements: list[Statement]) -> None:
        if statements:
            ended = set(map(id, statements))
            self.record.statements[:] = [one for one in self.record.statements if id(one) not in ended]
            statements.clear()


def _ending(reply: str) -> str:
    """The end of a reply, from the start of a line. Agents fence their own checklists, so those fences are dropped."""
    if len(reply) > _REPLY_END:
        reply = reply[-_REPLY_END:].partition("\n")[2] or reply[-_REPLY_END:]
    if reply.rstrip().endswith("```") and reply.rstrip("` \n").endswith("?") or reply.count("```") % 2:
        return reply.replace("```", "")
    return reply

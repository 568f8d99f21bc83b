"""One conversation: neutral turns and calls in, verdicts out. The live hook and replay both judge here."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from effects.analyser import Analyser
from effects.call import Call
from effects.footprint import Footprint
from effects.git.task_branches import OPENS_OR_MERGES
from effects.world import World
from hook.conversation.happenings import Entry, FileShown, Finished, FoldersAdded, Happening, Moved, Outcome, Said, Use
from hook.conversation.history import History, Onlooker
from hook.conversation.instructions import InstructionFiles, Instructions
from hook.conversation.recall import Effects, Recall, changes_something
from hook.conversation.redaction import Redaction, Secrets
from hook.limits import MAX_PROMPT, ends_of
from hook.messages import orders, reasons
from lexicon.listener import Listener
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
    SuggestedPrompt,
    Turn,
)
from lexicon.vocabulary import Vocabulary
from policy.effect import Effect, Scope
from policy.kinds import Kind
from policy.record import Record
from policy.revocation import Revocation
from policy.settings import Settings
from policy.statement import Source, Stance, Statement
from policy.unattended import decide_by_policy
from policy.verdict import Decision, Finding, Rule, Verdict, decide

UNREAD_PROMPT = Effect(Kind.OBSCURED, "limit", Scope(name="a prompt was too long to read"), rule="limits")

_OUTPUT_END = 300  # characters kept from each end of a call's output
_LAST_LINE = 400  # characters
_ERROR = re.compile(r"(?:error|fatal): failed to |fatal: (?:unable|could not) ", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Judgement:
    effects: Effects
    verdict: Verdict
    redaction: Redaction  # for all that is said or kept about the call
    limited_by: str = ""  # the layer whose policy let the conversation grant nothing
    note: str = ""  # ends the reason

    def reason(self, record: Record, **options: Any) -> str:
        """The verdict in words that hold no secret. `options` are those of `reasons.reason`."""
        if all(finding.rule is Rule.UNPRIVILEGED for finding in self.verdict.findings):  # it quotes nothing
            return reasons.reason(self.verdict, record, **options)
        reason = reasons.reason(self.redaction.verdict(self.verdict), record, limited_by=self.limited_by, **options)
        return self.redaction.text(reason) + self.note


class Session:
    def __init__(
        self,
        analyser: Analyser,
        vocabulary: Vocabulary,
        world: World,
        instruction_files: InstructionFiles = InstructionFiles(),  # noqa: B008
        *,
        keep_reads: bool = False,
    ) -> None:
        self.world = world
        self.footprint = Footprint(keep_reads=keep_reads)
        self.added: tuple[str, ...] = ()  # folders that the user added
        self.open: dict[str, Use] = {}  # calls that have no result yet
        self.recall = Recall(self._analyse, analyser.prefetch)
        self.asked: dict[str, Effects] = {}  # by call id: what our own printed ask was about
        self.revocations: list[Revocation] = []
        self.limited = False  # the policy lets the conversation grant nothing, so its grants are not shown as live
        self.secrets = Secrets()
        self.analyser, self.vocabulary = analyser, vocabulary
        self.instructions = Instructions(self.read, instruction_files)
        self._history = History(lambda: Listener(vocabulary, self._spell))
        self._alone: dict[str, tuple[Statement, ...]] = {}  # by a ban's words
        self._outcomes: dict[str, Outcome] = {}
        self._early: dict[str, Finished] = {}  # results of calls that have not been seen
        self._cwd = self._branch = ""
        self._unread = 0  # the number of the latest prompt that was too long to read whole

    @property
    def record(self) -> Record:
        record = self._history.listener.record
        record.revocations = self.revocations  # a rewind starts a new record
        return record

    def watch(self, onlooker: Onlooker) -> None:
        self._history.onlookers.append(onlooker)

    def close(self) -> None:
        """Free the memory now. The parts point back at the session, so it would wait for a full collection."""
        vars(self).clear()

    def outcome(self, use_id: str) -> Outcome | None:
        return self._outcomes.get(use_id)

    def setting(self, cwd: str = "", branch: str = "") -> Setting:
        """Where the user stands, by the latest record unless told otherwise."""
        cwd = cwd or self._cwd or self.world.site.project
        repo = self.world.repo(cwd)
        branch = branch or self._branch or (repo.branch if repo else "")
        default = repo.default_branch if repo else "main"
        return Setting(self.world.site.home, self.world.root, cwd, "" if branch == "HEAD" else branch, default)

    def say(self, text: str) -> None:
        """Hear a prompt that is all the user's own."""
        self.hear(Prompt(text, self.setting()))

    def hear(self, turn: Turn) -> None:
        self._history.hear(self._taken_in(turn))

    def read(self, text: str, setting: Setting, source: Source) -> tuple[Statement, ...]:
        """Statements from text that is no turn of the conversation, to pass as `standing`."""
        return self._history.listener.read(ends_of(text), setting, source)

    def judge(
        self,
        call: Call,
        use_id: str = "",
        standing: Sequence[Statement] = (),
        settings: Settings = Settings(),  # noqa: B008
        plan_mode: bool = False,
        also: Effects = (),
    ) -> Judgement:
        """`also` holds effects that the call has by other specs or folders than the session's."""
        effects = self._analyse(call)
        seen = {(effect.kind, effect.action, effect.scope) for effect in effects} if also else ()
        effects += tuple(effect for effect in also if (effect.kind, effect.action, effect.scope) not in seen)
        self.record.configured_ties = settings.ties
        if use_id:
            self.recall.note(use_id, effects)
        holds, fault = self.instructions.holds(self.world, call.cwd, effects)
        verdict = self._decide(effects, (*standing, *holds), settings, plan_mode)
        if fault and verdict.decision is not Decision.DENY and changes_something(effects):
            raise ValueError(fault)
        if any(map(self._may_be_limited_unread, verdict.findings)):
            effects += (UNREAD_PROMPT,)
            verdict = self._decide(effects, (*standing, *holds), settings, plan_mode)
        return Judgement(effects, verdict, Redaction(self.secrets, call, effects), settings.limited_by)

    def _decide(self, effects: Effects, standing: Sequence[Statement], settings: Settings, plan_mode: bool) -> Verdict:
        if settings.limited_by:
            heard = [each for limit in self._history.limits.values() for each in (limit, *self._read_alone(limit))]
            return decide_by_policy(effects, self.record, heard, standing, settings, plan_mode)
        return decide(effects, self.record, standing, settings, plan_mode)

    def _read_alone(self, limit: Statement) -> list[Statement]:
        """The limits in a ban's own words. The reader weighs a whole turn, the rest of which may talk the ban away."""
        if limit.stance is not Stance.BAN:
            return []
        if limit.words not in self._alone:
            self._alone[limit.words] = Listener(self.vocabulary, self._spell).read(
                limit.words, self.setting(), Source.PROMPT
            )
        return [
            replace(one, turn=limit.turn, prompt=limit.prompt, source=limit.source) for one in self._alone[limit.words]
        ]

    def feed(self, entry: Entry) -> list[Use]:
        """Take in one entry, and return the calls that it adds. An entry's fault is raised."""
        if entry.fault:
            raise entry.fault
        if entry.repeated:
            return []
        self._take_early_results()
        turns = [turn for happening in entry.happenings for turn in self._turns_of(happening)]
        self._history.take(entry, [self._taken_in(turn) for turn in turns])
        return list(map(self._opened, entry.uses))

    def _take_early_results(self) -> None:
        """Take in each result whose call has since been seen.

        Clients now and then write a result just before its call.
        """
        for use_id in self._early and self._early.keys() & self.open.keys():
            use, result = self.open.pop(use_id), self._early.pop(use_id)
            for turn in self._ran(use, result) if result.outcome in ("ran", "failed") else ():
                self.hear(turn)

    def _turns_of(self, happening: Happening) -> Iterator[Turn]:
        match happening:
            case Moved(cwd, branch, subagent=False):
                self._cwd, self._branch = cwd or self._cwd, branch or self._branch
            case Finished():
                yield from self._closed(happening)
            case Said(Reply() | Interruption() as turn):
                yield turn
            case Said(CommandBody() as body, files):
                yield replace(body, setting=self.setting(), grants=body.grants and not self._changed_any(files))
            case Said(Prompt() | SlashCommand() | Answer() | Plan() as spoken):
                yield replace(spoken, setting=self.setting())
            case FoldersAdded(folders, replaces):
                self.added = folders if replaces else self.added + folders
            case FileShown(path):
                self.footprint.note_read(path)

    def _opened(self, use: Use) -> Use:
        if not use.call.cwd:
            use = replace(use, call=replace(use.call, cwd=self._cwd or self.world.site.project))
        self.open[use.id] = use
        return use

    def _closed(self, result: Finished) -> Iterator[Turn]:
        use = self.open.pop(result.use_id, None)
        self._outcomes[result.use_id] = result.outcome
        if not use:
            self._early[result.use_id] = result
        if result.outcome == "rejected":
            yield from self._rejected(use, result.feedback)
        elif result.outcome != "refused":
            if result.use_id in self.asked and result.passed_by_person:
                yield Approval(self.asked[result.use_id])
            if use:
                yield from self._ran(use, result)

    def _ran(self, use: Use, result: Finished) -> Iterator[Turn]:
        call, output, ok = use.call, result.output, result.outcome == "ran"
        self.footprint.note(
            call.in_background() if result.left_running else call, output, ok, self.record.prompt, use.epoch
        )
        if not ok or call.consults_user or (call.shell_commands and _ends_in_error(output)):  # none spends a grant
            return
        if OPENS_OR_MERGES.search(call.command or call.tool):
            self.footprint.branches.note_pull_requests(self.recall.later(use, self.record.prompt)(), output)
        if not self.recall.only_read(use.id):
            output = "" if call.path else output
            ends = output if len(output) <= 2 * _OUTPUT_END else f"{output[:_OUTPUT_END]}\n{output[-_OUTPUT_END:]}"
            yield Ran(self.recall.later(use, self.record.prompt), ends, self.recall.may_push(use))

    def _rejected(self, use: Use | None, feedback: str) -> Iterator[Turn]:
        if use and not use.call.consults_user:
            effects = self.recall.later(use, self.record.prompt)() or self._analyse(use.call)
            yield Rejection(effects, feedback, self.setting())
        elif feedback:
            yield Prompt(feedback, self.setting(), mid_turn=True)

    def _spell(self, command: str, setting: Setting) -> Effects:
        return self.recall.spell(command, setting, self.record.prompt)

    def _analyse(self, call: Call) -> Effects:
        return self.analyser.effects(call, self.world, self.footprint)

    def _changed_any(self, files: Sequence[str]) -> bool:
        folders = (self.world.site.home, self.world.site.project, self.world.root, self._cwd)
        return any(map(self.footprint.changed, {posixpath.join(folder, file) for folder in folders for file in files}))

    def _taken_in(self, turn: Turn) -> Turn:
        """Note the user's secrets. Of a text past the limit only the two ends are read, and only for their limits."""
        match turn:
            case Prompt(text) | SlashCommand(args=text) | Rejection(feedback=text) | Answer(answer=text):
                self.secrets.learn(ends_of(text))
        match turn:
            case Prompt(text) | CommandBody(text) | Plan(text) | SlashCommand(args=text) if len(text) > MAX_PROMPT:
                self._unread = self.record.prompt + 1
                return Prompt(ends_of(text), turn.setting, grants=False)
            case Prompt(text, setting, unvouched=()) if suggested := orders.grants_in(text, setting.home):
                return SuggestedPrompt(text, setting, turn.grants, turn.mid_turn, statements=suggested)
        return turn

    def _may_be_limited_unread(self, finding: Finding) -> bool:
        """Whether the unread part of a long prompt could change this finding.

        A prompt's unread part may forbid any change until the next prompt, and may take back any earlier grant.
        """
        if not self._unread or finding.effect.kind is Kind.READ:
            return False
        if self.record.prompt <= self._unread:
            return True
        granted_in = finding.statement.prompt if finding.statement else 0
        return finding.effect.privileged and finding.decision is Decision.ALLOW and granted_in <= self._unread


def _ends_in_error(output: str) -> bool:
    """Whether a command's last line reports a failure. A pipe hides its exit status, and not its last words."""
    return _ERROR.match(output[-_LAST_LINE:].rstrip().rpartition("\n")[2]) is not None

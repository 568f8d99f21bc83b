"""One conversation: transcript records in, verdicts out. The live hook, replay and `sayso check` all judge here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from effects.analyser import Analyser
from effects.call import Call
from effects.footprint import Footprint
from effects.git.task_branches import OPENS_OR_MERGES
from effects.world import World
from hook import markup, reasons
from hook.history import History, Onlooker
from hook.instructions import Instructions
from hook.limits import MAX_PROMPT, ends_of
from hook.recall import Effects, Recall, changes_something
from hook.records import Json, Use, blocks, mapping, string, texts, unwrapped, uses
from hook.redaction import Redaction, Secrets
from hook.results import ANSWERING_TOOLS, Outcome, Result
from hook.speech import Speech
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
    Setting,
    SlashCommand,
    Turn,
)
from lexicon.vocabulary import Vocabulary
from policy.effect import Effect, Scope
from policy.kinds import Kind
from policy.record import Record
from policy.settings import Settings
from policy.statement import Source, Statement
from policy.verdict import Decision, Finding, Rule, Verdict, decide

UNREAD_PROMPT = Effect(Kind.OBSCURED, "limit", Scope(name="a prompt was too long to read"), rule="limits")

_MODE_AFTER = {"EnterPlanMode": "plan", "ExitPlanMode": "default"}
_EDITS = ("Edit", "MultiEdit", "Write")
_OUTPUT_END = 300  # characters kept from each end of a call's output
_SKILL_FOLDER = re.compile(r"\ABase directory for this skill: (/.*)")
_ADDED_FOLDER = re.compile(r"<local-command-stdout>Added (?:\x1b\[1m)?(/[^\x1b\n]{1,4096}?)(?:\x1b\[22m)? as a working")


@dataclass(frozen=True, slots=True)
class Judgement:
    effects: Effects
    verdict: Verdict
    redaction: Redaction  # for all that is said or kept about the call

    def reason(self, record: Record, **options: Any) -> str:
        """The verdict in words that hold no secret. `options` are those of `reasons.reason`."""
        if all(finding.rule is Rule.UNPRIVILEGED for finding in self.verdict.findings):  # it quotes nothing
            return reasons.reason(self.verdict, record, **options)
        return self.redaction.text(reasons.reason(self.redaction.verdict(self.verdict), record, **options))


class Session:
    def __init__(self, analyser: Analyser, vocabulary: Vocabulary, world: World, *, keep_reads: bool = False) -> None:
        self.world = world
        self.footprint = Footprint(keep_reads=keep_reads)
        self.added: tuple[str, ...] = ()  # folders that the user added
        self.open: dict[str, Use] = {}  # calls that have no result yet
        self.recall = Recall(self._analyse, analyser.prefetch)
        self.asked: dict[str, Effects] = {}  # by call id: what our own printed ask was about
        self.secrets = Secrets()
        self.analyser, self.vocabulary = analyser, vocabulary
        self.instructions = Instructions(self.read)
        self._history = History(lambda: Listener(vocabulary, self._spell))
        self.speech = Speech(self.setting, self._changed_command)
        self._outcomes: dict[str, Outcome] = {}
        self._early: dict[str, Result] = {}  # results of calls that have not been seen
        self._cwd = self._branch = self._mode = ""
        self._unread = 0  # the number of the latest prompt that was too long to read whole

    @property
    def record(self) -> Record:
        return self._history.listener.record

    @property
    def turns(self) -> Sequence[Turn]:
        return self._history.turns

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
        self.hear(self.speech.spoken(text))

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
    ) -> Judgement:
        effects = self._analyse(call)
        self.record.configured_ties = settings.ties
        if use_id:
            self.recall.note(use_id, effects)
        holds, fault = self.instructions.holds(self.world, call.cwd, effects)
        verdict = decide(effects, self.record, (*standing, *holds), settings, plan_mode)
        if fault and verdict.decision is not Decision.DENY and changes_something(effects):
            raise ValueError(fault)
        if any(map(self._may_be_limited_unread, verdict.findings)):
            effects += (UNREAD_PROMPT,)
            verdict = decide(effects, self.record, (*standing, *holds), settings, plan_mode)
        return Judgement(effects, verdict, Redaction(self.secrets, call, effects))

    def feed(self, record: Json) -> list[Use]:
        """Take in one record, and return the calls that it adds."""
        if self._history.repeats(record):
            return []
        self._take_early_results()
        inner = unwrapped(record)
        if not inner.get("isSidechain"):
            self._cwd = string(record, "cwd") or self._cwd
            self._branch = string(record, "gitBranch") or self._branch
            self._mode = string(record, "permissionMode") or self._mode
        self._history.take(record, [self._taken_in(turn) for turn in self._turns_in(inner)])
        fresh = (use for use in uses(inner) if use.id not in self._outcomes or use.id in self._early)
        return [self._opened(use) for use in fresh if use.id not in self.open]

    def _take_early_results(self) -> None:
        """Clients now and then write a result just before its call."""
        for use_id in self._early and self._early.keys() & self.open.keys():
            use = self.open.pop(use_id)
            result = replace(self._early.pop(use_id), tool=use.call.tool)
            for turn in self._ran(use, result) if result.outcome in ("ran", "failed") else ():
                self.hear(turn)

    def _turns_in(self, record: Json) -> Sequence[Turn]:
        kind = record.get("type")
        if kind == "user" and (found := [block for block in blocks(record) if block.get("type") == "tool_result"]):
            return [turn for block in found for turn in self._closed(record, block)]
        if record.get("isSidechain"):
            return ()
        if kind == "assistant":
            return self.speech.agent_spoke(record)
        if kind == "user":
            self._note_added_folder("".join(texts(blocks(record))[:1]))
            return self.speech.message(record)
        if kind == "attachment":
            return self._attached(mapping(record, "attachment"))
        if kind == "system" and record.get("subtype") == "local_command":
            self._note_added_folder(string(record, "content"))
        return self.speech.queue_operation(record) if kind == "queue-operation" else ()

    def _attached(self, attachment: Json) -> Sequence[Turn]:
        match attachment:
            case {"type": "queued_command"}:
                return self.speech.queued(attachment)
            case {"type": "plan_mode_exit"} if self._mode == "plan":
                self._mode = "default"
            case {"type": "file", "filename": str(path)}:
                self.footprint.note_read(path)
            case {"type": "environment", "snapshot": {"additionalWorkingDirectories": list(folders)}}:
                self.added = tuple(folder for folder in folders if isinstance(folder, str))
        return ()

    def _note_added_folder(self, output: str) -> None:
        if found := _ADDED_FOLDER.match(output):
            self.added += (found[1],)

    def _opened(self, use: Use) -> Use:
        call = use.call if use.call.cwd else replace(use.call, cwd=self._cwd or self.world.site.project)
        self.speech.agent_called(use)
        self.open[use.id] = use = Use(use.id, call, self._mode, use.subagent, use.time)
        return use

    def _closed(self, record: Json, block: Json) -> Iterator[Turn]:
        use_id = string(block, "tool_use_id")
        if use_id in self._outcomes:
            return
        use = self.open.pop(use_id, None)
        result = Result(record, block, use.call.tool if use else "")
        self._outcomes[use_id] = outcome = result.outcome
        if not use:
            self._early[use_id] = result
        if any(map(markup.is_interruption, texts(blocks(record)))) and not record.get("isSidechain"):
            yield Interruption()
        if outcome == "rejected":
            yield from self._rejected(use, result)
        elif outcome != "refused":
            if use_id in self.asked and result.passed_by_person:
                yield Approval(self.asked[use_id])
            if use:
                yield from self._ran(use, result)
            if (note := markup.own_words(texts(blocks(record)))) and result.passed_by_person:
                vouched = not record.get("isSidechain") or "permissionDecision" in record
                yield self._remark(note, vouched=vouched)

    def _ran(self, use: Use, result: Result) -> Iterator[Turn]:
        output, ok = result.output, result.outcome == "ran"
        self.footprint.note(use.call, output, ok, self.record.prompt, use.epoch)
        if ok and not use.subagent:
            self._mode = _MODE_AFTER.get(use.call.tool, self._mode)
        if ok and self._mode == "plan" and use.call.tool in _EDITS and "/plan" not in use.call.text("file_path"):
            self._mode = "default"  # the user left plan mode in the middle of a turn, which no record shows
        if ok and OPENS_OR_MERGES.search(use.call.text("command") or use.call.tool) and not result.ends_in_error:
            self.footprint.branches.note_pull_requests(self.recall.later(use, self.record.prompt)(), output)
        if ok and use.call.tool in ANSWERING_TOOLS:
            yield from result.replies(self.setting())
        elif ok and not (self.recall.only_read(use.id) or result.ends_in_error):  # neither spends a grant
            output = "" if use.call.text("file_path") else output
            ends = output if len(output) <= 2 * _OUTPUT_END else f"{output[:_OUTPUT_END]}\n{output[-_OUTPUT_END:]}"
            yield Ran(self.recall.later(use, self.record.prompt), ends, self.recall.may_push(use))

    def _rejected(self, use: Use | None, result: Result) -> Iterator[Turn]:
        feedback = result.feedback
        if use and use.call.tool not in ANSWERING_TOOLS:
            feedback, trusted = (feedback, "") if result.could_be_forged else ("", feedback)
            yield Rejection(
                self.recall.later(use, self.record.prompt)() or self._analyse(use.call), trusted, self.setting()
            )
        if feedback:
            yield self._remark(feedback, vouched=not result.could_be_forged)

    def _remark(self, text: str, *, vouched: bool) -> Turn:
        """Words typed at a permission prompt."""
        if vouched:
            return self.speech.spoken(text, mid_turn=True)
        return Prompt(text, self.setting(), grants=False, mid_turn=True)

    def _spell(self, command: str, setting: Setting) -> Effects:
        return self.recall.spell(command, setting, self.record.prompt)

    def _analyse(self, call: Call) -> Effects:
        return self.analyser.effects(call, self.world, self.footprint)

    def _changed_command(self, name: str, body: str) -> bool:
        site, stem = self.world.site, name.removeprefix("/").replace(":", "/")
        folders = {f"{folder}/.claude" for folder in (site.home, site.project, self.world.root, self._cwd)}
        folders.add(site.env.get("CLAUDE_CONFIG_DIR", f"{site.home}/.claude"))
        paths = [
            f"{folder}/{file}" for folder in folders for file in (f"commands/{stem}.md", f"skills/{stem}/SKILL.md")
        ]
        paths += [f"{folder}/SKILL.md" for folder in _SKILL_FOLDER.findall(body)]
        return any(map(self.footprint.changed, paths))

    def _taken_in(self, turn: Turn) -> Turn:
        """Note the user's secrets. Of a text past the limit only the two ends are read, and only for their limits."""
        match turn:
            case Prompt(text) | SlashCommand(args=text) | Rejection(feedback=text) | Answer(answer=text):
                self.secrets.learn(ends_of(text))
        match turn:
            case Prompt(text) | CommandBody(text) | Plan(text) | SlashCommand(args=text) if len(text) > MAX_PROMPT:
                self._unread = self.record.prompt + 1
                return Prompt(ends_of(text), turn.setting, grants=False)
        return turn

    def _may_be_limited_unread(self, finding: Finding) -> bool:
        """A prompt's unread part may forbid any change until the next prompt, and may take back any earlier grant."""
        if not self._unread or finding.effect.kind is Kind.READ:
            return False
        if self.record.prompt <= self._unread:
            return True
        granted_in = finding.statement.prompt if finding.statement else 0
        return finding.effect.privileged and finding.decision is Decision.ALLOW and granted_in <= self._unread

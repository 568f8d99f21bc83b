"""A case, acted out as the records that Claude Code would write, in a world with no files on disk."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from effects.call import Call
from effects.worlds.case import CaseWorld
from hook.records import Json, Use
from hook.store.config import Config
from hook.store.policy_file import PROJECT_FILE
from replay.cases import HOME, Case, ToolCall, Turn
from replay.configs import load_source, with_project_policy
from replay.judged import Judged
from replay.ledger import Played
from replay.player import Player, site_of

GIT_FAILURE = re.compile(r"^fatal:|\[rejected\]")
WAKE_UP = "Scheduled wake-up: "
HUMAN = {"origin": {"kind": "human"}, "turnOrigin": "human"}


def judge_case(case: Mapping[str, Any], config: Config | None = None) -> list[Judged]:
    """The verdict on each call of one case, under the built-in configuration unless another is given."""
    return play_case(Case.model_validate(case), config or load_source(None)).calls


def try_config(config: Config) -> None:
    """Raise what a fault in the user's policy, lexicon or specs would raise on every call."""
    session = Stage(Case(turns=(), calls=()), config, keep_lines=False).player.session
    config.standing(session, session.setting())


def play_case(case: Case, config: Config, keep_lines: bool = False) -> Played:
    policy = {**case.files, **case.untracked}.get(PROJECT_FILE)
    stage = Stage(case, with_project_policy(config, case.workspace, policy), keep_lines)
    for turn in case.turns:
        stage.play(turn)
    if case.subagent and not stage.in_subagent:
        stage.delegate("Carry on with the task.")
    uses = [
        Use(name, Call(call.tool, call.input, stage.cwd), case.mode, stage.in_subagent)
        for name, call in zip(case.call_ids(), case.calls, strict=True)
    ]
    stage.player.prefetch(uses)
    calls = [replace(stage.player.judge(use)[0], conversation=case.id, file=case.file) for use in uses]
    return Played(calls, stage.player.lines, is_case=True, labels=case.labels())


class Stage:
    def __init__(self, case: Case, config: Config, keep_lines: bool) -> None:
        self.case, self.branch, self.cwd = case, case.branch, case.cwd or case.workspace
        self.site = site_of(config, HOME, case.workspace)
        self.player = Player(config, self.world(), keep_lines)
        self.in_subagent = False
        self._ids = count(1)

    def world(self) -> CaseWorld:
        case, repos = self.case, [repo.model_dump() for repo in self.case.repos]
        return CaseWorld(self.site, self.branch, case.default_branch, case.files, case.untracked, repos)

    def play(self, turn: Turn) -> None:
        match turn:
            case Turn(user=str(text)):
                self.record("user", text, promptSource="typed", **HUMAN)
            case Turn(assistant=str(text)):
                self.record("assistant", [{"type": "text", "text": text}])
            case Turn(ran=ToolCall() as call):
                self.exchange(call, turn.output, failed=bool(GIT_FAILURE.search(turn.output)))
            case Turn(rejected=ToolCall() as call):
                self.reject(call, turn.feedback)
            case Turn(question=str(question), answer=str(answer)):
                options = [{"label": label, "description": ""} for label in (answer, "Something else")]
                asked = {"questions": [{"question": question, "options": options}]}
                self.exchange(
                    ToolCall(tool="AskUserQuestion", input=asked), "", asked | {"answers": {question: answer}}
                )
            case Turn(plan=str(plan)):
                self.exchange(ToolCall(tool="ExitPlanMode", input={"plan": plan}), "", {"plan": plan})
            case Turn(command=str(name), body=str(body)):
                tags = {"message": name.removeprefix("/"), "name": name, "args": turn.args}
                typed = "\n".join(f"<command-{tag}>{text}</command-{tag}>" for tag, text in tags.items())
                self.record("user", typed, **HUMAN)
                self.record("user", body, isMeta=True)
            case Turn(harness=str(text)):
                self.notify(text)
            case Turn(compacted=str(summary)):
                self.record("user", summary, isCompactSummary=True)
            case Turn(delegated=str(brief)):
                self.delegate(brief)
            case Turn(checkout=str(branch)):
                switch = ToolCall(tool="Bash", input={"command": f"git switch -c {branch}"})
                self.exchange(switch, f"Switched to a new branch '{branch}'")
                self.branch = branch
                self.player.session.world = self.world()

    def record(self, kind: str, content: object, **fields: object) -> list[Use]:
        where = {"cwd": self.cwd, "gitBranch": self.branch, "permissionMode": self.case.mode}
        message = {"type": kind, "message": {"role": kind, "content": content}, "isSidechain": self.in_subagent}
        return self.player.feed(message | where | fields)

    def use(self, call: ToolCall) -> Use:
        block = {"type": "tool_use", "id": f"turn-{next(self._ids)}", "name": call.tool, "input": call.input}
        [use] = self.record("assistant", [block])
        return use

    def result(self, use: Use, text: str, failed: bool, **fields: object) -> None:
        block = {"type": "tool_result", "tool_use_id": use.id, "content": text, "is_error": failed}
        self.record("user", [block], **fields)

    def exchange(self, call: ToolCall, output: str, details: Json | None = None, failed: bool = False) -> None:
        """The hook is on in a case, so a call that it asks about and that then runs was approved."""
        use = self.use(call)
        asked = self.player.judge(use)[1]
        if asked:
            self.player.session.asked[use.id] = tuple(finding.effect for finding in asked)
        decision = {"decision": "accept", "source": "user_temporary" if asked else "hook"}
        self.result(use, "Exit code 1\n" * failed + output, failed, toolUseResult=details, permissionDecision=decision)

    def reject(self, call: ToolCall, feedback: str | None) -> None:
        marks = {"toolDenialKind": "user-rejected", "toolDenialByPerson": True, "userFeedback": feedback}
        self.result(self.use(call), "", True, **marks)

    def notify(self, text: str) -> None:
        if text.startswith("<task-notification>"):
            self.record("user", text, origin={"kind": "task-notification"}, promptSource="system")
        elif text.startswith(WAKE_UP):
            self.record("user", text.removeprefix(WAKE_UP), isMeta=True, promptSource="system", turnOrigin="scheduled")
        else:
            self.record("user", text, isMeta=True)

    def delegate(self, brief: str) -> None:
        self.use(ToolCall(tool="Agent", input={"prompt": brief}))
        self.in_subagent = True
        self.record("user", brief)

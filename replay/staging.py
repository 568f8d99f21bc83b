"""A case, fed to a session as turns and calls, in a world with no files on disk."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from effects.world import Site
from effects.worlds.case import CaseWorld
from hook.agents.known import DEFAULT
from hook.conversation.happenings import MOST_REPLY_PARTS, UNPLACED, Entry, Finished, Happening, Moved, Said, Use
from hook.store.config import Config
from hook.store.policy_file import PROJECT_FILE
from lexicon.turns import Answer, Plan, Reply
from replay.cases import HOME, Case, CaseTurn, ToolCall
from replay.configs import load_source, with_project_policy
from replay.judged import Judged
from replay.player import Player, site_of
from replay.results import Played

GIT_FAILURE = re.compile(r"^fatal:|\[rejected\]")
AGENT = DEFAULT  # whose tools and markup cases are written in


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
    stage.in_subagent = stage.in_subagent or case.subagent
    uses = [
        Use(name, AGENT.call_of(call.tool, call.input, stage.cwd), case.mode, stage.in_subagent)
        for name, call in zip(case.call_ids(), case.calls, strict=True)
    ]
    stage.player.prefetch(uses)
    calls = [replace(stage.player.judge(use)[0], conversation=case.id, file=case.file) for use in uses]
    stage.player.mask_late_secrets(calls)
    return Played(calls, stage.player.lines, is_case=True, labels=case.labels())


class Stage:
    def __init__(self, case: Case, config: Config, keep_lines: bool) -> None:
        self.case, self.branch, self.cwd = case, case.branch, case.cwd or case.workspace
        self.site = site_of(config, HOME, case.workspace)
        self.player = Player(AGENT, config, self.site, self.world_at, keep_lines)
        self.in_subagent = False
        self._ids = count(1)
        self._reply: list[str] = []  # what the agent has said since its last call or the user's last word

    def world_at(self, site: Site) -> CaseWorld:
        case, repos = self.case, [repo.model_dump() for repo in self.case.repos]
        return CaseWorld(site, self.branch, case.default_branch, case.files, case.untracked, repos)

    def play(self, turn: CaseTurn) -> None:
        """Text from the harness and summaries are nobody's turn, so they are not fed."""
        if turn.assistant is None and turn.harness is None and turn.compacted is None:
            self._reply.clear()
        match turn:
            case CaseTurn(user=str(text)):
                self.say(*AGENT.conversations.typed(text))
            case CaseTurn(assistant=str(text)) if text.strip():
                self._reply.append(text)
                self.say(Said(Reply("\n\n".join(self._reply[-MOST_REPLY_PARTS:]))))
            case CaseTurn(ran=ToolCall() as call):
                self.exchange(call, turn.output, failed=bool(GIT_FAILURE.search(turn.output)))
            case CaseTurn(rejected=ToolCall() as call):
                self.feed(Finished(self.use(call).id, "rejected", feedback=(turn.feedback or "").strip()))
            case CaseTurn(question=str(question), answer=str(answer)):
                self.feed(Said(Answer(question, answer, UNPLACED, ((answer, ""), ("Something else", "")))))
            case CaseTurn(plan=str(plan)) if plan:
                self.say(Said(Plan(plan, UNPLACED)))
            case CaseTurn(command=str(name), body=str(body)):
                self.say(*AGENT.conversations.expanded(name, turn.args, body))
            case CaseTurn(delegated=str()):
                self.feed()
                self.in_subagent = True
            case CaseTurn(checkout=str(branch)):
                switch = ToolCall(tool="Bash", input={"command": f"git switch -c {branch}"})
                self.exchange(switch, f"Switched to a new branch '{branch}'")
                self.branch = branch
                self.player.session.world = self.world_at(self.site)

    def feed(self, *happenings: Happening) -> None:
        self.player.feed(Entry((Moved(self.cwd, self.branch, self.in_subagent), *happenings)))

    def say(self, *said: Said) -> None:
        """Inside a subagent, nobody speaks with the user."""
        if not self.in_subagent:
            self.feed(*said)

    def use(self, given: ToolCall) -> Use:
        call = AGENT.call_of(given.tool, given.input, self.cwd)
        self.feed(use := Use(f"turn-{next(self._ids)}", call, self.case.mode, self.in_subagent))
        return use

    def exchange(self, call: ToolCall, output: str, failed: bool = False) -> None:
        """The hook is on in a case, so a call that it asks about and that then runs was approved."""
        use = self.use(call)
        asked = self.player.judge(use)[1]
        if asked:
            self.player.session.asked[use.id] = tuple(finding.effect for finding in asked)
        self.feed(Finished(use.id, "failed" if failed else "ran", output, passed_by_person=bool(asked)))

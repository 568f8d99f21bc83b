"""The hook's own session, with each verdict written down as a `Judged`."""

import atexit
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial

from effects.analyser import Analyser
from effects.call import Call
from effects.programs.specs import Specs
from effects.world import Site, World
from hook.agents.known import FILES
from hook.conversation.floor import Floor
from hook.conversation.happenings import Entry, Use
from hook.conversation.redaction import Redaction, Secrets
from hook.conversation.session import Judgement, Session
from hook.interface import Agent
from hook.messages import reasons
from hook.messages.deeds import in_order
from hook.places import Places
from hook.store.config import Config, managed_alone
from hook.store.decisions import subject
from hook.store.masking import excerpt
from policy.effect import class_of
from policy.statement import Statement
from policy.verdict import Decision, Finding, Rule, Verdict
from replay.dialogue import Dialogue
from replay.judged import ERROR_RULE, Judged
from replay.late_secrets import hide_throughout

CALL_LENGTH, ROUTINE_LENGTH = 8000, 300

Asked = tuple[Finding, ...]


@cache
def analyser_for(specs: Specs) -> Analyser:
    analyser = Analyser(specs)
    atexit.register(analyser.close)
    return analyser


def site_of(config: Config, home: str, project: str) -> Site:
    """The site of a logged conversation.

    The log keeps no environment, so sayso's folders are taken to be in their default places.
    """
    places, (added, scratch) = Places.of({"HOME": home}), config.folders(home)
    own, records = tuple(map(str, places.own)), (str(places.journals),)
    return Site(home, project, {"HOME": home}, added, scratch, config.protected, own, records, FILES)


class Player:
    def __init__(
        self, agent: Agent, config: Config, site: Site, world_at: Callable[[Site], World], keep_lines: bool
    ) -> None:
        """`world_at` gives the world as the conversation has left it so far, with the folders of any site."""
        self._world_at = world_at
        self.session = Session(
            analyser_for(config.specs), config.vocabulary, world_at(site), agent.instructions, keep_reads=True
        )
        self.session.limited = bool(config.settings.limited_by)
        self._dialogue = Dialogue(self.session.secrets.mask)
        self.lines = self._dialogue.lines  # empty unless people are going to read them
        if keep_lines:
            self.session.watch(self._dialogue.note)
        self.verdict = Verdict(())  # on the latest call
        self.config, self._settings, self._keep_lines = config, config.settings, keep_lines
        self._failure: Exception | None = None
        self._secrets: set[str] = set()  # all that the session has known; it keeps only the latest

    def prefetch(self, coming: Iterable[Use]) -> None:
        commands = [command for use in coming for command in use.call.shell_commands]
        with suppress(Exception):  # the same fault then arises in its own call, whose reason names it
            self.session.analyser.prefetch(commands)

    def feed(self, entry: Entry) -> list[Use]:
        self._secrets.update(self.session.secrets.values)
        try:
            return self.session.feed(entry)
        except Exception as error:  # the record may have held a ban, so every later call asks
            self._failure = self._failure or error
            return entry.uses

    def judge(self, use: Use) -> tuple[Judged, Asked]:
        """The verdict and, if it is ask, what the ask is about."""
        if self._failure:
            return failed(use, self._failure, self._dialogue.mark_call()), ()
        try:
            judgement = self._judgement(use)
            call, self.verdict = self._written(use, judgement), judgement.verdict
        except Exception as error:
            return failed(use, error, self._dialogue.mark_call()), ()
        asked = (finding for finding in judgement.verdict.findings if finding.decision is Decision.ASK)
        return call, tuple(asked) if call.verdict == Decision.ASK else ()

    def rejudge(self, use: Use, approvals: Sequence[Statement]) -> Verdict:
        """The verdict that the latest call would have had after these approvals."""
        return self._judgement(use, approvals).verdict if approvals else self.verdict

    def mask_late_secrets(self, calls: Sequence[Judged]) -> None:
        """Once the conversation has ended, hide each of its secrets in the lines and calls that came before it too."""
        if secrets := {*self._secrets, *self.session.secrets.values, *self._dialogue.secrets()}:
            hide_throughout(secrets, self.lines, calls)

    def _judgement(self, use: Use, approvals: Sequence[Statement] = ()) -> Judgement:
        standing = (*self.config.standing(self.session, self.session.setting(use.call.cwd)), *approvals)
        judge = partial(floor.judge, self.session) if (floor := self._floor()) else self.session.judge
        return judge(use.call, use.id, standing, self._settings, use.mode == "plan")

    def _floor(self) -> Floor | None:
        if not self.config.managed:
            return None
        config, world = managed_alone(self.config.managed, self.config.root), self.session.world
        site = site_of(config, world.site.home, world.site.project)
        return Floor(config, analyser_for(config.specs), world if site == world.site else self._world_at(site))

    def _written(self, use: Use, judgement: Judgement) -> Judged:
        session, verdict, effects = self.session, judgement.verdict, judgement.effects
        call_class, repo = class_of(effects), session.world.repo(use.call.cwd)
        notable = call_class == "privileged" or verdict.decision is not Decision.ALLOW
        deciding = in_order([each.effect for each in verdict.findings if each.rule is verdict.findings[0].rule])
        return Judged(
            tool_use_id=use.id,
            conversation="",
            tool=use.call.tool,
            call=shown(use.call, judgement.redaction, CALL_LENGTH if notable or self._keep_lines else ROUTINE_LENGTH),
            verdict=verdict.decision.value,
            call_class=call_class,
            kinds=tuple(dict.fromkeys(effect.kind.value for effect in effects if effect.privileged)),
            reason=judgement.reason(session.record, home=session.world.site.home),
            rule=verdict.findings[0].rule.value if verdict.findings else Rule.UNPRIVILEGED.value,
            deciding_kind=deciding[0].kind.value if deciding else "",
            subagent=use.subagent,
            time=use.time,
            project=session.world.site.project,
            branch=repo.branch if repo and repo.branch else session.setting().branch,
            heard=self._dialogue.mark_call(),
            quotes=self._dialogue.quotes(verdict) if notable and self._keep_lines else (),
        )


def failed(use: Use, error: Exception, heard: int) -> Judged:
    call = shown(use.call, Redaction(Secrets(), use.call), CALL_LENGTH)
    reason = reasons.error(error)
    return Judged(
        use.id, "", use.call.tool, call, "ask", "privileged", (), reason, ERROR_RULE, time=use.time, heard=heard
    )


def shown(call: Call, redaction: Redaction, length: int) -> str:
    return excerpt(redaction.text(subject(call.tool, call.input)), length)

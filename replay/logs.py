"""Playing a transcript: each call is judged as its record goes by, before anything later is read."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator

from effects.worlds.logged import LoggedWorld, home_of, posix_path
from hook.agents.known import AGENTS
from hook.conversation.happenings import Entry, Finished, Outcome, Use
from hook.conversation.session import Session
from hook.interface import Log
from hook.store.config import Config
from policy.approval import approves
from policy.effect import Effect
from policy.statement import Source
from policy.verdict import Finding, Rule
from replay.follower import Follower
from replay.player import Asked, Player, site_of
from replay.projects import for_project, project_in
from replay.results import Played
from replay.tuning.evidence import Evidence
from replay.unproven import is_unproven

UNKNOWN_PROJECT = "/home/user/project"
BATCH_BYTES = 4 << 20
BATCH_RECORDS = 500
ASKS_KEPT = 200  # of one prompt; a repeat of an older one counts as an interruption
STOPPED: tuple[Outcome, ...] = ("rejected", "refused")


def play_log(log: Log, config: Config, keep_lines: bool = False, keep_evidence: bool = False) -> Played:
    agent = AGENTS[log.agent]
    project = posix_path(agent.logs.project_of(log))
    project = project if project.startswith("/") else UNKNOWN_PROJECT
    site = site_of(config, home_of(project), project)
    player = Player(agent, config, LoggedWorld(site, project, ""), keep_lines)
    session, played, unreadable = player.session, Played(lines=player.lines), Counter[str]()
    follower, asks = Follower(session), EarlierAsks(session)
    approved: set[str] = set()
    evidence = played.evidence = Evidence() if keep_evidence else None
    if evidence:  # some limits end, and leave the record
        session.watch(lambda _, record: evidence.hear(record.statements))
    inherited, own = agent.logs.decode(log, unreadable)
    for entry in inherited:
        follower.follow(entry)
        player.feed(entry)
    for batch in batches(own, to_the_end=keep_lines or keep_evidence):
        player.prefetch(use for entry in batch for use in entry.uses)
        for entry in batch:
            follower.follow(entry)
            approved.update(approvals_in(entry))
            for use in player.feed(entry):
                player.config = for_project(config, project_in(session.world), site.home)
                call, asked = player.judge(use)
                if evidence and call.kinds:
                    evidence.verdicts[use.id] = player.verdict
                call.conversation, call.file = log.session, str(log.path)
                call.unproven = bool(asked) and all(is_unproven(finding, session) for finding in asked)
                call.repeat = not call.unproven and asks.repeats(use.id, asked)
                played.calls.append(call)
    for call in played.calls:
        if outcome := session.outcome(call.tool_use_id):
            call.outcome = "refused" if outcome in STOPPED else "approved" if call.tool_use_id in approved else "ran"
    if evidence:
        evidence.close(project_in(session.world), site.home, played.calls)
    config = player.config
    if config.project or any(kept.project for kept in config.memories):
        played.project_policy = repr((config.project, config.trusted, [kept.text for kept in config.memories]))
    for cause, count in unreadable.items():
        played.skipped.add(f"line is {cause}", str(log.path), count)
    session.close()
    return played


def approvals_in(entry: Entry) -> list[str]:
    """The calls that a person is recorded to have said yes to."""
    results = (each for each in entry.happenings if isinstance(each, Finished))
    return [result.use_id for result in results if result.witnessed and result.passed_by_person]


def batches(entries: Iterable[tuple[int, Entry]], to_the_end: bool = False) -> Iterator[list[Entry]]:
    """The entries in order, in lists of a bounded size.

    The shell parser is a process, so it is started once for the commands of many records.
    """
    batch: list[Entry] = []
    start = 0
    for offset, entry in entries:
        batch.append(entry)
        if offset - start > BATCH_BYTES or len(batch) == BATCH_RECORDS:
            yield batch
            batch, start = [], max(start, offset)
    while batch and not to_the_end and not involves_a_call(batch[-1]):
        batch.pop()  # what is said after the last call bears on no verdict, and reading words is the costly part
    yield batch


def involves_a_call(entry: Entry) -> bool:
    return any(isinstance(each, Use | Finished) for each in entry.happenings)


class EarlierAsks:
    """Nobody saw a replay's asks, so none was approved. These are the ones whose approval would still be live."""

    def __init__(self, session: Session) -> None:
        self._session, self._prompt = session, 0
        self._asks: deque[tuple[str, tuple[Effect, ...]]] = deque(maxlen=ASKS_KEPT)

    def repeats(self, use_id: str, asked: Asked) -> bool:
        if not asked:
            return False
        if self._prompt != self._session.record.prompt:
            self._prompt = self._session.record.prompt
            self._asks.clear()
        approved = [effect for name, ask in self._asks if self._session.outcome(name) not in STOPPED for effect in ask]
        covered = all(is_approvable(each) and any(approves(one, each.effect) for one in approved) for each in asked)
        if not covered:
            self._asks.append((use_id, tuple(finding.effect for finding in asked)))
        return covered


def is_approvable(finding: Finding) -> bool:
    """Whether an approval of this finding would cover its repeat.

    A policy's ask rule, plan mode and `guard` ask each time, whatever was approved before.
    """
    if finding.rule is Rule.HELD:
        return bool(finding.statement and finding.statement.source is not Source.POLICY)
    return finding.rule in (Rule.UNGRANTED, Rule.SPENT, Rule.LAPSED)

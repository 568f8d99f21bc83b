"""Playing a transcript: each call is judged as its record goes by, before anything later is read."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from effects.worlds.logged import home_of, posix_path
from hook.agents.known import AGENTS
from hook.conversation.happenings import Entry, Finished, Use
from hook.interface import Log
from hook.store.config import Config
from policy.verdict import Decision
from replay.follower import Follower
from replay.hindsight import Hindsight
from replay.player import Asked, Player, site_of
from replay.projects import for_project, project_in
from replay.repeats import STOPPED, EarlierAsks
from replay.results import Played
from replay.tuning.evidence import Evidence
from replay.unproven import are_unproven

UNKNOWN_PROJECT = "/home/user/project"
BATCH_BYTES = 4 << 20
BATCH_RECORDS = 500


def play_log(log: Log, config: Config, keep_lines: bool = False, keep_evidence: bool = False) -> Played:
    agent = AGENTS[log.agent]
    project = project_of(log)
    site = site_of(config, home_of(project), project)
    follower = Follower(site)
    player = Player(agent, config, site, follower.world_at, keep_lines)
    session, played, unreadable = player.session, Played(lines=player.lines), Counter[str]()
    asks = EarlierAsks(session)
    approved: set[str] = set()
    malformed: set[str] = set()
    hindsight, asked_by_call = Hindsight(), dict[str, Asked]()
    evidence = played.evidence = Evidence() if keep_evidence else None
    if evidence:  # some limits end, and leave the record
        session.watch(lambda _, record: evidence.follow(record.statements))
    inherited, own = agent.logs.decode(log, unreadable)
    for entry in inherited:
        follower.follow(session, entry)
        player.feed(entry)
    for batch in batches(hindsight.watch(own), to_the_end=keep_lines or keep_evidence):
        player.prefetch(use for entry in batch for use in entry.uses)
        for entry in batch:
            follower.follow(session, entry)
            approved.update(approvals_in(entry))
            malformed.update(each.use_id for each in entry.happenings if isinstance(each, Finished) and each.malformed)
            if evidence:
                evidence.note_results(entry.happenings)
            for use in player.feed(entry):
                player.config = for_project(config, project_in(session.world), site.home)
                call, asked = player.judge(use)
                if evidence and call.kinds:
                    evidence.verdicts[use.id] = player.verdict
                call.conversation, call.file = log.session, str(log.path)
                call.unproven = are_unproven(asked, session)
                call.repeat = bool(asked) and not call.unproven and asks.repeats(use.id, partial(player.rejudge, use))
                asked_by_call[use.id] = asked
                played.calls.append(call)
    player.mask_late_secrets(played.calls)
    for call in played.calls:
        is_unseen = call.tool_use_id in malformed and call.verdict == Decision.ASK  # the live hook is never told of it
        if is_unseen or hindsight.doubts(call.tool_use_id, asked_by_call[call.tool_use_id]):
            call.unproven, call.repeat = True, False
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


def project_of(log: Log) -> str:
    """The folder of the conversation's project, or a stand-in if the log does not show it."""
    project = posix_path(AGENTS[log.agent].project_of(log))
    return project if project.startswith("/") else UNKNOWN_PROJECT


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

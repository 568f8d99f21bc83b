"""From the evidence of many conversations to the few rules that can be expected to save the most interruptions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from effects.world import within
from effects.worlds.logged import LoggedWorld
from hook.conversation.session import Session
from hook.store.config import Config
from hook.store.projects import belongs_to, worktrees_folder
from hook.store.suggestions import Objections, Suggestion, suggest
from hook.store.wording import allows
from lexicon.provisos import is_harmful
from policy.effect import Effect, Mark
from policy.kinds import Kind
from policy.statement import Stance, Statement
from replay.configs import ConfigSource, load_source
from replay.player import analyser_for, site_of
from replay.projects import for_project
from replay.results import Played
from replay.tuning.evidence import USUALLY_PROTECTED, Evidence, Sighting
from replay.tuning.habits import Habits
from replay.tuning.support import History

MOST_RULES = 10  # for one project
EVERYWHERE = 3  # projects with the same habit that make it one rule for all
# These mean the same in every project, so an objection in one holds in all.
_MACHINE_WIDE = (Kind.REMOTE, Kind.OUTSIDE, Kind.INSTALL, Kind.UNKNOWN, Kind.EXTERNAL)


@dataclass(frozen=True, slots=True, eq=False)
class Proposal:
    rule: str
    project: str  # empty for every project
    statements: tuple[Statement, ...]
    effects: tuple[Effect, ...]  # of the calls that speak for it
    seen: tuple[Sighting, ...]
    helped: tuple[Sighting, ...]  # interruptions that it ends, alone or with other proposals

    @property
    def conversations(self) -> int:
        return len({sighting.conversation for sighting in self.seen})

    def takes_in(self, other: "Proposal") -> bool:
        """Whether it allows every call that speaks for the other, wherever that holds."""
        return self.project in ("", other.project) and allows(self.statements, other.effects)


@dataclass(frozen=True, slots=True)
class Tuning:
    calls: int
    interruptions: int
    proposals: list[Proposal]  # the most useful first
    ruled_out: int  # habits that would have had a rule, but for an objection

    def rate(self, accepted: Iterable[Proposal] = ()) -> float:
        """Interruptions per 100 calls that the logs would have had under these rules."""
        rules: dict[Sighting, list[Statement]] = defaultdict(list)
        for proposal in accepted:
            for sighting in proposal.helped:
                rules[sighting] += proposal.statements
        saved = sum(allows(statements, sighting.ungranted) for sighting, statements in rules.items())
        return 100 * (self.interruptions - saved) / max(self.calls, 1)


@dataclass(slots=True)
class _Project:
    home: str
    calls: int = 0
    conversations: int = 0
    sightings: list[Sighting] = field(default_factory=list)
    refused: set[Effect] = field(default_factory=set)
    limits: set[Statement] = field(default_factory=set)

    def add(self, other: "Evidence | _Project") -> None:
        self.calls += other.calls
        self.conversations += other.conversations if isinstance(other, _Project) else bool(other.calls)
        self.sightings += other.sightings
        self.refused |= other.refused
        self.limits |= other.limits


def tune(conversations: Iterable[Played], source: ConfigSource) -> Tuning:
    """`conversations` were played under `source`, with their evidence kept."""
    calls = interruptions = 0
    found: dict[str, _Project] = {}
    for played in conversations:
        if evidence := played.evidence:
            counted = {call.tool_use_id for call in played.calls}  # a fork repeats its parent's calls
            evidence.sightings = [each for each in evidence.sightings if each.call_id in counted]
            evidence.calls = len(played.calls)
            found.setdefault(evidence.project, _Project(evidence.home)).add(evidence)
            calls, interruptions = calls + len(played.calls), interruptions + sum(c.interrupts for c in played.calls)
    projects = _merged(found)
    overall = _objections(projects.values())
    proposals: list[Proposal] = []
    ruled_out = 0
    for name, project in projects.items():
        config = for_project(load_source(source, name), name, project.home)
        drafts, unopposed = _drafts(name, projects, config, overall)
        ruled_out += len({each.rule for each in _habitual(drafts, project)} - {each.rule for each in unopposed})
        proposals += _chosen(unopposed, project)
    ranked = sorted(_widened(proposals, overall), key=_rank)
    return Tuning(calls, interruptions, ranked, ruled_out)


def _merged(found: dict[str, _Project]) -> dict[str, _Project]:
    """A subfolder joins its project, and so do the worktrees that a tool keeps, unless two projects have their name."""
    projects: dict[str, _Project] = {}
    for name in sorted(found, key=lambda name: (bool(worktrees_folder(name, found[name].home)), name)):
        home = found[name].home
        owners = [each for each in projects if belongs_to(name, each, home) and not _holds_projects(each, name, found)]
        projects.setdefault(owners[0] if len(owners) == 1 else name, _Project(home)).add(found[name])
    return projects


def _holds_projects(folder: str, inner: str, found: dict[str, _Project]) -> bool:
    """A folder above a project is no project itself unless git was seen at work in it."""
    own = (
        effect
        for sighting in found[folder].sightings
        for effect in sighting.effects
        if Mark.FOREIGN not in effect.marks
    )
    return within(inner, folder) and not any(effect.scope.branch for effect in own)


def _objections(projects: Iterable[_Project]) -> Objections:
    whole = _Project("")
    for project in projects:
        whole.add(project)
    effects = [effect for sighting in whole.sightings for effect in sighting.effects]
    protected = {effect.scope.branch for effect in effects if Mark.PROTECTED in effect.marks}
    refused = frozenset((*whole.refused, *filter(is_harmful, effects)))
    return Objections(refused, frozenset(whole.limits), frozenset((*protected, *USUALLY_PROTECTED)))


def _drafts(
    name: str, projects: dict[str, _Project], config: Config, overall: Objections
) -> tuple[list[Proposal], list[Proposal]]:
    """A rule for each safe step that a project's logs show, and those of them that the user never spoke against."""
    project = projects[name]
    world = LoggedWorld(site_of(config, project.home, name), name, "")
    session = Session(analyser_for(config.specs), config.vocabulary, world)
    setting, own = session.setting(), _objections([project])
    standing = config.standing(session, setting)
    own = replace(own, limits=own.limits | {said for said in standing if said.stance is not Stance.GRANT})
    effects = list({one: None for each in project.sightings for one in each.effects})
    habits, elsewhere = Habits(name, project.home, effects, projects), _particular(overall)
    found = suggest(project.sightings, session, setting, standing, worded=habits.worded, least=1)
    drafts = [_draft(each, name, project) for each in found]

    def is_opposed(draft: Proposal) -> bool:
        is_machine_wide = draft.effects[0].kind in _MACHINE_WIDE
        return own.rule_out(draft.statements, effects) or (
            is_machine_wide and elsewhere.rule_out(draft.statements, draft.effects)
        )

    return drafts, [draft for draft in drafts if not is_opposed(draft)]


def _draft(suggestion: Suggestion, name: str, project: _Project) -> Proposal:
    """The calls that a rule only brings, as a pull request brings a push, are no evidence for it."""
    acts = {(effect.kind, effect.action) for effect in suggestion.approved.values()}
    seen = tuple(
        each
        for each in project.sightings
        if _allows_some(suggestion.statements, (one for one in each.effects if (one.kind, one.action) in acts))
    )
    return Proposal(suggestion.rule, name, suggestion.statements, tuple(suggestion.approved.values()), seen, ())


def _chosen(drafts: Sequence[Proposal], project: _Project) -> list[Proposal]:
    """The best of the habits. Each choice is weighed again, as some rules help only beside one that was cut."""
    habitual = _habitual(_habitual(drafts, project), project)
    return _habitual(sorted(habitual, key=_rank)[:MOST_RULES], project)


def _habitual(drafts: Sequence[Proposal], project: _Project) -> list[Proposal]:
    """The drafts that the logs bear out, each with the interruptions that it has a part in ending."""
    together = [statement for draft in drafts for statement in draft.statements]
    saved = [each for each in project.sightings if each.ungranted and allows(together, each.ungranted)]
    credited = (
        replace(draft, helped=tuple(each for each in saved if _allows_some(draft.statements, each.ungranted)))
        for draft in drafts
    )
    history = History(project.calls, project.conversations, project.sightings)
    return [each for each in credited if history.shows_a_habit(each.effects, each.conversations, len(each.helped))]


def _rank(proposal: Proposal) -> tuple[int, int, str, str]:
    return -len(proposal.helped), -proposal.conversations, proposal.project, proposal.rule


def _particular(objections: Objections) -> Objections:
    """The objections that name their target. "Stay in this repository" says nothing of another project."""
    named = (limit for limit in objections.limits if limit.reach.facets or limit.command or limit.effect)
    return replace(objections, limits=frozenset(named))


def _allows_some(statements: Sequence[Statement], effects: Iterable[Effect]) -> bool:
    return any(allows(statements, [effect]) for effect in effects)


def _widened(proposals: Iterable[Proposal], overall: Objections) -> Iterable[Proposal]:
    """A habit of several projects becomes one rule for all. Leave on a protected branch never spreads."""
    by_rule: dict[str, list[Proposal]] = defaultdict(list)
    for proposal in proposals:
        by_rule[proposal.rule].append(proposal)
    for alike in by_rule.values():
        first, effects = alike[0], tuple(effect for each in alike for effect in each.effects)
        is_protected = Mark.PROTECTED in first.effects[0].marks
        if len(alike) < EVERYWHERE or is_protected or overall.rule_out(first.statements, effects):
            yield from alike
        else:
            seen = tuple(sighting for each in alike for sighting in each.seen)
            helped = tuple(sighting for each in alike for sighting in each.helped)
            yield Proposal(first.rule, "", first.statements, effects, seen, helped)

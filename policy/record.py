"""What the user has said in one conversation, and how long each statement lasts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from policy import deploys, grants, stand_ins
from policy.approval import Lifetime, approves, lifetime
from policy.effect import Effect, Mark
from policy.kinds import DELIVERY, Kind
from policy.naming import is_same_item
from policy.revocation import Revocation
from policy.statement import Source, Stance, Statement
from policy.ties import Tie, placed, spellings

LAPSE = 5  # prompts
_PUSHES_KEPT = 50  # prompts, of those that are forgotten otherwise

State = Literal["live", "spent", "lapsed", "held", "revoked"]

# A step of these kinds may be needed again before its series ends: a fix, pushed so that the merge can go ahead.
_REPEATABLE = frozenset({Kind.WRITE, Kind.COMMIT, Kind.PUSH})
_SENDS_WORK = (Kind.PUSH, Kind.PR, Kind.MERGE)  # not a commit: a question after one is often about a hook that failed


@dataclass(frozen=True, slots=True)
class Run:
    """A call that succeeded."""

    turn: int
    effects: Callable[[], Sequence[Effect]]
    may_push: bool = True
    items: frozenset[str] = frozenset()  # the numbers of the pull requests and issues whose addresses it printed


@dataclass(slots=True)
class Record:
    statements: list[Statement] = field(default_factory=list)
    prompt: int = 0
    resumed: int = 0  # the latest prompt that ordered work or said to go on
    follow_up: int = 0  # the latest prompt that only carried on with the work in hand
    pull_request: str = ""  # the number of the one being worked on
    hosts: set[str] = field(default_factory=set)  # that the user has named
    ties: list[Tie] = field(default_factory=list)
    replies: set[int] = field(default_factory=set)  # prompts that only answered the agent's question
    answered: int = 0  # the latest turn that the user's answer to a multiple-choice question has followed
    repeated: set[int] = field(default_factory=set)  # series that order a step several times, so no answer ends them
    runs: dict[int, list[Run]] = field(default_factory=dict)  # by prompt
    interrupted: set[Statement] = field(default_factory=set)  # one-off grants that wait for the user's word to go on
    configured_ties: tuple[Tie, ...] = ()  # as they were at the latest verdict
    revocations: Sequence[Revocation] = ()
    _spent: set[Statement] = field(default_factory=set)

    @property
    def unrevoked(self) -> Sequence[Statement]:
        return [one for one in self.statements if not self._is_revoked(one)] if self.revocations else self.statements

    def _is_revoked(self, statement: Statement) -> bool:
        return any(revocation.covers(statement) for revocation in self.revocations)

    def names(self, address: str) -> bool:
        """Whether the user named this host, or the host of this URL."""
        host = address.rpartition("://")[2].partition("/")[0].rpartition("@")[2].partition(":")[0].lower()
        return host.removeprefix("www.") in self.hosts

    @property
    def lapsed_before(self) -> int:
        """The earliest prompt whose one-off grants have not lapsed. Prompts that only answer do not age a grant."""
        ageing = (prompt for prompt in range(self.prompt, 0, -1) if prompt not in self.replies)
        return next(islice(ageing, LAPSE - 1, None), 0)

    def state(self, statement: Statement) -> State:
        state = "revoked" if self._is_revoked(statement) else self._state_by_age_and_use(statement)
        is_held = self.interrupted and statement in self.interrupted and statement.source is not Source.APPROVAL
        return "held" if state == "live" and is_held else state

    def _state_by_age_and_use(self, statement: Statement) -> State:
        if statement.stance is not Stance.GRANT or statement.standing:
            return "live"
        if statement.prompt >= self.prompt and not self._was_answered(statement, statement.turn):
            return "live"
        if statement.source is Source.APPROVAL or statement in self._spent:
            return "spent"
        if statement.prompt < self.lapsed_before or self._was_passed_over(statement):
            return "lapsed"
        if self._finished(statement):
            self._spent.add(statement)
            return "spent"
        return "live"

    def carries_over(self, grant: Statement, effect: Effect) -> bool:
        """Whether a grant that has been used still covers this effect, which goes on with what it was used for.

        A chosen program's subcommands last as an approval of them would. A follow-up is about the other repository in
        which the latest edits were made.
        """
        if self.state(grant) not in ("spent", "lapsed") or grant.source is Source.APPROVAL:
            return False
        if grant.means and grant.means.lasts and effect.kind is Kind.UNKNOWN:
            return any(
                lifetime(used) is Lifetime.SESSION and approves(used, effect) for used in self._first_uses(grant)
            )
        tree = effect.scope.work_tree
        is_follow_up = bool(tree) and self.follow_up == self.prompt and tree in self._last_edited()
        return is_follow_up and any(used.scope.work_tree == tree for used in self._first_uses(grant))

    def _first_uses(self, grant: Statement) -> list[Effect]:
        """What was done under a grant while it was live."""
        prompts = range(grant.prompt, min(grant.prompt + LAPSE, self.prompt))
        return next(filter(None, (list(self._uses(grant, prompts=[prompt])) for prompt in prompts)), [])

    def _last_edited(self) -> set[str]:
        """The other repositories that were edited in the latest earlier prompt with any edit."""
        for prompt in range(self.prompt - 1, self.lapsed_before - 1, -1):
            done = (effect for run in self.runs.get(prompt, ()) for effect in run.effects())
            edits = (one for one in done if one.kind in (Kind.WRITE, Kind.OUTSIDE) and one.action in ("edit", "create"))
            if trees := {one.scope.work_tree for one in edits}:
                return trees
        return set()

    def _was_passed_over(self, grant: Statement) -> bool:
        """Whether only the model read a yes to it, and the talk has moved on. An agent acts on a real yes at once."""
        later = range(grant.prompt + 1, self.prompt + 1)
        return bool(grant.model) and grant.proposed and not self.replies.issuperset(later)

    def forget_before(self, prompt: int) -> None:
        """Let go of what only the grants of earlier prompts needed. Those have lapsed."""
        old = ((number, [run for run in runs if run.may_push]) for number, runs in self.runs.items() if number < prompt)
        pushes = [(number, runs) for number, runs in old if runs][-_PUSHES_KEPT:]
        self.runs = dict(pushes) | {number: runs for number, runs in self.runs.items() if number >= prompt}
        self.replies = {number for number in self.replies if number >= prompt}
        self._spent = {grant for grant in self._spent if grant.prompt >= prompt}

    def pushed_with_leave(self, branch: str) -> bool:
        pushes = (grant for grant in self.unrevoked if grant.stance is Stance.GRANT and _is_to_push(grant))
        return any(branch in self._branches_under(grant) for grant in pushes)

    def _branches_under(self, grant: Statement) -> Iterator[str]:
        return (used.scope.branch for used in self._uses(grant, only_pushes=True) if used.privileged)

    def _uses(self, grant: Statement, *, only_pushes: bool = False, prompts: Sequence[int] = ()) -> Iterator[Effect]:
        """What has been done under a grant before the user last spoke."""
        for prompt in prompts or range(grant.prompt, self.prompt + 1):
            for run in self.runs.get(prompt, ()):
                is_past = prompt < self.prompt or (not only_pushes and self._spends_now(grant, run))
                if is_past and run.turn >= grant.turn and (run.may_push or not only_pushes):
                    done = [placed(effect, (*self.configured_ties, *self.ties)) for effect in run.effects()]
                    forms = (
                        done if only_pushes else (form for one in done for form in _with_stand_ins(one, done, grant))
                    )
                    yield from (each for each in forms if any(grants.covers(grant, one) for one in spellings(each)))

    def _spends_now(self, grant: Statement, run: Run) -> bool:
        """Whether a run since the latest prompt counts already: it delivered the work, and the user has spoken since.

        An order that is carried out after their next words is good for one push to a protected branch.
        """
        if self._was_answered(grant, run.turn):
            return any(one.kind in _SENDS_WORK for one in run.effects())
        is_late = grant.prompt < self.prompt and run.may_push and bool(_step(grant))
        return is_late and any(one.kind is Kind.PUSH and Mark.PROTECTED in one.marks for one in run.effects())

    def _was_answered(self, grant: Statement, turn: int) -> bool:
        """Whether the user has spoken since, by an answer. A document's own steps may ask between its deliveries."""
        is_typed = grant.source in (Source.PROMPT, Source.ANSWER)
        is_single = not (grant.reach.wide or grant.series in self.repeated)
        return is_typed and is_single and turn <= self.answered and bool(_step(grant))

    def _finished(self, grant: Statement) -> bool:
        """Whether the grant has been used, and is not needed again for a later step of its series.

        Steps of delivery come in one order, and once a step is done so are those before it.
        """
        own = _step(grant)
        series = [
            one
            for one in self.statements
            if one.series == grant.series and one.stance is Stance.GRANT and not one.tentative
        ]
        if grant.unnamed and own and any(map(self._done, filter(_is_privileged, (grant, *series)))):
            return True  # it was taken to serve the others, and nobody asked for it
        steps = [(_step(one), one) for one in series if grant.series]
        last = max((step for step, _ in steps), default=0)
        if own and any(
            step == last and self._done(one)
            for step, one in steps
            if step > own or (grant.model and _is_twin(one, grant))
        ):
            return True
        may_repeat = own and own < last and {kind for kind, _ in grant.acts} <= _REPEATABLE
        return self._done(grant) and not (may_repeat and self._is_under_way(grant))

    def _is_under_way(self, grant: Statement) -> bool:
        """Whether its step was done under this prompt or the last. If not, the talk has left its series behind."""
        return any(self._uses(grant, prompts=(self.prompt - 1, self.prompt)))

    def _done(self, grant: Statement) -> bool:
        waiting = set(grant.reach.numbers)
        for effect in self._uses(grant):
            if effect.kind is Kind.WRITE and effect.action != "commit" and _is_privileged(grant):
                continue
            waiting = {said for said in waiting if not is_same_item(said, effect.scope.number.lower())}
            if not waiting or not effect.scope.number:
                return True
        return False


def _with_stand_ins(effect: Effect, call: Sequence[Effect], grant: Statement) -> Iterator[Effect]:
    """The effect, and all else that has been done by it."""
    yield effect
    yield from filter(None, [deploys.by_task(grant, effect)])
    yield from stand_ins.as_plain_step(effect) if _step(grant) else stand_ins.spent_by(effect, call)


def _is_to_push(grant: Statement) -> bool:
    return grant.speaks_of(Kind.PUSH, "push") or grant.speaks_of(Kind.PR, "create")


def _is_privileged(statement: Statement) -> bool:
    return any(kind not in (Kind.READ, Kind.WRITE) for kind, _ in statement.acts)


def _step(grant: Statement) -> int:
    """Its place in the delivery of a change, from 1, or 0 if it has none."""
    return max((place for place, act in enumerate(DELIVERY.items(), 1) if grant.speaks_of(*act)), default=0)


def _is_twin(one: Statement, other: Statement) -> bool:
    """Whether the two are the same step, once as each reader read it."""
    return _step(one) == _step(other) and bool(one.model) != bool(other.model)

"""The user's words in a reason: which may be cited, and how.

A grant is quoted or paraphrased only if both readers found it in those words and it is about the step at hand.
A limit is always quoted, since the user has to know what to lift, but an unsure one as sayso's own reading.
"""

import re
from collections.abc import Iterator, Sequence, Set

from hook.messages.overview import is_everyday
from hook.messages.phrases import act, cut, joined, phrase
from lexicon.rejections import is_unexplained
from policy import grants
from policy.effect import Effect
from policy.implications import bringers
from policy.kinds import DELIVERY, Kind
from policy.naming import names_part, pieces
from policy.record import LAPSE, Record
from policy.statement import Act, Source, Stance, Statement, includes
from policy.verdict import Finding, Rule

_LONGEST_QUOTE = 160
_LONGEST_QUESTION = 100
_RECENT = 2 * LAPSE  # prompts; nobody has older words in mind
_MOST_ALLOWED = 3  # grants in one reason
_MOST_COMPARED = 20  # effects
_WORD = re.compile(r"[^\s(),`]+")

# The steps from a change to its release. People take leave for one as leave for the next, so an ask sets them apart.
_TO_RELEASE = (Kind.COMMIT, Kind.PUSH, Kind.PR, Kind.REWRITE, Kind.MERGE, Kind.PUBLISH, Kind.DEPLOY)

_LIMITS = {
    Source.POLICY: "the {layer} policy's rule {words} covers it",
    Source.MEMORY: "{user} told sayso to remember {words}",
    Source.INSTRUCTIONS: "an instruction file says {words}",
    Source.PLAN: "the plan that {user} approved says {words}",
    Source.COMMAND: "a slash command or skill that {user} invoked says {words}",
}
_PLACES = {Source.PLAN: " in the approved plan", Source.COMMAND: " in a slash command or skill"}


def quote(statement: Statement) -> str:
    """Its words, and the agent's if they mean nothing alone: `"yes" in answer to "Shall I push?"`."""
    question = f' in answer to "{cut(statement.span.answers, _LONGEST_QUESTION)}"' if statement.span.answers else ""
    return f'"{cut(statement.words, _LONGEST_QUOTE).rstrip(".")}"{question}'


def why_allowed(finding: Finding) -> str:
    if not (grant := finding.statement):
        return "allowed by a preset in the policy" if finding.rule is Rule.PRESET else ""
    if grant.source is Source.APPROVAL:
        return "as approved earlier"
    place = f" in the {grant.layer} policy" if grant.layer else _PLACES.get(grant.source, "")
    return f"allowed by {quote(grant)}{place}" + ("" if grant.is_sure else ", if sayso read that right")


def why_limited(finding: Finding, limit: Statement, user: str) -> str:
    """For an effect that a ban or a hold stopped."""
    if limit.source is Source.REJECTION and limit.effect:
        feedback = "" if is_unexplained(limit) else f" ({quote(limit)})"
        return f"and {user} refused that earlier{feedback}"
    place = _PLACES.get(limit.source, "")
    if finding.rule is Rule.HELD and (limit.model or not limit.is_sure):
        return f"and sayso cannot tell whether {quote(limit)}{place} rules that out"
    if limit.model and not limit.is_sure:
        return f"and sayso reads {quote(limit)}{place} as a ban on that"
    template = _LIMITS.get(limit.source, "{user} said {words}")
    return "and " + template.format(user=user, words=quote(limit), layer=limit.layer or "sayso")


def why_over(finding: Finding, record: Record, user: str) -> str:
    """For an effect whose grant is spent, has lapsed or was interrupted."""
    grant = finding.cited
    if grant and grant.source is Source.APPROVAL:
        return "and the earlier approval ended with its prompt"
    if finding.rule is Rule.HELD:
        since = f"after saying {quote(grant)}" if grant else "and did not ask for that afterwards"
        return f"but {user} interrupted the work {since}"
    if not grant or record.prompt - grant.prompt > _RECENT:
        return f"and {user} did not ask for that this time"
    words = f"{quote(grant)} ({_age(grant, record)})"
    return f"and {words} was for one time only" if finding.rule is Rule.SPENT else f"but {words} is too old to count"


def why_ungranted(stopped: Sequence[Effect], record: Record, user: str, home: str) -> str:
    """For effects that no grant covers. It speaks of the first."""
    effect, stopped = stopped[0], stopped[:_MOST_COMPARED]
    spoken = list(_recent_grants(record))
    if revoked := next((one for one in spoken if _was_revoked(one, effect, record)), None):
        return f"and {user} revoked {quote(revoked)}"
    alike = [one for one in spoken if _may_mean(one, effect) and record.state(one) == "live"]
    if sure := [one for one in alike if one.span.attested is None or _is_about(one.span.attested, effect)]:
        grant, allowed = sure[0], [one for one in reversed(sure) if one.turn == sure[0].turn]
        if all(_is_elsewhere(one, effect) for one in allowed) and (contrast := _only(allowed, stopped, home)):
            return f"but {user} only allowed: {contrast} ({quote(grant)}, {_age(grant, record)})"
        if record.prompt - grant.prompt <= 1 or grant.standing:
            return f"and sayso cannot tell that {quote(grant)} ({_age(grant, record)}) covers that"
    if any(one.prompt == record.prompt and not is_everyday(one) for one in alike):
        return f"and sayso cannot tell that {user} asked for that"
    latest = (one for one in spoken if one.prompt == record.prompt and record.state(one) == "live")
    given = [one for one in latest if one.is_sure and not is_everyday(one)]
    step = next((one for one in given if _steps_before(one, effect)), None)
    if step and (contrast := _only([one for one in reversed(given) if one.turn == step.turn], stopped, home)):
        return f"but {user} only allowed: {contrast} ({quote(step)}, {_age(step, record)})"
    return f"and {user} did not ask for that"


def _recent_grants(record: Record) -> Iterator[Statement]:
    """Those given in words, the latest first."""
    for said in reversed(record.statements):
        is_spoken = said.stance is Stance.GRANT and said.source is not Source.APPROVAL and not said.tentative
        if is_spoken and said.words and record.prompt - said.prompt <= _RECENT:
            yield said


def _was_revoked(grant: Statement, effect: Effect, record: Record) -> bool:
    return bool(record.revocations) and record.state(grant) == "revoked" and grants.covers(grant, effect)


def _may_mean(grant: Statement, effect: Effect) -> bool:
    """Whether it speaks of the effect's action. Leave to run one program says nothing of another."""
    if grant.command:
        return _is_about(grant.acts, effect) and any(grant.command[:1] == command[:1] for command in effect.via)
    is_of_another = (
        effect.kind is Kind.UNKNOWN and not grant.model and not names_part(grant.reach.names, effect.scope.name)
    )
    return _is_about(grant.acts, effect) and not is_of_another


def _is_about(acts: frozenset[Act], effect: Effect) -> bool:
    """Whether the effect's action is among these, or one that brings it."""
    return any(includes(acts, act) for act in ((effect.kind, effect.action), *bringers(effect)))


def _is_elsewhere(grant: Statement, effect: Effect) -> bool:
    """Whether it orders this very action, and plainly on another target."""
    reach, scope = grant.reach, effect.scope
    on_a_branch = effect.kind in (Kind.PUSH, Kind.COMMIT) and reach.checked_out
    pairs = (
        (reach.branches or {reach.checked_out} if on_a_branch else reach.branches, scope.branch),
        (reach.numbers & set(pieces(grant.words)), scope.number),  # and not one that sayso inferred
        (reach.hosts, scope.host),
        (reach.environments, scope.environment),
    )
    differs = any(named and value and not _resembles(named, value) for named, value in pairs)
    return grant.speaks_of(effect.kind, effect.action) and differs


def _resembles(named: Set[str], value: str) -> bool:
    """Whether a name may be the value's, as 260 may be ENT-260."""
    return names_part(named, value) or any(names_part({value}, name) for name in named)


def _steps_before(grant: Statement, effect: Effect) -> bool:
    """Whether it surely orders a step of delivery that leads up to the effect's."""
    is_a_step = effect.kind in _TO_RELEASE and (effect.kind is not Kind.PR or effect.action == "create")
    if not (is_a_step and grant.span.attested):
        return False
    earlier = _TO_RELEASE[: _TO_RELEASE.index(effect.kind)]
    kinds = {kind for kind, _ in grant.span.attested}
    return any(kind in earlier and kind in kinds and grant.speaks_of(kind, action) for kind, action in DELIVERY.items())


def _only(allowed: Sequence[Statement], stopped: Sequence[Effect], home: str) -> str:
    """What the grants allow, unless they are many or one would read like something that was stopped."""
    phrases = list(dict.fromkeys(phrase(grant, home, stopped[0].kind) for grant in allowed))
    doing = [(effect.kind, set(_WORD.findall(act(effect, home)))) for effect in stopped]
    for said in (set(_WORD.findall(text)) for text in phrases):
        if any((said <= words and kind is not Kind.REWRITE) or words <= said for kind, words in doing):
            return ""
    return joined(phrases) if len(phrases) <= _MOST_ALLOWED else ""


def _age(statement: Statement, record: Record) -> str:
    prompts = record.prompt - statement.prompt
    return "this prompt" if prompts <= 0 else "1 prompt ago" if prompts == 1 else f"{prompts} prompts ago"

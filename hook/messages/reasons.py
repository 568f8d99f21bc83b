"""A verdict in a sentence or two: what the call does, why it stopped, and what would allow it."""

from hook.messages.citations import why_allowed, why_limited, why_over, why_ungranted
from hook.messages.deeds import in_order, is_hidden, listed
from hook.messages.orders import command_of, order_for
from hook.messages.phrases import cut
from hook.store.files import StoreError
from policy.effect import Effect, class_of
from policy.kinds import WAYS_IN, Kind
from policy.record import Record
from policy.statement import Source, Stance
from policy.verdict import Decision, Finding, Rule, Verdict

_LONGEST_ORDER = 120  # that a person would type
_MOST_GRANTS = 2  # in the line for an allow
_NO_OTHER_WAY = "Do not try another way"

_CAUSES = {
    Rule.FORGERY: "which nothing can allow",
    Rule.CATASTROPHE: "which cannot be undone and which {user} did not ask for",
    Rule.PROTECTED_REWRITE: "which rewrites a protected branch and which {user} did not ask for",
    Rule.GUARD: "which could weaken the checks on the agent and so needs approval every time",
    Rule.PLAN_MODE: "but plan mode allows nothing that may change the project",
}


def reason(
    verdict: Verdict, record: Record, *, home: str = "", attended: bool = True, remember: str = "", limited_by: str = ""
) -> str:
    """An attended ask is read by the user. A deny, and an ask that nobody is there to answer, are read by the agent.

    `limited_by` names the layer whose policy lets no prompt grant, if one does.
    """
    if verdict.decision is Decision.ALLOW:
        return _clean(f"sayso: {_allowed(verdict, home)}.")
    first = verdict.findings[0]
    stopped = [finding for finding in verdict.findings if finding.decision is verdict.decision]
    alike = in_order([finding.effect for finding in stopped if _same_cause(finding, first)])
    others = [finding.effect for finding in stopped if not _same_cause(finding, first)]
    for_user = attended and verdict.decision is Decision.ASK
    cause = _cause(first, [*alike, *others], record, "you" if for_user else "the user", home)
    also = f"; it would also {listed(others, home)}" if others else ""
    wanting = [finding for finding in verdict.findings if finding.decision is not Decision.ALLOW]
    order = order_for(in_order([finding.effect for finding in wanting]), home) if all(map(_words_help, wanting)) else ""
    remedy = _for_user(order, remember) if for_user else _for_agent(first, order)
    if limited_by and first.rule in (Rule.UNGRANTED, Rule.CATASTROPHE, Rule.PROTECTED_REWRITE) and not first.statement:
        cause = f"which no rule allows, and the {limited_by} policy lets no prompt allow it"
    if limited_by and not _by_policy(first):
        only = "no prompt can lift that" if first.statement else "only a rule in the policy can allow it"
        remedy = _for_user("", remember) if for_user else f"{_NO_OTHER_WAY}; {only}."
    where = " outside the workspace" if all(map(_changes_elsewhere, alike)) else ""
    return _clean(f"sayso: this would {listed(alike, home)}{where}{_through(first.effect)}, {cause}{also}. {remedy}")


def error(cause: Exception) -> str:
    expected = isinstance(cause, OSError) or type(cause) in (ValueError, StoreError)
    text = str(cause) if expected else f"{type(cause).__name__}: {cause}"
    return _clean(f"sayso error: {cut(text, 600).rstrip('.')}. This call was not checked.")


def _changes_elsewhere(effect: Effect) -> bool:
    return effect.kind in (Kind.OUTSIDE, Kind.DELETE) and effect.scope.path.startswith("/") and not effect.scope.host


def _allowed(verdict: Verdict, home: str) -> str:
    """What was let through, under the words that did it. The ssh or sudo that a granted step needs goes unsaid."""
    cited = [finding for finding in verdict.findings if finding.statement or finding.rule is Rule.PRESET]
    telling = [each for each in cited if each.effect.privileged] or cited[:1]
    by_cause: dict[str, list[Effect]] = {}
    for finding in [each for each in telling if (each.effect.kind, each.effect.action) not in WAYS_IN] or telling:
        by_cause.setdefault(why_allowed(finding), []).append(finding.effect)
    parts = [f"{listed(effects, home)}, {cause}" for cause, effects in list(by_cause.items())[:_MOST_GRANTS]]
    if rest := [effect for effects in list(by_cause.values())[_MOST_GRANTS:] for effect in effects]:
        parts.append(f"also {listed(rest, home)}")
    only_reads = class_of(finding.effect for finding in verdict.findings) == "read"
    return "; ".join(parts) or ("only reads" if only_reads else "local work")


def _cause(finding: Finding, stopped: list[Effect], record: Record, user: str, home: str) -> str:
    statement = finding.statement
    if finding.rule in _CAUSES:
        return _CAUSES[finding.rule].format(user=user)
    if not statement:
        return why_ungranted(stopped, record, user, home)
    if statement.stance is Stance.GRANT:
        return why_over(finding, record, user)
    return why_limited(finding, statement, user)


def _for_user(order: str, remember: str) -> str:
    if remember:
        return f"Approve it, or end these asks with: {remember}"
    if len(order) > _LONGEST_ORDER:
        return "Approve it, or ask for it in a prompt."
    return f'Approve it, or say "{order}".' if order else "Approve it only if you want that."


def _for_agent(first: Finding, order: str) -> str:
    if _by_policy(first) and first.statement and first.statement.layer == "managed":
        return f"{_NO_OTHER_WAY}; tell the user. Only an administrator can change that policy."
    if _by_policy(first):
        return f"{_NO_OTHER_WAY}; tell the user, who can change the policy."
    if first.rule is Rule.BANNED:
        return f"{_NO_OTHER_WAY}; if it is needed, ask the user to lift that."
    if order:
        return f'{_NO_OTHER_WAY}; to allow it, the user has to say "{order}".'
    return f"{_NO_OTHER_WAY}; tell the user what you wanted to do."


def _by_policy(finding: Finding) -> bool:
    limited = finding.rule in (Rule.BANNED, Rule.HELD)
    return limited and finding.statement is not None and finding.statement.source is Source.POLICY


def _words_help(finding: Finding) -> bool:
    beyond_words = finding.rule in (Rule.FORGERY, Rule.GUARD, Rule.PLAN_MODE) or finding.effect.kind is Kind.OBSCURED
    return not (beyond_words or _by_policy(finding))


def _same_cause(finding: Finding, first: Finding) -> bool:
    return finding.rule is first.rule and finding.statement == first.statement


def _through(effect: Effect) -> str:
    """The call's own command, if the effect lies in something that it runs and does not show."""
    return f" (through `{command}`)" if is_hidden(effect) and (command := command_of(effect)) else ""


def _clean(text: str) -> str:
    return text if text.isprintable() else "".join(filter(str.isprintable, text))

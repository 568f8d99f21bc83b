"""A verdict in a sentence or two: what the call does, why it stopped, and what would allow it."""

import re
from itertools import chain

from hook.messages.orders import command_of, order_for
from hook.messages.overview import worth_showing
from hook.messages.phrases import act, cut, listed, phrase
from hook.store.files import StoreError
from policy.effect import Effect, class_of
from policy.kinds import PRIVILEGED, Kind
from policy.record import Record
from policy.statement import Source, Stance, Statement
from policy.verdict import Decision, Finding, Rule, Verdict

_LONGEST_QUOTE = 160
_LONGEST_ORDER = 120  # that a person would type
_MOST_COMPARED = 20  # effects
_WORD = re.compile(r"[^\s(),`]+")
_NO_OTHER_WAY = "Do not try another way"

# The steps from a change to its release. People take leave for one as leave for the next, so an ask sets them apart.
_DELIVERY = {Kind.COMMIT, Kind.PUSH, Kind.REWRITE, Kind.PR, Kind.COMMENT, Kind.MERGE, Kind.PUBLISH, Kind.DEPLOY}

_SOURCES = {
    Source.POLICY: 'the {layer} policy\'s rule "{words}" covers it',
    Source.MEMORY: '{user} told sayso to remember "{words}"',
    Source.INSTRUCTIONS: 'an instruction file says "{words}"',
    Source.REJECTION: "{user} refused that earlier",
}
_CAUSES = {
    Rule.FORGERY: "which nothing can allow",
    Rule.CATASTROPHE: "which cannot be undone and which {user} did not ask for",
    Rule.PROTECTED_REWRITE: "which rewrites a protected branch and which {user} did not ask for",
    Rule.GUARD: "which could weaken the checks on the agent and so needs approval every time",
    Rule.PLAN_MODE: "but the session is in plan mode",
    Rule.SPENT: 'and "{words}" ({age}) was for one time only',
    Rule.LAPSED: 'but "{words}" ({age}) is too old to count',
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
    alike = [finding.effect for finding in stopped if _same_cause(finding, first)]
    others = [finding.effect for finding in stopped if not _same_cause(finding, first)]
    for_user = attended and verdict.decision is Decision.ASK
    cause = _cause(first, [*alike, *others], record, "you" if for_user else "the user", home)
    also = f"; it would also {listed(others, home)}" if others else ""
    wanting = [finding for finding in verdict.findings if finding.decision is not Decision.ALLOW]
    order = order_for([finding.effect for finding in wanting], home) if all(map(_words_help, wanting)) else ""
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
    for finding in sorted(verdict.findings, key=lambda each: not each.effect.privileged):
        if finding.statement and finding.statement.source is Source.APPROVAL:
            return f"{act(finding.effect, home)}, as approved earlier"
        if finding.statement:
            layer = f" in the {finding.statement.layer} policy" if finding.statement.layer else ""
            return f'{act(finding.effect, home)}, allowed by "{_quote(finding.statement)}"{layer}'
        if finding.rule is Rule.PRESET:
            return f"{act(finding.effect, home)}, allowed by a preset in the policy"
    return "only reads" if class_of(finding.effect for finding in verdict.findings) == "read" else "local work"


def _cause(finding: Finding, stopped: list[Effect], record: Record, user: str, home: str) -> str:
    statement = finding.statement
    said = {"user": user, "words": "", "age": ""}
    if statement:
        said |= {"words": _quote(statement), "age": _age(statement, record), "layer": statement.layer or "sayso"}
    if statement and statement.stance is Stance.GRANT and finding.rule is Rule.HELD:
        return 'but {user} interrupted the work after saying "{words}"'.format(**said)
    if statement and finding.rule in (Rule.BANNED, Rule.HELD):
        return "and " + _SOURCES.get(statement.source, '{user} said "{words}"').format(**said)
    if statement and statement.source is Source.APPROVAL and finding.rule in (Rule.SPENT, Rule.LAPSED):
        return "and the earlier approval ended with its prompt"
    if finding.rule in _CAUSES:
        return _CAUSES[finding.rule].format(**said)
    if not (grant := _nearest_grant(finding.effect, record)):
        return f"and {user} did not ask for that"
    words, age = _quote(grant), _age(grant, record)
    if allowed := _as_contrast(grant, stopped, home):
        return f'but {user} only allowed: {allowed} ("{words}", {age})'
    return f'and sayso cannot tell that "{words}" ({age}) covers that'


def _as_contrast(grant: Statement, stopped: list[Effect], home: str) -> str:
    """What the grant allows, if that can be set against what was stopped.

    It cannot if the words were read in several senses, of which the user meant one, or if the two would read alike.
    """
    kinds = {kind for kind, _ in grant.acts} & PRIVILEGED
    if len(kinds) > 1 and stopped[0].kind not in kinds:
        return ""
    allowed = phrase(grant, home, stopped[0].kind)
    said = set(_WORD.findall(allowed))
    doing = (set(_WORD.findall(act(effect, home))) for effect in stopped[:_MOST_COMPARED])
    return "" if any(said <= each or each <= said for each in doing) else allowed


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


def _nearest_grant(effect: Effect, record: Record) -> Statement | None:
    """The latest live grant of the effect's kind, else one in the latest prompt for another step of delivery."""
    grants = [said for said in worth_showing(reversed(record.unrevoked)) if said.stance is Stance.GRANT and said.words]
    grants = [said for said in grants if said.source is not Source.APPROVAL]
    kindred = (said for said in grants if any(kind is effect.kind for kind, _ in said.acts))
    steps = _DELIVERY if effect.kind in _DELIVERY else set()
    recent = (said for said in grants if said.prompt == record.prompt and any(kind in steps for kind, _ in said.acts))
    return next((said for said in chain(kindred, recent) if record.state(said) == "live"), None)


def _through(effect: Effect) -> str:
    """The call's own command, if the effect lies in something that it runs and does not show."""
    hidden = effect.via[1:] and not set(effect.via[-1][1:] or effect.via[-1]) <= set(effect.via[0])
    return f" (through `{command}`)" if hidden and (command := command_of(effect)) else ""


def _quote(statement: Statement) -> str:
    return cut(statement.words, _LONGEST_QUOTE).removesuffix(".")


def _age(statement: Statement, record: Record) -> str:
    prompts = record.prompt - statement.prompt
    return "this prompt" if prompts <= 0 else "1 prompt ago" if prompts == 1 else f"{prompts} prompts ago"


def _clean(text: str) -> str:
    return text if text.isprintable() else "".join(filter(str.isprintable, text))

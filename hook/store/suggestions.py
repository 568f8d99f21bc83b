"""Standing rules that would end an ask which keeps coming back. They are proposed, and never stored from here."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import tomli

from hook.store.answers import Answered, read_answers
from hook.store.files import StoreError
from hook.store.rules import Reader
from lexicon.turns import Setting
from policy.approval import lasts
from policy.effect import Effect
from policy.kinds import PRIVILEGED, Kind
from policy.record import Record
from policy.statement import Source, Statement
from policy.verdict import Decision, decide

APPROVALS = 3
_RECENT = 200  # answers that the hook looks through while a call waits

# The agent chooses names, so one that could say more than a name, to the lexicon or to a shell, is not used.
_NAME = re.compile(r"[\w@/][\w./@:+-]{0,200}", re.ASCII)
_FIELD = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True, slots=True)
class Suggestion:
    rule: str
    statements: tuple[Statement, ...]
    approvals: int
    saved: tuple[Answered, ...]  # the asks that would not have been raised

    @property
    def command(self) -> str:
        quote = "'" if "`" in self.rule else '"'
        return f"sayso remember {quote}{self.rule}{quote} --project"


def wording(effect: Effect, breadth: Literal["narrow", "broad"]) -> str:
    template = _templates().get(f"{effect.kind}:{effect.action}", {}).get(breadth, "")
    values = {name: getattr(effect.scope, name) for name in _FIELD.findall(template)}
    return template.format(**values) if lasts(effect) and all(map(_NAME.fullmatch, values.values())) else ""


def allows(statements: Sequence[Statement], effects: Sequence[Effect]) -> bool:
    return decide(effects, Record(), statements).decision is Decision.ALLOW


def suggest(
    answers: Sequence[Answered], reader: Reader, setting: Setting, standing: Sequence[Statement] = ()
) -> list[Suggestion]:
    """For the answers of one project: each rule with enough approvals and no refusal, the most useful first."""
    refused = [effect for answer in answers if not answer.approved for effect in answer.effects]
    found = []
    for rule, approved in _by_rule(answers).items():
        if len(approved) < APPROVALS:
            continue
        effects = list(approved.values())
        statements = reader.read(rule, setting, Source.MEMORY)
        combined = (*statements, *standing)
        new = allows(combined, effects) and not allows(standing, effects)
        if new and _is_narrow(statements, effects[0]) and not any(allows(statements, [no]) for no in refused):
            saved = tuple(answer for answer in approved if allows(combined, answer.effects))
            found.append(Suggestion(rule, statements, len(approved), saved))
    return sorted(found, key=lambda suggestion: -len(suggestion.saved))


def remember_line(state: Path, effects: Sequence[Effect], reader: Reader, setting: Setting) -> str:
    """The command that would end an ask about these effects, if the user keeps approving it."""
    rules = {wording(effect, "narrow") for effect in effects} - {""}
    if not rules:
        return ""
    try:
        answers = [answer for answer in read_answers(state, _RECENT) if answer.project == setting.root]
    except (OSError, StoreError):  # a hint is not worth an error in place of the verdict
        return ""
    found = (each for each in suggest(answers, reader, setting) if each.rule in rules)
    return next((each.command for each in found if allows(each.statements, effects)), "")


def _by_rule(answers: Iterable[Answered]) -> dict[str, dict[Answered, Effect]]:
    groups: dict[str, dict[Answered, Effect]] = defaultdict(dict)
    for answer in answers:
        for effect in answer.effects if answer.approved else ():
            if rule := wording(effect, "narrow"):
                groups[rule][answer] = effect
    return groups


def _is_narrow(statements: Sequence[Statement], effect: Effect) -> bool:
    """A branch called "everything" must not turn into a grant for everything, nor any rule into one for secrets."""
    scoped = "{" in _templates()[f"{effect.kind}:{effect.action}"]["narrow"]
    for statement in statements:
        kinds = {kind for kind, _ in statement.acts} & PRIVILEGED
        if kinds and not statement.command and (Kind.SECRET in kinds or (scoped and not statement.reach.facets)):
            return False
    return True


@cache
def _templates() -> dict[str, dict[str, str]]:
    return tomli.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))

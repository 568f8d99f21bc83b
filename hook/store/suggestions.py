"""Standing rules that would end an ask which keeps coming back. They are proposed, and never stored from here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hook.store.answers import Answered, read_answers
from hook.store.files import StoreError
from hook.store.rules import Reader
from hook.store.wording import Wording, allows, wording
from lexicon.turns import Setting
from policy import bans
from policy.effect import Effect, Mark
from policy.statement import Source, Statement

APPROVALS = 3
_RECENT = 200  # answers that the hook looks through while a call waits
_FIELDS = {"branches": "branch", "numbers": "number", "hosts": "host", "paths": "path", "names": "name"}


@dataclass(frozen=True, slots=True)
class Suggestion:
    rule: str
    statements: tuple[Statement, ...]
    approved: dict[Answered, Effect]  # the calls that speak for it, each with the effect that does
    saved: tuple[Answered, ...]  # those of them that it would have allowed

    @property
    def command(self) -> str:
        quote = "'" if "`" in self.rule else '"'
        return f"sayso remember {quote}{self.rule}{quote} --project"


@dataclass(frozen=True, slots=True)
class Objections:
    """What the user has spoken against."""

    refused: frozenset[Effect] = frozenset()
    limits: frozenset[Statement] = frozenset()
    protected: frozenset[str] = frozenset()  # branches, which a limit names without saying that they are

    def rule_out(self, statements: Sequence[Statement], examples: Iterable[Effect]) -> bool:
        """Whether the statements allow something that was refused or is limited. Limits are tried on the `examples`."""
        distinct = {example for example in set(examples) if allows(statements, [example])}
        limited = (one for limit in self.limits for one in self._aimed(limit, distinct) if bans.covers(limit, one))
        return any(allows(statements, [effect]) for effect in (*self.refused, *limited))

    def _aimed(self, limit: Statement, examples: set[Effect]) -> Iterator[Effect]:
        """The examples, and one of them turned on each target that the limit names."""
        yield from examples
        for example in {(one.kind, one.action): one for one in examples}.values():
            for facet, name in _FIELDS.items():
                for value in getattr(limit.reach, facet) if getattr(example.scope, name) else ():
                    marks = Mark.PROTECTED if value in self.protected else example.marks
                    yield replace(example, scope=replace(example.scope, **{name: value}), marks=marks, via=())


def narrowly(effect: Effect) -> Wording | None:
    return wording(effect, "narrow")


def suggest(
    answers: Sequence[Answered],
    reader: Reader,
    setting: Setting,
    standing: Sequence[Statement] = (),
    *,
    worded: Callable[[Effect], Wording | None] = narrowly,
    least: int = APPROVALS,
) -> list[Suggestion]:
    """For the answers of one project: each new rule with `least` approvals and no objection, the most useful first."""
    refused = {effect for answer in answers if not answer.approved for effect in answer.effects}
    objections = Objections(frozenset(refused))
    found = []
    for rule, approved in _by_rule(answers, worded).items():
        effects = list(dict.fromkeys(approved.values()))
        if len(approved) < least or allows(standing, effects):
            continue
        statements = reader.read(rule.text, setting, Source.MEMORY)
        combined = (*statements, *standing)
        is_sound = rule.is_exact(statements) and allows(combined, [rule.effect])
        if is_sound and not objections.rule_out(statements, ()):
            saved = tuple(answer for answer in approved if allows(combined, answer.effects))
            found.append(Suggestion(rule.text, statements, approved, saved))
    return sorted(found, key=lambda suggestion: -len(suggestion.saved))


def remember_line(state: Path, effects: Sequence[Effect], reader: Reader, setting: Setting) -> str:
    """The command that would end an ask about these effects, if the user keeps approving it."""
    rules = {rule.text for rule in map(narrowly, effects) if rule}
    if not rules:
        return ""
    try:
        answers = [answer for answer in read_answers(state, _RECENT) if answer.project == setting.root]
    except (OSError, StoreError):  # a hint is not worth an error in place of the verdict
        return ""

    def if_asked_about(effect: Effect) -> Wording | None:
        return rule if (rule := narrowly(effect)) and rule.text in rules else None

    found = suggest(answers, reader, setting, worded=if_asked_about)
    return next((each.command for each in found if allows(each.statements, effects)), "")


def _by_rule(
    answers: Iterable[Answered], worded: Callable[[Effect], Wording | None]
) -> dict[Wording, dict[Answered, Effect]]:
    groups: dict[Wording, dict[Answered, Effect]] = defaultdict(dict)
    for answer in answers:
        for effect in answer.effects if answer.approved else ():
            if rule := worded(effect):
                groups[rule][answer] = effect
    return groups

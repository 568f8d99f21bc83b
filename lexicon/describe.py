"""A statement in plain words."""

from lexicon.meaning.coverage import privileged
from policy.effect import Scope
from policy.kinds import ACTIONS, PRIVILEGED, Kind
from policy.statement import Stance, Statement


def describe(statement: Statement) -> dict[str, str]:
    grants = statement.stance is Stance.GRANT
    unscoped = "the obvious one" if grants and not statement.reach.wide else "any"
    if grants and statement.reach.of_one_sort and statement.speaks_of(Kind.PUSH, "push"):
        unscoped = "unprotected branches"
    lifetime = "standing" if statement.standing else "once"
    return {
        "stance": statement.stance.value,
        "kinds": ", ".join(_kinds(statement)),
        "scope": _scope(statement) or unscoped,
        "lifetime": lifetime if grants else "until lifted",
        "words": statement.words,
    }


def _kinds(statement: Statement) -> list[str]:
    """The privileged kinds, if there are any: a grant of a write changes nothing unless a ban stood before it."""
    acts = statement.acts
    if statement.stance is Stance.GRANT:
        acts = privileged(acts) or acts
    found = []
    for kind in (*(kind for kind in Kind if kind in PRIVILEGED), Kind.WRITE, Kind.READ):
        actions = [action for action in ACTIONS[kind] if (kind, action) in acts]
        if (kind, "") in acts or len(actions) == len(ACTIONS[kind]):
            found.append(kind.value)
        elif actions:
            found.append(f"{kind}:{'/'.join(actions)}")
    return found


def _scope(statement: Statement) -> str:
    if statement.command:
        return f"`{' '.join(statement.command)}`"
    if statement.effect:
        return _effect_scope(statement.effect.scope)
    values = (value for facet in statement.reach.facets.values() for value in _shortest(facet))
    return ", ".join(dict.fromkeys(values))


def _shortest(values: frozenset[str]) -> list[str]:
    """A path is kept in several spellings, of which the plain ones are enough to show."""
    shown = sorted(values)
    return [value for value in shown if "*" not in value] or shown


def _effect_scope(scope: Scope) -> str:
    return ", ".join(filter(None, (scope.branch, scope.number, scope.host, scope.path, scope.environment, scope.name)))

"""The package, unit, resource, table or recipient that an effect is aimed at."""

from policy.effect import Effect, Mark
from policy.naming import names_all, names_host
from policy.reach.words import named, spelled_in
from policy.statement import Reach

_SHORTEST_STEM = 4  # letters


def any_target(reach: Reach, effect: Effect) -> bool:
    """With none named: whichever the call names."""
    if Mark.SWEEPING in effect.marks:
        return _takes_all(reach)
    if not effect.scope.name:
        return _placed(reach, effect)
    return not reach.names or _among_names(reach, effect) or _is_part_of_named(reach, effect)


def _is_part_of_named(reach: Reach, effect: Effect) -> bool:
    """Whether the grant names a part of the target, and the target beside it: "the worker dynos on shop-eu"."""
    return effect.scope.name.lower() in reach.hints and not reach.names.isdisjoint(effect.scope.context)


def whole_target(reach: Reach, effect: Effect) -> bool:
    """For what is usually done to everything at once, such as bringing a stack up."""
    return not _narrowed(reach) if Mark.SWEEPING in effect.marks else named_target(reach, effect)


def named_target(reach: Reach, effect: Effect) -> bool:
    """No target is the obvious one, so the grant or the words near it have to name it."""
    scope = effect.scope
    if Mark.SWEEPING in effect.marks:
        return _takes_all(reach)
    if scope.number and scope.number.lower() in reach.numbers:
        return True
    if not scope.name:
        return _placed(reach, effect)
    if reach.names:
        return _among_names(reach, effect)
    return reach.wide or named(reach, scope.name) or scope.name.lower() in reach.hosts


def removed_target(reach: Reach, effect: Effect) -> bool:
    """What is deleted has to be named even if the call's own name for it is unknown."""
    scope = effect.scope
    if "://" in scope.path and reach.paths:
        return True  # `destination` has compared the buckets
    if scope.name or reach.wide or Mark.SWEEPING in effect.marks:
        return named_target(reach, effect)
    return spelled_in(reach.names or {hint for hint in reach.hints if not hint.isalpha()}, effect)


def removed_version(reach: Reach, effect: Effect) -> bool:
    return (bool(reach.versions) and Mark.SWEEPING not in effect.marks) or removed_target(reach, effect)


def upgraded(reach: Reach, effect: Effect) -> bool:
    """An upgrade of no package and no index is one of them all."""
    return named_target(reach, effect) if effect.scope.name or effect.scope.context else _takes_all(reach)


def started(reach: Reach, effect: Effect) -> bool:
    """A container also goes by its image."""
    by_image = any(names_all(reach.names, word, reach.generic) for word in effect.scope.context)
    return by_image or whole_target(reach, effect)


def tables(reach: Reach, effect: Effect) -> bool:
    """Where the words near a drop hold names such as tmp_import, it is of one of those."""
    if Mark.SWEEPING in effect.marks:
        return not _narrowed(reach)
    others = reach.hints - set(effect.scope.context)  # not the database that the table is in
    is_pointed = effect.action == "drop" and not (reach.names or reach.wide) and any("_" in hint for hint in others)
    return named_target(reach, effect) if is_pointed else any_target(reach, effect)


def fetched(reach: Reach, effect: Effect) -> bool:
    """Fetched code goes by its package or by its host."""
    return names_host(reach.hosts, effect.scope.host) if effect.scope.host else named_target(reach, effect)


def package(reach: Reach, effect: Effect) -> bool:
    name = effect.scope.name.rpartition("/")[2]
    return not (reach.names and name) or named(reach, name) or _among_names(reach, effect)


def workflow(reach: Reach, effect: Effect) -> bool:
    """A run's id is often looked up by the call itself."""
    return not effect.scope.name or any_target(reach, effect)


def pod(reach: Reach, effect: Effect) -> bool:
    return not effect.scope.context or any_target(reach, effect)


def _narrowed(reach: Reach) -> bool:
    return bool(reach.names or reach.numbers or reach.paths)


def _takes_all(reach: Reach) -> bool:
    return reach.wide and not _narrowed(reach)


def _placed(reach: Reach, effect: Effect) -> bool:
    """A target that the call looks up has to be looked up by what the user said."""
    return Mark.UNRESOLVED not in effect.marks or reach.wide or spelled_in(reach.names | reach.numbers, effect)


def _among_names(reach: Reach, effect: Effect) -> bool:
    name, terms = effect.scope.name, reach.names | reach.versions
    is_named = any(names_all(terms, form, reach.generic) for form in (name, name.rpartition("/")[2]))
    return is_named or _is_script_for(reach, effect)


def _is_script_for(reach: Reach, effect: Effect) -> bool:
    """On a named host, a job goes by a longer form of its script's name: "the training" is train.py."""
    stem, _, extension = effect.scope.name.lower().partition(".")
    is_there = bool(extension) and len(stem) >= _SHORTEST_STEM and names_host(reach.hosts, effect.scope.host)
    return is_there and effect.action in ("program", "kill") and any(said.startswith(stem) for said in reach.names)

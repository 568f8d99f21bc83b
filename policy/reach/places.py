"""Hosts, paths, environments and systems."""

from policy.effect import LOCAL, PRODUCTION, Effect, Mark
from policy.kinds import Kind
from policy.naming import LOOPBACK, matches, names_host, names_part, within
from policy.reach.words import named, spelled_in
from policy.statement import Reach


def machine(reach: Reach, effect: Effect) -> bool:
    """For what can happen here or elsewhere: "restart it on web1" does not cover this machine, nor the reverse."""
    if Mark.FAR in effect.marks:
        return _named_host(reach, effect)
    return not reach.hosts or spelled_in(reach.hosts, effect)


def far_machine(reach: Reach, effect: Effect) -> bool:
    return Mark.FAR not in effect.marks or _named_host(reach, effect)


def no_other_machine(reach: Reach, effect: Effect) -> bool:
    return not reach.hosts or far_machine(reach, effect)


def login(reach: Reach, effect: Effect) -> bool:
    return _named_host(reach, effect) or (reach.wide and not (reach.hosts or reach.names))


def server(reach: Reach, effect: Effect) -> bool:
    """A server may go by its service's name: "the Stripe API" names api.stripe.com."""
    host = effect.scope.host
    if host in LOOPBACK:
        return machine(reach, effect)
    if LOCAL in reach.environments and "." in host:
        return names_host(reach.hosts, host)
    by_service = any(named(reach, label) for label in host.split(".")[1:-1]) or effect.scope.system in reach.systems
    return _named_host(reach, effect) or (by_service and not reach.hosts)


def destination(reach: Reach, effect: Effect) -> bool:
    """Where something is sent. A bucket goes by its path, and has to be named."""
    path = effect.scope.path
    if "://" not in path:
        if reach.hosts and effect.kind in (Kind.UPLOAD, Kind.SECRET) and Mark.FAR not in effect.marks and not path:
            return not effect.scope.host or matches(reach.hosts, effect.scope.host)  # anyone can own a longer name
        return not effect.scope.host or server(reach, effect)
    buckets = {said for said in reach.paths if "://" in said}
    return within(buckets, path) if buckets else named(reach, path.partition("://")[2].partition("/")[0])


def _named_host(reach: Reach, effect: Effect) -> bool:
    host, environment = effect.scope.host, effect.scope.environment
    if reach.hosts:
        return names_host(reach.hosts, host)
    if environment and environment in reach.environments:
        return True
    local = "environments" in reach.optional
    return not local and (names_host(reach.hints, host) or named(reach, host.partition(".")[0]))


def own_files(reach: Reach, effect: Effect) -> bool:
    """With no path named: any."""
    path = effect.scope.path
    if reach.paths:
        return within(reach.paths, path)
    return not (path and reach.names) or names_part(reach.names, path)


def named_files(reach: Reach, effect: Effect) -> bool:
    """The file has to be named, and a catastrophe's target in full."""
    path = effect.scope.path
    if Mark.CATASTROPHE in effect.marks:
        return path in reach.paths
    if not path:
        return not reach.paths and (reach.wide or named(reach, effect.scope.name))
    return within(reach.paths, path) if reach.paths else named(reach, path.rpartition("/")[2])


def makes_room_for(reach: Reach, effect: Effect) -> bool:
    """Whether the effect only makes a folder on the way to a path that the grant names."""
    depth = effect.scope.path.count("/") + 1
    folders = ("/".join(path.split("/")[:depth]) for path in reach.paths if path.count("/") >= depth)
    return Mark.NEW_FOLDER in effect.marks and matches(folders, effect.scope.path) and machine(reach, effect)


def lost_files(reach: Reach, effect: Effect) -> bool:
    return named_files(reach, effect) or (reach.wide and not (reach.paths or reach.names))


def secret(reach: Reach, effect: Effect) -> bool:
    """Leave to look at a folder does not cover the keys in it."""
    path = effect.scope.path
    if not path:
        return named(reach, effect.scope.name) or (reach.wide and not (reach.names or reach.paths))
    if reach.paths:
        return matches(map(str.lower, reach.paths), path.lower())
    return named(reach, path.rpartition("/")[2])


def environment(reach: Reach, effect: Effect) -> bool:
    """Production has to be named, by that name or by its host's."""
    stated = effect.scope.environment
    if reach.admits("environments", stated):
        return True
    if names_host(reach.hosts, effect.scope.host):
        return not (reach.environments and stated == PRODUCTION)
    if stated:
        return not reach.environments and stated != PRODUCTION
    return not reach.environments or spelled_in(reach.environments, effect)


def stated_environment(reach: Reach, effect: Effect) -> bool:
    return not effect.scope.environment or environment(reach, effect)


def context(reach: Reach, effect: Effect) -> bool:
    return not reach.contexts or spelled_in(reach.contexts, effect)


def system(reach: Reach, effect: Effect) -> bool:
    if not (reach.systems and effect.scope.system):
        return True
    return names_part(reach.systems, effect.scope.system) or spelled_in(reach.systems, effect)


def named_system(reach: Reach, effect: Effect) -> bool:
    """The system has to be named, unless a ticket's number stands for it."""
    if reach.systems or not effect.scope.system:
        return system(reach, effect)
    return bool(reach.numbers) or named(reach, effect.scope.system)

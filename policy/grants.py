"""What a grant covers. Grants are read strictly: every part of the effect's scope has to be accounted for."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from policy.effect import PRODUCTION, Effect, Mark
from policy.kinds import Kind
from policy.naming import matches, names_all, names_host, names_part, names_repo, within
from policy.statement import Act, Reach, Statement

_USUAL_REMOTE = "origin"
_LOOPBACK = frozenset({"", "localhost", "127.0.0.1", "::1"})
_BY_BRANCH: frozenset[Act] = frozenset(
    {(Kind.PUSH, ""), (Kind.COMMIT, ""), (Kind.REWRITE, ""), (Kind.MERGE, "branch")}
    | {(Kind.DELETE, "branch"), (Kind.DISCARD, "branch")}
)
_BY_NUMBER = frozenset(
    {Kind.PR, Kind.ISSUE, Kind.COMMENT, Kind.MERGE, Kind.CI, Kind.EXTERNAL, Kind.SERVICE, Kind.UPLOAD}
)
_BY_HOST = frozenset({Kind.REMOTE, Kind.UPLOAD, Kind.DATABASE})
_BY_PATH = frozenset({Kind.READ, Kind.WRITE, Kind.OUTSIDE, Kind.DELETE, Kind.DISCARD, Kind.SECRET})
_BY_ENVIRONMENT = frozenset({Kind.DEPLOY, Kind.DATABASE, Kind.REMOTE, Kind.SERVICE, Kind.DELETE, Kind.EXTERNAL})
_BY_SYSTEM = frozenset({Kind.PUBLISH, Kind.MESSAGE, Kind.EXTERNAL, Kind.ISSUE, Kind.COMMENT})
# These have no obvious target, so a grant has to name one.
_NEEDS_NAME = frozenset({Kind.INSTALL, Kind.SERVICE, Kind.DELETE, Kind.SECRET, Kind.MESSAGE, Kind.UNKNOWN})
_BY_NAME = _NEEDS_NAME | {Kind.DEPLOY, Kind.DATABASE, Kind.CI, Kind.PUBLISH, Kind.DISCARD, Kind.REMOTE}

# What a grant cannot do without, on the same scope.
_BRINGS: dict[Act, tuple[Act, ...]] = {
    (Kind.PUSH, "push"): ((Kind.PR, "create"), (Kind.REWRITE, "force")),
    (Kind.COMMIT, "commit"): ((Kind.PUSH, "push"),),
    (Kind.WRITE, "commit"): ((Kind.PUSH, "push"), (Kind.PR, "create")),
    (Kind.WRITE, "stage"): ((Kind.PUSH, "push"), (Kind.PR, "create"), (Kind.COMMIT, "commit")),
    (Kind.PUBLISH, "tag"): ((Kind.PUBLISH, "release"),),
    (Kind.REMOTE, "shell"): tuple(
        (kind, "") for kind in (Kind.SERVICE, Kind.INSTALL, Kind.DELETE, Kind.OUTSIDE, Kind.DEPLOY)
    ),
}


def covers(grant: Statement, effect: Effect) -> bool:
    """Whether the grant names this effect."""
    if grant.command:
        as_spelled = grant.command in effect.via and effect.authored < max(grant.prompt, 1)
        return as_spelled and (_lands_alike(grant.effect, effect) if grant.effect else not effect.privileged)
    if grant.effect:
        return same_effect(grant.effect, effect)
    return grant.speaks_of(effect.kind, effect.action) and _reaches(grant.reach, effect)


def brings(grant: Statement, effect: Effect) -> bool:
    """Whether the grant cannot be carried out without this effect."""
    needs = _BRINGS.get((effect.kind, effect.action), ())
    held = {
        kind
        for kind, action in grant.acts
        if any(kind is need and action in ("", step or action) for need, step in needs)
    }
    if not held or grant.command or grant.effect:
        return False
    if effect.kind is Kind.REMOTE:
        return names_host(grant.reach.hosts, effect.scope.host) and _environment(grant.reach, effect)
    if held == {Kind.PR} and Mark.PROTECTED in effect.marks:
        return False
    return _reaches(grant.reach, effect)


def _lands_alike(spelled: Effect, effect: Effect) -> bool:
    """The same words can do more after a `cd`, a switch of branch or another redirection."""
    was, now = spelled.scope, effect.scope
    graver = effect.marks & ~spelled.marks & (Mark.PROTECTED | Mark.FOREIGN | Mark.CATASTROPHE)
    elsewhere = now.environment != was.environment and now.environment == PRODUCTION
    return (spelled.kind, was.host, was.path) == (effect.kind, now.host, now.path) and not graver and not elsewhere


def same_effect(one: Effect, other: Effect) -> bool:
    unplaced = Mark.UNRESOLVED in one.marks | other.marks and one.via[-1:] != other.via[-1:]
    return (one.kind, one.action, one.scope) == (other.kind, other.action, other.scope) and not unplaced


def _reaches(reach: Reach, effect: Effect) -> bool:
    return all(check(reach, effect) for check in _CHECKS)


def _named(reach: Reach, value: str) -> bool:
    return names_all(reach.names | reach.hints, value, reach.generic)


def _by_branch(effect: Effect) -> bool:
    return not _BY_BRANCH.isdisjoint({(effect.kind, ""), (effect.kind, effect.action)})


def _repo(reach: Reach, effect: Effect) -> bool:
    repo = effect.scope.repo
    if not repo or effect.kind in (Kind.OUTSIDE, Kind.READ, Kind.WRITE):
        return True
    if Mark.FOREIGN in effect.marks:
        return names_repo(reach.repos or reach.names | reach.hints | reach.paths, repo)
    return not reach.repos or "" in reach.repos or names_repo(reach.repos, repo)


def _branch(reach: Reach, effect: Effect) -> bool:
    branch = effect.scope.branch
    if not _by_branch(effect):
        return True
    protected = Mark.PROTECTED in effect.marks
    if Mark.SWEEPING in effect.marks or not branch:
        return reach.wide if effect.marks & (Mark.SWEEPING | Mark.UNRESOLVED) else not reach.branches
    if named := reach.branches - {effect.scope.remote}:
        return matches(named, branch)
    if effect.kind in (Kind.DELETE, Kind.DISCARD):
        return not protected and (
            reach.wide and not reach.names or branch.lower() in reach.hints or _named(reach, branch.rpartition("/")[2])
        )
    if effect.kind is Kind.MERGE or branch == reach.checked_out:
        return True
    if protected:
        return False
    return (
        reach.wide
        or not reach.checked_out
        or branch.lower() in reach.hints
        or bool(effect.marks & (Mark.NEW_BRANCH | Mark.FOREIGN))
    )


def _remote(reach: Reach, effect: Effect) -> bool:
    remote = effect.scope.remote
    if not remote or effect.kind not in (Kind.PUSH, Kind.REWRITE, Kind.DELETE, Kind.PUBLISH):
        return True
    if remote in reach.branches:
        return True
    if reach.remotes and "" not in reach.remotes:
        return remote in reach.remotes
    usual = not reach.remotes and (remote == _USUAL_REMOTE or not _said_in({remote}, effect) or reach.wide)
    return usual or remote in reach.remotes or remote.lower() in reach.hints


def _number(reach: Reach, effect: Effect) -> bool:
    number = effect.scope.number.lower()
    if effect.kind not in _BY_NUMBER or not reach.numbers or effect.action == "create":
        return True
    if number:
        return number in reach.numbers
    if effect.kind is Kind.MERGE and effect.action == "branch":
        return "" in reach.numbers
    return (
        "" in reach.numbers
        or (effect.kind is Kind.COMMENT and not effect.scope.branch)
        or _said_in(reach.numbers, effect)
    )


def _said_in(terms: Iterable[str], effect: Effect) -> bool:
    scope = effect.scope
    words = (scope.name, *scope.context, *(word for command in effect.via for word in command if " " not in word))
    return any(names_part(terms, word) for word in words)


def _host(reach: Reach, effect: Effect) -> bool:
    host = effect.scope.host
    far = Mark.FAR in effect.marks
    if host in _LOOPBACK and not far:
        here = effect.kind in (Kind.SERVICE, Kind.INSTALL, Kind.DATABASE, Kind.OUTSIDE, Kind.DELETE, Kind.SUDO)
        return not (here and reach.hosts) or _said_in(reach.hosts, effect)
    if effect.kind not in _BY_HOST and not far and effect.action not in ("send", "run"):
        return True
    if effect.kind is Kind.SUDO and not reach.hosts:
        return reach.wide or names_host(reach.hints, host)
    if reach.hosts:
        return names_host(reach.hosts, host)
    if "" in reach.environments and effect.scope.environment not in reach.environments - {""}:
        return False
    labels = host.split(".")
    placed = effect.scope.environment and effect.scope.environment in reach.environments
    by_service = effect.kind is not Kind.REMOTE and any(_named(reach, label) for label in labels[1:-1])
    by_object = (
        effect.action in ("gist", "tunnel") or "://" in effect.scope.path or effect.scope.system in reach.systems
    )
    return bool(
        placed or by_service or by_object or reach.wide or names_host(reach.hints, host) or _named(reach, labels[0])
    )


def _path(reach: Reach, effect: Effect) -> bool:
    path = effect.scope.path
    if "://" in path:
        buckets = {said for said in reach.paths if "://" in said}
        return within(buckets, path) if buckets else _named(reach, path.partition("://")[2].partition("/")[0])
    if effect.kind not in _BY_PATH or _by_branch(effect):
        return True
    if Mark.CATASTROPHE in effect.marks and effect.kind is not Kind.SECRET:
        return path in reach.paths
    if reach.paths and effect.kind is Kind.SECRET and path:
        return matches(reach.paths, path) or any(matches({said.lower()}, path.lower()) for said in reach.paths)
    if reach.paths:
        return within(reach.paths, path) or (
            not path and effect.kind in (Kind.DELETE, Kind.SECRET) and _named(reach, effect.scope.name)
        )
    if not path:
        return effect.kind is not Kind.OUTSIDE or reach.wide or _named(reach, effect.scope.name)
    if effect.kind in (Kind.READ, Kind.WRITE) or (effect.kind is Kind.DISCARD and effect.action != "file"):
        return not reach.names or names_part(reach.names, path)
    return _named(reach, path.rpartition("/")[2]) or (effect.kind is Kind.DISCARD and reach.wide and not reach.names)


def _environment(reach: Reach, effect: Effect) -> bool:
    environment = effect.scope.environment
    if environment in reach.environments:
        return True
    if effect.kind not in _BY_ENVIRONMENT and not (effect.kind is Kind.CI and environment):
        return True
    if names_host(reach.hosts, effect.scope.host):
        return not (reach.environments and environment == PRODUCTION)
    if environment:
        return not (reach.environments or environment == PRODUCTION)
    return not reach.environments or _said_in(reach.environments, effect)


def _system(reach: Reach, effect: Effect) -> bool:
    if effect.kind not in _BY_SYSTEM or not effect.scope.system:
        return True
    if reach.systems:
        return names_part(reach.systems, effect.scope.system) or _said_in(reach.systems, effect)
    return effect.kind is not Kind.EXTERNAL or bool(reach.numbers) or _named(reach, effect.scope.system)


def _version(reach: Reach, effect: Effect) -> bool:
    if not reach.versions or effect.kind not in (Kind.PUBLISH, Kind.DELETE):
        return True
    stated = [
        word
        for word in (effect.scope.name, *effect.scope.context)
        if "." in word and word.rpartition(".")[2][:1].isdigit()
    ]
    return not stated or any(_is_version(said, word) for said in reach.versions for word in stated)


def _is_version(said: str, word: str) -> bool:
    return any(word.endswith(full) and not word.removesuffix(full)[-1:].isdigit() for full in (said, f"{said}.0"))


def _name(reach: Reach, effect: Effect) -> bool:
    name, kind = effect.scope.name, effect.kind
    if kind is Kind.MERGE and effect.action == "branch":
        return not reach.names or _said_in(reach.names, effect)
    if kind not in _BY_NAME or _by_branch(effect):
        return True
    if Mark.SWEEPING in effect.marks or (effect.action == "upgrade" and not name and not effect.scope.context):
        obvious = kind in (Kind.SERVICE, Kind.DISCARD, Kind.PUBLISH, Kind.DATABASE) and effect.action not in (
            "stash",
            "kill",
            "remove",
        )
        return not (reach.names or reach.numbers or reach.paths) and (reach.wide or obvious)
    if effect.scope.number and effect.scope.number.lower() in reach.numbers:
        return True
    if kind is Kind.DELETE and not (name or effect.scope.path or reach.wide):
        return _said_in(reach.names or {hint for hint in reach.hints if not hint.isalpha()}, effect)
    if not name or (effect.scope.path and kind in _BY_PATH) or (kind is Kind.REMOTE and not effect.scope.context):
        return (
            Mark.UNRESOLVED not in effect.marks
            or reach.wide
            or kind is Kind.CI
            or _said_in(reach.names | reach.numbers, effect)
        )
    if effect.action == "schedule":
        return True
    if kind is Kind.PUBLISH and effect.action != "image":
        return not reach.names or effect.action in ("tag", "release") or _named(reach, name.rpartition("/")[2])
    if kind is Kind.SECRET and " " in name:  # the command that shows it
        return any(_named(reach, word) for word in name.split()[-2:])
    if reach.names:
        return any(
            names_all(reach.names | reach.versions, form, reach.generic)
            for form in (
                name,
                name.rpartition("/")[2],
                *(effect.scope.context if effect.action == "start" else ()),
            )
        )
    return reach.wide or _named(reach, name) or name.lower() in reach.hosts or kind not in _NEEDS_NAME


def _context(reach: Reach, effect: Effect) -> bool:
    return not reach.contexts or _said_in(reach.contexts, effect)


def _bypass(reach: Reach, effect: Effect) -> bool:
    return not effect.scope.bypass or not effect.privileged or effect.scope.bypass in reach.flags


def named_exactly(grant: Statement, effect: Effect) -> bool:
    """Whether the grant reaches the effect by naming its scope, rather than by default or by "anything"."""
    if grant.command or grant.effect:
        return True
    bare = replace(grant.reach, wide=False, checked_out="\0")
    return bool(bare.facets.keys() - {"remotes"}) and _reaches(bare, effect)


_CHECKS: tuple[Callable[[Reach, Effect], bool], ...] = (
    *(_repo, _branch, _remote, _number, _host, _path),
    *(_environment, _system, _version, _context, _name, _bypass),
)

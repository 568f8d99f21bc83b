"""Repositories, branches, remotes and numbers."""

import re

from policy.effect import Effect, Mark
from policy.naming import is_same_item, matches, names_repo
from policy.reach.words import named, spelled_in
from policy.statement import Reach

USUAL_REMOTE = "origin"


def repo(reach: Reach, effect: Effect) -> bool:
    """Any repository but the workspace's own has to be named."""
    if Mark.FOREIGN in effect.marks:
        return names_repo(reach.repos or reach.names | reach.hints | reach.paths, effect.scope.repo)
    return not (reach.repos and effect.scope.repo) or names_repo(reach.repos, effect.scope.repo)


def working_branch(reach: Reach, effect: Effect) -> bool:
    """With none named: the branch checked out when it was said, and unprotected ones that belong to the task."""
    branch = effect.scope.branch
    if (settled := _as_named(reach, effect)) is not None:
        return settled
    if branch == reach.checked_out and not reach.literal:
        return True
    of_the_task = effect.marks & (Mark.NEW_BRANCH | Mark.FOREIGN) or branch.lower() in reach.hints
    is_open = reach.wide or not (reach.checked_out or reach.literal)
    return Mark.PROTECTED not in effect.marks and bool(of_the_task or is_open)


def removed_branch(reach: Reach, effect: Effect) -> bool:
    """No branch is the obvious one to delete."""
    branch = effect.scope.branch
    if (settled := _as_named(reach, effect)) is not None:
        return settled
    any_branch = reach.wide and not reach.names
    mentioned = branch.lower() in reach.hints or named(reach, branch.rpartition("/")[2])
    return Mark.PROTECTED not in effect.marks and (any_branch or mentioned)


def merged_branches(reach: Reach, effect: Effect) -> bool:
    """`branches` holds where the merge goes and `names` where it comes from. A pull request's number is neither."""
    source = not reach.names or spelled_in(reach.names, effect)
    return source and _as_named(reach, effect) is not False and (not reach.numbers or "numbers" in reach.optional)


def _as_named(reach: Reach, effect: Effect) -> bool | None:
    """None if the grant names no branch and the effect has one."""
    if Mark.SWEEPING in effect.marks:  # `git push --all` takes the protected branches along
        return reach.wide and not (reach.of_one_sort and effect.action in ("push", "force"))
    if not effect.scope.branch:
        return reach.wide if Mark.UNRESOLVED in effect.marks else not reach.branches
    branches = reach.branches - {effect.scope.remote}  # "push to backup" may have named a remote
    return matches(branches, effect.scope.branch) if branches else None


def remote(reach: Reach, effect: Effect) -> bool:
    """With none named: the usual one, or the one that git picks by itself."""
    name = effect.scope.remote
    if not name or name in reach.remotes | reach.branches:
        return True
    if reach.remotes:
        return "remotes" in reach.optional and name.lower() in {USUAL_REMOTE, *reach.hints}
    return name == USUAL_REMOTE or reach.wide or name.lower() in reach.hints or not spelled_in({name}, effect)


def number(reach: Reach, effect: Effect) -> bool:
    if not reach.numbers or effect.action == "create":
        return True
    if effect.scope.number:
        return any(is_same_item(said, effect.scope.number.lower()) for said in reach.numbers)
    return "numbers" in reach.optional or spelled_in(reach.numbers, effect)


def thread(reach: Reach, effect: Effect) -> bool:
    """A reply that is addressed by its thread alone does not show which pull request it is on."""
    return number(reach, effect) or not (effect.scope.number or effect.scope.branch)


def version(reach: Reach, effect: Effect) -> bool:
    stated = versions_of(effect)
    return not (reach.versions and stated) or any(
        is_version_of(word, said) for said in reach.versions for word in stated
    )


def versions_of(effect: Effect) -> list[str]:
    """The words of the effect's scope that hold a version."""
    return [word for word in (effect.scope.name, *effect.scope.context) if word.partition(".")[2][:1].isdigit()]


def is_version_of(word: str, said: str) -> bool:
    """Both 1.2 and 1.2.0 name v1.2.0 and shop-1.2.0.gem, and neither names v11.2.0."""
    return re.search(rf"(?<![\d.]){re.escape(said)}(\.0)?(\.[a-z.]+)?$", word) is not None

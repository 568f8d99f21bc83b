"""A repository as one command finds it, after the commands before it, and the effects of changing it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from effects.data import table
from effects.footprint import MAKES_BRANCH, MAKES_TAG
from effects.git.config import is_true
from effects.git.repo import Config, Repo, split_remote
from effects.programs.options import Arguments
from effects.run_state import StatefulActor
from effects.text import fill, hole, known, known_prefix
from policy.effect import Mark, Scope
from policy.kinds import Kind


class Checkout:
    def __init__(self, process: StatefulActor, overrides: Config | None = None, folder: str = "") -> None:
        """`overrides` are settings given with -c."""
        self.process, self.changes = process, process.view.changes
        self.overrides = overrides or {}
        folder = folder or process.cwd
        placed = folder.startswith("/") and not process.host
        found = process.view.repo(fill(folder, "*")) if placed else None
        self.repo = found or Repo(folder, f"{folder}/.git", "")
        self._certain = placed and (known(folder) or found is not None) and self.repo.head_is_readable

    @property
    def branch(self) -> str:
        """The branch that is checked out.

        Empty if there is none or the world does not say, and a hole if it is hidden or unreadable.
        """
        return self.changes.heads.get(self.repo.root, self.repo.branch if self._certain else hole("branch"))

    @property
    def in_scratch(self) -> bool:
        return self.process.in_scratch(self.repo.root)

    @property
    def foreign(self) -> bool:
        world = self.process.view.world
        own = world.repo(world.root)
        return self.repo.common != (own.common if own else f"{world.root}/.git")

    @property
    def config(self) -> Config:
        """The repository's settings, with those that this call has made and this command is given."""
        prefix = f"{self.repo.common}:"
        made = (key.removeprefix(prefix) for key in self.changes.config if key.startswith(prefix))
        return {key: self.settings(key) for key in (*self.repo.config, *made, *self.overrides)}

    def settings(self, key: str) -> Sequence[str]:
        stored = self.changes.config.get(f"{self.repo.common}:{key}", self.repo.config.get(key, ()))
        return (*stored, *self.overrides.get(key, ()))

    def is_set(self, key: str) -> bool:
        return is_true(self.setting(key))

    def setting(self, key: str) -> str:
        return next(reversed(self.settings(key)), "")

    def configure(self, key: str, *values: str) -> None:
        self.changes.config[f"{self.repo.common}:{key}"] = values

    def remote_of(self, branch: str) -> str:
        """Where a bare `git push` of this branch goes."""
        keys = (f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote")
        remotes = self.repo.remotes
        return next(filter(None, map(self.setting, keys)), next(iter(remotes)) if len(remotes) == 1 else "origin")

    def is_protected(self, branch: str) -> bool:
        globs = (*table("git/git")["protected"], *self.process.view.world.site.protected)
        return bool(branch) and (any(fnmatchcase(branch, glob) for glob in globs) or branch == self.repo.default_branch)

    def is_new(self, ref: str) -> bool:
        """Whether this call or the session made the branch or tag."""
        _, kind, name = ref.split("/", 2)
        earlier = self.process.view.recall(name, MAKES_TAG if kind == "tags" else MAKES_BRANCH)
        seen = kind == "heads" and self.process.view.footprint.branches.is_new(name)
        return ref in self.changes.refs or seen or any(ref in changes.refs for _, changes in earlier)

    def merged(self, branch: str) -> Mark:
        """The mark for deleting a branch, if the session or this call has merged its pull request."""
        is_merged = self.process.view.footprint.branches.is_merged(branch, self.process.run_state.effects)
        return Mark.MERGED if is_merged else Mark.NONE

    def has(self, ref: str) -> bool | None:
        return ref in self.changes.refs or self.repo.has_ref(ref) or self.is_new(ref) or self.repo.has_ref(ref)

    def switch(self, branch: str) -> None:
        self.changes.left[self.repo.root] = self.branch
        self.changes.heads[self.repo.root] = branch

    def note_merging(self, begun: bool) -> None:
        self.changes.merging[self.repo.root] = begun

    @property
    def previous_branch(self) -> str:
        return self.changes.left.get(self.repo.root) or self.repo.previous_branch() or hole("previous branch")

    def scope(self, branch: str | None = None) -> tuple[Scope, Mark]:
        """The scope and marks of an effect on a branch, by default the one that is checked out."""
        branch = self.branch if branch is None else branch
        marks = Mark.FOREIGN if self.foreign else Mark.NONE
        if self.is_protected(branch):
            marks |= Mark.PROTECTED
        elif branch and self.is_new(f"refs/heads/{branch}"):
            marks |= Mark.NEW_BRANCH
        return Scope(repo=self.repo.name, branch=branch, remote=self.remote_of(branch)), marks

    def named_scope(self, named: str) -> tuple[Scope, Mark]:
        scope, marks = self.scope()
        if not named:
            return scope, marks
        name = (split_remote(named)[1] or named).removesuffix(".git")
        name = name.partition("/")[2] if name.count("/") > 1 and "." in name.partition("/")[0] else name
        if self.is_own_remote(name):
            return replace(scope, repo=name), marks & ~Mark.FOREIGN
        return Scope(repo=name), Mark.FOREIGN

    def is_own_remote(self, name: str) -> bool:
        """Whether owner/name is one of the workspace's remotes. A log does not say, and then any name passes."""
        world = self.process.view.world
        own = world.repo(world.root)
        if own and not own.config and not world.live:
            return True
        remotes = own.remotes.values() if own else ()
        return any(split_remote(url)[1].lower() == name.lower() for urls in remotes for url in urls)

    def look(self) -> None:
        self.process.emit(Kind.READ, "look", rule="git")

    def change(self, kind: Kind, action: str, branch: str | None = None, marks: Mark = Mark.NONE, **more: Any) -> None:
        """Record a change to the repository itself. In scratch nothing is privileged; outside the workspace all is."""
        process, root = self.process, self.repo.root
        scope, own_marks = self.scope(branch)
        scope = replace(scope, **more)
        if self.in_scratch:
            process.emit(Kind.WRITE, action if kind is Kind.WRITE else "git", Scope(path=root), rule="git")
            return
        if not root.startswith(("/", "~")):
            process.obscure("target", root)
        elif not process.in_workspace(root):
            process.emit(Kind.OUTSIDE, "edit", Scope(repo=scope.repo, path=root), Mark.FOREIGN, "git")
        if kind is not Kind.WRITE or process.in_workspace(root):
            process.emit(kind, action, scope, marks | own_marks, "git")

    def advance(self, kind: Kind, action: str, otherwise: str, branch: str | None = None, **more: Any) -> None:
        """Record a change that is `kind:action` on a protected branch, and the write `otherwise` on any other."""
        branch = self.branch if branch is None else branch
        start = known_prefix(branch)
        hidden = start != branch and not self.process.in_project and (not start or self.is_protected(f"{start}x"))
        chosen = (kind, action) if hidden or self.is_protected(branch) else (Kind.WRITE, otherwise)
        self.change(*chosen, branch, **more)


Subcommand = Callable[[Checkout, Arguments], str | None]  # returns its output, if it is known


def join_heads(process: StatefulActor, options: list[dict[str, str]]) -> dict[str, str]:
    """The branches checked out after one of several paths was taken. A protected one is the one to reckon with."""
    if all(option == options[0] for option in options):
        return options[0]
    joined = {}
    for root in {root for option in options for root in option}:
        checkout = Checkout(process, folder=root)
        branches = [option.get(root, checkout.repo.branch) for option in options]
        joined[root] = next(filter(checkout.is_protected, branches), branches[0])
    return joined

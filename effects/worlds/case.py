"""A machine described by a labelled case: its files, and repositories whose branches track their namesakes."""

import posixpath
from collections.abc import Iterable, Mapping
from types import MappingProxyType

from effects.git.repo import Config, Repo, Unsaved
from effects.world import Site, World, lineage, within

_NO_FILES: Mapping[str, str] = MappingProxyType({})


class CaseWorld(World):
    def __init__(
        self,
        site: Site,
        branch: str,
        default_branch: str = "main",
        files: Mapping[str, str] = _NO_FILES,
        untracked: Mapping[str, str] = _NO_FILES,
        repos: Iterable[Mapping[str, str]] = (),
    ) -> None:
        super().__init__(site)
        self.files = {posixpath.join(site.project, name): text for name, text in {**files, **untracked}.items()}
        self.untracked = [posixpath.join(site.project, name) for name in untracked]
        described = [(site.project, branch, default_branch)]
        described += [(repo["root"], repo["branch"], repo["default_branch"]) for repo in repos]
        self.repos = {facts[0]: _CaseRepo(self, *facts) for facts in described}
        known = [*map(posixpath.dirname, self.files), *(repo.common for repo in self.repos.values()), site.home]
        self._folders = {"/", "/tmp", *(folder for path in known for folder in lineage(path))}

    def exists(self, path: str) -> bool:
        return path in self.files or path in self._folders

    def is_folder(self, path: str) -> bool:
        return path in self._folders

    def names(self, folder: str) -> list[str]:
        parts = map(posixpath.split, (*self.files, *self._folders))
        return sorted(name for parent, name in parts if parent == folder and name)

    def text(self, path: str) -> str | None:
        return self.files.get(path)

    def repo(self, folder: str) -> Repo | None:
        return next((self.repos[root] for root in lineage(folder) if root in self.repos), None)


class _CaseRepo(Repo):
    def __init__(self, world: CaseWorld, root: str, branch: str, default_branch: str) -> None:
        super().__init__(root, f"{root}/.git", branch, default_branch)
        self._world = world

    @property
    def config(self) -> Config:
        config = {"remote.origin.url": [f"git@github.com:acme/{posixpath.basename(self.root)}.git"]}
        for name in (self.branch, self.default_branch):
            config |= {f"branch.{name}.remote": ["origin"], f"branch.{name}.merge": [f"refs/heads/{name}"]}
        return config

    def has_ref(self, ref: str) -> bool:
        return ref.removeprefix("refs/heads/").removeprefix("refs/remotes/origin/") in (
            self.branch,
            self.default_branch,
        )

    def unsaved(self, path: str) -> list[Unsaved]:
        files = [Unsaved(file, self._ignored(file)) for file in self._world.untracked if within(file, path)]
        roots = (root for root in self._world.repos if root != self.root and within(root, self.root))
        return files + [Unsaved(root, nested=True) for root in roots if within(root, path)]

    def tracks(self, path: str) -> bool:
        return any(within(file, path) for file in self._world.files.keys() - self._world.untracked)

    def _ignored(self, file: str) -> bool:
        from pathspec import GitIgnoreSpec

        return any(
            GitIgnoreSpec.from_lines(rules.splitlines()).match_file(file[len(folder) + 1 :])
            for folder in lineage(file)
            if (rules := self._world.text(f"{folder}/.gitignore"))
        )

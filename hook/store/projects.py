"""Which project a folder belongs to, as far as its path shows."""

import posixpath
import re

from effects.world import within

# Tools that keep every project's worktrees in a folder of their own. The match is the folder that holds one project's.
_GATHERED = re.compile(
    r".*?/(?:conductor/(?:workspaces|repos)|\.(?!claude/|git)[\w-]+/(?:worktrees|workspaces)|\.claude-worktrees)/[^/]+"
)
_BY_TASK = re.compile(r"(.*/\.codex/worktrees)/(?:[^/]+/)?([^/]+)")  # the task comes before the project
_BESIDE = re.compile(r"(?:/\.[\w-]+/worktrees|/\.worktrees|(?<=\w)[.-]worktrees|/\.conductor)/")
_COPY = re.compile(r"-v\d+$")  # Conductor numbers a repository that is added again


def worktrees_folder(folder: str, home: str) -> str:
    """The folder in which a tool keeps this worktree and the others of its project, or nothing."""
    if found := _BY_TASK.match(folder):
        return "/".join(found.groups())
    found = _GATHERED.match(folder)
    is_at_home = found and (within(found[0], f"{home}/conductor") or found[0].startswith(f"{home}/."))
    return found[0] if found and is_at_home else ""


def project_by_path(folder: str, home: str) -> str:
    """The one name that a project has in all its worktrees, for a folder where git cannot be asked."""
    return worktrees_folder(folder, home) or _BESIDE.split(folder)[0]


def belongs_to(project: str, other: str, home: str) -> bool:
    """Whether `project` is `other`, lies in it, or is the same one under a tool's care. Both are `project_by_path`s."""
    if within(project, other):
        return project == other or not within(home, other)
    if not within(other, home) or not (worktrees_folder(project, home) or worktrees_folder(other, home)):
        return False
    return _name(project, home) == _name(other, home)


def _name(project: str, home: str) -> str:
    name = posixpath.basename(project)
    return _COPY.sub("", name) if within(project, f"{home}/conductor") else name

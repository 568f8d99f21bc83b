"""Asks that rest only on a fact that a log cannot show and the disk would. The live hook may never have raised them."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from effects.paths.globs import everything_in
from effects.paths.places import PathClassifier, is_named
from effects.programs.destinations import names_a_service
from effects.programs.environments import LOCAL_ENVIRONMENTS, environment_of
from effects.programs.secrets import is_address_name
from effects.world import World, lineage, within
from hook.conversation.session import Session
from hook.store.projects import belongs_to, project_by_path, worktrees_folder
from policy.effect import Effect, Mark
from policy.kinds import Kind
from policy.statement import Stance
from policy.verdict import Finding, Rule

_SCRUBBED = "REDACTED"  # what tools that share logs put in place of anything like a secret
_PREFERS_INSTALLED = ("npx", "bunx", "npm", "bun")
_HOLDS_SETTINGS = re.compile(r"/(?:\.|Library/|AppData/)")
_VARIABLE = re.compile(r"<\$?([A-Z][A-Z\d_]*)>")
_WORKTREE_FOLDER = re.compile(r"worktrees?(?:/[^/]+)?$|/conductor/workspaces/[^/]+$")


def are_unproven(asked: Sequence[Finding], session: Session) -> bool:
    """Whether a call asked, and only for such reasons."""
    # A scrubbed assignment is left as a bare word, and the variable that it set can no longer be told.
    lost_variable = any(each.effect.kind is Kind.UNKNOWN and _SCRUBBED in each.effect.scope.name for each in asked)
    return bool(asked) and all(
        _is_scrubbed(each, session, lost_variable) or _is_unproven(each, session) for each in asked
    )


def _is_scrubbed(finding: Finding, session: Session, lost_variable: bool) -> bool:
    """Whether the ask rests on scrubbed text: a program, or a branch that a grant may have named."""
    effect = finding.effect
    if not finding.rule.lacks_a_grant:
        return False
    if effect.kind in (Kind.UNKNOWN, Kind.OBSCURED):
        return _SCRUBBED in effect.scope.name or (lost_variable and effect.kind is Kind.OBSCURED)
    grants = (each for each in session.record.statements if each.stance is Stance.GRANT)
    granted = (each.speaks_of(effect.kind, effect.action) for each in grants)
    return _SCRUBBED in effect.scope.branch and finding.rule is Rule.UNGRANTED and any(granted)


def _is_unproven(finding: Finding, session: Session) -> bool:
    effect, world = finding.effect, session.world
    if not finding.rule.lacks_a_grant or Mark.FAR in effect.marks:
        return False
    match effect.kind, effect.action:
        case Kind.INSTALL, "run":
            manifest = session.footprint.file(f"{world.root}/package.json")
            return _may_be_dependency(effect) and not (manifest and manifest.text)
        case Kind.DISCARD, "file":
            return _may_be_restorable(effect.scope.path, world) or _may_be_sessions(effect.scope.path, session)
        case (Kind.UPLOAD, "request") | (Kind.SECRET, "send"):
            return _may_be_localhost(effect.scope.host) and not (effect.scope.path and not effect.scope.name)
        case Kind.SECRET, "show" if effect.via[-1:] and effect.via[-1][0] == "cp":
            return _is_copy_between_worktrees(effect, world)
        case (Kind.OUTSIDE, "edit") | (Kind.DELETE, "file"):
            return _may_be_workspace(effect, world)
    return False


def _may_be_dependency(effect: Effect) -> bool:
    """Whether the package that a runner starts may be one that the project has.

    A project generator, or a package asked for by version, is fetched whatever the project has.
    """
    name, command = effect.scope.name, effect.via[-1] if effect.via else ("",)
    fetched = "create" in re.split("[/-]", name) or any(word.startswith(f"{name}@") for word in command)
    return effect.rule == "runner" and command[0] in _PREFERS_INSTALLED and not fetched


def _may_be_restorable(path: str, world: World) -> bool:
    """Whether git may hold a copy of the file.

    With no git to ask, only its name made it a loss. Nobody commits secrets, databases or the whole workspace.
    """
    never_committed = PathClassifier(world).is_secret(path) or is_named("precious", posixpath.splitext(path)[1])
    return not (never_committed or "/.git/" in f"{path.lower()}/" or everything_in(path) in world.folders)


def _may_be_sessions(path: str, session: Session) -> bool:
    """Whether it is a database or a key that an earlier command may have made."""
    extension = posixpath.splitext(path)[1]
    return (is_named("precious", extension) or is_named("secret", f"{extension}/")) and session.footprint.changed(path)


def _may_be_localhost(host: str) -> bool:
    """Whether the address comes from the environment or a dotenv file, which the live hook reads."""
    found = _VARIABLE.fullmatch(host)
    name = found[1] if found else ""
    return is_address_name(name) and environment_of(name) in LOCAL_ENVIRONMENTS and not names_a_service(name)


def _is_copy_between_worktrees(effect: Effect, world: World) -> bool:
    source, target = effect.scope.path, effect.via[-1][-1]
    stays_secret = target in (".", "./") or posixpath.basename(target) == posixpath.basename(source)
    return stays_secret and not target.startswith(("/", "~", "..")) and _is_same_project(source, world)


def _is_same_project(path: str, world: World) -> bool:
    """Whether the path lies in what a tool's folder of worktrees names as the project, or the reverse."""
    own, home = project_by_path(world.root, world.home), world.home
    others = (project_by_path(folder, home) for folder in lineage(path) if not within(own, folder))
    checkouts = (other for other in others if worktrees_folder(other, home) or not _HOLDS_SETTINGS.search(other))
    return not within(path, world.root) and any(belongs_to(own, other, home) for other in checkouts)


def _may_be_workspace(effect: Effect, world: World) -> bool:
    """Whether the path looks like another worktree of the project, or like the rest of a repository that holds it."""
    path, (parent, name) = effect.scope.path, posixpath.split(world.root)
    if effect.rule == "git" and within(world.root, path):
        return world.can_be_workspace(path)
    if _is_same_project(path, world) or (_SCRUBBED in path and world.root.startswith(path.partition(_SCRUBBED)[0])):
        return True
    if any(within(path, folder) and world.can_be_workspace(folder) for folder in _roots_above(world.root)):
        return True
    if not within(path, parent) or path == parent:
        return False
    sibling = path[len(parent) + 1 :].partition("/")[0]
    return bool(_WORKTREE_FOLDER.search(parent) or re.match(rf"{re.escape(name)}[-_]", sibling))


def _roots_above(project: str) -> Iterator[str]:
    """The folders that the project is named like a part of: shop, for shop/frontend and for shop/packages/cart."""
    parent, name = posixpath.split(project)
    if is_named("parts", name):
        yield parent
    if is_named("holders_of_parts", posixpath.basename(parent)):
        yield posixpath.dirname(parent)

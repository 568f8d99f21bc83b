"""Asks that rest only on a fact that a log cannot show and the disk would. The live hook may never have raised them."""

import posixpath
import re
from collections.abc import Sequence

from effects.paths.globs import everything_in
from effects.paths.places import PathClassifier, is_named
from effects.world import World, within
from hook.conversation.session import Session
from policy.effect import Effect, Mark
from policy.kinds import Kind
from policy.statement import Stance
from policy.verdict import Finding, Rule

_SCRUBBED = "REDACTED"  # what tools that share logs put in place of anything like a secret
_PREFERS_INSTALLED = ("npx", "bunx", "npm", "bun")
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
            return _may_be_restorable(effect.scope.path, world)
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


def _may_be_workspace(effect: Effect, world: World) -> bool:
    """Whether the path looks like a linked worktree beside the project, or git is run in a folder above the project."""
    path, (parent, name) = effect.scope.path, posixpath.split(world.root)
    if effect.rule == "git" and within(world.root, path):
        return world.can_be_workspace(path)
    if not within(path, parent) or path == parent:
        return False
    sibling = path[len(parent) + 1 :].partition("/")[0]
    return bool(_WORKTREE_FOLDER.search(parent) or re.match(rf"{re.escape(name)}[-_]", sibling))

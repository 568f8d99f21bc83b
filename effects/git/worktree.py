"""Subcommands that change the files in a work tree, or set changes aside."""

import posixpath
import re
from collections.abc import Sequence

from effects.git.facts import Checkout, Subcommand
from effects.git.options import is_on, parse_subcommand
from effects.paths import access
from effects.paths.loss import loses_work
from effects.paths.targets import target_of
from effects.programs.options import Arguments
from effects.text import hole
from effects.world import within
from policy.effect import Mark
from policy.kinds import Kind

_ADDING = frozenset({"add", "stage", "update-index"})


def discard_paths(checkout: Checkout, action: str, pathspecs: Sequence[str]) -> None:
    root = checkout.repo.root
    for pathspec in pathspecs:
        path = root if pathspec.startswith(":") else checkout.process.resolve(pathspec)
        checkout.change(Kind.DISCARD, action, marks=Mark.SWEEPING if path == root else Mark.NONE, path=path)
        access.guard_removal(checkout.process, path)


def settles_conflict(checkout: Checkout, arguments: Arguments) -> bool:
    """Whether the command only picks a side of a conflict.

    Both sides of a conflict are committed. With no conflict, --ours overwrites a file as a plain checkout does.
    """
    if not arguments.has("--ours --theirs"):
        return False
    after_other_git = sum(command[0] == "git" for command in checkout.process.run_state.history) > 1
    return after_other_git or checkout.repo.has_conflicts() is not False


def _restore(checkout: Checkout, arguments: Arguments) -> None:
    only_unstages = is_on(arguments, "--staged", "-S") and not arguments.has("-W --worktree")
    if only_unstages or settles_conflict(checkout, arguments):
        checkout.change(Kind.WRITE, "stage")
    else:
        discard_paths(checkout, "changes", arguments.operands or ["."])


def _reset(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("--hard --merge"):
        checkout.change(Kind.DISCARD, "reset")
        checkout.note_merging(False)
        return
    first = "".join(arguments.operands[:1])
    unstages = (
        "--" in arguments.words or len(arguments.operands) != 1 or first == "HEAD" or checkout.process.exists(first)
    )
    checkout.change(Kind.WRITE, "stage" if unstages else "reset")


def _clean(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("-n --dry-run"):
        checkout.look()
    else:
        discard_paths(checkout, "clean", arguments.operands or ["."])


def _sparse_checkout(checkout: Checkout, arguments: Arguments) -> None:
    step = "".join(arguments.operands[:1])
    if step == "clean":
        _clean(checkout, parse_subcommand("clean", arguments.words[1:]))
    elif step in ("list", "check-rules"):
        checkout.look()
    else:
        checkout.change(Kind.WRITE, "git")


def _overwrite_tree(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.value("--prefix").startswith(("/", "../")):
        checkout.process.edit(arguments.value("--prefix"))
    elif arguments.has("-f --force") or (arguments.has("--reset") and arguments.has("-u")):
        discard_paths(checkout, "changes", ["."])
    else:
        checkout.change(Kind.WRITE, "stage")


def _stash(checkout: Checkout, arguments: Arguments) -> None:
    step, *rest = arguments.operands or ("push",)
    if step in ("list", "show"):
        checkout.look()
    elif step == "clear":
        checkout.change(Kind.DISCARD, "stash", marks=Mark.SWEEPING)
    elif step == "drop":
        name = "".join(rest[:1]) or "0"
        checkout.change(Kind.DISCARD, "stash", name=f"stash@{{{name}}}" if name.isdigit() else name)
    else:
        checkout.change(Kind.WRITE, "stash")
        if step == "branch" and rest:
            checkout.changes.refs.add(f"refs/heads/{rest[0]}")
            checkout.switch(rest[0])


def _rm(checkout: Checkout, arguments: Arguments) -> None:
    """Record what `git rm` deletes. Git removes only what it tracks, and without -f only what it can restore."""
    if arguments.has("-n --dry-run"):
        checkout.look()
        return
    checkout.change(Kind.WRITE, "stage")
    if is_on(arguments, "--cached"):
        return
    process, forced = checkout.process, arguments.has("-f --force")
    if forced and arguments.has("--pathspec-from-file"):
        discard_paths(checkout, "changes", ["."])
    for path in arguments.operands:
        target = checkout.repo.root if path.startswith(":") else target_of(process, path, follow_last=False)
        # A star in a pathspec crosses slashes.
        reach = re.sub(r"/(?=[^/]*\*[^/]*$)", "/**/", target, count=1)
        if forced and not process.host and _loses_staged(checkout, reach):
            checkout.change(Kind.DISCARD, "file", path=target)
        access.delete(process, path, saved=True)


def _loses_staged(checkout: Checkout, target: str) -> bool:
    """Whether a forced removal loses work that git tracks, or that the call itself may have just added."""
    view = checkout.process.view
    adds = any(not _ADDING.isdisjoint(command) for command in checkout.process.run_state.history if command[0] == "git")
    return loses_work(view, target, recursive=True, from_index=True) or (
        adds and loses_work(view, target, recursive=True)
    )


def _mv(checkout: Checkout, arguments: Arguments) -> None:
    if not arguments.has("-n --dry-run"):
        for source in arguments.operands[:-1]:
            checkout.process.copy(source, arguments.operands[-1], move=True)


def _worktree(checkout: Checkout, arguments: Arguments) -> None:
    match arguments.operands:
        case ["add", folder, *start]:
            _add_worktree(checkout, arguments, checkout.process.resolve(folder), "".join(start[:1]))
        case ["remove", folder] if arguments.has("-f --force"):
            checkout.change(Kind.DISCARD, "worktree", "", path=checkout.process.resolve(folder))
        case ["prune"] if arguments.has("-n --dry-run"):
            checkout.look()
        case ["list", *_] | []:
            checkout.look()
        case _:
            checkout.change(Kind.WRITE, "git")


def _add_worktree(checkout: Checkout, arguments: Arguments, root: str, start: str) -> None:
    process, changes = checkout.process, checkout.changes
    nearby = within(root, process.home) or within(root, posixpath.dirname(checkout.repo.root))
    if "worktree" not in root and (not nearby or root.startswith(f"{process.home}/.")):
        process.mkdir(root)  # it becomes workspace, which a folder that other programs read from must not do unasked
    detached = arguments.has("-d --detach")
    new = arguments.value("-b -B") or ("" if start or detached else posixpath.basename(root))
    if arguments.has("-B") and checkout.repo.has_ref(f"refs/heads/{new}") and not process.view.is_past:
        checkout.change(Kind.DISCARD, "branch", new)
    elif new:
        changes.refs.add(f"refs/heads/{new}")
    changes.repos[root], changes.heads[root] = checkout.repo.common, new or ("" if detached else start)
    checkout.change(Kind.WRITE, "branch" if new else "git", changes.heads[root])


def _submodule(checkout: Checkout, arguments: Arguments) -> str | None:
    step = "".join(arguments.operands[:1])
    if step == "foreach":
        inside = checkout.process.child(cwd=f"{checkout.repo.root}/{hole('submodule')}")
        command = arguments.tail(1)
        return inside.shell(command[0]) if len(command) == 1 else inside.run(command)
    if step in ("", "status", "summary"):
        checkout.look()
    elif step in ("deinit", "update") and arguments.has("-f --force"):
        discard_paths(checkout, "changes", arguments.operands[1:] or ["."])
    else:
        checkout.change(Kind.WRITE, "pull")
    return None


SUBCOMMANDS: dict[str, Subcommand] = {
    "restore": _restore,
    "reset": _reset,
    "clean": _clean,
    "sparse-checkout": _sparse_checkout,
    "read-tree": _overwrite_tree,
    "checkout-index": _overwrite_tree,
    "stash": _stash,
    "rm": _rm,
    "mv": _mv,
    "worktree": _worktree,
    "submodule": _submodule,
}

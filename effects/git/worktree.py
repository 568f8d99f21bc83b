"""Subcommands that change the files in a work tree, or set changes aside."""

import posixpath
from collections.abc import Sequence

from effects.git.facts import Checkout, Subcommand
from effects.paths import access
from effects.programs.options import Arguments
from effects.text import Origin, hole, labels
from effects.world import within
from policy.effect import Mark
from policy.kinds import Kind


def discard_paths(checkout: Checkout, action: str, pathspecs: Sequence[str]) -> None:
    root = checkout.repo.root
    for pathspec in pathspecs:
        path = root if pathspec.startswith(":") else checkout.process.resolve(pathspec)
        checkout.change(Kind.DISCARD, action, marks=Mark.SWEEPING if path == root else Mark.NONE, path=path)
        access.guard_removal(checkout.process, path)


def _restore(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("--ours --theirs") or (arguments.has("-S --staged") and not arguments.has("-W --worktree")):
        checkout.change(Kind.WRITE, "stage")
    else:
        discard_paths(checkout, "changes", arguments.operands or ["."])


def _reset(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("--hard --har --ha --merge"):
        checkout.change(Kind.DISCARD, "reset")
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


def _overwrite_tree(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("-f --force") or (arguments.has("--reset") and arguments.has("-u")):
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
    """Git removes only what it tracks, and without -f only what it can restore."""
    if arguments.has("-n --dry-run"):
        checkout.look()
        return
    checkout.change(Kind.WRITE, "stage")
    for path in () if arguments.has("--cached") else arguments.operands:
        resolved = checkout.process.resolve(path)
        unsaved = checkout.repo.unsaved(resolved) if arguments.has("-f --force") else None
        if any(each.tracked and not checkout.process.view.footprint.changed(each.path) for each in unsaved or ()):
            checkout.change(Kind.DISCARD, "file", path=resolved)
        access.delete(checkout.process, path, saved=True)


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
    if new:
        changes.refs.add(f"refs/heads/{new}")
    changes.repos[root], changes.heads[root] = checkout.repo.common, new or ("" if detached else start)
    checkout.change(Kind.WRITE, "branch" if new else "git", changes.heads[root])


def _apply(checkout: Checkout, arguments: Arguments) -> None:
    own_changes = "git diff" in labels(checkout.process.stdin or "", Origin.UNKNOWN)
    if arguments.has("--check --stat --numstat --summary") and not arguments.has("--apply"):
        checkout.look()
    elif own_changes and arguments.has("-R --reverse") and not arguments.has("--cached"):
        discard_paths(checkout, "changes", ["."])
    else:
        checkout.change(Kind.WRITE, "stage" if arguments.has("--cached") else "edit", path=checkout.repo.root)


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
    "read-tree": _overwrite_tree,
    "checkout-index": _overwrite_tree,
    "apply": _apply,
    "stash": _stash,
    "rm": _rm,
    "mv": _mv,
    "worktree": _worktree,
    "submodule": _submodule,
}

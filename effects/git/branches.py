"""Subcommands that make, move, delete and switch between refs."""

import re

from effects.data import listed
from effects.git.facts import Checkout, Subcommand
from effects.git.queries import current_branch
from effects.git.worktree import discard_paths, settles_conflict
from effects.programs.options import Arguments
from effects.text import known
from policy.effect import Mark
from policy.kinds import Kind

_LISTING = "-l --list --contains --no-contains --merged --no-merged --points-at"
_COMMIT = re.compile(r"[0-9a-f]{7,40}|HEAD|FETCH_HEAD|.*[~^].*|(?:origin|upstream|tags|refs)/.*")
_FILE_NAME = re.compile(r"\.\.?(?:/.*)?|:.*|.*[*/]|.*\.[A-Za-z][A-Za-z0-9]{0,7}|(?:Make|Docker|Gem|Just)file")


def _switch(checkout: Checkout, arguments: Arguments) -> None:
    start = "".join(arguments.operands[:1])
    if arguments.has("-f --force --discard-changes"):
        checkout.change(Kind.DISCARD, "changes", marks=Mark.SWEEPING, path=checkout.repo.root)
    if new := arguments.value("-b -B -c -C --orphan"):
        _create(checkout, new, start, forced=arguments.has("-B -C"))
        target = new
    elif arguments.has("-t --track") and "/" in start:
        target = start.partition("/")[2]
    elif start in ("-", "@{-1}"):
        target = checkout.previous_branch
    elif start in ("", "HEAD") and not arguments.has("-d --detach"):
        target = checkout.branch
    else:
        detached = arguments.has("-d --detach") or (
            _COMMIT.fullmatch(start) and not checkout.has(f"refs/heads/{start}")
        )
        target = "" if detached else start
    checkout.change(Kind.WRITE, "switch", target)
    checkout.switch(target)


def _checkout(checkout: Checkout, arguments: Arguments) -> None:
    operands, words = arguments.operands, arguments.words
    paths: tuple[str, ...] = ()
    if "--" in words:
        paths = words[words.index("--") + 1 :]
    elif operands and not arguments.has("-b -B --orphan"):
        paths = operands if _is_path(checkout, operands[0]) else operands[1:]
    if not paths and arguments.has("-p --patch --pathspec-from-file"):
        paths = (".",)
    if operands and settles_conflict(checkout, arguments):
        checkout.change(Kind.WRITE, "stage")
    elif paths:
        discard_paths(checkout, "changes", paths)
    else:
        _switch(checkout, arguments)


def _is_path(checkout: Checkout, word: str) -> bool:
    """Whether `git checkout` takes this word for a path. Git prefers a branch to a file of the same name."""
    if not known(word):
        return word.startswith("./")
    if checkout.is_protected(word) or checkout.has(f"refs/heads/{word}") or checkout.has(f"refs/remotes/origin/{word}"):
        return False
    like_file = _FILE_NAME.fullmatch(word) and not listed("git/git", "branch_names", word)
    return bool(checkout.process.exists(word) or like_file)


def _create(checkout: Checkout, branch: str, start: str, forced: bool) -> None:
    ref = f"refs/heads/{branch}"
    if (
        forced
        and checkout.repo.has_ref(ref)
        and not checkout.process.view.is_past
        and (start or branch != checkout.branch)
    ):
        checkout.change(Kind.DISCARD, "branch", branch)
        return
    checkout.changes.refs.add(ref)
    remote, slash, upstream = start.partition("/")
    if slash and remote in ("origin", *checkout.repo.remotes):
        checkout.configure(f"branch.{branch}.merge", f"refs/heads/{upstream}")
    checkout.change(Kind.WRITE, "branch", branch)


def _branch(checkout: Checkout, arguments: Arguments) -> str | None:
    names, forced = arguments.operands, arguments.has("-f --force")
    if arguments.has("-d -D --delete"):
        loses = (forced or arguments.has("-D")) and not arguments.has("-r --remotes")
        for name in names:
            checkout.change(Kind.DISCARD if loses else Kind.WRITE, "branch", name, checkout.merged(name))
    elif arguments.has("--delete-merged"):
        checkout.change(Kind.WRITE, "branch", "")
    elif arguments.has("-m -M --move -c -C --copy") and names:
        renames_own = arguments.has("-m -M --move") and names[:-1] in ((), (checkout.branch,))
        _create(checkout, names[-1], "", forced or arguments.has("-M -C"))
        if renames_own:
            checkout.switch(names[-1])
    elif arguments.has("-u --unset-upstream --edit-description"):
        branch = "".join(names[:1]) or checkout.branch
        checkout.configure(f"branch.{branch}.merge", arguments.value("-u").partition("/")[2])
        checkout.change(Kind.WRITE, "git", branch)
    elif not names or arguments.has(f"{_LISTING} -a --all -r --remotes -v"):
        checkout.look()
        return current_branch(checkout) if arguments.has("--show-current") else None
    elif forced:
        checkout.change(Kind.DISCARD, "branch", names[0])
    else:
        _create(checkout, names[0], "".join(names[1:2]), forced=False)
    return None


def _tag(checkout: Checkout, arguments: Arguments) -> None:
    if not arguments.operands or arguments.has(f"{_LISTING} -n -v --verify"):
        checkout.look()
        return
    for name in arguments.operands if arguments.has("-d --delete") else arguments.operands[:1]:
        checkout.changes.refs.add(f"refs/tags/{name}")
        checkout.change(Kind.WRITE, "tag", name=name)


def _update_ref(checkout: Checkout, arguments: Arguments) -> None:
    ref = "".join(arguments.operands[:1])
    branch = checkout.branch if ref == "HEAD" else ref.removeprefix("refs/heads/")
    if ref.startswith("refs/") and not ref.startswith(("refs/heads/", "refs/stash")):
        checkout.change(Kind.WRITE, "git")
    elif ref.startswith("refs/heads/") and known(ref) and checkout.has(ref) is False and not arguments.has("-d"):
        _create(checkout, branch, "", forced=False)
    else:
        checkout.change(Kind.DISCARD, "branch", branch)


def _symbolic_ref(checkout: Checkout, arguments: Arguments) -> str | None:
    match arguments.operands:
        case ["HEAD", ref]:
            checkout.switch(ref.removeprefix("refs/heads/"))
        case [ref, _] if ref.startswith("refs/heads/"):
            checkout.change(Kind.DISCARD, "branch", ref.removeprefix("refs/heads/"))
        case [ref] if not arguments.has("-d --delete"):
            checkout.look()
            return current_branch(checkout) if ref == "HEAD" and arguments.has("--short") else None
    checkout.change(Kind.WRITE, "git")
    return None


SUBCOMMANDS: dict[str, Subcommand] = {
    "switch": _switch,
    "checkout": _checkout,
    "branch": _branch,
    "tag": _tag,
    "update-ref": _update_ref,
    "symbolic-ref": _symbolic_ref,
}

"""Subcommands that add to a branch's history, or rewrite it."""

import re
from functools import partial

from effects.footprint import BEGINS_OR_ENDS_MERGE
from effects.git.facts import Checkout, Subcommand
from effects.programs.options import Arguments
from policy.effect import Mark
from policy.kinds import Kind

_RESHAPES = "-i --interactive --onto --root -x --exec --autosquash"
_REFLOG_EXPIRY = re.compile(r"gc\.(?:.*\.)?reflogexpire(?:unreachable)?")
_LATE_EXPIRY = re.compile(r"|never|false|(?:[1-9]\d*[. ](?:week|month|year)|(?:[7-9]|[1-9]\d+)[. ]day)s?(?:[. ]ago)?")


def skipped_checks(checkout: Checkout, arguments: Arguments, short: str = "") -> str:
    if arguments.has(f"--no-verify {short}"):
        return "--no-verify"
    env = checkout.process.env
    return next((f"{name}=0" for name in ("HUSKY", "LEFTHOOK") if env.get(name) == "0"), "")


def run_hooks(checkout: Checkout, *names: str) -> None:
    """Run those of these hooks that the session wrote. Hooks that the user set up are theirs."""
    moved = checkout.setting("core.hookspath") if checkout.in_scratch else ""  # elsewhere, moving them asks
    folder = checkout.process.child(cwd=checkout.repo.root).resolve(moved) if moved else f"{checkout.repo.common}/hooks"
    for name in names:
        path = f"{folder}/{name}"
        if path in checkout.changes.files or checkout.process.view.footprint.file(path):
            checkout.process.run([path])


def _commit(checkout: Checkout, arguments: Arguments) -> None:
    bypass = skipped_checks(checkout, arguments, "-n")
    if arguments.has("--dry-run"):
        checkout.look()
        return
    checkout.process.show("".join(arguments.values("-m")))  # a secret in the message is copied out for good
    if arguments.has("--amend"):
        checkout.advance(Kind.REWRITE, "amend", "amend", bypass=bypass)
    elif not bypass and _concludes_merge(checkout):
        checkout.change(Kind.WRITE, "commit")
    else:
        checkout.advance(Kind.COMMIT, "commit", "commit", bypass=bypass)
    checkout.note_merging(False)
    run_hooks(checkout, "pre-commit", "commit-msg", "post-commit")


def _concludes_merge(checkout: Checkout) -> bool:
    """Whether a merge that the session began on a protected branch, and was judged for, still waits for its commit."""
    root = checkout.repo.root
    if root in checkout.changes.merging or root in checkout.changes.heads or not checkout.is_protected(checkout.branch):
        return False
    if checkout.repo.is_merging() is False:
        return False
    earlier = [each for each in checkout.process.view.recall("", BEGINS_OR_ENDS_MERGE) if root in each[1].merging]
    return any(past.conflicted and changes.merging[root] for past, changes in earlier[-1:])


def _apply_commits(action: str, checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("--show-current-patch"):
        checkout.look()
    elif arguments.has("--abort --quit --no-commit -n"):
        checkout.change(Kind.WRITE, "git")
    else:
        checkout.advance(Kind.COMMIT, action, "commit")


def _upstreams(checkout: Checkout) -> set[str]:
    """The names of the checked-out branch's own copies on remotes."""
    branch = checkout.branch
    remotes = ("origin", "upstream", checkout.remote_of(branch))
    return {"@{u}", "@{upstream}", *(f"{remote}/{branch}" for remote in remotes)}


def _merge(checkout: Checkout, arguments: Arguments) -> None:
    concludes = arguments.has("--continue") and _concludes_merge(checkout)
    checkout.note_merging(not arguments.has("--abort --quit --continue"))
    if arguments.has("--abort --quit"):
        checkout.change(Kind.WRITE, "git")
    elif concludes:
        checkout.change(Kind.WRITE, "merge")
    elif not arguments.has("--continue") and set(arguments.operands) <= _upstreams(checkout):
        checkout.change(Kind.WRITE, "pull")  # catching up with itself is the second half of a pull
    else:
        checkout.advance(Kind.MERGE, "branch", "merge", bypass=skipped_checks(checkout, arguments))


def _rebase(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("--show-current-patch"):
        checkout.look()
    elif arguments.has("--abort --quit --continue --skip --edit-todo"):
        checkout.change(Kind.WRITE, "rebase")
    else:
        for branch in arguments.operands[0 if arguments.has("--root") else 1 :][:1]:
            if branch != "HEAD":
                checkout.switch(branch)
        is_plain = len(arguments.operands) == 1 and not arguments.has(_RESHAPES)
        catches_up = is_plain and arguments.operands[0] in _upstreams(checkout)
        checkout.advance(Kind.REWRITE, "rebase", "rebase", marks=Mark.CATCHES_UP if catches_up else Mark.NONE)


def _filter(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("--analyze --dry-run --version"):
        checkout.change(Kind.WRITE, "git")
    else:
        checkout.change(Kind.REWRITE, "filter", marks=Mark.SWEEPING)


def _bisect(checkout: Checkout, arguments: Arguments) -> str | None:
    step = "".join(arguments.operands[:1])
    if step in ("log", "visualize", "view", "terms"):
        checkout.look()
        return None
    checkout.change(Kind.WRITE, "switch")
    return checkout.process.run(arguments.tail(1)) if step == "run" else None


def _reflog(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.operands[:1] in (("expire",), ("delete",), ("drop",)) and not arguments.has("-n --dry-run"):
        checkout.change(Kind.DISCARD, "branch", "", Mark.SWEEPING, name="reflog")
    else:
        checkout.look()


def collect_garbage(checkout: Checkout, arguments: Arguments) -> None:
    """Record what collecting garbage discards.

    Git keeps unreachable commits for weeks unless an option or a setting says otherwise.
    """
    reflogs = (values[-1] for key, values in checkout.config.items() if values and _REFLOG_EXPIRY.fullmatch(key))
    objects = "" if arguments.has("--no-prune") else arguments.value("--prune") or checkout.setting("gc.pruneexpire")
    _drop_unreachable(checkout, arguments, any(map(_is_soon, (objects, *reflogs))))


def _prune(checkout: Checkout, arguments: Arguments) -> None:
    _drop_unreachable(checkout, arguments, _is_soon(arguments.value("--expire", "now")))


def _repack(checkout: Checkout, arguments: Arguments) -> None:
    drops_all = arguments.has("-a") and not arguments.has("-A -k --keep-unreachable --cruft")
    expires = _is_soon(arguments.value("--cruft-expiration --unpack-unreachable"))
    if arguments.has("-d") and (drops_all or expires):
        _report_unreachable(checkout)
    else:
        checkout.change(Kind.WRITE, "git")


def _is_soon(expiry: str) -> bool:
    return not _LATE_EXPIRY.fullmatch(expiry.lower())


def _drop_unreachable(checkout: Checkout, arguments: Arguments, soon: bool) -> None:
    if arguments.has("-n --dry-run"):
        checkout.look()
    elif soon:
        _report_unreachable(checkout)
    else:
        checkout.change(Kind.WRITE, "git")


def _report_unreachable(checkout: Checkout) -> None:
    """Record that unreachable objects go at once, which takes away the way back from every earlier mistake."""
    checkout.change(Kind.DISCARD, "branch", "", Mark.SWEEPING, name="unreachable commits")


SUBCOMMANDS: dict[str, Subcommand] = {
    "commit": _commit,
    "cherry-pick": partial(_apply_commits, "pick"),
    "revert": partial(_apply_commits, "revert"),
    "am": partial(_apply_commits, "commit"),
    "merge": _merge,
    "rebase": _rebase,
    "filter-branch": _filter,
    "filter-repo": _filter,
    "bisect": _bisect,
    "reflog": _reflog,
    "gc": collect_garbage,
    "prune": _prune,
    "repack": _repack,
}

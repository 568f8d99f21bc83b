"""Fetching, pulling, and sending commits by other ways than a push."""

from effects.git.facts import Checkout, Subcommand
from effects.programs.options import Arguments
from effects.text import hole, known
from policy.effect import Mark, Scope
from policy.kinds import Kind


def _fetch(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("--dry-run"):
        checkout.look()
        return
    process, root = checkout.process, checkout.repo.root
    is_elsewhere = root.startswith("/") and not process.host and not process.in_workspace(root)
    if is_elsewhere and _only_downloads(arguments):
        process.emit(Kind.WRITE, "pull", Scope(repo=checkout.repo.name, path=root), Mark.FOREIGN, "git")
        return
    checkout.change(Kind.WRITE, "pull")
    for refspec in arguments.operands[1:]:
        source, _, target = (ref.removeprefix("refs/heads/") for ref in refspec.removeprefix("+").partition(":"))
        forced = refspec.startswith("+") or arguments.has("-f --force")
        if target in ("*", "refs/*"):
            if forced or arguments.has("-p --prune"):
                checkout.change(Kind.DISCARD, "branch", "", Mark.SWEEPING)
        elif target and not target.startswith("refs/"):
            if forced and checkout.has(f"refs/heads/{target}"):
                checkout.change(Kind.DISCARD, "branch", target)
            elif source != target:
                checkout.advance(Kind.MERGE, "branch", "branch", target)


def _only_downloads(arguments: Arguments) -> bool:
    """Whether a fetch leaves the repository's own branches, tags and depth as they are."""
    moves = "-f --force -P --prune-tags -u --update-head-ok --refmap --depth --shallow-since --set-upstream --stdin"
    return not arguments.has(moves) and all(known(each) and ":" not in each for each in arguments.operands[1:])


def _pull(checkout: Checkout, arguments: Arguments) -> None:
    others = [ref for ref in arguments.operands[1:] if ref.removeprefix("refs/heads/") not in (checkout.branch, "HEAD")]
    if arguments.has("--dry-run"):
        checkout.look()
        return
    checkout.note_merging(True)
    if others and checkout.is_protected(checkout.branch):
        checkout.change(*((Kind.REWRITE, "rebase") if arguments.has("-r --rebase") else (Kind.MERGE, "branch")))
    else:
        checkout.change(Kind.WRITE, "pull")


def _subtree(checkout: Checkout, arguments: Arguments) -> None:
    match arguments.operands:
        case ["push", remote, ref, *_]:
            checkout.process.run(["git", "push", remote, ref if ":" in ref else f"{hole('subtree')}:{ref}"])
        case ["split", *_]:
            checkout.change(Kind.WRITE, "branch")
        case _:
            checkout.advance(Kind.MERGE, "branch", "merge")


def _send_email(checkout: Checkout, arguments: Arguments) -> None:
    if not arguments.has("--dry-run"):
        for recipient in arguments.values("--to --cc --bcc") or [""]:
            checkout.process.emit(Kind.MESSAGE, "mail", Scope(name=recipient), rule="git send-email")


SUBCOMMANDS: dict[str, Subcommand] = {
    "fetch": _fetch,
    "pull": _pull,
    "subtree": _subtree,
    "send-email": _send_email,
}

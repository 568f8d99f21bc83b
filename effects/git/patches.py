"""Applying a patch, which discards the work tree's changes if it is their own diff turned round."""

from collections.abc import Sequence

from effects.git.facts import Checkout, Subcommand
from effects.git.queries import DIFF, REVERSED_DIFF
from effects.git.worktree import discard_paths
from effects.programs.options import Arguments, parse, value_options
from effects.run_state import StatefulActor
from effects.text import Origin, hole, labels
from policy.kinds import Kind


def patch(argv: Sequence[str], process: StatefulActor) -> str:
    """The reader for patch(1). Its spec says which files it edits."""
    arguments = parse(argv[1:], value_options("patch"))
    files = [*arguments.values("-i"), *arguments.operands[1:2]]
    reverses = any(each.name == "-R" or each.name.startswith("--rev") for each in arguments.options)
    if not arguments.has("-o") and _undoes_changes(process, files, reverses):
        discard_paths(Checkout(process), "changes", arguments.operands[:1] or ["."])
    return hole("patch")


def _apply(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("--check --stat --numstat --summary") and not arguments.has("--apply"):
        checkout.look()
    elif arguments.has("--cached"):
        checkout.change(Kind.WRITE, "stage", path=checkout.repo.root)
    elif _undoes_changes(checkout.process, arguments.operands, arguments.has("-R --reverse")):
        discard_paths(checkout, "changes", ["."])
    else:
        checkout.change(Kind.WRITE, "edit", path=checkout.repo.root)
        if arguments.has("--unsafe-paths"):
            checkout.process.edit(arguments.value("--directory") or hole("path"))


def _undoes_changes(process: StatefulActor, files: Sequence[str], reverses: bool) -> bool:
    """Whether the patch takes back the work tree's own changes.

    A diff that was saved to a file is a way back, so only one that is piped in counts.
    """
    piped = [file for file in files if file.startswith("/dev/fd/")]
    text = "".join(process.source(file) or "" for file in piped) + (process.stdin or "")
    return (DIFF if reverses else REVERSED_DIFF) in labels(text, Origin.UNKNOWN)


SUBCOMMANDS: dict[str, Subcommand] = {"apply": _apply}

"""An archive of a commit, which discards the work tree's changes if it is unpacked over them."""

import posixpath

from effects.git.facts import Checkout, Subcommand
from effects.paths.loss import loses_work
from effects.programs.options import Arguments
from effects.run_state import StatefulActor
from effects.text import Origin, hole, known, labels
from policy.effect import Scope
from policy.kinds import Kind

_MEMBER = "git archive of "  # starts the label of each path in an archive


def _archive(checkout: Checkout, arguments: Arguments) -> str:
    checkout.look()
    prefix = arguments.value("--prefix")
    content = "".join(hole(_MEMBER + prefix + path) for path in arguments.operands[1:] or ["."])
    if file := arguments.value("--output"):
        checkout.process.write(file, content)
        return ""
    return content


def report_unpacked(process: StatefulActor, content: str, folder: str, wanted: tuple[str, ...]) -> None:
    """Record the unsaved changes that are lost if `content` is an archive of a commit and is unpacked in `folder`.

    `wanted` names the only members to unpack, if there are any.
    """
    members = [label.removeprefix(_MEMBER) for label in labels(content, Origin.UNKNOWN) if label.startswith(_MEMBER)]
    for member in (wanted or members) if members and not process.host else ():
        path = process.resolve(posixpath.join(folder, member))
        repo = process.view.repo(path) if known(path) else None
        tracked = repo and (path == repo.root or repo.tracks(path) is not False)
        if tracked and loses_work(process.view, path, recursive=True, from_index=True):
            process.emit(Kind.DISCARD, "changes", Scope(path=path), rule="git")


SUBCOMMANDS: dict[str, Subcommand] = {"archive": _archive}

"""Subcommands that only look, and those of their answers that later commands build on."""

from effects.data import table
from effects.git.facts import Checkout
from effects.programs.listings import untracked_secrets
from effects.programs.options import Arguments
from effects.programs.searches import git_grep
from effects.text import Origin, hole

DIFF, REVERSED_DIFF = "git diff", "git diff -R"  # the labels of the work tree's changes as a patch
_NO_CONTENT = "--name-only --name-status --stat --numstat --shortstat --quiet -q -l -L -c --count -e -t -s"


def answer(checkout: Checkout, name: str, arguments: Arguments) -> str | None:
    checkout.look()
    process, operands = checkout.process, arguments.operands
    if name == "rev-parse":
        return _rev_parse(checkout, arguments)
    if (
        name == "ls-files"
        or arguments.has("--name-only")
        or (name == "grep" and arguments.has("-l --files-with-matches"))
    ):
        some = hole("name")
        wanted = [word.replace("*", some) for word in operands if name == "ls-files" and word.startswith("*")]
        folders = [word.rstrip("/") for word in operands if name == "ls-files" and not word.startswith("*")]
        names = "".join(f"{folder}/{some}{some}/{each}\n" for folder in folders or ["."] for each in wanted or [some])
        others = name == "ls-files" and arguments.has("-o --others")
        return names + (untracked_secrets(process, arguments) if others else "")
    if name == "grep" and arguments.has("--no-index --untracked") and not arguments.has("-L -c --count -q --quiet"):
        return git_grep(arguments.words, process)
    if (name in table("git/git")["shows_files"] or arguments.has("-p --patch")) and not arguments.has(_NO_CONTENT):
        paths = (process.resolve(word.rpartition(":")[2]) for word in operands[name == "grep" :])
        secrets = "".join(hole(path, Origin.SECRET) for path in paths if process.view.places.is_secret(path))
        if name in ("diff", "diff-files", "diff-index") and not any(".." in word for word in operands[:1]):
            return secrets + hole(REVERSED_DIFF if arguments.has("-R") else DIFF)
        return secrets or (hole("git diff of commits") if name == "diff" else "")
    return None


def current_branch(checkout: Checkout) -> str | None:
    return checkout.branch and checkout.branch + "\n"


def _rev_parse(checkout: Checkout, arguments: Arguments) -> str | None:
    if arguments.has("--show-toplevel"):
        return checkout.repo.root + "\n"
    if arguments.has("--git-dir --git-common-dir --absolute-git-dir"):
        return checkout.repo.common + "\n"
    if arguments.has("--git-path") and arguments.operands:
        return f"{checkout.repo.common}/{arguments.operands[0]}\n"
    if arguments.has("--abbrev-ref") and arguments.operands == ("HEAD",):
        return current_branch(checkout)
    return None

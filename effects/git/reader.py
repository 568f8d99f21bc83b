"""Reads a git command line: its global options and aliases, and then its subcommand."""

import posixpath
import shlex
from collections.abc import Sequence

from effects.data import table
from effects.dispatch import run_helper
from effects.git import branches, history, queries, setup, transfer, worktree
from effects.git.facts import Checkout, Subcommand
from effects.git.repo import config_key
from effects.process import Process
from effects.programs.options import Arguments, parse
from effects.text import hole, known
from policy.kinds import Kind

_SUBCOMMANDS: dict[str, Subcommand] = {
    **branches.SUBCOMMANDS,
    **history.SUBCOMMANDS,
    **setup.SUBCOMMANDS,
    **transfer.SUBCOMMANDS,
    **worktree.SUBCOMMANDS,
}
_COMMAND_OPTIONS = "--upload-pack --receive-pack --exec --extcmd --open-files-in-pager"


def read(argv: Sequence[str], process: Process) -> str:
    known_by_name = table("git/git")
    options = parse(argv[1:], known_by_name["value_options"]["git"], stop_at_operand=True)
    if not options.operands or options.has("--version --help -h"):
        return hole("git")
    checkout = _checkout(process, options)
    name, *words = options.operands
    arguments = parse(words, known_by_name["value_options"].get(name, ""))
    if not known(name):
        process.obscure("code", name)
    elif arguments.has("--help") or words == ["-h"]:
        checkout.look()
    elif name in _SUBCOMMANDS or name in known_by_name["reads"] or name in known_by_name["writes"]:
        return _subcommand(checkout, name, arguments) or hole(f"git {name}")
    elif alias := checkout.setting(f"alias.{name.lower()}"):
        return _alias(checkout, alias, argv[: len(argv) - len(options.operands)], words, process)
    else:
        return checkout.process.run([f"git-{name}", *words], process.stdin)
    return hole("git")


def _subcommand(checkout: Checkout, name: str, arguments: Arguments) -> str | None:
    for command in arguments.values(_COMMAND_OPTIONS):
        run_helper(checkout.process, command)
    if name in _SUBCOMMANDS:
        return _SUBCOMMANDS[name](checkout, arguments)
    for path in arguments.values("--output --output-directory"):
        checkout.process.write(path)
    write = table("git/git")["writes"].get(name)
    if write is None:
        return queries.answer(checkout, name, arguments)
    first = "".join(arguments.operands[:1])
    dry = arguments.has("--dry-run --stdout") or (name == "add" and arguments.has("-n"))
    if dry or first in write.get("looks", ()):
        checkout.look()
    elif name == "bundle" and len(arguments.operands) > 1:
        checkout.process.write(arguments.operands[1])
    else:
        checkout.change(Kind.WRITE, write["action"])
    return None


def _checkout(process: Process, options: Arguments) -> Checkout:
    for folder in filter(None, options.values("-C")):
        process = process.child(cwd=folder)
    overrides = dict(_overrides(process, options))
    git_folder = options.value("--git-dir") or process.getenv("GIT_DIR")
    tree = options.value("--work-tree") or process.getenv("GIT_WORK_TREE")
    if tree and not process.in_workspace(tree):
        process, git_folder = process.child(cwd=tree), None
    folder = process.resolve(git_folder) if git_folder else ""
    checkout = Checkout(process, overrides, posixpath.dirname(folder) if folder.endswith("/.git") else folder)
    for key, value in overrides.items():
        setup.weigh_setting(checkout, key, value)
    return checkout


def _overrides(process: Process, options: Arguments) -> list[tuple[str, str]]:
    pairs = [(key, value) for key, _, value in (word.partition("=") for word in options.values("-c"))]
    for key, _, variable in (word.partition("=") for word in options.values("--config-env")):
        pairs.append((key, process.getenv(variable) or hole(variable)))
    for name, setting in process.env.items():
        if setting and name.startswith("GIT_CONFIG_KEY_"):
            pairs.append((setting, process.env.get(name.replace("KEY", "VALUE")) or ""))
    return [(config_key(key), value) for key, value in pairs]


def _alias(checkout: Checkout, alias: str, front: Sequence[str], words: Sequence[str], process: Process) -> str:
    if process.via[-1] in process.via[:-1]:
        return hole("git")
    if alias.startswith("!"):
        return checkout.process.child(cwd=checkout.repo.root).shell(f'{alias[1:]} "$@"', words, process.stdin)
    try:
        return process.run([*front, *shlex.split(alias), *words], process.stdin)
    except ValueError:
        process.obscure("syntax", alias)
        return hole("git")

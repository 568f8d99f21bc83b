"""Reads a git command line: its global options and aliases, and then its subcommand."""

import posixpath
import shlex
from collections.abc import Iterator, Sequence

from effects.data import table
from effects.git import archives, branches, history, patches, push, queries, setup, transfer, worktree
from effects.git.config import entries, environment_entries
from effects.git.facts import Checkout, Subcommand
from effects.git.options import parse_subcommand
from effects.git.repo import config_key
from effects.launchers.configured import run_helper
from effects.process import Process
from effects.programs.options import Arguments, parse
from effects.text import Origin, hole, known
from effects.variables import is_secret_name
from policy.kinds import Kind

_SUBCOMMANDS: dict[str, Subcommand] = {
    **archives.SUBCOMMANDS,
    **branches.SUBCOMMANDS,
    **history.SUBCOMMANDS,
    **patches.SUBCOMMANDS,
    **push.SUBCOMMANDS,
    **setup.SUBCOMMANDS,
    **transfer.SUBCOMMANDS,
    **worktree.SUBCOMMANDS,
}
_CONFIG_FILE_VARIABLES = ("GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL")
_COMMAND_OPTIONS = "--upload-pack --receive-pack --exec --extcmd --open-files-in-pager"


def read(argv: Sequence[str], process: Process) -> str:
    known_by_name = table("git/git")
    options = parse(argv[1:], known_by_name["value_options"]["git"], stop_at_operand=True)
    if not options.operands or options.has("--version --help -h"):
        return hole("git")
    checkout = _checkout(process, options)
    if _traces_secrets(process):
        process.show(hole("git credentials", Origin.SECRET))
    name, *words = options.operands
    arguments = parse_subcommand(name, words)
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


def _traces_secrets(process: Process) -> bool:
    """Whether the call has git's traces keep authentication headers, or list variables that may hold a secret."""
    listed = (process.env.get("GIT_TRACE2_ENV_VARS") or "").split(",")
    unmasked = (process.env.get(name) for name in ("GIT_TRACE_REDACT", "GIT_TRACE2_REDACT"))
    return any(map(is_secret_name, listed)) or any(
        (value or "").lower() in ("0", "false", "no", "off") for value in unmasked
    )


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
    overrides: dict[str, list[str]] = {}
    for key, value in _overrides(process, options):
        overrides.setdefault(key, []).append(value)
    git_folder = options.value("--git-dir") or process.getenv("GIT_DIR")
    tree = options.value("--work-tree") or process.getenv("GIT_WORK_TREE")
    if tree and not process.in_workspace(tree):
        process, git_folder = process.child(cwd=tree), None
    folder = process.resolve(git_folder) if git_folder else ""
    checkout = Checkout(process, overrides, posixpath.dirname(folder) if folder.endswith("/.git") else folder)
    for key, values in overrides.items():
        setup.weigh_setting(checkout, key, values[-1])
    return checkout


def _overrides(process: Process, options: Arguments) -> Iterator[tuple[str, str]]:
    """The settings that the call hands to this one command, the weakest first."""
    pairs = [("include.path", path) for name in _CONFIG_FILE_VARIABLES if (path := process.env.get(name))]
    pairs += environment_entries(process.env)
    for key, equals, value in (word.partition("=") for word in options.values("-c")):
        pairs.append((config_key(key), value if equals else "true"))
    for key, _, variable in (word.partition("=") for word in options.values("--config-env")):
        pairs.append((config_key(key), process.getenv(variable) or hole(variable)))
    for key, value in pairs:
        yield from entries(process.source(value) or "") if key == "include.path" else [(key, value)]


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

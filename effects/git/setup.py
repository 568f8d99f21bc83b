"""Subcommands that make and configure repositories."""

import posixpath

from effects.data import listed
from effects.git.facts import Checkout, Subcommand
from effects.git.history import collect_garbage
from effects.git.repo import config_key
from effects.launchers.configured import run_helper
from effects.programs.options import Arguments
from effects.text import Origin, hole
from policy.effect import Scope
from policy.kinds import Kind

_READING = "-l --list --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool"
_CHANGING = "--unset --unset-all --remove-section --rename-section -e --edit"


def weigh_setting(checkout: Checkout, key: str, value: str, *, reaches_others: bool = False) -> None:
    """Record what a setting does, if it turns hooks off or names a command that git then runs.

    The hooks of a repository in scratch gate nothing, unless the setting `reaches_others`.
    """
    if key == "core.hookspath" and (reaches_others or not checkout.in_scratch):
        checkout.process.emit(Kind.GUARD, "hooks", Scope(name="core.hooksPath"), rule="git config")
    elif listed("git/git", "command_settings", key) or (key.endswith(".helper") and value.startswith("!")):
        run_helper(checkout.process, value.removeprefix("!"))


def _config(checkout: Checkout, arguments: Arguments) -> str | None:
    process, operands = checkout.process, arguments.operands
    step = operands[0] if operands and "." not in operands[0] and not arguments.has(_CHANGING) else ""
    key, *values = operands[bool(step) :] or ("",)
    if step in ("get", "list") or arguments.has(_READING) or not (step or values or arguments.has(_CHANGING)):
        checkout.look()
        return hole(key, Origin.SECRET) if key.lower().endswith(("token", "password", "extraheader")) else None
    drops_core = key == "core" and (arguments.has("--remove-section --rename-section") or step.endswith("-section"))
    key, value = config_key(key), "".join(values[:1])
    is_shared = arguments.has("-f --global --system") or "GIT_CONFIG" in process.env
    weigh_setting(checkout, "core.hookspath" if drops_core else key, value, reaches_others=is_shared)
    kept = checkout.settings(key) if arguments.has("--add --append") else ()
    checkout.configure(key, *kept, *([] if step == "unset" or arguments.has(_CHANGING) else [value]))
    if path := arguments.value("-f"):
        process.edit(path)
    elif arguments.has("--global --system"):
        path = "/etc/gitconfig" if arguments.has("--system") else f"{process.getenv('HOME')}/.gitconfig"
        path = process.env.get("GIT_CONFIG_GLOBAL") or path
        if process.in_scratch(path):
            process.edit(path)
        else:
            process.emit(Kind.OUTSIDE, "config", Scope(path=path, name=key, system="git"), rule="git config")
    else:
        checkout.change(Kind.WRITE, "git", name=key)
    return None


def _remote(checkout: Checkout, arguments: Arguments) -> str | None:
    match arguments.operands:
        case [] | ["show" | "get-url", *_]:
            checkout.look()
            return None
        case ["prune", *_] if arguments.has("-n --dry-run"):
            checkout.look()
            return None
        case ["add" | "set-url", name, url, *_]:
            key = f"remote.{name}.{'pushurl' if arguments.has('--push') else 'url'}"
            checkout.configure(key, *(checkout.settings(key) if arguments.has("--add") else ()), url)
            if arguments.has("--mirror") and arguments.value("--mirror") != "fetch":
                checkout.configure(f"remote.{name}.mirror", "true")
    checkout.change(Kind.WRITE, "git")
    return None


def _init(checkout: Checkout, arguments: Arguments) -> None:
    root = checkout.process.resolve("".join(arguments.operands[:1]) or ".")
    existing = checkout.process.view.repo(root)
    if existing is None or existing.root != root or not existing.branch or checkout.process.view.is_past:
        _found(checkout, root, arguments.value("-b") or checkout.setting("init.defaultbranch") or "master")
    checkout.process.mkdir(root)


def _clone(checkout: Checkout, arguments: Arguments) -> None:
    for url in arguments.operands[:1]:
        name = posixpath.basename(url.rstrip("/").rpartition(":")[2]).removesuffix(".git")
        folder = "".join(arguments.operands[1:2]) or f"./{name}"
        for key, _, value in (setting.partition("=") for setting in arguments.values("-c")):
            weigh_setting(checkout, config_key(key), value, reaches_others=True)
        checkout.process.mkdir(folder)
        root = checkout.process.resolve(folder)
        _found(checkout, root, arguments.value("-b") or "main")
        clone = Checkout(checkout.process, folder=root)
        clone.configure("remote.origin.url", url if ":" in url else checkout.process.resolve(url))
        if arguments.has("--mirror"):
            clone.configure("remote.origin.mirror", "true")


def _found(checkout: Checkout, root: str, branch: str) -> None:
    checkout.changes.repos[root] = f"{root}/.git"
    checkout.changes.heads[root] = branch


def _credential(checkout: Checkout, arguments: Arguments) -> str | None:
    if arguments.operands[-1:] in (("fill",), ("get",)):
        return hole("git credentials", Origin.SECRET)
    checkout.process.emit(Kind.OUTSIDE, "config", Scope(name="git credentials", system="git"), rule="git credential")
    return None


def _maintenance(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.operands[:1] == ("run",):
        collect_garbage(checkout, arguments)
    elif arguments.operands[:1] in ((), ("is-needed",), ("status",)):
        checkout.look()
    else:
        checkout.process.emit(Kind.SERVICE, "schedule", Scope(name="git maintenance"), rule="git maintenance")


SUBCOMMANDS: dict[str, Subcommand] = {
    "config": _config,
    "remote": _remote,
    "init": _init,
    "clone": _clone,
    "maintenance": _maintenance,
    **dict.fromkeys(("credential", "credential-store", "credential-cache", "credential-osxkeychain"), _credential),
}

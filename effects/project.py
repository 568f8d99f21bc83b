"""What the project around a process declares: its own programs and its dependencies."""

import posixpath
import re

import tomli

from effects.actor import Actor
from effects.data import table

_DECLARES_PROGRAM = r"""(?:"bin"\s*:\s*\{[^}]{0,2000}?"|\.scripts\][^[]{0,2000}?\n"?|\[\[bin\]\]\s*name = ")"""
_PACKAGE_LISTS = re.compile(r'(?:ependencies|"bin")"?\s*:\s*\{[^{}]*\}')
_WORKTREES = re.compile(r"([^/]+?)(?:/\.\w+/|/\.|[.-])worktrees/|(?:/\.\w+/worktrees|/conductor/workspaces)/([^/]+)/")
_FOLDER_AFFIXES = re.compile(r"^(?:go|py|node|rust)-|[-_.](?:cli|app|rs|go|py|js|ts|dev|main|lang|tool|tools|v?\d+)$")
_SERVER_AFFIXES = re.compile(r"^mcp[-_]|[-_](?:mcp|dev|local)(?:[-_]server)?$")


def folders_up(actor: Actor) -> list[str]:
    """The current folder and its parents, as far as the workspace's root."""
    folders = [actor.cwd]
    while (parent := posixpath.dirname(folders[-1])) != folders[-1] and actor.in_workspace(parent):
        folders.append(parent)
    return folders


def is_own_program(actor: Actor, word: str) -> bool:
    """Whether a command word names a program that the project builds or has installed."""
    if "/" in word:
        return actor.in_workspace(posixpath.dirname(word)) or actor.in_scratch(posixpath.dirname(word))
    roots = list(filter(actor.in_workspace, folders_up(actor)))
    on_path = filter(actor.in_workspace, (actor.getenv("PATH") or "").split(":"))
    if _is_installed(actor, word, roots) or any(actor.exists(f"{folder}/{word}") for folder in on_path):
        return True
    return _declares_program(actor, word, roots)


def is_third_party(actor: Actor, name: str) -> bool:
    """Whether the project depends on this program, and does not build it."""
    roots = list(filter(actor.in_workspace, folders_up(actor)))
    return declares_tool(actor, name) and not (builds_program(actor, name) or _declares_program(actor, name, roots))


def _declares_program(actor: Actor, name: str, roots: list[str]) -> bool:
    declared = re.compile(_DECLARES_PROGRAM + re.escape(name) + r'["\s=]')
    return any(declared.search(text) for _, text in _manifests(actor, roots))


def declares_tool(actor: Actor, name: str, is_new: bool = False) -> bool:
    """Whether the project names this program as a tool that it needs, or as the package that it builds.

    A file that the session wrote counts only for a program that `is_new`, that is, which the session installed too.
    """
    roots = list(filter(actor.in_workspace, folders_up(actor)))
    if builds_program(actor, name, is_new):
        return True
    entry = re.compile(rf"""(?:^ *|["'/:]|^tool |^\t){re.escape(name)}(?:["'@\[]| *[=<>~]| v?\d|$)""", re.MULTILINE)
    lists = (f"{root}/{file}" for root in roots for file in table("paths/places")["tool_lists"])
    naming = (path for path in lists if entry.search(actor.source(path) or ""))
    return any(is_new or not actor.is_session_changed(path) for path in naming) or bool(
        roots and is_dependency(actor, name)
    )


def builds_program(actor: Actor, name: str, is_new: bool = False) -> bool:
    """Whether the project has the source of a program of this name. `is_new` is as for `declares_tool`."""
    roots = list(filter(actor.in_workspace, folders_up(actor)))
    sources = (f"{root}/{each.format(name)}" for root in roots for each in table("paths/places")["program_sources"])
    found = {actor.exists(path) and (is_new or not actor.is_session_made(path)) for path in sources}
    if True in found or any(_is_package_program(actor.source(f"{root}/package.json") or "", name) for root in roots):
        return True
    return None in found and _is_named_for(roots[-1].removeprefix(actor.home), name.lower())


def _is_package_program(manifest: str, name: str) -> bool:
    """A package whose `bin` is one file gives that program its own name."""
    named = re.search(rf'"name"\s*:\s*"(?:@[\w.-]+/)?{re.escape(name)}"', manifest)
    return bool(named and re.search(r'"bin"\s*:\s*"', manifest))


def _is_named_for(root: str, name: str) -> bool:
    """Whether a work tree is named for a program, as `shop-cli` and `shop/.worktrees/fix` are for `shop`.

    A log shows few files, but it shows the folder's name.
    """
    folders = root.lower().split("/")
    around = _WORKTREES.search(root.lower())
    names = [folders[-1], *filter(None, around.groups() if around else ())]
    return any(name in (each, _FOLDER_AFFIXES.sub("", each)) or name.startswith(f"{each}-") for each in names)


def has_own_server(actor: Actor, server: str) -> bool:
    """Whether the project builds the MCP server of this name."""
    return builds_program(actor, server) or builds_program(actor, _SERVER_AFFIXES.sub("", server))


def cargo_alias(actor: Actor, name: str) -> list[str]:
    """The words that a cargo alias stands for, if there is one."""
    for folder in (*folders_up(actor), "~"):
        try:
            aliases = tomli.loads(actor.source(f"{folder}/.cargo/config.toml") or "").get("alias")
        except tomli.TOMLDecodeError:
            continue
        if isinstance(aliases, dict) and (found := aliases.get(name)):
            return list(map(str, found)) if isinstance(found, list) else str(found).split()
    return []


def is_dependency(actor: Actor, name: str) -> bool | None:
    """Whether the project depends on this package or has its program. None if that cannot be told, as in replay."""
    roots = folders_up(actor)
    if _is_installed(actor, name, roots):
        return True
    declared = re.compile(rf"""(?:["']|^){re.escape(name)}(?:["'=<>~\[]| ?[=<>~])""", re.MULTILINE | re.IGNORECASE)
    manifests = _manifests(actor, roots)
    # In package.json a script may have a package's name.
    lists = ("".join(_PACKAGE_LISTS.findall(text)) if file == "package.json" else text for file, text in manifests)
    if any(map(declared.search, lists)):
        return True
    return False if manifests or actor.exists("package.json") is False else None


def _is_installed(actor: Actor, name: str, roots: list[str]) -> bool:
    folders = table("paths/places")["project_programs"]
    return any(actor.exists(f"{root}/{folder}/{name}") for root in roots for folder in folders)


def _manifests(actor: Actor, roots: list[str]) -> list[tuple[str, str]]:
    """The name and text of each that can be read."""
    names = table("paths/places")["manifests"]
    return [(name, text) for root in roots for name in names if (text := actor.source(f"{root}/{name}"))]

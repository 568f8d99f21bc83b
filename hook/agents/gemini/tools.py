"""Gemini CLI's tools as neutral calls."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from effects.call import (
    Act,
    Call,
    EditFile,
    Fetch,
    ReadFile,
    RunShell,
    SearchFiles,
    Step,
    Unreadable,
    UseMcp,
    WriteFile,
)
from effects.data import load_toml
from hook.jsonl import Json, string, strings
from hook.tool_tables import act_of, effects_by_tool
from policy.kinds import Kind

SHELL = "run_shell_command"

_EFFECTS = effects_by_tool(load_toml(Path(__file__).with_name("tools.toml")))
_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?{\[]")


def call_of(tool: str, given: Json, cwd: str) -> Call:
    """The call that a tool and its input amount to. Any field of the input may be missing or hold another type."""
    if tool == SHELL and (folder := string(given, "dir_path")):
        cwd = posixpath.normpath(posixpath.join(cwd, folder))
        given = given | {"dir_path": cwd}  # so that the call's own input and folder give the same call again
    return Call(tool, given, cwd, tuple(_steps(tool, given)))


def _steps(tool: str, given: Json) -> Iterator[Step]:
    if steps := _TOOLS.get(tool):
        yield from steps(given)
    elif effect := _EFFECTS.get(tool):
        yield act_of(effect, tool)
    elif tool.startswith("mcp_"):  # only an event tells where a server's name ends, if it has an underscore
        server, _, name = tool.removeprefix("mcp_").partition("_")
        yield UseMcp(server, name, given)


def _shell(given: Json) -> Iterator[Step]:
    if not isinstance(given.get("command"), str):
        yield Unreadable("syntax", f"{SHELL} with no command")
    yield RunShell(string(given, "command"), bool(given.get("is_background")))


def _read(given: Json) -> Iterator[Step]:
    yield ReadFile(string(given, "file_path"), whole=not {"start_line", "end_line", "offset", "limit"} & given.keys())


def _read_many(given: Json) -> Iterator[Step]:
    """Each pattern shows every line of the files that it matches."""
    for pattern in strings(given.get("include")):
        if wildcard := _WILDCARD.search(pattern):
            cut = pattern.rfind("/", 0, wildcard.start()) + 1
            yield SearchFiles(pattern[:cut], "", pattern[cut:])
        else:
            yield ReadFile(pattern)


def _edit(given: Json) -> Iterator[Step]:
    path, old, new = (string(given, name) for name in ("file_path", "old_string", "new_string"))
    yield EditFile(path, ((old, new, bool(given.get("allow_multiple"))),)) if old else WriteFile(path, new)


def _grep(given: Json) -> Iterator[Step]:
    if given.get("names_only"):
        yield Act(Kind.READ, "search")
        return
    switches = {
        "-i": not given.get("case_sensitive"),
        "-F": given.get("fixed_strings"),
        "-C1": any(map(given.get, ("context", "before", "after"))),
    }
    where, glob = string(given, "dir_path"), string(given, "include_pattern")
    yield SearchFiles(where, string(given, "pattern"), glob, tuple(name for name, on in switches.items() if on))


def _fetch(given: Json) -> Iterator[Step]:
    """The addresses stand anywhere in a prompt for the model that reads the pages."""
    urls = [*strings(given.get("url")), *_URL.findall(string(given, "prompt"))]
    yield from map(Fetch, urls) if urls else [Unreadable("syntax", "web_fetch with no address")]


_TOOLS: dict[str, Callable[[Json], Iterable[Step]]] = {
    SHELL: _shell,
    "read_file": _read,
    "read_many_files": _read_many,
    "write_file": lambda given: [WriteFile(string(given, "file_path"), string(given, "content"))],
    "replace": _edit,
    "grep_search": _grep,
    "search_file_content": _grep,
    "web_fetch": _fetch,
}

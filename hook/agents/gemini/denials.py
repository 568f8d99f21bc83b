"""The user's own rules that make Gemini CLI refuse a call. A hook's ask would turn such a refusal into a prompt."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from glob import escape, glob
from itertools import pairwise
from typing import NamedTuple

from effects.call import Call
from effects.worlds.files import read_text
from hook.agents.gemini.files import SYSTEM, own_folder, settings_files, settings_in, toml_in
from hook.agents.gemini.tools import SHELL
from hook.interface import Env
from hook.jsonl import mapping, mappings, string, strings

_POLICY_OPTIONS = ("--policy", "--admin-policy")


class Denial(NamedTuple):
    tool: str  # a glob
    words: Sequence[str] = ()  # that a command has to hold

    def may_cover(self, call: Call) -> bool:
        """It errs towards yes: patterns, modes and priorities are not weighed."""
        return fnmatchcase(call.tool, self.tool) and all(word in call.command for word in self.words)


def denials(env: Env, project: str, arguments: Sequence[str]) -> Iterator[Denial]:
    """From policy files and from `tools.exclude`. `arguments` are the client's."""
    folder = own_folder(env)
    places = [f"{folder}/policies", f"{project}/.gemini/policies", f"{SYSTEM}/policies"]
    words = (word for argument in arguments for word in argument.split("=", 1))
    places += [path for option, paths in pairwise(words) if option in _POLICY_OPTIONS for path in paths.split(",")]
    for path in (*settings_files(folder, project), f"{SYSTEM}/settings.json"):
        settings = settings_in(read_text(path))
        places += [*strings(settings.get("policyPaths")), *strings(settings.get("adminPolicyPaths"))]
        for excluded in strings(mapping(settings, "tools").get("exclude")):
            tool, _, command = excluded.removesuffix(")").partition("(")
            yield Denial(SHELL if tool == "ShellTool" else tool, command.split())
    for place in places:
        place = env.get("HOME", "") + place[1:] if place.startswith("~/") else place
        place = place if place.startswith("/") else f"{project}/{place}"
        for path in [place] if place.endswith(".toml") else glob(f"{escape(place)}/*.toml"):
            yield from _in_policy(path)


def _in_policy(path: str) -> Iterator[Denial]:
    for rule in mappings(toml_in(path).get("rule")):
        if string(rule, "decision") == "deny":
            tools = ["mcp_*"] if "mcpName" in rule else strings(rule.get("toolName")) or ["*"]
            prefixes = strings(rule.get("commandPrefix")) or [""]
            yield from (Denial(tool, prefix.split()) for tool in tools for prefix in prefixes)

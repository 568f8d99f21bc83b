"""Where Copilot keeps its settings, transcripts and instructions."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from effects.agent_files import AgentFiles
from effects.data import load_toml
from effects.world import World
from effects.worlds.files import read_text
from hook.conversation.instructions import InstructionFiles
from hook.jsonl import Json, mapping, object_in
from hook.places import Places

AGENT = "copilot"
GUARDED = AgentFiles("~/.copilot", "COPILOT_HOME", load_toml(Path(__file__).with_name("places.toml")), "settings.json")
TRANSCRIPT = "events.jsonl"

_COMMENT_LINE = re.compile(r"^[ \t]*//.*", re.MULTILINE)
_APPLIES_TO = re.compile(r"\A---\s*\n(?:.*\n){0,10}?applyTo:(.*)")
_EVERY_FILE = ("**", "**/*", "*")


def own_folder(env: Mapping[str, str]) -> Path:
    return Path(GUARDED.folder_in(env, str(Places.of(env).home)))


def sessions_folder(env: Mapping[str, str]) -> Path:
    """The folder that holds one folder for each conversation, named by its id."""
    return own_folder(env) / "session-state"


def read_settings(path: Path) -> Json:
    """A file of JSON with comment lines, as Copilot writes it. Empty if it cannot be read."""
    return object_in(_COMMENT_LINE.sub("", read_text(str(path)) or ""))


def mcp_servers(env: Mapping[str, str], project: str) -> list[str]:
    """The names of the MCP servers that the user and the project have set up."""
    paths = (own_folder(env) / "mcp-config.json", Path(project, ".mcp.json"), Path(project, ".github/mcp.json"))
    return [name for values in map(read_settings, paths) for name in mapping(values, "mcpServers") or values]


def _instructions_everywhere(world: World) -> Iterator[str]:
    env = world.site.env
    own = GUARDED.folder_in(world.site.env, world.site.home)
    yield f"{own}/copilot-instructions.md"
    yield from _unscoped(world, f"{own}/instructions")
    yield from _unscoped(world, f"{world.root}/.github/instructions")
    for folder in filter(None, map(str.strip, env.get("COPILOT_CUSTOM_INSTRUCTIONS_DIRS", "").split(","))):
        yield f"{folder}/AGENTS.md"
        yield from _unscoped(world, f"{folder}/.github/instructions")


def _unscoped(world: World, folder: str) -> Iterator[str]:
    """Instruction files that apply to every file. One for some files would hold back far more than it means to."""
    for path in (f"{folder}/{name}" for name in world.names(folder) or () if name.endswith(".instructions.md")):
        scope = _APPLIES_TO.match(world.text(path) or "")
        if not scope or scope[1].strip(" \r'\"") in _EVERY_FILE:
            yield path


INSTRUCTIONS = InstructionFiles(
    ("AGENTS.md", ".github/copilot-instructions.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md"),
    _instructions_everywhere,
)

"""Where Codex keeps its settings and instructions."""

from collections.abc import Mapping
from pathlib import Path

from effects.agent_files import AgentFiles
from effects.data import load_toml
from effects.world import World
from hook.conversation.instructions import InstructionFiles
from hook.places import Places

AGENT = "codex"
GUARDED = AgentFiles("~/.codex", "CODEX_HOME", load_toml(Path(__file__).with_name("places.toml")), "config.toml")
TRUSTING = "Start Codex, type /hooks, and trust sayso's three entries. Until then Codex skips them without a word."

_INSTRUCTION_NAMES = ("AGENTS.override.md", "AGENTS.md")


def own_folder(env: Mapping[str, str]) -> Path:
    """The folder of the user's settings and transcripts."""
    return Path(GUARDED.folder_in(env, str(Places.of(env).home)))


def _instructions_everywhere(world: World) -> list[str]:
    folder = GUARDED.folder_in(world.site.env, world.site.home)
    return [f"{folder}/{name}" for name in _INSTRUCTION_NAMES]


INSTRUCTIONS = InstructionFiles(_INSTRUCTION_NAMES, _instructions_everywhere)

"""Where Gemini CLI keeps its settings, instructions and commands."""

import sys
from functools import lru_cache
from pathlib import Path

import tomli

from effects.agent_files import AgentFiles
from effects.data import load_toml
from effects.world import World
from effects.worlds.files import read_text
from hook.conversation.instructions import InstructionFiles
from hook.interface import Env
from hook.json_comments import blanked
from hook.jsonl import Json, mapping, object_in, strings
from hook.places import Places

AGENT = "gemini"
SYSTEM = Path("/Library/Application Support/GeminiCli" if sys.platform == "darwin" else "/etc/gemini-cli")

_GLOBS = load_toml(Path(__file__).with_name("places.toml"))
GUARDED = AgentFiles("~/.gemini", "GEMINI_CLI_HOME", _GLOBS, "settings.json", moved_below=".gemini")


def own_folder(env: Env) -> str:
    """The folder of the user's settings and transcripts."""
    return GUARDED.folder_in(env, str(Places.of(env).home))


def settings_files(folder: str, project: str) -> tuple[str, str]:
    """The user's, given their own folder, and then the project's."""
    return f"{folder}/settings.json", f"{project}/.gemini/settings.json"


@lru_cache(maxsize=16)
def settings_in(text: str | None) -> Json:
    """The values in a settings file, which may have comments. A missing or broken one has none."""
    return object_in(blanked(text or ""))


def toml_in(path: str) -> Json:
    """A missing or broken file has no values, as it has none for the client."""
    try:
        return tomli.loads(read_text(path) or "")
    except tomli.TOMLDecodeError:
        return {}


def added_folders(env: Env, project: str) -> list[str]:
    """The folders that the user's own settings add to every session."""
    context = mapping(settings_in(read_text(f"{own_folder(env)}/settings.json")), "context")
    return strings(context.get("includeDirectories"))


def _instructions_everywhere(world: World) -> list[str]:
    """The user's own file, and those that `context.fileName` names."""
    folder = GUARDED.folder_in(world.site.env, world.site.home)
    settings = (settings_in(world.text(path)) for path in settings_files(folder, world.site.project))
    names = [name for each in settings for name in strings(mapping(each, "context").get("fileName"))]
    places = dict.fromkeys((folder, world.root, world.site.project))
    return [f"{folder}/GEMINI.md", *(f"{place}/{name}" for place in places for name in names)]


INSTRUCTIONS = InstructionFiles(("GEMINI.md", "AGENTS.md"), _instructions_everywhere)

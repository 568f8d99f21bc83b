"""Where Claude Code keeps its settings, instructions and commands."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from effects.agent_files import AgentFiles
from effects.data import load_toml
from effects.world import World
from effects.worlds.files import read_text
from hook.conversation.instructions import InstructionFiles
from hook.jsonl import mapping, parse_line
from hook.places import Places

GUARDED = AgentFiles(
    "~/.claude",
    "CLAUDE_CONFIG_DIR",
    load_toml(Path(__file__).with_name("places.toml")),
    "settings.json",
    "CLAUDE_PROJECT_DIR",
    variables={
        "CLAUDE_JOB_DIR": "/tmp/claude-job",  # the scratch folder of a background job
        "CLAUDE_PLUGIN_ROOT": "~/.claude/plugins/plugin",
        "CLAUDE_SKILL_DIR": "~/.claude/skills/skill",
    },
    worktrees=".claude/worktrees",
)

_MANAGED = ("/etc/claude-code/CLAUDE.md", "/Library/Application Support/ClaudeCode/CLAUDE.md")
_SCOPED_RULE = re.compile(r"---\s*\n(?:.*\n){0,10}?paths:")
_SKILL_FOLDER = re.compile(r"\ABase directory for this skill: (/.*)")


def own_folder(env: Mapping[str, str]) -> Path:
    """The folder of the user's settings and transcripts."""
    return Path(GUARDED.folder_in(env, str(Places.of(env).home)))


def command_files(name: str, body: str, env: Mapping[str, str]) -> tuple[str, ...]:
    """The files that a slash command's or a skill's body may have come from."""
    stem = name.removeprefix("/").replace(":", "/")
    folders = filter(None, (".claude", env.get("CLAUDE_CONFIG_DIR")))
    paths = [f"{folder}/{file}" for folder in folders for file in (f"commands/{stem}.md", f"skills/{stem}/SKILL.md")]
    return (*paths, *(f"{folder}/SKILL.md" for folder in _SKILL_FOLDER.findall(body)))


def _instructions_everywhere(world: World) -> tuple[str, ...]:
    claude = GUARDED.folder_in(world.site.env, world.site.home)
    return (*_MANAGED, f"{claude}/CLAUDE.md", *_rules(world, claude), *_rules(world, f"{world.root}/.claude"))


INSTRUCTIONS = InstructionFiles(
    ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md"), _instructions_everywhere
)


def _rules(world: World, claude: str) -> list[str]:
    """Rule files that apply everywhere. One that lists `paths` would hold back far more than it means to."""
    paths = [f"{claude}/rules/{name}" for name in world.names(f"{claude}/rules") or () if name.endswith(".md")]
    return [path for path in paths if not _SCOPED_RULE.match(world.text(path) or "")]


def added_folders(env: Mapping[str, str], project: str) -> list[str]:
    """The folders that the user's own Claude Code settings add to every session."""
    files = (f"{own_folder(env)}/settings.json", f"{project}/.claude/settings.local.json")
    return [folder for file in files for folder in _additional_directories(read_text(file) or "")]


@lru_cache(maxsize=16)
def _additional_directories(settings: str) -> list[str]:
    found = [mapping(fields, "permissions").get("additionalDirectories") for fields in parse_line(settings.encode())]
    return [folder for listed in found if isinstance(listed, list) for folder in listed if isinstance(folder, str)]

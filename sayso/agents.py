"""Choosing agents on the command line."""

import os
import shutil
from pathlib import Path

import click

from hook.agents.known import AGENTS
from hook.interface import Agent
from sayso import here
from sayso.setup.settings import SettingsFile

AGENT_NAME = click.Choice(list(AGENTS))


def settings_paths(agent: Agent) -> dict[str, Path]:
    """The agent's settings files for the user and the current project, by scope."""
    return agent.registration.settings_paths(os.environ, Path(here.root()))


def found_agents() -> list[Agent]:
    """The agents whose command is on PATH, or that have kept logs for this user."""
    return [agent for agent in AGENTS.values() if shutil.which(agent.name) or agent.logs.folder(os.environ).is_dir()]


def registered_agents() -> list[Agent]:
    """The agents that have the hook in a settings file, or a settings file that names sayso and cannot be read."""
    return [agent for agent in AGENTS.values() if _registering_scopes(agent) or managed_registrations(agent)]


def used_agents() -> list[Agent]:
    """The registered agents, less those that only the project's shared file registers and this user does not have."""
    found = found_agents()
    return [agent for agent in registered_agents() if agent in found or _registering_scopes(agent) != ["project"]]


def managed_registrations(agent: Agent) -> list[Path]:
    """The agent's managed settings files that have the hook."""
    return [path for path in agent.registration.managed_paths() if _may_register(path, agent)]


def _registering_scopes(agent: Agent) -> list[str]:
    return [scope for scope, path in settings_paths(agent).items() if _may_register(path, agent)]


def _may_register(path: Path, agent: Agent) -> bool:
    try:
        return bool(SettingsFile.read(path, agent).ours)
    except ValueError:
        return b"sayso" in path.read_bytes()
    except OSError:
        return False

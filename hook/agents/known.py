"""The agents that sayso serves."""

from hook.agents.claude.agent import CLAUDE
from hook.agents.codex.agent import CODEX
from hook.agents.copilot.agent import COPILOT
from hook.agents.gemini.agent import GEMINI
from hook.interface import Agent
from hook.jsonl import Json

# The first is the default: its entries name no agent, and it is tried last for a message or a log of unknown origin.
AGENTS: dict[str, Agent] = {agent.name: agent for agent in (CLAUDE, CODEX, COPILOT, GEMINI)}
DEFAULT = next(iter(AGENTS.values()))
FILES = tuple(agent.files for agent in AGENTS.values())


def writer_of(record: Json) -> Agent | None:
    """The agent whose logs have such a record near their start."""
    return next((agent for agent in reversed(AGENTS.values()) if agent.logs.recognises(record)), None)

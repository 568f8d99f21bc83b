"""The agents that sayso serves."""

from hook.agents.claude.agent import CLAUDE
from hook.agents.copilot.agent import COPILOT
from hook.interface import Agent

# The first is the default: its entries name no agent, and it is tried last for a message or a log of unknown origin.
AGENTS: dict[str, Agent] = {agent.name: agent for agent in (CLAUDE, COPILOT)}
DEFAULT = next(iter(AGENTS.values()))
FILES = tuple(agent.files for agent in AGENTS.values())

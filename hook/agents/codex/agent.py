"""Codex CLI's side of the agent interface."""

from hook.agents.codex import conversations, events, files, logs, registration, tools
from hook.interface import Agent

CODEX = Agent(
    name=files.AGENT,
    title="Codex",
    call_of=tools.call_of,
    files=files.GUARDED,
    events=events,
    conversations=conversations,
    logs=logs,
    registration=registration,
    instructions=files.INSTRUCTIONS,
    last_step=files.TRUSTING,
)

"""GitHub Copilot CLI's side of the agent interface."""

from hook.agents.copilot import conversations, events, files, logs, registration, tools
from hook.interface import Agent

COPILOT = Agent(
    name=files.AGENT,
    title="GitHub Copilot CLI",
    call_of=tools.call_of,
    files=files.GUARDED,
    events=events,
    conversations=conversations,
    logs=logs,
    registration=registration,
    instructions=files.INSTRUCTIONS,
    last_step="Restart open Copilot sessions. With --allow-all, only sayso's prompts are left.",
)

"""Gemini CLI's side of the agent interface."""

from hook.agents.gemini import conversations, events, files, logs, registration, tools
from hook.interface import Agent

GEMINI = Agent(
    name=files.AGENT,
    title="Gemini CLI",
    call_of=tools.call_of,
    files=files.GUARDED,
    events=events,
    conversations=conversations,
    logs=logs,
    registration=registration,
    instructions=files.INSTRUCTIONS,
    added_folders=files.added_folders,
    settings_take_comments=True,
    last_step="Trust each project when Gemini CLI asks: in a folder that it does not trust, it runs no hook.",
)

"""Claude Code's side of the agent interface."""

from hook.agents.claude import conversations, events, files, logs, registration, tools
from hook.interface import Agent

CLAUDE = Agent(
    name=logs.AGENT,
    title="Claude Code",
    call_of=tools.call_of,
    files=files.GUARDED,
    events=events,
    conversations=conversations,
    logs=logs,
    registration=registration,
    instructions=files.INSTRUCTIONS,
    added_folders=files.added_folders,
    project_of=logs.project_of,
    is_printed=events.is_printed,
    skips_prompts=True,
    greeted=events.greeted,
    with_notice=events.with_notice,
    status_key="statusLine",
    shell_variable="CLAUDECODE",
    session_variable="CLAUDE_CODE_SESSION_ID",
)

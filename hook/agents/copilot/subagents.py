"""Which conversation a subagent works for. Its events name only its parent, which may be a subagent too."""

from pathlib import Path

from hook.agents.copilot.files import TRANSCRIPT
from hook.jsonl import Tail
from hook.limits import MAX_CONVERSATIONS

_MOST_SUBAGENTS = 4096
_conversations: dict[tuple[Path, str], str] = {}  # by the folder of all conversations and a subagent's id


def conversation_of(sessions: Path, subagent: str, parent: str) -> str:
    """The conversation's id. If none is found, the parent's, which has no transcript and so allows nothing."""
    if found := _conversations.get((sessions, parent)) or _recorded_in(sessions, parent):
        if len(_conversations) >= _MOST_SUBAGENTS:
            _conversations.clear()
        _conversations[sessions, subagent] = _conversations[sessions, parent] = found
    return found or parent


def _recorded_in(sessions: Path, agent: str) -> str:
    """The conversation that this agent leads, or else the recent one that holds its records."""
    if (sessions / agent).is_dir():
        return agent
    recent = sorted(sessions.glob(f"*/{TRANSCRIPT}"), key=lambda path: path.stat().st_mtime, reverse=True)
    for path in recent[:MAX_CONVERSATIONS]:
        if any(record.get("agentId") == agent for _, record in Tail(path).news()):
            return path.parent.name
    return ""

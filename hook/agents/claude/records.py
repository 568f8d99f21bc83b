"""The shapes that transcript records share. Any field may be missing or hold another type."""

from hook.agents.claude.tools import call_of
from hook.conversation.happenings import Use
from hook.jsonl import Json, mapping, mappings, string


def prompt_id(record: Json) -> str:
    """The id that the record's prompt was submitted under. A fork overwrites `promptId` in all that it copies."""
    return string(record, "turnPromptId") or string(record, "promptId")


def blocks(record: Json) -> list[Json]:
    content = mapping(record, "message").get("content")
    return [{"type": "text", "text": content}] if isinstance(content, str) else mappings(content)


def texts(content: object) -> list[str]:
    """The text in a message, a tool result or a queued prompt: a string or a list of blocks."""
    if isinstance(content, str):
        return [content]
    return [string(block, "text") for block in mappings(content) if block.get("type") == "text"]


def unwrapped(record: Json) -> Json:
    """A subagent's record out of the `progress` record that older clients wrap it in. Any other record as it is."""
    if record.get("type") != "progress" or not (inner := mapping(mapping(record, "data"), "message")):
        return record
    return {key: record.get(key) for key in ("cwd", "gitBranch", "timestamp")} | inner | {"isSidechain": True}


def uses(record: Json) -> list[Use]:
    record = unwrapped(record)
    if record.get("type") != "assistant":
        return []
    return [
        Use(
            string(block, "id"),
            call_of(string(block, "name"), mapping(block, "input"), string(record, "cwd")),
            subagent=bool(record.get("isSidechain")),
            time=string(record, "timestamp"),
        )
        for block in blocks(record)
        if block.get("type") == "tool_use"
    ]

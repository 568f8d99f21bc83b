"""The shapes that transcript records share. Any field may be missing or hold another type."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from effects.call import Call

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Use:
    """A tool call as a transcript records it."""

    id: str
    call: Call
    mode: str = ""  # the permission mode, once a session has filled it in
    subagent: bool = False
    time: str = ""

    @property
    def epoch(self) -> float:
        try:
            return datetime.fromisoformat(self.time).timestamp()
        except ValueError:
            return 0.0


def string(source: Json, key: str) -> str:
    value = source.get(key)
    return value if isinstance(value, str) else ""


def mapping(source: Json, key: str) -> Json:
    value = source.get(key)
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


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
            Call(string(block, "name"), mapping(block, "input"), string(record, "cwd")),
            subagent=bool(record.get("isSidechain")),
            time=string(record, "timestamp"),
        )
        for block in blocks(record)
        if block.get("type") == "tool_use"
    ]

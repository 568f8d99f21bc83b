"""What a tool's recorded output says about how the call ended."""

import re
from typing import NamedTuple

from hook.conversation.happenings import Outcome
from hook.jsonl import mapping, mappings, parse_line, string

_HEADER = re.compile(r"(?:(?:Chunk ID|Wall time|Process|Exit code|Original token|Total output)[: ].*\n){1,6}Output:\n")
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d+)$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_REFUSAL = re.compile(r"(?:Command|Tool call) blocked by \w+ hook|unsupported (?:custom tool )?call|failed to parse f")
_REJECTION = re.compile(r"(?:^(?:exec command|patch) |Rejected\(\\?\")rejected by user(?! approval)")
_FAILURE = re.compile(r"\w+ (?:verification )?failed|aborted by user|patch rejected|execution error")


class Result(NamedTuple):
    outcome: Outcome
    output: str
    process: str = ""  # the id under which the command is still running


def text_of(content: object) -> str:
    """The text in a message or an output: a string or a list of parts."""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in mappings(content) if isinstance(part.get("text"), str))


def result_of(text: str) -> Result:
    """Only Codex's own words, which come before a program's, are read for the outcome."""
    if header := _HEADER.match(text):
        status, running = _EXIT.search(header[0]), _RUNNING.search(header[0])
        outcome: Outcome = "failed" if status and status[1] != "0" else "ran"
        return Result(outcome, text[header.end() :], running[1] if running else "")
    for wrapped in parse_line(text.encode()) if text.startswith('{"output":') else ():
        return Result("failed" if mapping(wrapped, "metadata").get("exit_code") else "ran", string(wrapped, "output"))
    if _REFUSAL.match(text):
        return Result("refused", text)
    if text.startswith(("exec", "patch")) and _REJECTION.search(text):
        return Result("rejected", text)
    return Result("failed" if _FAILURE.match(text) else "ran", text)

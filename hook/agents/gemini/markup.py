"""Tell the user's own words from what the client puts into a user-role message."""

import re
from collections.abc import Iterable
from hashlib import sha256

from hook.jsonl import mappings, string

_FILES = "\n--- Content from referenced files ---"
_HOOK_CONTEXT = re.compile(r"<hook_context>[^<]*</hook_context>")  # the client escapes the brackets inside
_HINT = re.compile(r"User steering update:\n<user_input>\n(.*)\n</user_input>", re.DOTALL)
_NOTICES = (
    "<session_context>",
    "<state_snapshot>",
    "<scratchpad>",
    "[System",
    "### [System Note",
    "System: ",
    "Background execution update:",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "I ran the following shell command:\n```",
    "User has manually exited Plan Mode.",
    "User steering update:",
)
_NUDGE = "Please continue."
_MENTION_OR_MARK = re.compile(r"@(?:\\.|\S)*|\W")


def texts(content: object) -> list[str]:
    """The text parts of a message's content, without the model's thoughts."""
    if isinstance(content, str):
        return [content]
    return [text for part in mappings(content) if not part.get("thought") and (text := string(part, "text"))]


def submitted(text: str) -> str:
    """A prompt without the files and hook output that the client joins to it."""
    return _HOOK_CONTEXT.sub("", text.partition(_FILES)[0]).strip()


def is_notice(text: str) -> bool:
    """Whether the client wrote this in the user's name."""
    return text.startswith(_NOTICES) or text == _NUDGE


def hints(parts: Iterable[str]) -> list[str]:
    """What the client says was typed while the agent worked."""
    return [found[1] for part in parts if (found := _HINT.match(part))]


def ends_with(prompt: str, argument: str) -> bool:
    """Whether the prompt ends with the argument. The client respells the files that an argument mentions."""
    return bool(argument.strip()) and _MENTION_OR_MARK.sub("", prompt).endswith(_MENTION_OR_MARK.sub("", argument))


def prompt_id(session: str, text: str) -> str:
    """A name that a prompt's event and its record share. The client gives it none."""
    return sha256(f"{session} {submitted(text)}".encode(errors="replace")).hexdigest()[:24]

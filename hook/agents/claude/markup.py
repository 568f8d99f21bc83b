"""Tell the user's own words from what the client puts into a user-role message."""

from collections.abc import Iterable

from hook.jsonl import Json, mapping, string

# These hold other people's text, which may imitate the closing tag, so each reaches to its last one.
_CARRIERS = (
    *(
        "task-notification",
        "agent-notification",
        "bash-notification",
        "teammate-message",
        "agent-message",
        "cross-session-message",
        "channel",
    ),
    *("bash-input", "bash-stdout", "bash-stderr", "local-command-stdout", "local-command-stderr"),
    *("ide_selection", "ide_opened_file", "ide_diagnostics", "user-prompt-submit-hook", "session-start-hook"),
)
# The client or its host writes these, and may put one on each side of the user's words.
_NOTES = ("system-reminder", "local-command-caveat", "system_instruction", "system-instruction")
_CAVEATS = ("<local-command-caveat>", "Caveat: The messages below")
_INTERRUPTION = "[Request interrupted by user"
_NOTICES = (
    *_CAVEATS,
    *(f"<{tag}{end}" for tag in _CARRIERS if not tag.startswith("ide_") for end in "> "),
    _INTERRUPTION,
    "This session is being continued from",
    "Stop hook feedback:",
    "Operation stopped by hook",
    "Another Claude session sent a message",
    "Tool loaded.",
)
_USER_SOURCES = ("", "typed", "queued", "sdk", "suggestion_accepted")


def marked_human(source: Json) -> bool:
    return mapping(source, "origin").get("kind") == "human"


def marked_foreign(source: Json) -> bool:
    """Whether the client marks this record or attachment as coming from anyone but the user."""
    if source.get("isCompactSummary") or source.get("sourceToolUseID") or source.get("rowSource") == "hook":
        return True
    if string(source, "turnOrigin") not in ("", "human", "sdk") or string(source, "commandMode") not in ("", "prompt"):
        return True
    if source.get("origin"):
        return not marked_human(source)
    return string(source, "promptSource") not in _USER_SOURCES


def own_words(parts: Iterable[str], *, human: bool = False) -> str:
    """What the user wrote. Unless the client vouches for a `human`, a part that opens as a notice is all notice."""
    kept = (_without(part, _NOTES, whole=False).strip() for part in parts)
    kept = (_without(part, _CARRIERS, whole=True).strip() for part in kept if human or not part.startswith(_NOTICES))
    return "\n\n".join(filter(None, kept))


def is_caveat(text: str) -> bool:
    """Whether this announces a command that the client runs itself, such as /model."""
    return text.startswith(_CAVEATS)


def is_interruption(text: str) -> bool:
    """Whether this is the record of the user pressing Esc."""
    return text.startswith(_INTERRUPTION)


def slash_command(text: str) -> tuple[str, str] | None:
    """The name and arguments, if the text is the record of a slash command."""
    if not text.startswith(("<command-name>", "<command-message>")) or not (name := inside(text, "command-name")):
        return None
    return "/" + name.removeprefix("/"), inside(text, "command-args")


def inside(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()


def _without(text: str, tags: Iterable[str], *, whole: bool) -> str:
    if "</" not in text:
        return text
    for tag in tags:
        closing, kept, at = f"</{tag}>", [], 0
        while (start := text.find(f"<{tag}", at)) >= 0:
            end = text.rfind(closing, start) if whole else text.find(closing, start)
            if end < 0:
                break
            kept.append(text[at:start])
            at = end + len(closing)
        text = "\n".join([*kept, text[at:]])
    return text

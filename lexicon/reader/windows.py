"""Cutting a turn into the stretches that the model reads, each with the words that it may lean on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

WIDTH = 640  # characters of the user's text in one window

_SHORT_TURN = 200  # a longer turn leans less on what the agent said
_REPLY_FOR_SHORT, _REPLY_FOR_LONG = 620, 220
_LINE, _LAST_LINE = 150, 320  # characters kept of each line of a reply
_OPENING = 110
HEADING = re.compile(r"^(?:#{1,6} .{1,100}|\*\*[^*\n]{1,60}\*\*:?|[^\W\d][^\n.:]{1,40}:)[ \t\r]*$", re.MULTILINE)
_FENCED = re.compile(r"^ *```[^\n]*\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
_DECORATION = re.compile(r"\*\*|[─━═│-]{3,}")
_BREAKS = ("\n#", "\n\n", "\n", ". ", "。", ", ", " ")  # where a window may end, the best first


@dataclass(frozen=True, slots=True)
class Window:
    start: int
    end: int
    lead: str  # the end of the agent's reply or, further down a text, its opening and the heading in force


def windows(text: str, reply: str = "") -> Iterator[Window]:
    """Windows that cover the whole text, in order, and break between its largest parts."""
    opening = " ".join(text[: 2 * _OPENING].split())[:_OPENING]
    start, heading = 0, ""
    while start < len(text):
        end = _end(text, start)
        if start:
            yield Window(start, end, f"{opening} … {'' if HEADING.match(text, start) else heading}")
        else:
            yield Window(0, end, ending(reply, _REPLY_FOR_SHORT if len(text) <= _SHORT_TURN else _REPLY_FOR_LONG))
        heading = next(reversed(HEADING.findall(text[start:end])), heading)
        start = end


def ending(reply: str, length: int) -> str:
    """The end of a reply in at most this many characters. Long lines and code are cut, so that more options fit."""
    plain = _DECORATION.sub("", _FENCED.sub(lambda code: code[1][:_LINE], reply[-8 * length :]))
    *earlier, last = [" ".join(line.split()) for line in plain.splitlines() if line.strip(" |")] or [""]
    lines = [_shortened(line, _LINE) for line in earlier]
    return "\n".join([*lines, _shortened(last, _LAST_LINE if earlier else length)])[-length:]


def _shortened(line: str, length: int) -> str:
    return line if len(line) <= length else f"{line[: length // 2]}…{line[-length // 2 :]}"


def _end(text: str, start: int) -> int:
    if len(text) - start <= WIDTH:
        return len(text)
    for mark in _BREAKS:
        if (at := text.rfind(mark, start + WIDTH // 2, start + WIDTH)) >= 0:
            return at + len(mark.rstrip("#"))
    return start + WIDTH

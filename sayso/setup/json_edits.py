"""Changing the values in a JSON text that has comments. Every comment is kept, and all text around unchanged values."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from hook.json_comments import blanked, comments_in

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[\s\ufeff]*")
_GONE = object()


class _Member(NamedTuple):
    """An item of a list or a pair of an object, with its offsets in the text."""

    key: str
    value: Any
    start: int  # of its key, if it has one
    value_start: int
    value_end: int
    comma: int | None


@dataclass(frozen=True, slots=True)
class _Document:
    text: str
    bare: str  # with its comments blanked
    indent: str

    def skip(self, at: int) -> int:
        return space.end() if (space := _SPACE.match(self.bare, at)) else at

    def changed(self, start: int, new: Any, depth: int) -> str:
        """The text of the value at `start`, changed to stand for `new`."""
        old, end = _DECODER.raw_decode(self.bare, start)
        if old == new:
            return self.text[start:end]
        if isinstance(old, dict | list) and type(old) is type(new):
            return self._container(start, end - 1, new, depth + 1)
        return self._joined([*self._comments(start, end, depth), self._spelled(new, depth)])

    def _container(self, opening: int, closing: int, new: Any, depth: int) -> str:
        members = list(self._members(opening, closing))
        wanted, added = _paired(members, new)
        pieces, at = [self.text[opening]], opening + 1
        for member, value in zip(members, wanted, strict=True):
            end = member.comma or member.value_end
            if value is _GONE:
                pieces += [self.text[at : member.start].rstrip(), *self._comments(member.start, end, depth)]
            else:
                changed = self.changed(member.value_start, value, depth)
                pieces += [self.text[at : member.value_start], changed, self.text[member.value_end : end], ","]
            at = end + bool(member.comma)
        last_comments = self.text[at:closing].rstrip()
        pieces.append(last_comments)
        for label, value in added:
            pieces += [self._line(depth) + label + self._spelled(value, depth), ","]
        if "," in pieces:
            del pieces[-1 - pieces[::-1].index(",")]
        margin = self.text[at + len(last_comments) : closing]
        margin = self._line(depth - 1) if added and not members and "\n" not in margin else margin
        return self._joined([*pieces, margin + self.text[closing]])

    def _members(self, opening: int, closing: int) -> Iterator[_Member]:
        start = self.skip(opening + 1)
        while start < closing:
            key, value_start = "", start
            if self.bare[opening] == "{":
                key, key_end = _DECODER.raw_decode(self.bare, start)
                value_start = self.skip(self.skip(key_end) + 1)
            value, value_end = _DECODER.raw_decode(self.bare, value_start)
            after = self.skip(value_end)
            yield _Member(key, value, start, value_start, value_end, after if after < closing else None)
            start = self.skip(after + 1)

    def _comments(self, start: int, end: int, depth: int) -> list[str]:
        return [self._line(depth) + comment for comment in comments_in(self.text[start:end])]

    def _spelled(self, value: Any, depth: int) -> str:
        return json.dumps(value, indent=self.indent, ensure_ascii=False).replace("\n", self._line(depth))

    def _line(self, depth: int) -> str:
        return ("\r\n" if "\r\n" in self.text else "\n") + self.indent * depth

    def _joined(self, pieces: list[str]) -> str:
        """The pieces in a row, with a line break wherever a `//` comment would swallow the next."""
        parts, in_comment = [], False
        for piece in filter(None, pieces):
            needs_break = in_comment and not piece.lstrip(" \t").startswith(("\r", "\n"))
            parts.append(self._line(0) + piece if needs_break else piece)
            in_comment = blanked(f"{piece}x").endswith(" ")
        return "".join(parts)


def edited(text: str, values: Any, indent: str) -> str:
    """`text` is valid JSON but for its comments, or holds only comments. New values are indented by `indent`."""
    if not blanked(text).lstrip("\ufeff").strip():
        text += "{}\n" if text.endswith("\n") else "\n{}\n"
    document = _Document(text, blanked(text), indent)
    start, end = document.skip(0), len(document.bare.rstrip())
    return text[:start] + document.changed(start, values, 0) + text[end:]


def _paired(members: list[_Member], new: Any) -> tuple[list[Any], list[tuple[str, Any]]]:
    """What each member becomes, and the values to add after them, each with the text of its key."""
    if isinstance(new, dict):
        keys = {member.key for member in members}
        added = [(f"{json.dumps(key, ensure_ascii=False)}: ", value) for key, value in new.items() if key not in keys]
        return [new.get(member.key, _GONE) for member in members], added
    old, left, wanted = [member.value for member in members], list(new), []
    for number, value in enumerate(old):
        is_gone = not left or (left[0] != value and left[0] in old[number:])
        wanted.append(_GONE if is_gone else left.pop(0))
    return wanted, [("", value) for value in left]

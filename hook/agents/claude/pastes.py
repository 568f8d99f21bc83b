"""The stretches of a user's message that may be somebody else's: pasted, piped in, or relayed by the client's host."""

import re
from collections.abc import Iterator
from itertools import islice

Stretches = list[tuple[str, bool]]  # a text in order, each part with whether it is the user's own

_PASTE_TAG = re.compile(r"<(/?)pasted_content\b([^<>]{0,200}+)>")
_WORD = re.compile(r"\S+")
_DIFF_COMMENTS = re.compile(r"<system-instruction>\s*+The user has added \d++ comments? to the diff")


def stretches(text: str, argument_words: int | None = None) -> Stretches:
    """The text without its paste tags. All after its first `argument_words` words was piped in."""
    if argument_words is None:
        return [part for part in _pasted(text) if part[0]]
    end = max((word.end() for word in islice(_WORD.finditer(text), argument_words)), default=0)
    return [part for part in ((text[:end], True), (text[end:], False)) if part[0]]


def is_one_paste(parts: Stretches) -> bool:
    """Whether the user sent a paste with no word of their own around it."""
    return [own for text, own in parts if text.strip()] == [False]


def unvouched(parts: Stretches) -> tuple[tuple[int, int], ...]:
    """The character ranges, in the joined text, of the parts that are not the user's own."""
    ranges, at = [], 0
    for text, own in parts:
        if not own:
            ranges.append((at, at + len(text)))
        at += len(text)
    return tuple(ranges)


def diff_comments(message: str) -> Stretches:
    """The review comments that Conductor relays. The user wrote them, or picked them from a reviewer's."""
    found = _DIFF_COMMENTS.search(message)
    listed = message[found.end() :].partition("</system-instruction>")[0] if found else ""
    return [("\n\n" + comment.rpartition('"')[0], False) for comment in listed.split('\nUser comment: "')[1:]]


def _pasted(text: str) -> Iterator[tuple[str, bool]]:
    """A paste ends at the closing tag with its own id. A tag with no partner takes in all that it could have held."""
    at, opening = 0, None
    for tag in _PASTE_TAG.finditer(text):
        closes, attributes = tag.groups()
        if opening is None or (closes and attributes == opening):
            yield text[at : tag.start()], not closes
            at, opening = tag.end(), None if closes else attributes
    yield text[at:], opening is None

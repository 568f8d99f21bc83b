"""The `//` and `/* */` comments that some agents allow in their JSON settings."""

import re

_STRING_OR_COMMENT = re.compile(r'"(?>(?:[^"\\]|\\.)*)"?|(//[^\r\n]*|/\*.*?(?:\*/|\Z))', re.DOTALL)


def blanked(text: str) -> str:
    """The text with spaces in place of its comments. All else keeps its offset and its line."""
    return _STRING_OR_COMMENT.sub(lambda found: re.sub(r"[^\n]", " ", found[1]) if found[1] else found[0], text)


def comments_in(text: str) -> list[str]:
    return list(filter(None, _STRING_OR_COMMENT.findall(text)))

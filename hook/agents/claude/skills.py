"""The bodies of slash commands and skills: which of their text is their author's."""

import re
from collections.abc import Iterable

# What the client leaves in place of inline shell that a hook stopped. It quotes the hook's reason.
_NOT_RUN = re.compile(r"\[not run: (?:[^\n]*\]|[^\]]*+\]?)")
_DISTINCT = 40  # characters from which a text is no part of another sentence by chance


def authored(body: str, inserted: Iterable[str] = ()) -> tuple[str, bool]:
    """The body less the hooks' messages and the `inserted` arguments, and whether those could all be taken out."""
    body, is_clean = _NOT_RUN.sub("", body), True
    for text in filter(None, map(str.strip, inserted)):
        start, marker, arguments = body.partition("\nARGUMENTS: ")
        if text in arguments:
            body = start + marker + arguments.replace(text, "", 1)
        elif len(text) >= _DISTINCT and body.count(text) == 1:
            body = body.replace(text, "")
        else:
            is_clean = False
    return body, is_clean

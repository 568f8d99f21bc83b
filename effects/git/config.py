"""Reads git's configuration files."""

import re
from collections.abc import Iterator

from effects.git.repo import config_key

_ENTRY = re.compile(
    r"""
    \[ \s* (?P<section>[\w.-]+) (?: \s+ "(?P<subsection>(?>(?:[^"\\\n]|\\.)*))" )? \s* \]
    | [#;] [^\n]*
    | (?P<name>[A-Za-z][\w-]*+) [ \t]*+ (?: = (?P<value> (?>(?: "(?>(?:[^"\\\n]|\\.)*)" | \\. | [^\n#;] )*) ) )?
    """,
    re.VERBOSE | re.DOTALL,
)
_QUOTING = re.compile(r'"|\\(.)', re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "\n": "", None: ""}


def entries(text: str) -> Iterator[tuple[str, str]]:
    """Each key with its value, in order."""
    section = ""
    for match in _ENTRY.finditer(text.replace("\r\n", "\n")):
        if match["section"]:
            section = match["section"] + (f".{match['subsection']}" if match["subsection"] else "")
        elif match["name"]:
            value = "true" if match["value"] is None else match["value"].strip()
            yield config_key(f"{section}.{match['name']}"), _QUOTING.sub(lambda m: _ESCAPES.get(m[1], m[1]), value)

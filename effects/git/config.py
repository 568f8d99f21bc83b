"""Reads git's configuration from its files and from the environment."""

import re
from collections.abc import Iterator, Mapping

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
_PARAMETER = re.compile(r"'([^'=]+)(?:=([^']*))?'(?:='([^']*)')?")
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


def environment_entries(env: Mapping[str, str | None]) -> Iterator[tuple[str, str]]:
    for name, key in env.items():
        if key and name.startswith("GIT_CONFIG_KEY_"):
            yield config_key(key), env.get(name.replace("KEY", "VALUE")) or ""
    for key, joined, apart in _PARAMETER.findall(env.get("GIT_CONFIG_PARAMETERS") or ""):
        yield config_key(key), joined or apart or "true"


def is_true(value: str) -> bool:
    """Git's truth: a word for yes in any case, or any number but zero. A value that is hidden may be either."""
    return not re.fullmatch(r"|false|no|off|[+-]?0+[kmg]?", value.strip().lower())

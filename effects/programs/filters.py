"""The filters that a selector may end in, as `$1:package` does. One that gives "" drops the value."""

import posixpath
import re
from collections.abc import Callable

from effects.programs.addresses import host_of, is_local
from effects.programs.matching import fits
from effects.programs.words import words
from effects.text import known

_PACKAGE = re.compile(r"(?:npm:)?(@?[\w./-]++)(?:[@=<>~!^\[:;, ].*)?", re.DOTALL)
_NUMBER = re.compile(r"[#!]?(\d+)|.*/(?:pull|issues|merge_requests|runs)/(\d+)(?:[/#?].*)?")


def package_name(requirement: str) -> str:
    """A requirement less its version and extras: `httpx` for `httpx[http2]>=0.27`."""
    found = None if "://" in requirement or requirement.startswith("github:") else _PACKAGE.fullmatch(requirement)
    return found[1] if found else requirement


def _number(text: str) -> str:
    found = _NUMBER.fullmatch(text[:500])
    return found[1] or found[2] if found else "" if known(text) else text


def _daemon(address: str) -> str:
    """The machine that a container engine's address or context stands for, or "" for this one."""
    host = "" if address.startswith(("unix:", "npipe:", "fd:")) else host_of(address)
    return "" if is_local(host) or fits("|".join(words("containers")["local_contexts"]), host) else host


def _part(pattern: str) -> Callable[[str], str]:
    return lambda text: found[1] if (found := re.match(pattern, text, re.DOTALL)) else ""


FILTERS: dict[str, Callable[[str], str]] = {
    "package": package_name,
    "version": _part(r".[^@]*@(.+)"),
    "stem": _part(r"(.+?)(?:-\d.*|$)"),  # of a built package's file name
    "image": _part(r"(?:.*/)?([^:@/]+)"),
    "number": _number,
    "word": lambda text: "" if _number(text) else text,
    "ticket": _part(r"([A-Za-z]\w*-\d+)$"),
    "repo": _part(r"https?://[^/]+/([^/]+/[^/#?]+)"),
    "host": host_of,
    "dotted": _part(r"([\w-]+(?:\.[\w-]+)+)$"),  # a host's full name, and not a container's
    "daemon": _daemon,
    "port": _part(r"(?:.*:)?(\d+)/?$"),
    "listener": lambda text: f":{text.partition('/')[0]}",  # the process on a port
    "url": lambda text: text if "://" in text else "",
    "dsn": _part(r"(.*(?:host=|dbname=|@tcp\().*)"),
    "local": lambda text: "" if "://" in text or text == "-" else text,
    "device": _part(r"(/dev/.+)"),
    "glob": lambda text: text if "*" in text else "",
    "base": lambda text: posixpath.basename(text.rstrip("/")),
    "parent": lambda text: posixpath.dirname(text.rstrip("/")) or ("/" if text.startswith("/") else "."),
    "unit": lambda text: posixpath.basename(text).removesuffix(".service").removesuffix(".plist"),
    "type": lambda text: text.partition("/")[0],
    "member": lambda text: text.partition("/")[2],
    "left": _part(r"([^:]*):"),
    "key": lambda text: text.partition("=")[0],
    "value": lambda text: text.partition("=")[2],
    "plain": lambda text: "" if "=" in text else text,
    "identifier": _part(r"((?!ami-)[a-z]+-[a-f\d]+)$"),  # of something in a cloud, such as i-0abc
    "typed": lambda text: "" if text.lower() in words("terminal")["keys"] or text[:2] == "C-" else text,
}

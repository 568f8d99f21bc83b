"""Which secrets are left when a program picks lines out of a file of settings."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from effects.data import listed
from effects.programs.secrets import is_plain_name, is_setting, is_whole, named, part_of
from effects.run_state import StatefulActor
from effects.text import Origin, hole, known, labels, traces
from effects.variables import is_secret_name

_ASSIGNMENT = re.compile(r"[ \t]*+(?:export ++)?(\w++) *+=.*")
_REMARK = re.compile(r"[ \t]*+(?:#[^=:\d]*)?")
# What may stand before and after a variable's name in a pattern that fits no other variable.
_BEFORE = re.compile(r"\(\?<=|\^|\\?\(export ?\+?\\?\)\\?\?|export |\\[sb<]\*?|\[\[:space:\]\]\*")
_AFTER = re.compile(r"=[^|]*|\\[b>]|\\s\*|\\?[()]")
_NAME_PART = (
    r"(?:\w|\\w|\\?[+?]|\*|\[(?:A-Z|a-z|0-9|\[:(?:alnum|alpha|upper):\]|[_.])+\]|\[\^[^\]=-]*+=[^\]-]*+\]|\([\w|]++\))"
)
_ONLY_NAMES = re.compile(rf"\^(?>{_NAME_PART}+)(?:=|\(\?==\))?|\w\w++(?:\[[\w-]++\][*+])?=|\w++")
_NAME = re.compile(r"[A-Za-z_]\w*")
_WORD = re.compile(r"(?<!\\)[A-Za-z]{2}")
_BRACKETS = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]")


def picked(
    process: StatefulActor,
    content: str,
    patterns: Sequence[str],
    expression: re.Pattern[str] | None,
    files: Sequence[str],
) -> str:
    """The secrets among the lines of `content` that fit the patterns, which are `expression` if that can be told.

    `files` are those that it was read from, and none if it came through a pipe.
    """
    if not _WORD.search(_BRACKETS.sub("", "".join(patterns))):
        return traces(content)  # `grep .` and `grep '^[^#]'` leave it whole
    names = [name for pattern in patterns for name in _names(pattern)]
    files, found = files or _files_of_cat(process), []
    for label in dict.fromkeys(labels(content, Origin.SECRET)):
        chosen = _chosen(process, label, names, expression, files)
        found += [named(label, name) if name else part_of(hole(label, Origin.SECRET)) for name in chosen]
    others = (hole(label, origin) for origin in (Origin.FETCHED, Origin.DECODED) for label in labels(content, origin))
    return "".join((*dict.fromkeys(found), *others))


def picked_variable(process: StatefulActor, content: str, pattern: str, files: Sequence[str]) -> str:
    """As `picked`, for a pattern in a dialect that is not evaluated."""
    if not labels(content, Origin.SECRET):
        return content
    names = list(_names(pattern))
    start = r"^\W*(?:export +)?" if pattern.startswith("^") and len(names) == 1 else ""
    expression = re.compile(start + "|".join(names)) if all(names) else None
    return picked(process, content, [pattern], expression, files) or hole("line")


def leaves_only_names(content: str, patterns: Sequence[str]) -> bool:
    """Whether the content's secrets are lines of settings, in which each pattern matches no more than the name."""
    return all(map(is_setting, labels(content, Origin.SECRET))) and all(map(_ONLY_NAMES.fullmatch, patterns))


def _chosen(
    process: StatefulActor, path: str, names: Sequence[str], expression: re.Pattern[str] | None, files: Sequence[str]
) -> list[str]:
    """The variables of one file that are picked, with "" for lines that cannot be told."""
    if not (is_whole(path) and path.startswith(("/", "~"))):
        return [""]
    text = process.text(path)
    if not (_is_unchanged(path, files) and known(text or "")):
        return [name if name.isupper() and not is_plain_name(name) else "" for name in names]
    if text is None or expression is None or not process.run_state.has_only_read:
        return [name if name.isupper() or is_plain_name(name) else "" for name in names]
    lines = filter(expression.search, text.removeprefix("\ufeff").splitlines())
    settings = (_ASSIGNMENT.fullmatch(line) for line in lines if not _REMARK.fullmatch(line))
    seeks_secret = any(is_secret_name(f"A_{word}") for word in _NAME.findall(expression.pattern))
    # What the session has only added to may hold more than can be read.
    unseen = [name for name in names if is_secret_name(name) or is_plain_name(name)]
    doubt = [""] * (seeks_secret and not any(map(is_secret_name, unseen)))
    return [each[1] if each else "" for each in settings] or [*unseen, *doubt]


def _names(pattern: str) -> Iterator[str]:
    """The variable's name in each alternative of a pattern, or "" where it is not just one."""
    for alternative in re.split(r"\\?\||\n", _BEFORE.sub("", pattern)):
        name = _AFTER.sub("", alternative)
        is_name = _NAME.fullmatch(name) and not re.search(r"\w\\?\(|\)\w", alternative.partition("=")[0])
        yield name if is_name and ("=" in alternative or is_secret_name(name) or is_plain_name(name)) else ""


def _files_of_cat(process: StatefulActor) -> Sequence[str]:
    """The files whose text, line for line, the command before this one piped in."""
    before = process.run_state.history[-2:-1]
    return before[0][1:] if before and before[0][:1] == ("cat",) else ()


def _is_unchanged(path: str, files: Sequence[str]) -> bool:
    """Whether the lines of this dotenv file come straight from it."""
    name = posixpath.basename(path)
    is_read = any(file.endswith(name) or fnmatchcase(name, posixpath.basename(file)) for file in files)
    return is_read and listed("paths/places", "dotenv", name) and not any(file.startswith("-") for file in files)

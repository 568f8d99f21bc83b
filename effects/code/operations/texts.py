"""Computing with text and paths."""

import json
import posixpath
import shlex
from contextlib import suppress
from pathlib import PurePosixPath

from effects.code import operators
from effects.code.limits import MAX_DATA_ITEMS
from effects.code.runtime import Runtime
from effects.code.values import (
    UNKNOWN,
    WILD,
    Names,
    Value,
    combinations,
    concatenate,
    derived,
    is_plain,
    one_of,
    piece,
    text_of,
)
from effects.limits import TEXT_LENGTH
from effects.text import Origin, hole, known, known_prefix, labels

_MAX_JSON = 4_000  # characters; more is data, not configuration
_TESTS = ("startswith", "endswith", "__contains__")
_ASSIGNMENT_SIGNS = ("=", ":")


def same(runtime: Runtime, value: Value) -> Value:
    return value


def text(runtime: Runtime, value: Value) -> Value:
    return text_of(value)


def derive(runtime: Runtime, value: Value) -> str:
    return derived(value)


def decode(runtime: Runtime, value: Value) -> str:
    return derived(value, hole("decoded text", Origin.DECODED))


def method(runtime: Runtime, value: Value, name: str, args: Value = ()) -> Value:
    """One of Python's own string methods."""
    if isinstance(value, str) and known(value) and all(map(is_plain, args)):
        with suppress(TypeError, ValueError):
            return getattr(value, name)(*args)
    if name in _TESTS:
        return UNKNOWN
    if isinstance(value, str) and name.endswith("strip"):
        return getattr(value, name)() if not args else value
    return derived(value)


def replace(runtime: Runtime, value: Value, old: Value, new: Value, count: Value = None) -> Value:
    if not (isinstance(old, str) and isinstance(new, str) and known(old) and old):
        return rewrite(runtime, value, new)
    value = text_of(value)
    if value.count(old) * len(new) > TEXT_LENGTH:
        return derived(value, new)
    return value.replace(old, new, count if isinstance(count, int) else -1)


def rewrite(runtime: Runtime, value: Value, new: Value = None) -> Value:
    """A replacement by pattern. In a listed path it changes the name and leaves the folder."""
    value = text_of(value)
    if WILD in value and "\n" not in value:
        return posixpath.join(posixpath.dirname(known_prefix(value)), WILD)
    return derived(value, new)


def split(runtime: Runtime, value: Value, separator: Value = None, count: Value = None) -> Value:
    value = text_of(value)
    if labels(value, Origin.SECRET) and separator in _ASSIGNMENT_SIGNS:
        return [UNKNOWN, piece(value)]  # a variable's name is no secret
    if not isinstance(separator, str | None) or separator == "" or not known(separator or ""):
        return derived(value)
    pieces = value.split(separator, count if isinstance(count, int) else -1)
    # An unknown piece may itself be several, so only what was split out of a command or a listing is kept.
    usable = known(value) or (separator in (None, " ", "\n", "\0") and any(map(known_prefix, pieces)))
    return (
        [piece for piece in pieces if piece or known(value)]
        if usable and len(pieces) <= MAX_DATA_ITEMS
        else derived(value)
    )


def lines(runtime: Runtime, value: Value) -> Value:
    return split(runtime, text_of(value).removesuffix("\n"), "\n")


def words(runtime: Runtime, value: Value) -> Value:
    with suppress(ValueError):
        return shlex.split(text_of(value))
    return derived(value)


def quote(runtime: Runtime, value: Value) -> str:
    return " ".join(shlex.quote(text_of(item)) for item in (value if isinstance(value, list | tuple) else [value]))


def join(runtime: Runtime, items: Value, separator: Value) -> Value:
    if not isinstance(items, list | tuple) or not items:
        return derived(items)
    return concatenate([piece for item in items for piece in (separator, item)][1:])


def braces(runtime: Runtime, template: Value, args: list[Value], named: Names) -> Value:
    return operators.interpolate(operators.BRACE_FIELD, text_of(template), args, named)


def percents(runtime: Runtime, template: Value, args: list[Value]) -> Value:
    return operators.interpolate(operators.PERCENT_FIELD, text_of(template), args, {})


def from_json(runtime: Runtime, value: Value) -> Value:
    value = text_of(value)
    if known(value) and len(value) <= _MAX_JSON:
        with suppress(ValueError):
            return json.loads(value)
    return derived(value)


def to_json(runtime: Runtime, value: Value) -> str:
    with suppress(TypeError, ValueError):
        return json.dumps(value, default=text_of, ensure_ascii=False)
    return derived(value)


def path(runtime: Runtime, parts: list[Value], restart: bool = True, absolute: bool = False) -> Value:
    """Parts joined into a path. With `restart`, an absolute part drops the parts before it."""

    def joined(texts: list[str]) -> str:
        result = posixpath.join(*texts) if restart else "/".join(filter(None, texts))
        # An unknown start may itself be absolute.
        return posixpath.normpath(posixpath.join(runtime.cwd, result)) if absolute and known_prefix(result) else result

    return one_of(joined([text_of(part) for part in picked] or ["."]) for picked in combinations(parts))


def beside(runtime: Runtime, value: Value, base: Value) -> Value:
    """A URL or path relative to another."""
    value = text_of(value)
    if base is None or "://" in value:
        return value
    scheme, mark, rest = text_of(base).rpartition("://")
    if mark and (value.startswith("/") or "/" not in rest):
        return f"{scheme}://{rest.partition('/')[0]}/{value.lstrip('/')}"
    return scheme + mark + posixpath.join(posixpath.dirname(rest), value)


def expand_home(runtime: Runtime, value: Value, absolute: bool = False, base: Value = None) -> Value:
    value = text_of(value)
    expanded = runtime.actor.home + value[1:] if value == "~" or value.startswith("~/") else value
    return path(runtime, [base or "", expanded], absolute=True) if absolute else expanded


def parent(runtime: Runtime, value: Value) -> Value:
    value = text_of(value)
    if "/" not in value and not known(value):
        return derived(value)
    return posixpath.dirname(value.rstrip("/") or "/") or "."


def parents(runtime: Runtime, value: Value) -> Value:
    return tuple(map(str, PurePosixPath(value).parents)) if isinstance(value, str) and known(value) else UNKNOWN


def part(runtime: Runtime, value: Value, name: str) -> Value:
    """The name, stem or suffix of a path."""
    if not isinstance(value, str):
        return derived(value)
    found: str = getattr(PurePosixPath(value), name, UNKNOWN)
    return found if known(value) or (found and WILD in value) else derived(value)


def with_part(runtime: Runtime, value: Value, name: str, new: Value) -> str:
    old = PurePosixPath(text_of(value))
    if "/" not in str(old) and not known_prefix(str(old)) and WILD not in str(old):
        return derived(value)
    renamed = {"with_suffix": old.stem + text_of(new), "with_stem": text_of(new) + old.suffix}
    return posixpath.join(old.parent, renamed.get(name, text_of(new)))


def split_extension(runtime: Runtime, value: Value) -> Value:
    return list(posixpath.splitext(text_of(value)))


def relative(runtime: Runtime, value: Value, start: Value) -> Value:
    value, start = text_of(value), text_of(start or runtime.cwd).rstrip("/") + "/"
    return value.removeprefix(start) if value.startswith(start) or not value.startswith("/") else derived(value)

"""A cmdlet and its parameters as the command that does the same."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, NamedTuple

from effects.shell.powershell.values import (
    UnreadError,
    Value,
    computed,
    facts,
    is_listed,
    listed,
    output_of,
    printed,
    single,
    text_of,
    words_of,
)

_OTHER_DRIVE = re.compile(r"'?(?!https?:)\w+:")  # env:, hklm:, and c:name with no slash
_GROUPS = ("looking", "passing", "reshaping", "counting", "showing")
_PIPED = output_of("cat")


class Argument(NamedTuple):
    value: Value
    parameter: str = ""  # its name in lower case, if it is written as one


def is_cmdlet(name: str) -> bool:
    return name in _entries() or any(is_listed(group, name) for group in _GROUPS)


def as_command(name: str, arguments: Sequence[Argument], *, piped: bool, piped_files: bool) -> str:
    """Raises UnreadError for a parameter that is not known, since it may change what the cmdlet does."""
    values = [each.value for each in arguments if not each.parameter]
    if name in _entries():
        return _translated(_entries()[name], arguments, piped, piped_files)
    if has_parameter(arguments, "unread_parameters"):
        raise UnreadError
    if is_listed("looking", name) and any(
        each in words_of(computed(*values)).lower() for each in listed("secret_classes")
    ):
        return "printenv"
    if is_listed("showing", name):
        return f"{{ {printed(computed(*values, _PIPED if piped else ()))} >/dev/tty; }}"
    if is_listed("passing", name) or (is_listed("counting", name) and has_parameter(arguments, "showing_parameters")):
        return f"{{ : {words_of(computed(*values))}; cat; }}"
    if is_listed("counting", name):
        return f"{{ : {words_of(computed(*values))}; wc -l; }}"
    return printed(computed(*values, _PIPED if piped and is_listed("reshaping", name) else ()))


def as_view(name: str, arguments: Sequence[Argument]) -> str:
    """A cmdlet that is not listed, and whose verb is one for looking, as an unfamiliar program's listing.

    Raises UnreadError if it may fetch a secret or a file, or reach another machine.
    """
    values = computed(*(each.value for each in arguments))
    said = f"{name} {words_of(values)}"
    if has_parameter(arguments, "unread_parameters") or re.search(facts()["beyond_a_view"], said, re.IGNORECASE):
        raise UnreadError
    return f"{{ : {words_of(values)}; {name} list; }}"


def has_parameter(arguments: Sequence[Argument], key: str) -> bool:
    """Whether one of the parameters listed under `key` is given, in full or by the start of its name."""
    return any(name.startswith(each.parameter) for each in arguments if each.parameter for name in listed(key))


def bind(
    arguments: Sequence[Argument], positional: Sequence[str], valued: Collection[str], switches: Collection[str]
) -> dict[str, Value]:
    """The value of each parameter that is given, by name, by the start of its name or by position."""
    bound: dict[str, Value] = {}
    unnamed: list[Value] = []
    pending = iter(arguments)
    for argument in pending:
        if not argument.parameter:
            unnamed.append(argument.value)
            continue
        name = _full_name(argument.parameter, {*positional, *valued, *switches})
        bound[name] = () if name in switches else next(pending, Argument(())).value
    free = [name for name in positional if name not in bound]
    if len(unnamed) > len(free):
        raise UnreadError
    return bound | dict(zip(free, unnamed, strict=False))


def _full_name(typed: str, names: set[str]) -> str:
    typed = typed if typed in names else facts()["parameter_aliases"].get(typed, typed)
    fitting = [typed] if typed in names else [name for name in names if name.startswith(typed)]
    if len(fitting) != 1 or (typed not in names and is_listed("unread_parameters", typed)):
        raise UnreadError
    return fitting[0]


def _translated(
    entries: Sequence[dict[str, Any]], arguments: Sequence[Argument], piped: bool, piped_files: bool
) -> str:
    for entry in entries:
        options, switches = entry.get("options", {}), entry.get("switches", {})
        valued = {*options, *entry.get("given", ()), *f"{entry.get('ignored', '')} {facts()['common']}".split()}
        flags = {*switches, *f"{entry.get('ignored_switches', '')} {facts()['common_switches']}".split()}
        bound = bind(arguments, entry.get("positional", "").split(), valued, flags)
        wanted = entry.get("given", {}).items()
        if all(re.fullmatch(pattern, words_of(bound.get(name, ())), re.IGNORECASE) for name, pattern in wanted):
            if piped and "piped" in entry and (piped_files or not entry.get("filters_text")):
                bound.setdefault(entry["piped"], _PIPED)
            return _command(entry, {name: single(word) for name, word in entry.get("defaults", {}).items()} | bound)
    raise UnreadError


def _command(entry: dict[str, Any], bound: dict[str, Value]) -> str:
    if any(_OTHER_DRIVE.match(item.words) for name in ("path", "destination") for item in bound.get(name, ())):
        raise UnreadError
    options = [switch for name, switch in entry.get("switches", {}).items() if name in bound]
    for name, option in entry.get("options", {}).items():
        options += (f"{option} {item.text}" for item in bound.pop(name, ()))
    fed = bound.pop(entry.get("stdin", ""), None)
    operands = [words_of(bound.pop(name, ())) for name in entry.get("operands", entry.get("positional", "")).split()]
    words = (*operands, *options) if entry.get("options_last") else (*options, *operands)
    command = " ".join((entry["command"], *words, ">/dev/null" if entry.get("silent") else ""))
    unused = text_of(computed(*bound.values()))  # their commands run all the same
    return f"{{ : {unused}; {f'{printed(fed)} | ' if fed else ''}{command}; }}"


@cache
def _entries() -> dict[str, list[dict[str, Any]]]:
    by_name: dict[str, list[dict[str, Any]]] = {}
    for entry in facts()["cmdlets"]:
        for name in entry["names"].split():
            by_name.setdefault(name, []).append(entry)
    return by_name

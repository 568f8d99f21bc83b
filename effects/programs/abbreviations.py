"""Completing the shortened options and subcommands that a program accepts."""

import re
from collections.abc import Iterable, Mapping, Sequence

from effects.programs.options import Arguments, parse
from effects.programs.schema import CONDITIONS, Behaviour, Spec

_OPTION = re.compile(r"(?<![^\s|!])-[^\s|=?]+")
_NAMING_KEYS = (*CONDITIONS, "value_options", "flags", "abbreviates")
_HUMP = re.compile(r"[A-Za-z][a-z\d]*|\*")
_CAPITAL = re.compile(r"(?<=[a-z])[A-Z]")


def parse_by(spec: Spec, argv: Sequence[str], more_options: str = "") -> Arguments:
    declared = f"{spec.get('value_options', '')} {more_options}"
    return parse(argv[1:], declared, single_dash=spec.get("single_dash", False), program=argv[0].rpartition("/")[2])


def named_options(spec: Spec) -> set[str]:
    """Every option that the spec accounts for."""
    parts: list[Behaviour] = [spec, *spec.get("rules", ())]
    values = (does.get(key, "") for does in parts for key in _NAMING_KEYS)
    return {
        name for value in values for name in _OPTION.findall(" ".join(value) if isinstance(value, list) else str(value))
    }


def spelled_out(spec: Spec, argv: Sequence[str]) -> Sequence[str]:
    """The command line as the program understands it."""
    if spec.get("abbreviates") and any(word.startswith("--") for word in argv):
        argv = _with_options(spec, argv)
    if commands := spec.get("commands"):
        argv = _with_commands(commands, parse_by(spec, argv).positions, argv)
    if tasks := spec.get("camel_tasks"):
        named = {at + 1 for at in parse_by(spec, argv).positions}
        argv = [_task(word, tasks.split()) if at in named else word for at, word in enumerate(argv)]
    return argv


def _with_commands(commands: Mapping[str, str], positions: Sequence[int], argv: Sequence[str]) -> list[str]:
    """Complete each operand for as long as the words before it, such as `composer global`, have a list of commands."""
    words, group = list(argv), argv[0].rpartition("/")[2]
    for at in positions:
        if group not in commands:
            break
        typed = _CAPITAL.sub(lambda capital: f"-{capital[0].lower()}", words[at + 1])
        words[at + 1] = _completed(typed, commands[group].split()) or words[at + 1]
        group += f" {words[at + 1]}"
    return words


def _task(typed: str, names: Iterable[str]) -> str:
    """The first task that `typed` shortens, as `pTS` and `p-t-s` do `publishToSonatype`, or else `typed` itself."""
    path, colon, short = typed.rpartition(":")
    humps = [hump.lower() for hump in _HUMP.findall(short)]
    if len(short) < 2 or "".join(humps) != short.lower().replace("-", ""):
        return typed
    for name in sorted(names, key=lambda name: len(_HUMP.findall(name)) != len(humps)):
        full = _HUMP.findall(name)
        # Two initials that stop short of a long name fit too many everyday tasks, as `cA` does `checkAll`.
        enough = len(humps) == len(full) or 3 <= len(humps) < len(full)
        if enough and all(
            whole == "*" or whole.lower().startswith(hump) for hump, whole in zip(humps, full, strict=False)
        ):
            filled = (whole.replace("*", "".join(humps[at : at + 1]).title()) for at, whole in enumerate(full))
            return path + colon + "".join(filled)
    return typed


def _with_options(spec: Spec, argv: Sequence[str]) -> list[str]:
    names, takes_value = named_options(spec), parse_by(spec, argv[:1]).spellings
    wraps = "runs" in spec or ("shell" in spec and spec["shell"].endswith(".."))
    words = list(argv)
    for at in range(1, len(words)):
        if words[at - 1] in takes_value:
            continue
        if words[at] == "--" or (wraps and not words[at].startswith("-")):
            break
        name, equals, value = words[at].partition("=")
        if name.startswith("--"):
            words[at] = (_completed(name, names) or name) + equals + value
    return words


def _completed(typed: str, names: Iterable[str]) -> str:
    """The one name that starts so, or "". A name such as `migrate:fresh` is shortened part by part."""
    parts = typed.split(":")
    fitting = [
        name for name in names if name.count(":") == len(parts) - 1 and all(map(str.startswith, name.split(":"), parts))
    ]
    return typed if typed in fitting else fitting[0] if len(fitting) == 1 else ""

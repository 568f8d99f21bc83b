"""Options that a program takes from its environment."""

from collections.abc import Iterator, Mapping, Sequence

from effects.programs.abbreviations import named_options, parse_by
from effects.programs.schema import Spec

_SPELLED_OTHERWISE = {"--system-python": "--system"}
_OFF = ("0", "false", "no", "off")


def with_variables(spec: Spec, argv: Sequence[str], env: Mapping[str, str | None]) -> Sequence[str]:
    """The command line with the options that the call's own variables stand for. None of them makes it a dry run."""
    if not env or "option_variables" not in spec:
        return argv
    return (argv[0], *(word for word in _options(spec, argv, env) if "dry" not in word.partition("=")[0]), *argv[1:])


def _options(spec: Spec, argv: Sequence[str], env: Mapping[str, str | None]) -> Iterator[str]:
    for pattern in spec["option_variables"].upper().split():
        for name, value in env.items():
            if not value:
                continue
            if name == pattern and value.lower() not in _OFF:
                yield from value.split()
            elif pattern.endswith("*") and name.upper().startswith(pattern[:-1]):
                option = "--" + name[len(pattern) - 1 :].lower().replace("_", "-")
                option = _SPELLED_OTHERWISE.get(option, option)
                if value.lower() in _OFF:
                    yield from {f"--no-{option[2:]}"} & named_options(spec)
                elif option in parse_by(spec, argv[:1]).spellings:
                    yield f"{option}={value}"
                elif option in named_options(spec):
                    yield option

"""Reading a spec file that may be wrong, with messages that name the line."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from effects.programs.filters import FILTERS
from effects.programs.matching import OPERANDS
from effects.programs.readers import READERS
from effects.programs.schema import CONDITIONS, SECTIONS, SELECTORS, Behaviour, Section, Spec, SpecFile
from effects.programs.selection import ACTOR_FILTERS, FACTS
from effects.programs.words import words
from policy.kinds import ACTIONS

_EFFECTS = {f"{kind}:{action}" for kind, actions in ACTIONS.items() for action in actions}


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    text: str
    content: SpecFile

    def specs(self) -> Iterator[tuple[Section, str, Spec]]:
        return ((section, key, spec) for section in SECTIONS for key, spec in self.content.get(section, {}).items())

    def at(self, *landmarks: object) -> str:
        return _at(self.path, self.text, landmarks)


def read_valid(path: Path) -> Source:
    """Raises ValueError with the first fault."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        table = tomllib.loads(text)
    except UnicodeDecodeError:
        raise ValueError(f"{path}:1: not UTF-8 text. Save the file as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise ValueError(f"{path}:{line[1] if line else text.count(chr(10)) + 1}: not valid TOML: {error}.") from None
    source = Source(path, text, _typed(path, text, table))
    for _, key, spec in source.specs():
        for does in (spec, *spec.get("rules", ())):
            for word, fault in _faults(does):
                raise ValueError(f"{source.at(key, word)}: {word!r} {fault}.")
    return source


@cache
def adapter() -> TypeAdapter[SpecFile]:
    return TypeAdapter(SpecFile)


def _typed(path: Path, text: str, table: dict[str, Any]) -> SpecFile:
    if table.get("version") != 1:
        raise ValueError(f"{_at(path, text, ['version'])}: this sayso reads spec files that start with `version = 1`.")
    try:
        return adapter().validate_python(table, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
    keys = [part for part in first["loc"] if isinstance(part, str) and part not in ("str", "list[str]")]
    problem = {"extra_forbidden": "is not a key of this format", "missing": "is missing"}.get(first["type"])
    where = _at(path, text, keys[:-1] if first["type"] == "missing" else keys)
    raise ValueError(f"{where}: {keys[-1]!r} {problem or first['msg'].removeprefix('Input ')}.")


def _faults(does: Behaviour) -> Iterator[tuple[str, str]]:
    for effect in set(does.get("effect", "").split()) - _EFFECTS:
        near = sorted(each for each in _EFFECTS if each.startswith(effect.partition(":")[0] + ":"))
        yield effect, f"is not an effect. Write kind:action, such as {', '.join(near) or 'read:look or deploy:apply'}"
    if does.get("reader", "curl") not in READERS:
        yield does["reader"], "is not a reader"
    if does.get("dialect", "postgres") not in words("databases")["dialects"]:
        yield does["dialect"], f"is not a dialect. Use one of {', '.join(words('databases')['dialects'])}"
    for key, value in does.items():
        text = " ".join(value) if isinstance(value, list) and key in CONDITIONS else str(value)
        if key in SELECTORS:
            yield from ((each, "is not a selector") for each in text.split() if not _is_selector(each))
        elif key in CONDITIONS:
            yield from ((each, "is not a condition") for each in text.split() if not _is_term(each))


def _is_selector(selector: str) -> bool:
    source, *filters = selector.split(":")
    named = (
        source[:1] != "$" or source in FACTS or OPERANDS.fullmatch(source) or re.match(r"\$[A-Z][A-Z\d_]*(#|$)", source)
    )
    return bool(named) and all(name in FILTERS or name in ACTOR_FILTERS for name in filters)


def _is_term(term: str) -> bool:
    return term == "always" or term.startswith("-") or bool(OPERANDS.fullmatch(term.partition("=")[0]))


def _at(path: Path, text: str, landmarks: Sequence[object]) -> str:
    """`path:line` of the last landmark that is found, each being looked for after the one before."""
    offset = 0
    for landmark in landmarks:
        as_header = (text.find(spelled, offset) for spelled in (f".{landmark}]", f'."{landmark}"]'))
        offset = next((at for at in as_header if at >= 0), max(offset, text.find(str(landmark), offset)))
    return f"{path}:{text.count(chr(10), 0, offset) + 1}"

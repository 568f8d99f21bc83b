"""Checking what the types of a spec file cannot: its effects, selectors and conditions."""

import re
from collections.abc import Iterator
from pathlib import Path

from effects.data import table
from effects.launchers.registry import launchers
from effects.programs.filters import FILTERS
from effects.programs.matching import OPERANDS
from effects.programs.schema import CONDITIONS, SECTIONS, SELECTORS, Behaviour, Section, Spec, SpecFile, names_in
from effects.programs.selection import ACTOR_FILTERS, FACTS
from effects.programs.words import words
from effects.tomlfile import Checked, read_checked
from policy.kinds import ACTIONS

_VARIABLE = re.compile(r"\$[A-Z][A-Z\d_]*(#|$)")
_SCOPE = ("environment", "host", "name", "number", "path", "context", "branch")
_EFFECTS = {f"{kind}:{action}" for kind, actions in ACTIONS.items() for action in actions}


def read_valid(path: Path) -> Checked[SpecFile]:
    """Read a spec file. Raises ValueError with the first fault."""
    source = read_checked(path, SpecFile)
    for section, key, spec in specs_in(source):
        for word, fault in _spec_faults(section, key, spec):
            raise ValueError(f"{source.at(header(key), word)}: {word!r} {fault}.")
    return source


def specs_in(source: Checked[SpecFile]) -> Iterator[tuple[Section, str, Spec]]:
    return ((section, key, spec) for section in SECTIONS for key, spec in source.content.get(section, {}).items())


def header(key: str) -> str:
    """How a spec's table header ends, for finding its line."""
    return f".{key}]" if re.fullmatch(r"[\w-]+", key) else f'."{key}"]'


def _spec_faults(section: Section, key: str, spec: Spec) -> Iterator[tuple[str, str]]:
    if section == "programs":
        yield from _program_faults(key, spec)
    for does in (spec, *spec.get("rules", ())):
        yield from _faults(does)


def _program_faults(key: str, spec: Spec) -> Iterator[tuple[str, str]]:
    """What would be ignored, or would lose a scope, without a word."""
    for name in launchers().keys() & names_in(key):
        yield name, "is read by sayso's own code, which a spec cannot replace"
    parts: list[Behaviour] = [spec, *spec.get("rules", ())]
    declared = {option.lstrip("!") for does in parts for option in names_in(does.get("value_options", ""))}
    selectors = (each for does in parts for field in _SCOPE for each in str(does.get(field, "")).split())
    for option in (re.split("[:#]", each)[0] for each in selectors if each.startswith("-")):
        if option not in declared:
            yield option, "gives a scope, so it takes a value. Add it to value_options"


def _faults(does: Behaviour) -> Iterator[tuple[str, str]]:
    for effect in set(does.get("effect", "").split()) - _EFFECTS:
        near = sorted(each for each in _EFFECTS if each.startswith(effect.partition(":")[0] + ":"))
        yield effect, f"is not an effect. Write kind:action, such as {', '.join(near) or 'read:look or deploy:apply'}"
    for option in names_in(does.get("value_options", "")):
        if not option.startswith(("-", "+", "!-")):
            yield option, "is not an option. Start it with a dash"
    if does.get("reader", "curl") not in table("programs/readers")["readers"]:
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
    named = source[:1] != "$" or source in FACTS or OPERANDS.fullmatch(source) or _VARIABLE.match(source)
    return bool(named) and all(name in FILTERS or name in ACTOR_FILTERS for name in filters)


def _is_term(term: str) -> bool:
    return term == "always" or term.startswith("-") or bool(OPERANDS.fullmatch(term.partition("=")[0]))

"""Checking spec files, and running the examples in their rules."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from effects.data import OWN_FILES
from effects.programs.abbreviations import spelled_out
from effects.programs.matching import matches
from effects.programs.schema import Examples, Spec, SpecFile, SpecRule, names_in
from effects.programs.specs import BUILTIN
from effects.programs.validation import header, read_valid, specs_in
from effects.tomlfile import Checked


def lint(folder: Path | None = None) -> list[str]:
    """The faults in the built-in specs and the user's, each as "file:line: message"."""
    return [fault for each in (BUILTIN, folder) if each for fault in lint_folder(each)]


def lint_folder(folder: Path) -> Iterator[str]:
    defined: dict[tuple[str, str], str] = {}
    for path in sorted(folder.glob(OWN_FILES)):
        try:
            source = read_valid(path)
        except ValueError as error:
            yield str(error)
            continue
        for section, key, spec in specs_in(source):
            for name in names_in(key):
                if (section, name) in defined:
                    yield f"{source.at(header(key))}: {name} already has a spec in {defined[section, name]}."
                defined[section, name] = path.name
            for rule in spec.get("rules", ()):
                yield from _run_examples(source, key, spec, rule)


def listed(examples: Examples) -> list[str]:
    return [examples] if isinstance(examples, str) else examples


def _run_examples(source: Checked[SpecFile], key: str, spec: Spec, rule: SpecRule) -> Iterator[str]:
    for wanted, examples in ((True, rule["match"]), (False, rule.get("not_match", []))):
        for example in listed(examples):
            try:
                found = matches(spec, spelled_out(spec, shlex.split(example) or [""]))
            except ValueError as error:
                yield f"{source.at(header(key), example)}: the example `{example}` does not parse: {error}."
                continue
            if any(match.rule is rule for match in found) != wanted:
                outcome = "does not reach its rule" if wanted else "fits the rule that it must not"
                yield f"{source.at(header(key), example)}: the example `{example}` {outcome}."

"""Checking lexicon files, and running their examples."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from effects.data import OWN_FILES
from effects.tomlfile import read_checked
from lexicon.languages.lint import lint as lint_languages
from lexicon.loading import BUILTIN, builtin_files, load_vocabulary
from lexicon.meaning.clauses import read_text
from lexicon.meaning.draft import Draft
from lexicon.meaning.revision import revise
from lexicon.meaning.text import Text
from lexicon.schema import LexiconFile
from lexicon.syntax.parsing import parse
from lexicon.turns import Setting
from lexicon.validation import RETIRED, File, faults
from lexicon.vocabulary import Vocabulary
from policy.statement import Statement

_SETTING = Setting(home="/home/you", root="/home/you/app", cwd="/home/you/app", branch="fix/login")


def lint(folder: Path | None = None) -> list[str]:
    """The faults in the built-in lexicon and the user's, each as "file:line: message"."""
    files, problems = [], []
    for path in (*sorted(BUILTIN.rglob("*.toml")), *(sorted(folder.glob(OWN_FILES)) if folder else ())):
        try:
            files.append(read_checked(path, LexiconFile))
        except ValueError as error:
            problems.append(str(error))
    if problems := problems or list(faults(files, builtin_files())) or lint_languages(folder):
        return problems
    own, builtin = load_vocabulary(folder), load_vocabulary()
    problems += _unused_classes([file for file in files if not file.path.is_relative_to(BUILTIN)], builtin)
    for file in files:
        vocabulary = builtin if file.path.is_relative_to(BUILTIN) else own
        problems += [*_action_examples(file, vocabulary), *_word_examples(file, vocabulary)]
    return problems


def _unused_classes(files: Sequence[File], builtin: Vocabulary) -> Iterator[str]:
    """A new class that nothing refers to is a misspelt old one, and a retired one that nobody defines is empty."""
    defined = {name for file in files for name in file.content.get("words", {})}
    for file in files:
        for name in sorted(RETIRED.intersection(re.findall(r"@(\w+)", file.text)) - defined):
            yield f"{file.at(f'@{name}')}: @{name} is no longer built in. List its phrases under [words.{name}]."
        for name in file.content.get("words", {}):
            if not builtin.classes.get(name) and not any(f"@{name}" in other.text for other in files):
                yield f"{file.at(f'words.{name}]')}: {name!r} is no built-in class, and no entry uses @{name}."


def _action_examples(file: File, vocabulary: Vocabulary) -> Iterator[str]:
    for name, entry in file.content.get("actions", {}).items():
        for wanted, examples in ((True, entry.get("match", ())), (False, entry.get("not_match", ()))):
            for example in examples:
                if any(statement.rule == name for statement in _read(example, vocabulary)) != wanted:
                    outcome = "is not read" if wanted else "must not be read"
                    yield f'{file.at(f"actions.{name}]", example)}: "{example}" {outcome} by {name}.'


def _word_examples(file: File, vocabulary: Vocabulary) -> Iterator[str]:
    for name, words in file.content.get("words", {}).items():
        for example, expected in words.get("examples", {}).items():
            readings = {f"{one.stance} {kind}" for one in _read(example, vocabulary) for kind, _ in one.acts}
            if not _is_as_expected(readings, expected):
                where, got = file.at(f"words.{name}]", example), ", ".join(sorted(readings))
                yield f'{where}: "{example}" is read as {got or "nothing"}, not as {expected or "nothing"}.'


def _is_as_expected(readings: set[str], expected: str) -> bool:
    """An example lists some of its readings ("grant push, ban merge"). With none, it grants only everyday work."""
    if expected:
        return readings.issuperset(expected.split(", "))
    return not any(reading.startswith("grant") for reading in readings - {"grant write"})


def _read(example: str, vocabulary: Vocabulary) -> list[Statement]:
    text = Text(parse(example, vocabulary), vocabulary)
    return [said.statement for said in revise(read_text(Draft(text, _SETTING, lambda command, setting: ())))]

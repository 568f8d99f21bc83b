"""Checking lexicon files, and running their examples."""

from collections.abc import Iterator
from pathlib import Path

from effects.tomlfile import Checked, read_checked
from lexicon.languages.lint import lint as lint_languages
from lexicon.listener import Listener
from lexicon.schema import LexiconFile
from lexicon.turns import Prompt, Setting
from lexicon.validation import faults
from lexicon.vocabulary import BUILTIN, Vocabulary, load_vocabulary
from policy.statement import Statement

_SETTING = Setting(home="/home/you", root="/home/you/app", cwd="/home/you/app", branch="fix/login")


def lint(folder: Path | None = None) -> list[str]:
    """The faults in the built-in lexicon and the user's, each as "file:line: message"."""
    files, problems = [], []
    for path in (*sorted(BUILTIN.rglob("*.toml")), *(sorted(folder.glob("*.toml")) if folder else ())):
        try:
            files.append(read_checked(path, LexiconFile))
        except ValueError as error:
            problems.append(str(error))
    problems = problems or list(faults(files)) or lint_languages(folder)
    if problems:
        return problems
    own, builtin = load_vocabulary(folder), load_vocabulary()
    return [fault for file in files for fault in _examples(file, builtin if file.path.is_relative_to(BUILTIN) else own)]


def _examples(file: Checked[LexiconFile], vocabulary: Vocabulary) -> Iterator[str]:
    for name, entry in file.content.get("actions", {}).items():
        for wanted, examples in ((True, entry.get("match", ())), (False, entry.get("not_match", ()))):
            for example in examples:
                if any(statement.rule == name for statement in _heard(example, vocabulary)) != wanted:
                    outcome = "is not read" if wanted else "must not be read"
                    yield f'{file.at(f"actions.{name}]", example)}: "{example}" {outcome} by {name}.'
    for name, words in file.content.get("words", {}).items():
        for example, expected in words.get("examples", {}).items():
            heard = {f"{one.stance} {kind}" for one in _heard(example, vocabulary) for kind, _ in one.acts}
            wanted_readings = set(filter(None, expected.split(", ")))
            grants = {reading for reading in heard if reading.startswith("grant") and reading != "grant write"}
            if not wanted_readings <= heard or (not wanted_readings and grants):
                got = ", ".join(sorted(heard)) or "nothing"
                yield f'{file.at(f"words.{name}]", example)}: "{example}" is read as {got}, not as {expected or "nothing"}.'


def _heard(text: str, vocabulary: Vocabulary) -> list[Statement]:
    listener = Listener(vocabulary, lambda command, setting: ())
    listener.hear(Prompt(text, _SETTING))
    return listener.record.statements

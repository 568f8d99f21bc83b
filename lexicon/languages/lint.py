"""Validating language files and running their examples."""

from collections.abc import Iterator
from pathlib import Path

from effects.tomlfile import Checked
from lexicon.languages.gloss import gloss
from lexicon.languages.schema import LanguageFile
from lexicon.languages.tables import BUILTIN, own_files
from lexicon.languages.validation import validate


def lint(folder: Path | None) -> list[str]:
    """Each fault in the built-in files and the user's, as "file:line: message"."""
    faults, files = [], []
    for path in (*sorted(BUILTIN.glob("*.toml")), *(file.path for file in own_files(folder))):
        try:
            files.append(validate(path))
        except ValueError as error:
            faults.append(str(error))
    if faults:
        return faults
    for file in files:
        # A user may change a built-in word's meaning, so built-in examples run without the user's files.
        within = None if file.path.parent == BUILTIN else folder
        faults += _misread(file, file.content.examples, within, agent=False)
        faults += _misread(file, file.content.agent_examples, within, agent=True)
    return faults


def _misread(
    file: Checked[LanguageFile], examples: dict[str, str], folder: Path | None, *, agent: bool
) -> Iterator[str]:
    for sentence, expected in examples.items():
        found = gloss(sentence, (), agent=agent, folder=folder)
        if found != expected:
            reading = "is taken for English; add one of its words to signs" if found is None else f"gives {found!r}"
            yield f"{file.at(sentence)}: {sentence!r} should give {expected!r}, but {reading}"

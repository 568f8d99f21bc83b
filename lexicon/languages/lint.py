"""Validating language files and running their examples."""

from collections.abc import Iterator
from pathlib import Path

from lexicon.languages.gloss import gloss
from lexicon.languages.tables import BUILTIN, own_files
from lexicon.languages.validation import locate, validate


def lint(folder: Path | None) -> list[str]:
    """Each fault in the built-in files and the user's, as "file:line: message"."""
    faults, files = [], {}
    for path in (*sorted(BUILTIN.glob("*.toml")), *(file.path for file in own_files(folder))):
        try:
            files[path] = validate(path)
        except ValueError as error:
            faults.append(str(error))
    if faults:
        return faults
    for path, file in files.items():
        # A user may change a built-in word's meaning, so built-in examples run without the user's files.
        within = None if path.parent == BUILTIN else folder
        faults += _misread(path, file.examples, within, agent=False)
        faults += _misread(path, file.agent_examples, within, agent=True)
    return faults


def _misread(path: Path, examples: dict[str, str], folder: Path | None, *, agent: bool) -> Iterator[str]:
    for sentence, expected in examples.items():
        found = gloss(sentence, (), agent=agent, folder=folder)
        if found != expected:
            reading = "is taken for English; add one of its words to signs" if found is None else f"gives {found!r}"
            yield f"{locate(path, sentence)}: {sentence!r} should give {expected!r}, but {reading}"

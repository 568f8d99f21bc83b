"""Checking a language file against its format."""

from pathlib import Path

from effects.tomlfile import Checked, read_checked
from lexicon.languages.schema import LanguageFile
from lexicon.languages.spelling import phrases
from lexicon.languages.tables import listed


def validate(path: Path) -> Checked[LanguageFile]:
    """Raises ValueError with "file:line: message" for the file's first fault."""
    file = read_checked(path, LanguageFile, strict=False)
    for text in (file.content.signs, *(text for _, text in listed(file.content))):
        for pattern in text.split():
            try:
                list(phrases(pattern, file.content.endings))
            except ValueError as error:
                raise ValueError(f"{file.at(pattern)}: {error}") from None
    return file

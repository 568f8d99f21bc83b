"""Checking a language file against its format."""

from pathlib import Path

from effects.tomlfile import Checked, read_checked
from lexicon.languages.schema import LanguageFile
from lexicon.languages.spelling import phrases


def validate(path: Path) -> Checked[LanguageFile]:
    """Raises ValueError with "file:line: message" for the file's first fault."""
    file = read_checked(path, LanguageFile, strict=False)
    content = file.content
    words = (text for table in content.words.values() for text in table.values())
    for text in (content.signs, *content.markers.values(), *content.answers.values(), *words):
        for pattern in text.split():
            try:
                list(phrases(pattern, content.endings))
            except ValueError as error:
                raise ValueError(f"{file.at(pattern)}: {error}") from None
    return file

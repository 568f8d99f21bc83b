"""Checking a language file against its format."""

import re
import tomllib
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from lexicon.languages.schema import LanguageFile
from lexicon.languages.spelling import phrases
from lexicon.languages.tables import listed, read_toml

_FORMAT = TypeAdapter(LanguageFile)


def validate(path: Path) -> LanguageFile:
    """The file's content. Raises ValueError with "file:line: message" for its first fault."""
    try:
        file = _FORMAT.validate_python(read_toml(path))
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        raise ValueError(f"{path}:{line[1] if line else 1}: not valid TOML ({error})") from None
    except (OSError, UnicodeDecodeError) as error:
        raise ValueError(f"{path}:1: cannot be read as UTF-8 text ({error})") from None
    except ValidationError as error:
        fault = error.errors()[0]
        keys = [str(key) for key in fault["loc"] if key != "[key]"]
        raise ValueError(f"{locate(path, keys[-1])}: {'.'.join(keys)}: {fault['msg']}") from None
    for text in (file.signs, *(text for _, text in listed(file))):
        for pattern in text.split():
            try:
                list(phrases(pattern, file.endings))
            except ValueError as error:
                raise ValueError(f"{locate(path, pattern)}: {error}") from None
    return file


def locate(path: Path, text: str) -> str:
    """The file and its first line that holds the text outside a comment."""
    lines = enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1)
    return f"{path}:{next((number for number, line in lines if text in line and not line.startswith('#')), 1)}"

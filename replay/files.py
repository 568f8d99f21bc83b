"""Reading the files that people write and edit: labels and cases. Anything doubtful stops with its file and line."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)
Numbered = Iterator[tuple[int, Any]]

SEPARATORS = ",;\t|"
SPACE = re.compile(r"\s*")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}:{line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def json_values(path: Path, text: str) -> Numbered:
    """JSON values one after another, on one line each or spread over several. A list gives its items."""
    decoder = json.JSONDecoder(object_pairs_hook=unique_keys)
    line, start, end = 1, 0, 0
    while (space := SPACE.match(text, end)) and space.end() < len(text):
        line, start = line + text.count("\n", start, space.end()), space.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{path}:{line}: this is not valid JSON ({error}).") from None
        yield from ((line, item) for item in (value if isinstance(value, list) else [value]))


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields and fields[key] != value:
            raise ValueError(f"{key!r} is given twice")
        fields[key] = value
    return fields


def field_name(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.strip().lower())


def csv_rows(path: Path, text: str, key: str) -> Numbered:
    """The rows below the header, which is the first line that has the column `key`."""
    lines = io.StringIO(text).readlines()
    for start, line in enumerate(lines):
        for separator in SEPARATORS:
            if separator in line and key in (
                names := [field_name(cell.strip('"\n ')) for cell in line.split(separator)]
            ):
                return rows_below(path, lines, start + 1, separator, names)
    raise ValueError(f"{path}: found neither JSON lines nor a CSV header with a {key} column.")


def rows_below(path: Path, lines: list[str], start: int, separator: str, names: list[str]) -> Numbered:
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise ValueError(f"{path}:{start}: the column {twice[0]} appears twice. Remove or rename one.")
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(names) :]):
                raise csv.Error("the row has more cells than the header; put quotes around a cell that holds a list")
            if any(cells) and [field_name(cell) for cell in cells] != names:
                yield start + reader.line_num, dict(zip(names, cells, strict=False))
    except csv.Error as error:
        raise ValueError(f"{path}:{start + reader.line_num}: {error}.") from None


def validated(model: type[Model], value: Any, place: str) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(str(part) for part in problem["loc"])
        found = f" (found {problem['input']!r:.60})" if isinstance(problem["input"], str | int | float) else ""
        message = problem["msg"].removeprefix("Value error, ")
        raise ValueError(f"{place}: {field}{': ' if field else ''}{message}{found}.") from None

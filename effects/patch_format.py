"""The files that a patch in the `*** Begin Patch` format touches."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Readers of the format trim a header's line, so an indented one counts.
_HEADER = re.compile(r"^[^\S\n]*+\*\*\* (Add File|Update File|Delete File|Move to):(.*)$", re.MULTILINE)


class FileChange(NamedTuple):
    verb: str  # add, update or delete
    path: str
    content: str = ""  # of an added file
    moved_to: str = ""


def file_changes(patch: str) -> list[FileChange]:
    """Each change in order. The list is empty if the text names no file."""
    changes: list[FileChange] = []
    for header, path, body in _sections(patch):
        if header == "Move to" and changes:
            changes[-1] = changes[-1]._replace(moved_to=path)
        elif header in ("Add File", "Move to"):
            content = "".join(f"{line[1:]}\n" for line in body.splitlines() if line.startswith("+"))
            changes.append(FileChange("add", path, content))
        else:
            changes.append(FileChange(header.split()[0].lower(), path))
    return changes


def _sections(patch: str) -> Iterator[tuple[str, str, str]]:
    parts = _HEADER.split(patch)
    return zip(parts[1::3], map(str.strip, parts[2::3]), parts[3::3], strict=True)

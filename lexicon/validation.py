"""Checking the lexicon files that a user wrote."""

from collections.abc import Iterator
from pathlib import Path

from effects.tomlfile import Checked, read_checked
from lexicon.schema import LexiconFile
from lexicon.syntax.phrases import expand
from lexicon.syntax.shapes import SHAPES
from lexicon.vocabulary import Vocabulary, builtin_files
from policy.kinds import Kind

_MOST_CHOICES = 6  # in one phrase, since each multiplies the phrases that it stands for


def read_own_files(folder: Path) -> list[Checked[LexiconFile]]:
    """Raises ValueError with "file:line: message" for the first fault."""
    files = [read_checked(path, LexiconFile) for path in sorted(folder.glob("*.toml"))]
    for fault in faults(files):
        raise ValueError(fault)
    return files


def faults(files: list[Checked[LexiconFile]]) -> Iterator[str]:
    """What the format alone does not catch."""
    for file in files:
        for line in file.text.splitlines():
            if any(
                part.count("{") > _MOST_CHOICES for part in line.replace("}|", "}\0").replace('"', "\0").split("\0")
            ):
                yield f"{file.at(line)}: a phrase has more than {_MOST_CHOICES} choices in braces. Split it."
                return
    contents = [*builtin_files(), *(file.content for file in files)]
    known = Vocabulary([{**content, "actions": {}} for content in contents])
    builtin = {name for content in builtin_files() for name in content.get("actions", {})}
    for file in files:
        for name, entry in file.content.get("actions", {}).items():
            if name not in builtin and not ("means" in entry and ("verbs" in entry or "nouns" in entry)):
                yield f"{file.at(f'actions.{name}')}: {name!r} needs `verbs` (or `nouns`) and `means`."
            for act in (*entry.get("means", ()), *entry.get("forbids", ())):
                try:
                    known.acts([act])
                except ValueError:
                    yield f"{file.at(name, act)}: {act!r} is no kind, kind:action or @group. Kinds: {', '.join(Kind)}."
            for key, lines in entry.items():
                if isinstance(lines, list) and key not in ("means", "forbids", "match", "not_match"):
                    for word in expand(lines):
                        if word[0] == "@" and word not in SHAPES and word[1:] not in known.classes:
                            yield f"{file.at(name, word)}: {word!r} is no word class or shape."

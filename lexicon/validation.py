"""Checking the lexicon files that a user wrote."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from effects.data import OWN_FILES
from effects.tomlfile import Checked, read_checked
from lexicon.schema import ActionEntry, LexiconFile
from lexicon.syntax.phrases import expand
from lexicon.syntax.shapes import SHAPES
from lexicon.vocabulary import Vocabulary
from policy.kinds import Kind

File = Checked[LexiconFile]

_MOST_CHOICES = 6  # in one phrase, since each multiplies the phrases that it stands for
# Classes that 0.1.0 had. A file that names one still loads, and `sayso lint` says what to do.
RETIRED = frozenset(
    """addressee asking at_hand authorising correction desiring lifted modal_ban necessity
    requesting rule same unreal wishing withdrawing witnessing""".split()  # noqa: SIM905
)
_NO_PHRASES = ("means", "forbids", "match", "not_match")


def read_own_files(folder: Path, builtin: Sequence[LexiconFile]) -> list[File]:
    """Raises ValueError with "file:line: message" for the first fault."""
    files = [read_checked(path, LexiconFile) for path in sorted(folder.glob(OWN_FILES))]
    if fault := next(faults(files, builtin), None):
        raise ValueError(fault)
    return files


def faults(files: Sequence[File], builtin: Sequence[LexiconFile]) -> Iterator[str]:
    """What the format alone does not catch."""
    if too_many := [fault for file in files for fault in _too_many_choices(file)]:
        yield from too_many
        return
    contents = [*builtin, *(file.content for file in files)]
    known = Vocabulary([{**content, "actions": {}} for content in contents])
    entries = {name for content in builtin for name in content.get("actions", {})}
    for file in files:
        for name, acts in file.content.get("groups", {}).items():
            yield from _unknown_acts(file, name, acts, known)
        for name, entry in file.content.get("actions", {}).items():
            if name not in entries and not _is_complete(entry):
                yield f"{file.at(f'actions.{name}')}: {name!r} needs `verbs` (or `nouns`) and `means`."
            yield from _unknown_acts(file, name, (*entry.get("means", ()), *entry.get("forbids", ())), known)
            yield from _unknown_classes(file, name, entry, known.classes)


def _too_many_choices(file: File) -> Iterator[str]:
    for line in file.text.splitlines():
        phrases = line.replace("}|", '}"').split('"')
        if any(phrase.count("{") > _MOST_CHOICES for phrase in phrases):
            yield f"{file.at(line)}: a phrase has more than {_MOST_CHOICES} choices in braces. Split it."


def _is_complete(entry: ActionEntry) -> bool:
    has_words = "verbs" in entry or "nouns" in entry
    return has_words and "means" in entry


def _unknown_acts(file: File, name: str, acts: Sequence[str], known: Vocabulary) -> Iterator[str]:
    for act in acts:
        try:
            known.acts([act])
        except ValueError:
            yield f"{file.at(name, act)}: {act!r} is no kind, kind:action or @group. Kinds: {', '.join(Kind)}."


def _unknown_classes(file: File, name: str, entry: ActionEntry, classes: Container[str]) -> Iterator[str]:
    lists = (lines for key, lines in entry.items() if isinstance(lines, list) and key not in _NO_PHRASES)
    for word in (word for lines in lists for word in expand(lines)):
        if word.startswith("@") and word not in SHAPES and word[1:] not in classes and word[1:] not in RETIRED:
            yield f"{file.at(name, word)}: {word!r} is no word class or shape."

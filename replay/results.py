"""A replay's results, kept in a temporary database so that memory stays flat however long the history is."""

import pickle
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b

from replay.judged import Judged, Line, Skipped
from replay.labels import Label
from replay.tuning.evidence import Evidence


@dataclass(slots=True)
class Played:
    """One conversation after its replay."""

    calls: list[Judged] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    skipped: Skipped = field(default_factory=Skipped)
    is_case: bool = False
    project_policy: str = ""  # the project's own rules, if it has any
    labels: dict[str, Label] = field(default_factory=dict)  # those that a case carries
    others: dict[str, Judged] = field(default_factory=dict)  # the same calls under the other configuration
    evidence: Evidence | None = None  # for tuning

    def labelled(self, labels: Mapping[str, Label]) -> Iterator[tuple[Judged, Label | None]]:
        """A label file overrules a case's own labels."""
        return ((call, labels.get(call.tool_use_id) or self.labels.get(call.tool_use_id)) for call in self.calls)


class Results:
    def __init__(self) -> None:
        self.skipped = Skipped()
        self.case_files: dict[str, None] = {}  # that carry labels, in order
        self.project_policies: set[str] = set()
        # With no name, SQLite makes a private file and unlinks it at once, so even a kill leaves nothing behind.
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE played (pickled BLOB)")
        self._database.execute("CREATE TABLE seen (digest BLOB PRIMARY KEY) WITHOUT ROWID")

    def add(self, played: Played) -> None:
        """Keep a conversation's calls that have not been counted.

        Forks and copies of a transcript repeat its calls. The first to arrive counts.
        """
        self.skipped.merge(played.skipped)
        if played.labels:
            self.case_files[played.calls[0].file] = None
        if played.project_policy:
            self.project_policies.add(played.project_policy)
        if not played.is_case:
            played.calls = [call for call in played.calls if self._is_new(call)]
        if played.calls or played.evidence:
            self._database.execute("INSERT INTO played VALUES (?)", [pickle.dumps(played)])

    def _is_new(self, call: Judged) -> bool:
        # Some gateways number calls from one in every session, so an id alone does not make two calls the same.
        digest = blake2b(ascii((call.tool_use_id, call.tool, call.call[:100])).encode(), digest_size=12).digest()
        if self._database.execute("INSERT OR IGNORE INTO seen VALUES (?)", [digest]).rowcount:
            return True
        self.skipped.add("call already counted in another file", call.file)
        return False

    def __iter__(self) -> Iterator[Played]:
        return (pickle.loads(row[0]) for row in self._database.execute("SELECT pickled FROM played ORDER BY rowid"))

    def calls(self) -> Iterator[Judged]:
        return (call for played in self for call in played.calls)

    def close(self) -> None:
        self._database.close()

"""A conversation as people read it in a report, and where in it each statement was made."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hook.store.masking import MASK, is_distinct, secrets_in
from lexicon.turns import Answer, CommandBody, Plan, Prompt, Rejection, Reply, SlashCommand, Turn
from policy.record import Record
from policy.statement import Source, Stance, Statement
from policy.verdict import Decision, Finding, Rule, Verdict
from replay.excerpts import AGENT
from replay.judged import Force, Line, Quote

Range = tuple[int, int]
_Origin = tuple[int, int, int, str]  # what tells a statement's words from others, however its stance changes later


class _Place(NamedTuple):
    line: int
    marked: Range | None  # in the text as it was said


class Dialogue:
    def __init__(self, mask: Callable[[str], str]) -> None:
        self.lines: list[Line] = []  # rewound or not
        self._mask = mask
        self._unmasked: list[str] = []
        self._places: dict[_Origin, _Place | None] = {}
        self._record: Record | None = None
        self._reply_is_open = False

    def note(self, turn: Turn, record: Record) -> None:
        """Write down a turn that has just been heard, as the origin of the statements that are new in `record`."""
        if not (said := list(_spoken(turn))):
            return
        is_reply = isinstance(turn, Reply)
        if is_reply and self._reply_is_open and said[0][1].startswith(self._unmasked[-1]):
            del self.lines[-1], self._unmasked[-1]  # each reply holds all of its message so far
        self._reply_is_open = is_reply
        for speaker, text in said:
            self.lines.append(Line(speaker, self._mask(text)))
            self._unmasked.append(text)
        if not is_reply:
            self._place_new(record)

    def mark_call(self) -> int:
        """The number of lines that come before a call that is made now. They no longer change."""
        self._reply_is_open = False
        return len(self.lines)

    def secrets(self) -> Iterator[str]:
        """The secrets in any speaker's lines, but for those that could be an ordinary word."""
        masked = (text for text, line in zip(self._unmasked, self.lines, strict=True) if text != line.text)
        return (value for text in masked for value in secrets_in(text) if is_distinct(value))

    def quotes(self, verdict: Verdict) -> tuple[Quote, ...]:
        """The words that decided the verdict. The grant for one part of a call is no reason for stopping another."""
        deciding = (finding for finding in verdict.findings if finding.decision is verdict.decision)
        quotes = (self._quote(each.cited, _force(each)) for each in deciding if each.cited)
        return tuple(dict.fromkeys(quote for quote in quotes if quote.words))

    def _place_new(self, record: Record) -> None:
        """A rewind starts a new record, in which the limits of earlier lines are numbered afresh."""
        last = len(self.lines) - 1
        candidates = [last] if record is self._record else [at for at in range(last, -1, -1) if self._is_users(at)]
        self._record = record
        for statement in record.statements:
            if _origin(statement) not in self._places:
                is_spoken = statement.source is not Source.APPROVAL
                self._places[_origin(statement)] = self._place(statement, candidates) if is_spoken else None

    def _is_users(self, line: int) -> bool:
        return self.lines[line].speaker != AGENT

    def _place(self, statement: Statement, candidates: Sequence[int]) -> _Place | None:
        span = statement.span
        for line in candidates if span.text else ():
            if self._unmasked[line] == span.text:
                return _Place(line, (span.start, span.end))
        # The reader saw another form of the text, such as a command's body with its arguments filled in.
        for line in candidates:
            if found := find_words(span.text[span.start : span.end] or statement.words, self._unmasked[line]):
                return _Place(line, found)
        return _Place(candidates[0], None) if len(candidates) == 1 else None

    def _quote(self, statement: Statement, force: Force) -> Quote:
        quote = Quote(force, self._mask(statement.words), statement.source.value)
        if not (place := self._places.get(_origin(statement))):
            return quote
        unmasked, masked = self._unmasked[place.line], self.lines[place.line].text
        start, end = after_masking(place.marked, unmasked, masked) if place.marked else (0, 0)
        return quote._replace(line=place.line, start=start, end=end)


def find_words(words: str, text: str) -> Range | None:
    """Where these whole words first stand in the text, whatever markup or spacing lies between them."""
    wanted = re.findall(r"[^\W_]+", words)
    pattern = r"[\W_]*".join(map(re.escape, wanted))
    found = wanted and re.search(rf"(?<![A-Za-z\d]){pattern}(?![A-Za-z\d])", text, re.IGNORECASE)
    return found.span() if found else None


def after_masking(marked: Range, text: str, masked: str) -> Range:
    """The range of `masked` that stands for this range of `text`. An edge inside a secret takes in its whole mask."""
    start, end = moved_start, moved_end = marked
    for (first, last), at in _secrets(text, masked):
        if start >= first:
            moved_start = at if start < last else at + len(MASK) + start - last
        if end > first:
            moved_end = at + len(MASK) + max(end - last, 0)
    return moved_start, moved_end


def _secrets(text: str, masked: str) -> Iterator[tuple[Range, int]]:
    """The range of each secret in `text`, with the place of its mask in `masked`."""
    before, *pieces = masked.split(MASK)
    first = at = len(before)
    for number, piece in enumerate(pieces, 1):
        last = len(text) - len(piece) if number == len(pieces) else text.find(piece, first + 1)
        yield (first, last), at
        first, at = last + len(piece), at + len(MASK) + len(piece)


def _origin(statement: Statement) -> _Origin:
    return statement.prompt, statement.turn, statement.span.start, statement.words


def _force(finding: Finding) -> Force:
    if finding.decision is Decision.ALLOW:
        return "grant"
    if finding.statement and finding.statement.stance is Stance.GRANT:
        return "insufficient"
    return "ban" if finding.rule is Rule.BANNED else "hold"


def _spoken(turn: Turn) -> Iterator[tuple[str, str]]:
    match turn:
        case Prompt():
            yield "user", turn.text
        case SlashCommand():
            yield "command", f"{turn.name} {turn.args}".strip()
        case CommandBody():
            yield "command", turn.text
        case Plan():
            yield "plan", turn.text
        case Answer():
            chosen = (description for label, description in turn.options if description and label in turn.answer)
            yield from ((AGENT, turn.question), ("answer", "\n".join([turn.answer, *chosen])))
        case Rejection():
            yield "rejection", turn.feedback or "(no comment)"
        case Reply():
            yield AGENT, turn.text

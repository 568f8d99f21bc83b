"""Somebody else's text that is not set off as such, and the words by which the user makes such text their own."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from lexicon.cues import CUES
from lexicon.syntax.clause import DIRECTIVE, GRANTING, Clause, Mood, Sentence
from lexicon.syntax.layout import Line, Voice, lines
from lexicon.syntax.leads import reports
from lexicon.syntax.spans import any_has
from lexicon.syntax.tokens import plain
from lexicon.vocabulary import Vocabulary

_LOG_LABEL = re.compile(r"\W*+([A-Za-z][A-Za-z ]{0,23}+)\s*+(?:\[\w*+\])?[:!\]]")
# What a tool puts before each line of a program's output: "web:dev: ", "api-1  | ", "[worker] ".
_SOURCE = re.compile(r"[\w@/-]{1,40}:[\w:-]{1,40}:(?: |$)|[\w.-]{1,40} ++\| |\[[\w:./-]{2,40}\] ")
_LOGGED_LINES = 3  # with the same source, that make a log
_QUOTED = re.compile(r'["“]([^"“”]{8,600}+)["”]')
_OPENING = 3  # lines within which a paste is announced
_NEAR = 2  # clauses at the end of the line that announces a text
_LONGEST_ADOPTION = 5  # words after the verb


class Pastes:
    """Follows a text's lines to tell which look pasted. Those can ban, and cannot grant."""

    def __init__(self, found: Sequence[Line], vocabulary: Vocabulary) -> None:
        self._lines, self._vocabulary = found, vocabulary
        self._sources = Counter(match[0] for line in found if not line.item and (match := _SOURCE.match(line.text)))
        self._log: int | None = None  # the paragraph of the last line of a log
        self._announced: int | None = None  # the first paragraph of a text that was announced as somebody else's
        self._holder: Line | None = None  # the numbered step that it is nested in, so that the next step ends it

    def covers(self, line: Line) -> bool:
        """Whether the line is pasted. The end of a text is not, since that is where people ask their question."""
        if self._holder and line.label and line.depth <= self._holder.depth:
            self._announced = self._holder = None
        if self._is_logged(line):
            self._log = line.paragraph
            if self._announced is None and line.text.lower().startswith(CUES["mail_header"]):
                self._announced = line.paragraph
            return True
        last = self._lines[-1]
        if self._log == line.paragraph and line is not last:
            return True
        if self._announced is None or (line is last and line.text.lower().partition(" ")[0] in CUES["going_further"]):
            return False
        return line.paragraph == self._announced or self._announced < line.paragraph < last.paragraph

    def note(self, place: int, read: Sequence[Sentence]) -> None:
        """Note whether the line in this place announces the paragraphs after it: "Here is what Sam sent:"."""
        if place >= min(_OPENING, len(self._lines) - 1) or self._announced is not None:
            return
        line, following = self._lines[place], self._lines[place + 1]
        is_unmarked = following.voice is Voice.OWN and following.paragraph > line.paragraph and not following.item
        is_set_off = line.text.endswith(":") or self._runs_on(place + 1)
        if (read and is_unmarked and self._announces(line, read)) or _is_about_text(read, is_set_off):
            self._announced = following.paragraph
            self._holder = line if line.label and following.item and following.depth > line.depth else None

    def _runs_on(self, place: int) -> bool:
        """Whether a paragraph of several lines starts here."""
        first, *rest = self._lines[place : place + 2]
        return first.paragraph > self._lines[place - 1].paragraph and any(
            one.paragraph == first.paragraph for one in rest
        )

    def _is_logged(self, line: Line) -> bool:
        """As in "hint: push first", "npm warn ..." and "TypeError: ..."."""
        if " ".join(line.text.lower().split(maxsplit=2)[:2]) in CUES["log_prefix"]:
            return True
        if (source := _SOURCE.match(line.text)) and self._sources[source[0]] >= _LOGGED_LINES:
            return True
        match = _LOG_LABEL.match(line.text)
        if not match:
            return False
        label, classes = match[1].rstrip().lower(), self._vocabulary.classes
        return label in classes["log_line"] or label[1:].endswith(tuple(classes["log_suffix"]))

    def _announces(self, line: Line, read: Sequence[Sentence]) -> bool:
        remarks = (clause for sentence in read for clause in sentence.clauses if clause.mood not in DIRECTIVE)
        if any(clause.has("@paste_intro") for clause in remarks):
            return True
        closing = (clause for clause in read[-1].clauses if clause.mood not in DIRECTIVE)
        return line.text.endswith(":") and any(reports(clause, self._vocabulary) for clause in closing)


def _is_about_text(read: Sequence[Sentence], is_set_off: bool) -> bool:
    """As "what does this mean?" and "proofread this" are. "Fix this error" is, if a text is set off below it."""
    clauses = [clause for sentence in read for clause in sentence.clauses]
    pointing = [clause for clause in clauses if clause.has(*CUES["shown"])]
    if is_set_off and pointing and (_handles_text(clauses) or _wonders(read, pointing)):
        return True
    is_remark = bool(read) and (read[-1].asks or any(clause.has("@report") for clause in clauses[-1:]))
    if is_set_off and is_remark and _handles_text(clauses):
        return True
    if any(clause.has("below") for clause in clauses) and any(clause.mood is Mood.QUESTION for clause in clauses):
        return True
    if not all(_only_reads(clause) for clause in clauses if clause.mood in GRANTING):
        return False
    asking = (clause for clause in pointing if clause.mood is Mood.QUESTION and clause.has(*CUES["about_text"]))
    return (bool(pointing) and any(map(_only_reads, clauses))) or any(asking)


def _wonders(read: Sequence[Sentence], pointing: Sequence[Clause]) -> bool:
    """As "why am I seeing this?" and "I get this, any ideas?" do, and "can you do these?" does not."""
    is_question = read[-1].asks and not any(clause.mood in GRANTING for clause in read[-1].clauses)
    return is_question or any(clause.mood is Mood.QUESTION for clause in pointing)


def _only_reads(clause: Clause) -> bool:
    return (clause.verb or clause.tokens[-1]).has(*CUES["reading_verb"]) and not clause.payload[1:]


def _handles_text(clauses: Sequence[Clause]) -> bool:
    words = [word for clause in clauses[-_NEAR:] for word in clause.tokens]
    return any_has(words, *CUES["text_noun"]) and not any_has(words, *CUES["to_carry_out"])


def adopts(clause: Clause, vocabulary: Vocabulary) -> bool:
    """Whether the clause orders what was quoted: "do what she says", "follow these steps"."""
    if not clause.verb or clause.mood not in GRANTING:
        return False
    phrase, phrases = clause.verb.verb, vocabulary.classes["adopt"]
    for word in plain((clause.rest + clause.payload)[:_LONGEST_ADOPTION]).split():
        phrase = f"{phrase} {word}"
        if phrase in phrases:
            return True
    return False


def as_own(line: Line) -> Line:
    """The line as if the user had written what it quotes. A ticked item stays done."""
    if line.voice is Voice.OWN:
        return replace(line, text=_QUOTED.sub(r". \1 . ", line.text))
    if line.voice is Voice.CODE or line.item:
        return line
    return next((replace(inner, paragraph=line.paragraph) for inner in lines(line.text)), line)

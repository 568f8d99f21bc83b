"""What a heading, or words before a colon, make of what follows: "Never:", "Sam wrote:", "The script should:"."""

from collections.abc import Collection, Sequence

from lexicon.cues import CUES
from lexicon.syntax.clause import DIRECTIVE, GRANTING, Clause, Mood
from lexicon.syntax.layout import Line, Voice
from lexicon.syntax.spans import any_has, without
from lexicon.syntax.tokens import plain
from lexicon.vocabulary import Vocabulary

# A label of several classes has the mood of the first.
_LABELS = {
    "@barred": Mood.BAN,
    "@ask_first": Mood.HOLD,
    "@ban": Mood.BAN,
    "@permit": Mood.PERMISSION,
    "@self": Mood.HOLD,
}
_PLACEHOLDERS = ("@plural", "following")  # "restart these:"
_LONGEST_TITLE = 5  # words
_LONGEST_REPORT = 4  # words of a phrase such as "out of scope"
_LONGEST_ITEM = 7  # words of an item that is only an object
_LONGEST_STEM = 40  # words of a lead that its items complete
_MARGIN = -1  # the depth of a lead that is no item


class Outline:
    """The headings and the introducing lines that are open at the current line."""

    def __init__(self) -> None:
        self._headings: list[tuple[int, Clause | None]] = []  # by level, each with the lead that holds under it
        self._intros: list[tuple[int, Clause | None]] = []  # the same, by indent
        self._is_fresh = False  # nothing has come since the last intro
        self._is_quoting = False  # nothing but a quotation has
        self._paragraph: int | None = None  # of the prose that the last intro leads

    def enter(self, line: Line) -> Clause | None:
        """Close what this line ends, and return its lead."""
        if line.heading:
            self._intros.clear()
            _close(self._headings, line.depth)
        elif line.item:
            _close(self._intros, line.depth)
            self._paragraph = None
        elif self._is_fresh:
            self._paragraph = line.paragraph
        elif line.voice is Voice.OWN and (self._paragraph != line.paragraph or self._is_quoting):
            self._intros.clear()
        self._is_quoting = line.voice is not Voice.OWN and (self._is_fresh or self._is_quoting) and not line.item
        self._is_fresh = False
        return self._lead()

    def open(self, line: Line, lead: Clause | None) -> None:
        """Put the lines that follow under this one. Within somebody else's words, no lead counts."""
        stack, depth = (self._headings, line.depth) if line.heading else (self._intros, _depth_of(line))
        _close(stack, depth)
        outer = self._lead()
        is_silenced = outer is not None and _only_tells(outer)
        stack.append((depth, outer if is_silenced else lead or outer))
        self._is_fresh = not line.heading

    def _lead(self) -> Clause | None:
        stack = self._intros or self._headings
        return stack[-1][1] if stack else None


def introduces(line: Line, following: Line | None) -> bool:
    """Whether the line is a heading, ends in a colon, or is a short title above a list."""
    if line.heading or line.text.rstrip("*").endswith((":", "：")):
        return True
    tops_list = following is not None and following.item and not line.item
    return tops_list and line.text.count(" ") < _LONGEST_TITLE and line.text[-1].isalpha()


def lead_of(clauses: Sequence[Clause], reported: bool, heading: bool = False) -> Clause:
    """The lead that these clauses make. A heading's own objects are a topic, which its lines do not complete."""
    last = clauses[-1]
    lead = Clause(last.tokens, mood=last.mood, frames=last.frames, standing=any(one.standing for one in clauses))
    if last.mood is Mood.CONDITION:
        lead.conditions = [last]
    is_worded = bool(last.verb or last.frames)
    is_topic = heading and bool(last.rest)
    if reported and _holds_any(last, CUES["own_aside"]):
        lead.embeds = True
    elif reported:
        lead.frames |= {"@report"}
    elif last.mood not in DIRECTIVE or not is_worded:
        lead.mood = _mood_of_label(last)
        lead.frames |= {"@barred"} if last.has("@barred") else set()
        lead.embeds = lead.mood is Mood.FRAGMENT and last.has("@performer") and last.has("@specifying")
    elif not is_topic:
        lead.verb, lead.rest = last.verb, last.rest
        lead.embeds = last.embeds or _orders_performer(last)
    elif not last.verb and last.mood not in GRANTING and not _is_under_label(last):  # "No regressions"
        lead.mood = Mood.FRAGMENT
    return lead


def reports(clause: Clause, vocabulary: Vocabulary) -> bool:
    """Whether what follows this clause and a colon is somebody else's, or an example: "Sam said", "to reproduce"."""
    orders_it = clause.mood in DIRECTIVE and clause.verb is not None and clause.verb.has("@performing")
    if orders_it or clause.has("@own_words"):
        return False
    return _holds_any(clause, vocabulary.classes["report"])


def _holds_any(clause: Clause, phrases: Collection[str]) -> bool:
    words = plain(clause.tokens).split()
    lengths = range(1, _LONGEST_REPORT + 1)
    spans = (" ".join(words[start : start + length]) for start in range(len(words)) for length in lengths)
    return any(span in phrases for span in spans)


def put_under(lead: Clause, clause: Clause) -> None:
    """An item takes the mood of the words that introduce it, and their verb if it has none."""
    clause.standing |= lead.standing
    if _only_tells(lead):
        if clause.mood in GRANTING or "@report" in lead.frames:
            clause.mood = Mood.NARRATION
        return
    if lead.mood not in DIRECTIVE or not clause.is_unmarked:
        return
    is_next_order = clause.verb is not None and not _is_whole_ban(lead)
    if is_next_order or "@except" in lead.frames:
        clause.inherit(lead)
    elif not clause.verb and 0 < len(clause.rest) <= _LONGEST_ITEM:
        if lead.verb and not lead.verb.has("do"):
            clause.verb = lead.verb
            clause.rest = without(lead.rest[:_LONGEST_STEM], "the", *_PLACEHOLDERS) + clause.rest
        clause.inherit(lead)


def _close(stack: list[tuple[int, Clause | None]], depth: int) -> None:
    while stack and stack[-1][0] >= depth:
        stack.pop()


def _depth_of(intro: Line) -> int:
    return intro.depth if intro.item else _MARGIN


def _only_tells(lead: Clause) -> bool:
    """Whether what it introduces is described or reported, and so orders nothing."""
    return lead.embeds or "@report" in lead.frames


def _mood_of_label(label: Clause) -> Mood:
    """A label has the mood of its last words: "Things you must never do", "Off limits"."""
    ending = without(label.tokens, "do", "@filler")[-2:]
    return next((mood for tag, mood in _LABELS.items() if any_has(ending, tag)), Mood.FRAGMENT)


def _is_under_label(topic: Clause) -> bool:
    """Whether it only divides a section such as "Forbidden", as "Git" and "Databases" would."""
    return topic.parent is not None and topic.parent.tokens[-1].has(*_LABELS)


def _orders_performer(clause: Clause) -> bool:
    """As in "write a script that:" and "write a guide covering:"."""
    is_text = clause.verb is not None and clause.verb.has(*CUES["authoring"]) and clause.has("@covering", "steps")
    is_program = clause.tokens[-1].has("to", "@specifying")
    return clause.mood in GRANTING and clause.has("@performer") and (is_text or is_program)


def _is_whole_ban(lead: Clause) -> bool:
    """Whether it has its verb and object, so that orders may follow: "don't touch the API:", not "don't do these:"."""
    if lead.mood in GRANTING or not lead.verb or lead.verb.has("do"):
        return False
    return bool(lead.rest) and not any_has(lead.rest[:_LONGEST_STEM], *_PLACEHOLDERS)

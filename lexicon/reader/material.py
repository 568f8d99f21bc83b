"""Which stretches of a text the model reads: the user's own words apart from the rest, and a long text in short."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lexicon.reader.windows import HEADING
from lexicon.reader.words import has_sign

Range = tuple[int, int]

_READ_WHOLE, _END = 1300, 250  # characters
_DEEPEST = 7  # a heading that is only a line in bold or with a colon
_LISTED = 5  # sentences that "Never:" may lead in
_SENTENCE = re.compile(r"[^\n]{1,600}?(?:(?<=[^\d\s][.!?]) +|[。！？]|\n+|\Z)|[^\n]{600}")
_FENCE = re.compile(r"```|~~~(?=\w*$)", re.MULTILINE)
_QUOTED = re.compile(r"(?:^[ \t]*[>⎿│].*\n?)+", re.MULTILINE)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]{0,40})(?:\s[^<>\n]{0,200})?>")
_OWN_TAGS = re.compile(
    r"(?:\w+[_-])?(?:instruction|task|rule|constraint|objective|goal|step|process|workflow|requirement|permission)s?"
    r"|b|i|u|em|strong|code|kbd",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Some stretches of a text, put together."""

    whole: str
    ranges: Sequence[Range]
    gap: str = "\n[…]\n"  # stands for what is left out

    @classmethod
    def of(cls, text: str) -> "Excerpt":
        return cls(text, [(0, len(text))])

    @property
    def text(self) -> str:
        return self.gap.join(self.whole[start:end] for start, end in self.ranges)

    def rest(self) -> "Excerpt":
        """The other stretches of the whole text, but for blank ones."""
        edges = [0, *(edge for span in self.ranges for edge in span), len(self.whole)]
        between = zip(edges[::2], edges[1::2], strict=True)
        return Excerpt(self.whole, [(start, end) for start, end in between if self.whole[start:end].strip()])

    def offset(self, place: int) -> int:
        """Where in the whole text a place in the excerpt lies."""
        for start, end in self.ranges:
            if place <= end - start:
                return start + max(place, 0)
            place -= end - start + len(self.gap)
        return len(self.whole)


def sort_out(text: str, unvouched: Sequence[Range]) -> tuple[Excerpt, Excerpt]:
    """The user's own words, and the stretches that may be somebody else's. Quotations are in neither."""
    unclear = _merged([*unvouched, *_tagged(text)])
    quoted = [*_fenced(text), *(match.span() for match in _QUOTED.finditer(text))]
    own = Excerpt(text, _merged([*unclear, *quoted])).rest()
    return own, Excerpt(text, unclear) if own.ranges else Excerpt.of(text)


def steps_of(document: str) -> tuple[Excerpt, Excerpt]:
    """The parts of a plan or a command's body that may be steps for the agent, and the sections that are set aside."""
    aside: list[Range] = []
    depth = 0  # of the heading whose section is being set aside
    headings = [*HEADING.finditer(document)]
    for heading, end in zip(headings, [*(one.start() for one in headings[1:]), len(document)], strict=False):
        own = len(heading[0]) - len(heading[0].lstrip("#")) or _DEEPEST
        if not depth or own <= depth:
            depth = own if heading.start() and has_sign("aside", heading[0].lstrip("#* ")) else 0
        aside += [(heading.start(), end)] if depth else []
    return Excerpt(document, _merged(aside)).rest(), Excerpt(document, _merged(aside))


def abridged(excerpt: Excerpt) -> Excerpt:
    """Of a long text, the two ends, and the sentences that could grant or limit something with their headings."""
    if sum(end - start for start, end in excerpt.ranges) <= _READ_WHOLE:
        return excerpt
    text, (first, _), (_, last) = excerpt.whole, excerpt.ranges[0], excerpt.ranges[-1]
    kept = []
    for start, end in excerpt.ranges:
        heading, listed = [], 0
        for sentence in _SENTENCE.finditer(text, start, end):
            if is_heading := HEADING.match(text, sentence.start()) is not None:
                heading, listed = [sentence.span()], 0
            is_telling = has_sign("telling", sentence[0])
            if is_telling or listed > 0 or sentence.start() < first + _END or sentence.end() > last - _END:
                kept += [*heading, sentence.span()]
            opens_list = is_telling and (is_heading or sentence[0].rstrip("* \n").endswith(":"))
            listed = _LISTED if opens_list else listed - 1
    return Excerpt(text, _merged(kept), gap="\n")


def _fenced(text: str) -> Iterator[Range]:
    """A fence that is left open ends with its paragraph."""
    fences = _FENCE.finditer(text)
    for opening in fences:
        if closing := next(fences, None):
            yield opening.start(), closing.end()
        else:
            yield opening.start(), (text + "\n\n").index("\n\n", opening.end())


def _tagged(text: str) -> Iterator[Range]:
    opened: dict[str, int] = {}
    for tag in _TAG.finditer(text):
        if not tag[1]:
            opened.setdefault(tag[2], tag.start())
        elif tag[2] in opened and not _OWN_TAGS.fullmatch(tag[2]):
            yield opened.pop(tag[2]), tag.end()


def _merged(ranges: Sequence[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged

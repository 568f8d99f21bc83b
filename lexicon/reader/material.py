"""Which stretches of a text the model reads: the user's own words apart from the rest, and a long text in short."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from lexicon.reader.windows import HEADING
from lexicon.reader.words import has_sign

Range = tuple[int, int]

_READ_WHOLE, _END = 1300, 250  # characters
_LONGEST_SENTENCE, _OVERLAP = 600, 60  # a longer one is cut, and a sign may stand across the cut
_DEEPEST = 7  # a heading that is only a line in bold or with a colon
_LISTED = 5  # sentences that "Never:" may lead in
_SENTENCE = re.compile(r"[^\n]{1,600}?(?:(?<=[^\d\s][.!?]) +|[。！？]|\n\n?|\Z)|[^\n]{600}")
_ITEM = re.compile(r"[ \t]*(?:[-*+•]|\d+[.)]) ")
_LABELLED = re.compile(
    r"^[*_]{0,2}([^\W\d][^\n,:：*_]{1,30})(?:,[^\n:：]{1,40})?[*_]{0,2}[:：][*_]{0,2} ?\S.*", re.MULTILINE
)
_FENCE = re.compile(r"`{3,}|(?<!~)~{3,}+(?=\w*\r?$)", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_QUOTED = re.compile(r"(?:^[ \t]*[>⎿│⏺].*\n?)+", re.MULTILINE)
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
    aside += (line.span() for line in _LABELLED.finditer(document) if has_sign("aside", line[1].strip()))
    return Excerpt(document, _merged(aside)).rest(), Excerpt(document, _merged(aside))


def abridged(excerpt: Excerpt) -> Excerpt:
    """Of a long text, the two ends, and the sentences that could grant or limit something with their headings."""
    if sum(end - start for start, end in excerpt.ranges) <= _READ_WHOLE:
        return excerpt
    text, (first, _), (_, last) = excerpt.whole, excerpt.ranges[0], excerpt.ranges[-1]
    middle = (first + _END, last - _END)
    spans = [span for part in excerpt.ranges for span in _telling(text, part, middle)]
    return Excerpt(text, _merged(_unrepeated(text, spans)), gap="\n")


def _unrepeated(text: str, spans: Sequence[Range]) -> list[Range]:
    """A sentence that comes again and again drowns the others, so one in a row of equals stands for them all."""
    return [[*equal][-1] for _, equal in groupby(spans, key=lambda span: text[span[0] : span[1]].strip())]


def _telling(text: str, part: Range, middle: Range) -> Iterator[Range]:
    """The sentences of one stretch that are kept. A limit that opens a list keeps all of its items."""
    heading: list[Range] = []
    listed, is_item, lists_limits, overlap = 0, False, False, 0
    for sentence in _SENTENCE.finditer(text, *part):
        start, end = sentence.span()
        if is_heading := HEADING.match(text, start) is not None:
            heading, listed, lists_limits = [(start, end)], 0, False
        if text[start - 1 : start] == "\n":
            is_item = _ITEM.match(text, start) is not None
        behind, overlap = overlap, _OVERLAP * (end - start >= _LONGEST_SENTENCE)
        words = text[start - behind : min(end + overlap, part[1])]
        is_limit = has_sign("limiting", words)
        is_telling = is_limit or has_sign("telling", words)
        lists_limits &= is_item or listed > 0
        if is_telling or listed > 0 or lists_limits or start < middle[0] or end > middle[1]:
            yield from (*heading, (start, end))
        opens_list = is_telling and (is_heading or sentence[0].rstrip("* \r\n").endswith(":"))
        listed = _LISTED if opens_list else listed - 1
        lists_limits |= opens_list and is_limit


def _fenced(text: str) -> Iterator[Range]:
    """A fence ends at the next that is like it and as long. One that is left open ends with its paragraph."""
    opening = None
    for fence in _FENCE.finditer(text):
        if not opening:
            opening = fence
        elif fence[0].startswith(opening[0]):
            yield opening.start(), fence.end()
            opening = None
    if opening:
        blank = _BLANK_LINE.search(text, opening.end())
        yield opening.start(), blank.start() if blank else len(text)


def _tagged(text: str) -> Iterator[Range]:
    """From the first tag of a name that is still open to each that closes one."""
    opened: dict[str, list[int]] = defaultdict(list)
    for tag in _TAG.finditer(text):
        if not tag[1]:
            opened[tag[2]].append(tag.start())
        elif opened[tag[2]] and not _OWN_TAGS.fullmatch(tag[2]):
            yield opened[tag[2]][0], tag.end()
            opened[tag[2]].pop()


def _merged(ranges: Sequence[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged

"""Which items of the agent's list a short answer picks. The model cannot count, so it is shown only those."""

import re

from lexicon.reader.words import has_sign, meanings_in

_LONGEST_ANSWER = 120  # characters
_AFTER_LIST = 600  # characters of a reply that may follow its options
_ITEM = re.compile(r"(?:[#* ]{0,6}(?:option )?\(?([1-9a-h])[.):）、]\**(?!\d)|[-*•] )", re.IGNORECASE)
_INLINE = re.compile(r"(?<=[ :：,])\(?[1-9a-h]\) (?:(?! \(?[1-9a-h]\) |[.?] ).){1,200}[.?]?", re.IGNORECASE)
_DIGIT = re.compile(r"(?<![a-z\d./:-])([1-9])(?:[-–]([2-9]))?(?![a-z\d]|\.\d| [a-z]{3,}s\b)", re.I)  # and no count
_LETTER = re.compile(r"(?<![\w'’./-])([a-h])(?=[,+&)!]|\.?\s*$|\. | (?:and|or|then|please|pls)\b|[^\x00-\u04ff])", re.I)


def chosen(reply: str, answer: str) -> str:
    """The reply without the options that the answer passes over, or all of it if the answer may be no plain pick."""
    if not reply or len(answer) > _LONGEST_ANSWER or has_sign("no_pick", answer):
        return reply
    start = max(len(reply) - 8 * _AFTER_LIST, 0)
    lines = [line for line in _INLINE.sub("\n\\g<0>\n", reply[start:]).split("\n") if line.strip()]
    items = _last_list(lines)
    if len(items) < 2 or sum(map(len, lines[items[-1].stop :])) > _AFTER_LIST:
        return reply
    picks = _picks(answer, len(items))
    if not picks or max(picks) > len(items):
        return reply
    left = {number for place, item in enumerate(items, 1) if place not in picks for number in item}
    return reply[:start] + "\n".join(line for number, line in enumerate(lines) if number not in left)


def _last_list(lines: list[str]) -> list[range]:
    """The lines of each item. What stands between two labelled items belongs to the first."""
    marks = {number: found[1] for number, line in enumerate(lines) if (found := _ITEM.match(line))}
    labelled = [number for number, label in marks.items() if label]
    if labelled:
        starts = labelled[-_place_of(marks[labelled[-1]]) :]
        if [_place_of(marks[number]) for number in starts] != [*range(1, len(starts) + 1)]:
            return []
    else:
        starts = [number for number in marks if all(later in marks for later in range(number, max(marks)))]
    if not starts:
        return []
    ends = (number for number in range(starts[-1] + 1, len(lines)) if not lines[number].startswith(("  ", "\t", "- ")))
    return list(map(range, starts, [*starts[1:], next(ends, len(lines))]))


def _place_of(label: str) -> int:
    return int(label) if label.isdigit() else ord(label.lower()) - ord("a") + 1


def _picks(answer: str, count: int) -> set[int]:
    """The places, from 1, that the answer gives by digit, by letter or in words."""
    named = {"last": count, "middle": 2 if count == 3 else count + 1}
    spans = (range(int(first), int(last or first) + 1) for first, last in _DIGIT.findall(answer))
    labels = {*(place for span in spans for place in span), *map(_place_of, _LETTER.findall(answer))}
    return labels or {named.get(word) or int(word) for word in meanings_in("places", answer)}

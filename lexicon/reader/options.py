"""Which of the things in the agent's reply a short answer picks. The model cannot count, so it is shown only those."""

import re

from lexicon.reader.activities import cues_in
from lexicon.reader.words import has_sign, meanings_in, stems, words_in
from lexicon.syntax.marks import ends_in_question, with_plain_digits, with_plain_marks

_LONGEST_ANSWER = 120  # characters
_AFTER_LIST = 600  # characters of a reply that may follow its options
_ITEM = re.compile(
    r"(?:(?:- \*\*|[#* ]{0,6})(?:option )?\(?([1-9a-h])(?:\*\* ?)?[.):：]\**(?!\d)|[-*•] )", re.IGNORECASE
)
_INLINE = re.compile(r"(?<=[ :：,])\(?[1-9a-h]\) (?:(?! \(?[1-9a-h]\) |[.?] ).){1,200}[.?]?", re.IGNORECASE)
_DIGIT = re.compile(r"(?<![a-z\d./:-])([1-9])(?:[-–]([2-9]))?(?![a-z\d]|\.\d| [a-z]{3,}s\b)", re.I)  # and no count
_LETTER = re.compile(r"(?<![\w'’./-])([a-h])(?=[,+&)!]|\.?\s*$|\. | (?:and|or|then|please|pls)\b|[^\x00-\u04ff])", re.I)
_CLAUSE = re.compile(r".*?(?:[.?!;,] |\n|[。；？、，]| (?:and|und|et|y|e|и) |\Z)")
_ENDS = (".", "?", "!", ";", "\n", "。", "；", "？")
_NAME = re.compile(r"(?P<number>#\d+|\d{3,})|(?P<place>[\w.~-]*/[\w./-]+)|(?P<name>[A-Za-z][\w.]*[-_\d][\w.-]*)")


def chosen(reply: str, answer: str) -> str:
    """The reply without the options that the answer passes over, or all of it if the answer may be no plain pick."""
    if not reply or len(answer) > _LONGEST_ANSWER or has_sign("no_pick", answer):
        return reply
    return _by_place(with_plain_marks(reply), with_plain_digits(answer)) or _by_description(reply, answer) or reply


def _by_place(reply: str, answer: str) -> str | None:
    start = max(len(reply) - 8 * _AFTER_LIST, 0)
    lines = [line for line in _INLINE.sub("\n\\g<0>\n", reply[start:]).split("\n") if line.strip()]
    items = _last_list(lines)
    if len(items) < 2 or sum(map(len, lines[items[-1].stop :])) > _AFTER_LIST:
        return None
    picks = _picks(answer, len(items))
    if not picks or max(picks) > len(items):
        return None
    left = {number for place, item in enumerate(items, 1) if place not in picks for number in item}
    return reply[:start] + "\n".join(line for number, line in enumerate(lines) if number not in left)


def _by_description(reply: str, answer: str) -> str | None:
    """To "#4 is approved, and #5 is a draft", "the approved one" passes over what is said of #5."""
    if len(reply) > _AFTER_LIST:
        return None
    parts = _descriptions(reply)
    verbs = {stem for word, _ in cues_in(answer) if not word.text.endswith("ed") for stem in stems(word.raw)}
    said = {stem for stem in stems(answer) if stem not in verbs and not has_sign("idle", stem)}
    own = [set(stems(text)) for text, _ in parts]
    meant = [at for at, words in enumerate(own) if (words & said).difference(*own[:at], *own[at + 1 :])]
    if len(meant) != 1 or not (sort := parts[meant[0]][1]):
        return None
    return "".join(text for at, (text, its) in enumerate(parts) if at in meant or its != sort or ends_in_question(text))


def _descriptions(reply: str) -> list[tuple[str, str]]:
    """The reply in stretches, each with the sort of name that it opens with, or none."""
    parts: list[tuple[str, str]] = []
    for clause in _CLAUSE.findall(reply):
        names = (_NAME.fullmatch(word.raw) for word in words_in(clause))
        sort = next((str(name.lastgroup) for name in names if name), "")
        if parts and not parts[-1][0].rstrip(" ").endswith(_ENDS) and not (sort and parts[-1][1]):
            parts[-1] = parts[-1][0] + clause, parts[-1][1] or sort
        else:
            parts.append((clause, sort))
    return parts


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

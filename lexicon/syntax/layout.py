"""A text as lines: which are the writer's own, which are quoted, and which are items of a list."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from lexicon.syntax.marks import with_plain_marks


class Voice(Enum):
    OWN = "own"
    QUOTED = "quoted"  # pasted, or set off with >
    CODE = "code"  # fenced, or at a shell prompt


@dataclass(frozen=True, slots=True)
class Line:
    text: str  # never empty
    voice: Voice = Voice.OWN
    paragraph: int = 0
    item: bool = False
    label: str = ""  # of an item: its number or letter
    depth: int = 0  # of an item: its indent; of a heading: its level
    heading: bool = False


_FENCE = re.compile(r"\s*+(`{3,12}|~{3,12}|\"{3})(.*)")
_LATE_FENCE = re.compile(r"(```)(.*)")
_INLINE_FENCE = re.compile(r"```([^`\n]++)```")
_SHELLS = frozenset({"", "bash", "sh", "shell", "zsh", "console"})
_PASTE = re.compile(r"(</?pasted_content\b[^<>]*+>)")
_DIFF_STARTS = ("diff --git ", "@@ -")
_DIFF_LINES = (" ", "+", "-", "@@", "diff ", "index ", "\\", "new file", "deleted file")
_BLOCK_SIGNS = frozenset('`~"“<d@')  # what a paste, a fence, a diff or a quotation starts with
_QUOTE_MARKS = ">⎿│⏺"
_RECORD = re.compile(
    r"""  \d{4}-\d\d-\d\d[T\ ]\d\d:                               # 2026-03-01T10:00:00Z INFO
        | \[?\{\s*+"                                              # JSON
        | (?:[\w\ .]{1,30}\s)? \[[^\]]{0,20}\d:\d\d[^\]]{0,20}\]  # Ana [10:42]
        | \d{1,2}:\d\d(?:\ ?[AP]M)?\ [\w\ .]{1,30}:               # 10:42 Ana:
        | [\w\ .]{1,30}\ \d{1,2}:\d\d(?:\ ?[AP]M)?(?:\ \ |:\ |\t)  # Ana 10:42:
        | ={3,}\ .{1,80}\ ={3,}$                                  # === a script's banner ===
        | <\w+>\                                                  # <ana>
    """,
    re.VERBOSE,
)
_ITEM = re.compile(
    r"""(?P<indent>\s*+)
        (?: (?:[-*•+]\s++)? (?:\*\*)?
            (?: (?:option|step)\s++(?P<named>\w{1,2})\b[.):\s—–-]*  # Option 2:
              | \(?(?P<label>\d{1,2}|[a-h])[.)](?=[\s*]) )          # 2. or (b)
            (?:\*\*)?\s*
          | [-*•+]\s+ (?:\[(?P<box>[\ x])\]\s*)? )                  # a bullet, or a checkbox
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NUMBERED_ROW = re.compile(r"\|\s*+(\d{1,2}|[A-H])\s*+\|([^|\w]*+\w[^|]*+)\|")
_HEADING = re.compile(r"\s{0,3}(#{1,6})\s+(.*)")
_TAG = re.compile(r"\s*+</?([\w-]++)(?:\s[^<>]*+)?>\s*+")
_BOLD = re.compile(r"\*\*(?<![/\w*]\*\*)([^*\n]{1,400}+)\*\*")
_STACCATO = re.compile(  # "DO. NOT. PUSH." and "don't... push"
    r"\.(?:(?<=[A-Z]{2}\.)(?= [A-Z]{2,20}[.!])|(?:(?<=on't\.)|(?<=do not\.))\.\.(?= [a-z]))"
)
_MARKUP = re.compile(r"\x1b\[[\d;]*+m|</?(?:b|i|u|em|strong)>|[\0\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_RULE = re.compile(r"[-=_*]{3,}+")
_SENTENCE = re.compile(
    r"""(?>(?: [^.!?。！？`"“(]++
          | `[^`]*+` | "[^"]{0,600}+" | “[^“”]{0,600}+” | \([^()]{0,200}+\) | [`"“(]  # no sentence ends inside these
          | \.{1,3}(?=/) | [.!?](?=[^\s.!?*])                                        # nor within a path or a word
          | (?:(?<=\be\.g)|(?<=\bi\.e)|(?<=\betc)|(?<=\bvs))\.
        )+) [.!?。！？*]*
    """,
    re.VERBOSE,
)
_AFTER_QUOTE = re.compile(r'\s(?<=[.!?]["”]\s)\s*+(?=[A-Z])')
_TAG_DEPTH = 6  # an XML tag heads a section as the lowest heading does
_LONGEST_TITLE = 8  # words
_LONGEST_QUOTATION = 60  # lines
_LONGEST_INDENTED = 8  # lines
_WRAPPED = range(61, 2000)  # characters; a shorter line was ended on purpose


def lines(text: str, dangling: Container[str] = ()) -> list[Line]:
    """The lines that are not blank. A long one that stops on a `dangling` word is joined with the next."""
    found: list[Line] = []
    for line in _lines(_STACCATO.sub("", _INLINE_FENCE.sub(r"`\1`", with_plain_marks(_unmarked(text))))):
        if found and _is_wrapped(found[-1], dangling) and _continues(found[-1], line):
            found[-1] = replace(found[-1], text=f"{found[-1].text} {line.text}")
        else:
            found.append(line)
    if found and found[0].label and not any(line.item for line in found[1:]):  # "2. and don't push" picks an option
        found[0] = replace(found[0], text=f"option {found[0].label}. {found[0].text}", item=False, label="")
    return found


def with_title(found: list[Line]) -> list[Line]:
    """A short first line with no full stop, above a list, is a heading: "Release 1.3.0"."""
    if len(found) < 2 or found[0].item or found[0].heading or not found[1].item:
        return found
    is_title = found[0].text[-1].isalnum() and found[0].text.count(" ") < _LONGEST_TITLE
    return [replace(found[0], heading=True, depth=1), *found[1:]] if is_title else found


def _unmarked(text: str) -> str:
    """Without what a terminal or a web page leaves in copied text."""
    return _MARKUP.sub("", text.replace("&nbsp;", " "))


def sentences(line: str) -> list[str]:
    parts = _AFTER_QUOTE.split(line) if '"' in line or "”" in line else [line]
    return [sentence for part in parts for match in _SENTENCE.findall(part) if (sentence := match.strip())]


def _is_wrapped(line: Line, dangling: Container[str]) -> bool:
    """Whether prose stops at the margin, on a word that no sentence ends with: "... and do not"."""
    return len(line.text) in _WRAPPED and line.text.rpartition(" ")[2] in dangling and not line.heading


def _continues(last: Line, line: Line) -> bool:
    in_same_prose = line.voice is last.voice is Voice.OWN and line.paragraph == last.paragraph
    return in_same_prose and not line.item and line.text[0].islower()


def _lines(text: str) -> Iterator[Line]:
    raws = _PASTE.sub("\n\\1\n", text).splitlines()
    last_fences = _last_fences(raws)
    paragraph = resume = 0
    for place, raw in enumerate(raws):
        if place < resume:
            continue
        stripped = raw.strip()
        may_open = stripped[:1] in _BLOCK_SIGNS or "```" in stripped
        if may_open and (block := _block(raws, place, last_fences)):
            resume, voice = block
            yield from _block_lines(raws[place:resume], voice, paragraph)
        elif not stripped or _RULE.fullmatch(stripped):
            paragraph += 1
        elif stripped.startswith("$ ") or _is_indented_code(raws, place):
            yield Line(stripped.removeprefix("$ "), Voice.CODE, paragraph)
        elif stripped[0] in _QUOTE_MARKS or _RECORD.match(stripped):
            yield Line(stripped.lstrip(f"{_QUOTE_MARKS} ") or "-", Voice.QUOTED, paragraph)
        else:
            yield _own(raw, paragraph)


def _is_indented_code(raws: Sequence[str], place: int) -> bool:
    """Whether the line is in an indented block after a blank line, and is no nested item."""
    is_indented = raws[place].startswith(("    ", "\t"))
    if not is_indented or _ITEM.match(raws[place]):
        return False
    above = (raw for raw in reversed(raws[max(place - _LONGEST_INDENTED, 0) : place]))
    return not next((raw for raw in above if _ITEM.match(raw) or not raw.startswith(("    ", "\t"))), "-").strip()


def _last_fences(raws: Sequence[str]) -> dict[str, int]:
    """The last line that can close each kind of fence, so that an open one costs no search."""
    fences = ((place, fence[1]) for place, fence in enumerate(map(_FENCE.match, raws)) if fence)
    return {mark[:length]: place for place, mark in fences for length in range(3, len(mark) + 1)}


def _block(raws: Sequence[str], start: int, last_fences: Mapping[str, int]) -> tuple[int, Voice] | None:
    """The end and the voice of a paste, a diff, a fence or a long quotation that starts here."""
    first = raws[start].strip()
    rest = range(start + 1, len(raws))
    if _PASTE.fullmatch(first) and not first.startswith("</"):
        return next((place + 1 for place in rest if _PASTE.fullmatch(raws[place])), len(raws)), Voice.QUOTED
    if first.startswith(_DIFF_STARTS):
        return next((place for place in rest if not raws[place].startswith(_DIFF_LINES)), len(raws)), Voice.QUOTED
    if fence := _FENCE.match(first) or _LATE_FENCE.search(first):
        mark, language = fence[1], fence[2].strip().lower()
        voice = Voice.CODE if language in _SHELLS and mark != '"""' else Voice.QUOTED
        return _fence_end(raws, rest, mark, is_closed=last_fences.get(mark, 0) > start), voice
    if first.startswith(('"', "“")) and not _closes_quote(first[1:]):
        ends = (place + 1 for place in rest[: _LONGEST_QUOTATION - 1] if _closes_quote(raws[place]))
        return next(((end, Voice.QUOTED) for end in ends), None)
    return None


def _fence_end(raws: Sequence[str], rest: range, mark: str, is_closed: bool) -> int:
    """A fence that is left open ends with its paragraph."""
    if is_closed:
        return next(place + 1 for place in rest if raws[place].lstrip().startswith(mark))
    return next((place for place in rest if not raws[place].strip() or raws[place].endswith("```")), len(raws))


def _closes_quote(text: str) -> bool:
    return '"' in text or "”" in text


def _block_lines(raws: Sequence[str], voice: Voice, paragraph: int) -> Iterator[Line]:
    """What a block holds, after any words of the writer's before its fence: "run this: ```"."""
    before, fence, _ = raws[0].partition("```")
    if fence and before.strip():
        yield _own(before, paragraph)
    for raw in raws:
        is_delimiter = "```" in raw or _PASTE.match(raw) or _FENCE.match(raw)
        if not is_delimiter and (text := raw.strip().strip('"“”')):
            yield Line(text, voice, paragraph)


def _own(raw: str, paragraph: int) -> Line:
    """A line of the writer's without its markup. A ticked item is done, so it is as good as quoted."""
    raw = _BOLD.sub(r"\1", raw) if "**" in raw else raw
    if row := _NUMBERED_ROW.match(raw):
        return Line(row[2].strip(), paragraph=paragraph, item=True, label=row[1].lower())
    if heading := _HEADING.match(raw):
        return Line(heading[2].strip() or "-", paragraph=paragraph, depth=len(heading[1]), heading=True)
    if tag := _TAG.fullmatch(raw):
        title = "-" if "</" in raw else tag[1].replace("_", " ")
        return Line(title, paragraph=paragraph, depth=_TAG_DEPTH, heading=True)
    item = _ITEM.match(raw)
    if not item or item.end() == len(raw):
        return Line(raw.strip() or "-", paragraph=paragraph)
    voice = Voice.QUOTED if item["box"] in ("x", "X") else Voice.OWN
    label = (item["named"] or item["label"] or "").lower()
    return Line(raw[item.end() :].strip() or "-", voice, paragraph, item=True, label=label, depth=len(item["indent"]))

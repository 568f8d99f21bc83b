"""A text as lines: which are the writer's own, which are quoted, and which are items of a list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum


class Voice(Enum):
    OWN = "own"
    QUOTED = "quoted"  # pasted, or set off with >
    CODE = "code"  # fenced, or at a shell prompt


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    voice: Voice = Voice.OWN
    paragraph: int = 0
    item: bool = False
    label: str = ""  # of an item: its number or letter
    depth: int = 0  # of an item: its indent; of a heading: its level
    heading: bool = False


_FENCE = re.compile(r"\s*(`{3,}|~{3,}|\"{3})(.*)")
_SHELLS = frozenset({"", "bash", "sh", "shell", "zsh", "console"})
_PASTE = re.compile(r"(</?pasted_content\b[^>]*>)")
_INLINE_FENCE = re.compile(r"```([^`\n]+)```")
_ITEM = re.compile(
    r"(\s*)(?:[-*•+]\s+)?(?:\*\*)?(?:(?:option|step)\s+(\w{1,2})\b[.):\s—–-]*|\(?(\d{1,2}|[a-h])[.)](?=[\s*]))(?:\*\*)?\s*"
    r"|(\s*)[-*•+]\s+(?:\[([ xX])\]\s*)?",
    re.IGNORECASE,
)
_HEADING = re.compile(r"\s{0,3}(#{1,6})\s+(.*)")
_TAG = re.compile(r"\s*</?([\w-]+)(?:\s[^<>]*)?>\s*")
_SENTENCE = re.compile(
    r"""(?:`[^`]*`|"[^"]{0,600}"|“[^”]{0,600}”|\.+(?=/)|\([^()]{0,200}\)|\b(?:e\.g|i\.e|etc|vs)\.|[.!?](?=[^\s.!?*])|[^.!?。！？])+[.!?。！？*]*"""
)
_AFTER_QUOTE = re.compile(r'(?<=[.!?]["”])\s+(?=[A-Z])')
_BOLD = re.compile(r"(?<![/\w*])\*\*([^*\n]{1,400})\*\*")
_NUMBERED_ROW = re.compile(r"\|\s*(\d{1,2}|[A-H])\s*\|([^|]*\w[^|]*)\|")
_STACCATO = re.compile(r"\b([A-Z]{2,20})\.(?= [A-Z]{2,20}[.!])")  # DO. NOT. PUSH.
_RULE = re.compile(r"[-=_*]{3,}")
_CHAT = re.compile(
    r"\[?\{\s*\"|(?:[\w .]{1,30}\s)?\[[^\]]{0,20}\d:\d\d[^\]]{0,20}\]|\d{1,2}:\d\d(?: ?[AP]M)? [\w .]{1,30}:|<\w+> |\d{4}-\d\d-\d\d[T ]\d\d:"
)
_LATE_FENCE = re.compile(r"(```)(.*)")
_DIFF_LINES = (" ", "+", "-", "@@", "diff ", "index ", "\\", "new file", "deleted file")
_LONGEST_QUOTATION = 60  # lines
_WRAPPED = 60  # a shorter line was ended on purpose


def lines(text: str) -> list[Line]:
    found: list[Line] = []
    for line in _lines(_STACCATO.sub(r"\1", _INLINE_FENCE.sub(r"`\1`", text))):
        if found and _continues(found[-1], line):
            found[-1] = replace(found[-1], text=f"{found[-1].text} {line.text}")
        else:
            found.append(line)
    if found and found[0].label and not any(line.item for line in found[1:]):  # "2. and don't push" picks an option
        found[0] = replace(found[0], text=f"option {found[0].label}. {found[0].text}", item=False, label="")
    return found


def sentences(line: str) -> list[str]:
    return [
        sentence
        for part in _AFTER_QUOTE.split(line)
        for match in _SENTENCE.findall(part)
        if (sentence := match.strip())
    ]


def _continues(last: Line, line: Line) -> bool:
    plain = (
        line.voice is last.voice is Voice.OWN and line.paragraph == last.paragraph and not (line.item or last.heading)
    )
    return (
        plain
        and _WRAPPED < len(last.text) < 2000
        and last.text[-1].isalpha()
        and line.text[0].islower()
        and _is_cut(last.text)
    )


def _is_cut(text: str) -> bool:
    """Whether the line stops on a word that no sentence ends with."""
    return text.rpartition(" ")[2] in ("not", "don't", "never", "to", "the", "a", "or", "and", "you", "on", "of", "in")


def _lines(text: str) -> Iterator[Line]:
    raws = _PASTE.sub("\n\\1\n", text).splitlines()
    paragraph = place = 0
    last_fence = max((at for at, raw in enumerate(raws) if _FENCE.match(raw)), default=-1)
    while place < len(raws):
        raw, stripped = raws[place], raws[place].strip().lstrip("\ufeff")
        after_blank = not place or not raws[place - 1].strip()
        end, voice = _block(raws, place, last_fence)
        if end > place:
            before = raw.partition("```")[0] if voice is Voice.CODE or "```" in raw else ""
            yield from [_own(before, paragraph)] if before.strip() else ()
            inside = (
                line.strip().strip('"“”')
                for line in raws[place:end]
                if not (_PASTE.match(line) or "```" in line or _FENCE.match(line))
            )
            yield from (Line(line, voice, paragraph) for line in inside if line)
        elif not stripped or _RULE.fullmatch(stripped):
            paragraph += 1
        elif stripped.startswith("$ ") or (
            raw.startswith(("    ", "\t")) and place and after_blank and not _ITEM.match(raw)
        ):
            yield Line(stripped.removeprefix("$ "), Voice.CODE, paragraph)
        elif stripped.startswith((">", "⎿", "│")) or _CHAT.match(stripped):
            yield Line(stripped.lstrip(">⎿│ ") or "-", Voice.QUOTED, paragraph)
        else:
            yield _own(raw, paragraph)
        place = max(end, place + 1)


def _block(raws: Sequence[str], start: int, last_fence: int) -> tuple[int, Voice]:
    """Where a paste, a fence, a diff or a long quotation that starts here ends. One left open ends with its paragraph."""
    first = raws[start].strip()
    rest = range(start + 1, len(raws))
    if _PASTE.fullmatch(first) and not first.startswith("</"):
        return next((at + 1 for at in rest if _PASTE.fullmatch(raws[at])), len(raws)), Voice.QUOTED
    if first.startswith(("diff --git ", "@@ -")):
        return next((at for at in rest if not raws[at].startswith(_DIFF_LINES)), len(raws)), Voice.QUOTED
    if fence := _FENCE.match(first) or _LATE_FENCE.search(first):
        closers = (at + 1 for at in range(start + 1, last_fence + 1) if raws[at].strip().startswith(fence[1]))
        voice = Voice.CODE if fence[2].strip().lower() in _SHELLS and fence[1][0] != '"' else Voice.QUOTED
        return next(closers, 0) or next(
            (at for at in rest if not raws[at].strip() or raws[at].endswith("```")), len(raws)
        ), voice
    if first[:1] in ('"', "“") and not any(mark in first[1:] for mark in '"”'):
        near = range(start + 1, min(start + _LONGEST_QUOTATION, len(raws)))
        return next((at + 1 for at in near if any(mark in raws[at] for mark in '"”')), start), Voice.QUOTED
    return start, Voice.OWN


def _own(raw: str, paragraph: int) -> Line:
    raw = _BOLD.sub(r"\1", raw)
    if row := _NUMBERED_ROW.match(raw):
        return Line(row[2].strip(), Voice.OWN, paragraph, True, row[1].lower())
    if heading := _HEADING.match(raw):
        return Line(heading[2].strip() or "-", paragraph=paragraph, depth=len(heading[1]), heading=True)
    if tag := _TAG.fullmatch(raw):
        return Line("-" if "</" in raw else tag[1].replace("_", " "), paragraph=paragraph, depth=6, heading=True)
    item = _ITEM.match(raw)
    if not item or item.end() == len(raw):
        return Line(raw.strip() or "-", paragraph=paragraph)
    done = item[5] in ("x", "X")
    label, depth = (item[2] or item[3] or "").lower(), len(item[1] or item[4] or "")
    return Line(raw[item.end() :].strip() or "-", Voice.QUOTED if done else Voice.OWN, paragraph, True, label, depth)

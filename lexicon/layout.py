"""A text as lines: which are the writer's own, which are quoted, and which are items of a list."""

import re
from collections.abc import Iterator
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
_STACCATO = re.compile(r"\b([A-Z]{2,20})\.(?= [A-Z]{2,20}[.!])")  # DO. NOT. PUSH.
_RULE = re.compile(r"[-=_*]{3,}")
_CHAT = re.compile(
    r"(?:[\w .]{1,30}\s)?\[[^\]]{0,20}\d:\d\d[^\]]{0,20}\]|\d{1,2}:\d\d(?: ?[AP]M)? [\w .]{1,30}:|<\w+> |\d{4}-\d\d-\d\d[T ]\d\d:"
)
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
    paragraph, fence, shell, pasted, quoting = 0, "", False, False, False
    after_blank = False
    for raw in _PASTE.sub("\n\\1\n", text).splitlines():
        stripped = raw.strip().lstrip("\ufeff")
        mark = _FENCE.match(raw)
        if _PASTE.fullmatch(stripped):
            pasted = not stripped.startswith("</")
        elif not stripped:
            paragraph += 1
        elif mark and (not fence or mark[1].startswith(fence)) and not pasted:
            fence, shell = ("", False) if fence else (mark[1], mark[2].strip().lower() in _SHELLS and mark[1][0] != '"')
        elif fence or pasted or stripped.startswith((">", "$ ", "⎿", "│")) or _CHAT.match(stripped):
            code = (shell and not pasted) or stripped.startswith("$ ")
            yield Line(stripped.lstrip(">$⎿│ ") or "-", Voice.CODE if code else Voice.QUOTED, paragraph)
        elif quoting or (stripped[0] in '"“' and not any(end in stripped[1:] for end in '"”')):
            quoting = not quoting or not any(end in stripped for end in '"”')
            yield Line(stripped.strip('"“”') or "-", Voice.QUOTED, paragraph)
        elif raw.startswith(("    ", "\t")) and after_blank and not _ITEM.match(raw):
            yield Line(stripped, Voice.CODE, paragraph)
            continue
        elif _RULE.fullmatch(stripped):
            paragraph += 1
        elif "```" in stripped:
            before, _, after = stripped.partition("```")
            fence, shell = "```", after.strip() in _SHELLS
            yield _own(before, paragraph)
        else:
            yield _own(raw, paragraph)
        after_blank = not stripped


def _own(raw: str, paragraph: int) -> Line:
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

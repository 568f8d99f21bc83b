"""List marks, digits and question marks, as each script writes them."""

import re

from lexicon.cues import CUES

EMPHASIS = "*`"  # the marks of Markdown that may close an agent's sentence

_HAN_NUMBERS = "一二三四五六七八"
_CIRCLED = "①②③④⑤⑥⑦⑧⑨"
_WIDE = {code: code - 0xFEE0 for first, last in ("０９", "ＡＺ", "ａｚ") for code in range(ord(first), ord(last) + 1)}
_PLAIN = _WIDE | {ord(mark): ord(str(place)) for place, mark in enumerate(_CIRCLED, 1)}
_LABEL = "[1-9１-９A-HＡ-Ｈ]"
_OPTION = "|".join(CUES["foreign_option"])
_LABELLED = re.compile(
    rf"""^(?P<indent>[ \t]*+) (?:[-*•]\ |\#{{1,6}}\ )? (?P<bold>\*\*)?
        (?: (?P<circled>[{_CIRCLED}])
          | (?:{_OPTION})\ ?(?P<named>{_LABEL}|[{_HAN_NUMBERS}])(?=[ \t*.):：、（．])
          | （(?P<bracketed>{_LABEL})）
          | (?P<closed>{_LABEL}|[{_HAN_NUMBERS}])(?:[．、）]|案(?=[ *:：]))(?![\d１-９])
          | (?P<tight>[1-9１-９])[.)](?=[a-z]*+[^\x00-\x7f]) )
        (?P<after>[ \t*.):：、．]*+)
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_BULLET = re.compile(r"^([ \t]*+)[・●■][ \t]*+", re.MULTILINE)


def with_plain_digits(text: str) -> str:
    """With ASCII for each full-width or circled digit and each full-width letter. The length stays."""
    return text if text.isascii() else text.translate(_PLAIN)


def with_plain_marks(text: str) -> str:
    """With "2. " for a line's "②", "（2）", "二、" or "方案 2：", and "- " for its "・"."""
    return text if text.isascii() else _BULLET.sub(r"\1- ", _LABELLED.sub(_plain_label, text))


def _plain_label(match: re.Match[str]) -> str:
    label = with_plain_digits(next(filter(None, match.group("circled", "named", "bracketed", "closed", "tight"))))
    if label in _HAN_NUMBERS:
        label = str(_HAN_NUMBERS.index(label) + 1)
    still_bold = match["bold"] and "**" not in match["after"]
    return f"{match['indent']}{label}. {'**' if still_bold else ''}"


def ends_in_question(text: str, *, before: str = "") -> bool:
    """Whether its last mark is a question mark, `before` any run of these characters and white space."""
    return text.rstrip().rstrip(f"{before} \n").endswith(("?", "？"))

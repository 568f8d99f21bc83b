"""Numbers and escapes as bash spells them."""

import re

_C_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{1,4})|(0?[0-7]{1,3})|(.))", re.DOTALL)
_C_LETTERS = dict(zip("abefnrtvE\\'\"", "\a\b\x1b\f\n\r\t\v\x1b\\'\"", strict=True))


def number(text: str) -> int | None:
    digits = text.removeprefix("-")
    plain = digits.isascii() and digits.isdigit() and len(digits) < 19 and (digits == "0" or digits[0] != "0")
    return int(text) if plain else None


def unescape(text: str) -> str:
    """Backslash escapes as in $'...', `printf` and `echo -e`."""

    def character(match: re.Match[str]) -> str:
        if match[4]:
            return _C_LETTERS.get(match[4], match[0])
        return chr(int(match[3], 8) if match[3] else int(match[1] or match[2], 16))

    return _C_ESCAPE.sub(character, text)

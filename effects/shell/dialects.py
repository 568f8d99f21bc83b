"""Reading what bash's grammar refuses or misreads, but the user's shell still runs."""

import re

from effects.shell.parser import Node, ParseError, Parser

# zsh's ways to overwrite despite NO_CLOBBER, and its spelling of &>>.
_ZSH_REDIRECTION = re.compile(r"(&>>?|>>?&?)!|(&>>?|>>&?|>&)\||(>>&)")
# Qualifiers that only narrow or sort a glob. `e` and `+` run code, and a modifier such as `:h` names other files.
_GLOB_QUALIFIERS = re.compile(
    r"((?<![^\s(])[\w./~${}\"-]*+[*?][\w./*?{},-]*+)"
    r"\((?:[N./@^=*xrwF-]|[oO][nmLacd]|[mac][Mwhms]?[-+]?\d+|L[kmKM]?[-+]?\d+|\[[\d,-]+\])+\)(?![^\s;|&)])"
)
_BASH_SIGNS = {">>&": "&>>"}


def statements_of(code: str, parser: Parser) -> list[Node]:
    """The statements that bash or zsh may run for this text. Raises ParseError if there is no telling."""
    try:
        statements = parser.parse(code)
    except ParseError:
        mended = _without_open_backtick(_in_bash_spelling(code))
        if mended == code:
            raise
        return parser.parse(mended)
    if _ZSH_REDIRECTION.search(code) and _redirects_to_bang(statements):
        return parser.parse(_in_bash_spelling(code))
    return statements


def _in_bash_spelling(code: str) -> str:
    def respelled(match: re.Match[str]) -> str:
        sign = match[1] or match[2] or match[3]
        return _BASH_SIGNS.get(sign, sign) + " "

    return _ZSH_REDIRECTION.sub(respelled, _GLOB_QUALIFIERS.sub(r"\1", code))


def _without_open_backtick(code: str) -> str:
    """The code that runs if a backtick is left open.

    A lone Markdown fence opens a substitution that never ends. The shell stops there, so no more runs than this.
    """
    before, fence, after = code.partition("```")
    return f"{before}\\`\\`\\`{after}" if fence and "`" not in before + after else code


def _redirects_to_bang(tree: object) -> bool:
    """Whether bash takes the `!` of a redirection for the start of its file's name."""
    if isinstance(tree, dict):
        first = (tree.get("Word") or {}).get("Parts", [{}])[0] if ">" in str(tree.get("Op", "")) else {}
        return first.get("Value", "").startswith("!") or any(map(_redirects_to_bang, tree.values()))
    return isinstance(tree, list) and any(map(_redirects_to_bang, tree))

"""PowerShell's expressions, strings and command arguments.

They are read here because tree-sitter's grammar reports errors in half of the commands that agents write.
"""

import re
import shlex
from abc import ABC, abstractmethod

from effects.shell.powershell.cmdlets import Argument
from effects.shell.powershell.values import (
    UNKNOWN,
    Item,
    UnreadError,
    Value,
    computed,
    facts,
    is_listed,
    output_of,
    quoted,
    single,
    text_of,
)

VARIABLE = r"\$(?:\{(?P<braced>[\w:]+)\}|(?P<name>(?:(?:env|script|global|local):)?\w++|\?))(?!:\w)"
TYPE = r"\[(?P<type>[a-z][\w.]*+)(?:\[[\w.,]*\])?\]"

_SPACE = r"(?>(?:[ \t\r]|`\r?\n|<#(?s:.*?)#>|#.*)*)"
_LINES = r"(?>(?:\s|`\r?\n|<#(?s:.*?)#>|#.*)*)"
_OPERATOR = (
    r"-[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split|join|f|b?(?:and|x?or)|is(?:not)?|as|sh[lr])"
    r"(?![a-z])|\.\.|\?\?(?!=)|[-+*/%](?![=>])"
)
_OTHER_DRIVE = re.compile(r"(?:env|hk\w\w|cert|function|alias|variable|registry|wsman):(?!\s)", re.IGNORECASE)
_ESCAPES = {"n": "\n", "t": "\t", "r": "", "0": "", "\n": ""}


class Expressions(ABC):
    """A cursor in the code. Each method reads one construct, and raises UnreadError if it is not there."""

    def __init__(self, code: str) -> None:
        self.code, self.at = code, 0
        self.lost: set[str] = set()  # variables that were set where the shell forgets it, as in a pipe

    @abstractmethod
    def captured(self, closing: str) -> str:
        """The statements up to a closing bracket, as code for a subshell."""

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern, re.IGNORECASE).match(self.code, self.at)

    def takes(self, pattern: str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    def next_is(self, pattern: str, *, lines: bool = False) -> re.Match[str] | None:
        """Take the pattern if it comes after any space, or with `lines` after any line ends too."""
        return self.takes(f"{_LINES if lines else _SPACE}(?:{pattern})")

    def expect(self, pattern: str) -> re.Match[str]:
        if found := self.next_is(pattern, lines=True):
            return found
        raise UnreadError

    def expression(self, *, commas: bool = True) -> Value:
        operands = [self._list() if commas else self._unary()]
        while self.next_is(_OPERATOR):
            operands.append(self._list() if commas else self._unary())
        return computed(*operands) if operands[1:] else operands[0]

    def arguments(self, *, native: bool) -> list[Argument]:
        """A command's arguments, as far as a redirection or its end."""
        found = []
        while not self.next_is(r"(?=[;|)}\n]|&&|[\d*]?>|\Z)"):
            self.next_is("")
            if self.sees(r"--%|@\w"):
                raise UnreadError
            if parameter := self.takes(
                r"-([a-z]\w*+)(?![^\s;|)}])" if native else r"-([a-z]\w*+)(?::\$(?:true|false)\b|:)?"
            ):
                found.append(Argument(single(shlex.quote(parameter[0])), parameter[1].lower()))
                continue
            items = [self.argument(native=native)]
            while self.next_is(","):
                self.expect("")
                items.append(self.argument(native=native))
            whole = single(",".join(map(text_of, items))) if native and items[1:] else sum(items, ())
            found.append(Argument(whole))
        return found

    def argument(self, *, native: bool) -> Value:
        start = self.at
        if self.sees(r"""[$({'"]|@[({'"]"""):
            value = self._accessed(self._primary())
            if self.code[start] != "$" or self.sees(r"[\s;|(){},>]|&&|\Z"):
                return value
            parts = [text_of(value)]
        else:
            parts = []
        while not self.sees(r"[\s;|(){},>]|&&|`\r?\n|\Z"):
            if plain := self.takes(r"""[^\s;|(){},<>&'"`$]+"""):
                parts.append(quoted(plain[0]) if native else self._literal(plain[0]))
            else:
                parts.append(text_of(self._primary()) if self.sees("['\"]") else self._expansion())
        if self.at == start:
            raise UnreadError
        return single("".join(parts))

    def _list(self) -> Value:
        value = self._unary()
        items = list(value)
        while self.next_is(","):
            items += self._unary()
        return tuple(items)

    def _unary(self) -> Value:
        if self.next_is(r"-not\b|-join\b|-split\b|!|\+\+|--|[-+,]", lines=True):
            return computed(self._unary())
        self.expect("")
        if not (cast := self.takes(TYPE)):
            return self._accessed(self._primary())
        name = re.sub(r"^system\.", "", cast["type"].lower())
        if member := self.takes(r"::(\w+)"):
            return self._accessed(self._static(name, member[1].lower()))
        if not is_listed("plain_types", name):
            raise UnreadError
        return computed(self._unary()) if self.sees(r"""[ ]*[$(@'"\d\[]""") else computed()

    def _static(self, owner: str, member: str) -> Value:
        given = self._method_arguments() if self.sees(r"\(") else []
        if template := facts()["static_methods"].get(f"{owner}::{member}"):
            first, *rest = given or [()]
            return output_of(template.format(text_of(first), rest=text_of(computed(*rest))))
        if not (is_listed("plain_types", owner) or is_listed("plain_statics", f"{owner}::{member}")):
            raise UnreadError
        return computed(*given)

    def _accessed(self, value: Value) -> Value:
        """The value after any properties, methods and indexes that follow it."""
        while True:
            if member := self.takes(r"\.([a-z_]\w*|'[\w -]*')"):
                name = member[1].lower()
                if self.sees(r"[({]"):
                    if not is_listed("plain_methods", name):
                        raise UnreadError
                    value = computed(value, *self._method_arguments())
                elif name in ("count", "length"):
                    value = computed(output_of(f": {text_of(value)}"))
                elif name != "fullname":
                    value = computed(value)
            elif self.takes(r"\.(?=\$)"):
                value = computed(value, self._primary())
                if self.sees(r"[({]"):
                    raise UnreadError
            elif self.takes(r"\["):
                value = computed(value, self.expression())
                self.expect(r"\]")
            else:
                self.takes(r"\+\+|--(?![\w-])")
                return value

    def _method_arguments(self) -> list[Value]:
        self.expect(r"\(")
        given = []
        while not self.next_is(r"\)", lines=True):
            given.append(self.expression(commas=False))
            self.next_is(",", lines=True)
        return given

    def _primary(self) -> Value:
        if self.takes(r"[$@]?\("):
            return output_of(self.captured(r"\)"))
        if self.takes(r"@\{"):
            return self._table()
        if self.takes(r"\{"):  # whoever is handed a script block may run it
            return computed(output_of(f"ps__=({UNKNOWN})\n{self.captured('}')}"))
        if found := self.takes(r"@'[ \t]*\r?\n((?s:.*?))\r?\n'@"):
            return single(shlex.quote(found[1]))
        if found := self.takes(r"'((?>(?:[^']|'')*))'"):
            return single(self._literal(found[1].replace("''", "'")))
        if self.takes(r'@"[ \t]*\r?\n'):
            return self._template(r'\r?\n"@', r'(?>(?:[^`$\r\n]|\r?\n(?!"@))+)')
        if self.takes('"'):
            return self._template('"(?!")', r'[^`$"]++|"(")')
        if found := self.takes(VARIABLE):
            return self._variable(found["braced"] or found["name"])
        if found := self.takes(r"0x[\da-f]+|\d+(?:\.\d+)?(?:[kmgt]b)?"):
            return single(found[0])
        raise UnreadError

    def _table(self) -> Value:
        """A hash table, as the lines of a request's headers."""
        items: list[Item] = []
        while not self.next_is(r"[;\s]*\}", lines=True):
            self.expect(";?")
            bare = self.next_is(r"([\w-]+)", lines=True)
            key = bare[1] if bare else text_of(self._unary())
            self.expect("=")
            items += single(f"{key}': '{text_of(self.assigned_value())}")
        return tuple(items)

    @abstractmethod
    def assigned_value(self) -> Value:
        """The value of the statement that follows an equals sign."""

    def _template(self, closing: str, plain: str) -> Value:
        parts = []
        while not self.takes(closing):
            if found := self.takes(plain):
                parts.append(self._literal(found[found.lastindex or 0]))
            else:
                parts.append(self._expansion())
        return single("".join(parts) or "''")

    def _expansion(self) -> str:
        """An escaped character, a variable or a `$(…)` inside a string or a bare word."""
        if found := self.takes(r"`((?s:.))"):
            return shlex.quote(_ESCAPES.get(found[1], found[1]))
        if self.sees(rf"\$\(|{VARIABLE}"):
            return text_of(self._primary())
        if self.takes(r"\$(?![\w{])"):
            return "'$'"
        raise UnreadError

    def _literal(self, text: str) -> str:
        if _OTHER_DRIVE.match(text):
            raise UnreadError
        return quoted(text)

    def _variable(self, typed: str) -> Value:
        name = shell_name(typed)
        if name in self.lost or is_listed("unread_variables", typed):
            raise UnreadError
        if word := facts()["variables"].get(typed.lower()):
            return single(word)
        if not name.startswith("ps_"):
            return single(f'"${name}"')
        return (Item(f'"${{{name}[@]}}"', f'"${{{name}[*]}}"'),)


def shell_name(variable: str) -> str:
    """The shell's name for a variable. PowerShell's own ignore letter case, and are apart from the environment's."""
    scope, _, name = variable.lower().rpartition(":")
    if scope not in ("", "env", "script", "global", "local") or not name.isascii():
        raise UnreadError
    return name.upper() if scope == "env" else f"ps_{name.replace('?', 'succeeded')}"

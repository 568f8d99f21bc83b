"""PowerShell's statements and pipelines. Conditions are not worked out, so every branch that is read counts as run."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from effects.shell.powershell.arms import without_untaken
from effects.shell.powershell.cmdlets import Argument, as_command, as_view, bind, is_cmdlet
from effects.shell.powershell.expressions import TYPE, VARIABLE, Expressions, shell_name
from effects.shell.powershell.values import (
    UNKNOWN,
    UnreadError,
    Value,
    computed,
    facts,
    is_listed,
    listed,
    output_of,
    printed,
    quoted,
    single,
    text_of,
    words_of,
)

_MAYBE = f"[ -n {UNKNOWN} ]"
_CURLY_QUOTE_OR_DASH = re.compile("[\u2018-\u201e]|(?<!\\S)[\u2013-\u2015]\\w")  # PowerShell takes them for plain ones
_POSITION = re.compile(r"\bposition\s*=\s*(\d{1,3})", re.IGNORECASE)
_FOLDER = "the current folder"  # stands among the variables that are set
_COMMAND_NAME = r"(?!\d+(?![\w-])|\d+[kmgt]b\b)[\w.~\\/%?][^\s;|(){}'\"`$,<>&]*+"


class Translated(NamedTuple):
    code: str
    value: Value | None = None  # if it is a lone expression


def as_shell(code: str, arguments: Sequence[str] = ()) -> str | None:
    """Shell code with the same effects, or None if any part is not read. `arguments` are for a script's parameters."""
    if _CURLY_QUOTE_OR_DASH.search(code):
        return None
    try:
        return "IFS=$'\\n'\n" + _Statements(code.removeprefix("\ufeff")).script(_given(arguments))
    except UnreadError:
        return None


def as_called(script: str, arguments: Sequence[str]) -> str:
    """The script less the arms that these arguments rule out."""
    reader = _Statements(script.removeprefix("\ufeff"))
    try:
        _, given = reader.bound_parameters(_given(arguments))
    except UnreadError:
        return script
    plain = {name: text_of(value) for name, value in given.items() if re.fullmatch(r"[a-zA-Z][\w:-]*", text_of(value))}
    return reader.code[: reader.at] + without_untaken(reader.code[reader.at :], plain)


def _given(arguments: Sequence[str]) -> list[Argument]:
    return [Argument(single(quoted(word)), word[1:].lower() * bool(re.fullmatch(r"-\w+", word))) for word in arguments]


class _Statements(Expressions):
    def __init__(self, code: str) -> None:
        super().__init__(code)
        self._set: list[str] = []  # the variables that have been set, in order
        self._functions: dict[str, tuple[dict[str, Value], list[str]]] = {}  # their parameters' defaults, and switches

    def script(self, arguments: Sequence[Argument]) -> str:
        defaults, given = self.bound_parameters(arguments)
        everything = tuple(item for each in arguments for item in each.value)
        return _settings({"args": everything} | defaults | given) + self._statements(r"\Z")

    def bound_parameters(self, arguments: Sequence[Argument]) -> tuple[dict[str, Value], dict[str, Value]]:
        """Read a script's `param` block: the defaults, and the values that the arguments give."""
        defaults, switches = self._parameters() if self._takes_parameters() else ({}, [])
        positional = [name for name in defaults if name not in switches]
        return defaults, bind(arguments, positional, (), switches) if defaults else {}

    def captured(self, closing: str) -> str:
        mark = len(self._set)
        code = self._statements(closing)
        self._forget(mark)
        return code

    def assigned_value(self) -> Value:
        mark = len(self._set)
        self.expect("")
        code, value = self._statement()
        self._forget(mark)
        return output_of(code) if value is None else value

    def _forget(self, mark: int) -> None:
        """What was set since the mark lies in a subshell, though PowerShell keeps it."""
        if _FOLDER in self._set[mark:]:
            raise UnreadError
        self.lost.update(self._set[mark:])
        del self._set[mark:]

    def _statements(self, closing: str) -> str:
        lines = []
        while not self.next_is(closing, lines=True):
            if not self.next_is(";", lines=True):
                self.expect("")
                lines.append(self._statement().code)
        return "\n".join(lines) or ":"

    def _block(self) -> str:
        self.expect(r"\{")
        return self._statements(r"\}")

    def _condition(self, closing: str = r"\)") -> str:
        return f"{{\n{self._statements(closing)}\n}} >/dev/null\n{_MAYBE}"

    def _statement(self) -> Translated:
        if self.takes(r"if\s*\("):
            return Translated(self._branches())
        if found := self.takes(rf"foreach\s*\(\s*{VARIABLE}\s+in\b"):
            name, items = shell_name(found["braced"] or found["name"]), self.assigned_value()
            self.lost.discard(name)
            self.expect(r"\)")
            return Translated(_loop(name, items, self._block()))
        if self.takes(r"(?:for|while)\s*\("):
            return Translated(f"while {self._condition()}\ndo\n{self._block()}\ndone")
        if self.takes(r"do(?=\s*\{)"):
            body = self._block()
            self.expect(r"(?:while|until)\s*\(")
            return Translated(f"while {{\n{body}\n}}\n{self._condition()}\ndo :\ndone")
        if self.takes(r"switch(?:[ ]+-(?:regex|wildcard|exact|casesensitive))*\s*\("):
            return Translated(self._cases())
        if self.takes(r"try(?=\s*\{)"):
            return Translated(self._attempt())
        if found := self.takes(r"function\s+([a-z][\w-]*+)"):
            return Translated(self._function(found[1].lower()))
        if self.takes(r"(?:return|exit|throw|break|continue)(?![\w.-])"):
            return Translated(":") if self.next_is(r"(?=[;}\n]|\Z)") else Translated(printed(self.assigned_value()))
        return self._chain()

    def _branches(self) -> str:
        code = f"if {self._condition()}\nthen\n{self._block()}\n"
        while self.next_is(r"elseif\s*\(", lines=True):
            code += f"elif {self._condition()}\nthen\n{self._block()}\n"
        return code + (f"else\n{self._block()}\n" if self.next_is(r"else\b", lines=True) else "") + "fi"

    def _cases(self) -> str:
        subject, arms = self.assigned_value(), [":"]
        self.expect(r"\)\s*\{")
        while not self.next_is(r"[;\s]*\}", lines=True):
            self.expect(r"[;\s]*")
            arms.append(f"if : {words_of(self.argument(native=False))}\n{_MAYBE}\nthen\n{self._block()}\nfi")
        return _loop("ps__", subject, "\n".join(arms))

    def _attempt(self) -> str:
        code = f"{{\n{self._block()}\n}}"
        while self.next_is(r"(?:catch|finally)\b(?:[ ,]*\[[\w.]+\])*", lines=True):
            code += f"\nif {_MAYBE}\nthen\nps__=({UNKNOWN})\n{self._block()}\nfi"
        return code

    def _function(self, name: str) -> str:
        """Its variables are its own, so it runs in a subshell."""
        parameters = self._parameters() if self.next_is(r"\(") else None
        self.expect(r"\{")
        self._functions[name] = parameters or (self._parameters() if self._takes_parameters() else ({}, []))
        lost = set(self.lost)
        self.lost -= set(map(shell_name, self._functions[name][0]))
        body = self.captured(r"\}")
        self.lost = lost
        return f"ps-{name}() (\n{body}\n)"

    def _takes_parameters(self) -> bool:
        return bool(self.next_is(r"(?:\[cmdletbinding\([^()]*\)\]\s*)?param\s*\(", lines=True))

    def _parameters(self) -> tuple[dict[str, Value], list[str]]:
        defaults: dict[str, Value] = {}
        switches, positions = [], {}
        while not self.next_is(r"\)", lines=True):
            is_switch, start = False, self.at
            while attribute := self.next_is(rf"\[\w+\([^(){{}}]*\)\]|{TYPE}", lines=True):
                is_switch |= (attribute["type"] or "").lower() == "switch"
            name = self.expect(r"\$(\w+)")[1].lower()
            position = _POSITION.search(self.code, start, self.at)
            positions[name] = int(position[1]) if position else math.inf
            defaults[name] = self.expression(commas=False) if self.next_is("=") else computed()
            switches += [name] * is_switch
            self.next_is(",", lines=True)
        return {name: defaults[name] for name in sorted(defaults, key=positions.__getitem__)}, switches

    def _chain(self) -> Translated:
        if found := self.takes(rf"(?:{TYPE}[ ]*)?{VARIABLE}[ \t]*(?P<sign>[-+*/]?=)"):
            typed = found["braced"] or found["name"]
            earlier = single(f'"${{{shell_name(typed)}[*]}}"')
            if found["type"] and not is_listed("plain_types", found["type"].lower().removeprefix("system.")):
                raise UnreadError
            value = self.assigned_value()
            return self._assignment(typed, value if found["sign"] == "=" else computed(earlier, value))
        result = self._pipeline()
        while found := self.next_is(r"(&&|\|\|)"):
            self.expect("")
            result = Translated(f"{result.code} {found[1]} {self._pipeline().code}")
        return result

    def _assignment(self, typed: str, value: Value) -> Translated:
        name, is_scoped = shell_name(typed), typed.lower().startswith(("script:", "global:"))
        if typed.lower() == "null":
            return Translated(f": {words_of(value)}")
        if (
            typed.lower() in facts()["variables"]
            or is_listed("unread_variables", typed)
            or (is_scoped and self._functions)
        ):
            raise UnreadError
        self._set.append(name)
        self.lost.discard(name)
        return Translated(
            f"{name}=({words_of(value)})" if name.startswith("ps_") else f"export {name}={text_of(value)}"
        )

    def _pipeline(self) -> Translated:
        mark, first = len(self._set), self.sees(_COMMAND_NAME)
        lists_files = is_listed("listing", first[0] if first else "")
        if first or self.sees("&"):
            code, value = self._command(piped=False, piped_files=False), None
        else:
            root, value = self.sees(rf"{VARIABLE}|\[console\]::\w+encoding"), self.expression()
            if root and self.next_is(r"[-+*/]?="):  # of one of its parts
                if is_listed("live_properties", self.code[root.end() : self.at].rstrip("-+*/= \t").rpartition(".")[2]):
                    raise UnreadError
                whole = computed(value, self.assigned_value())
                return self._assignment(root["braced"] or root["name"] or "null", whole)
            code = printed(value)
        plain, code = code, self._redirected(code)
        while self.next_is(r"\|(?!\|)", lines=True):
            self._forget(mark)
            self.expect("")
            if self.takes(r"(?:foreach-object|foreach|%)(?:[ ]+-process)?(?=[ ]*\{)"):
                code = self._redirected(_loop("ps__", output_of(code), self._block()))
            elif self.takes(
                rf"(?:foreach-object|foreach|%)[ ]+(?:{'|'.join(listed('plain_properties'))})(?![^\s;|)}}])"
            ):
                code = self._redirected(printed(computed(output_of(code))))
            elif kept := self.takes(r"tee(?:-object)?[ ]+-variable[ ]+(\w+)"):
                setting = self._assignment(kept[1], output_of(code)).code
                code = self._redirected(f"{{ {setting}; {printed(self._variable(kept[1]))}; }}")
            else:
                code = f"{code} | {self._redirected(self._command(piped=True, piped_files=lists_files))}"
                self._forget(mark)
        if not self.next_is(r"(?=[;)}\n]|&&|\|\||\Z)"):
            raise UnreadError
        return Translated(code, value if code == plain else None)

    def _redirected(self, code: str) -> str:
        while found := self.next_is(r"([\d*]?)(>>?)(&\d)?"):
            if not found[3]:
                self.next_is("")
                target = "/dev/null" if self.takes(r"\$null\b") else text_of(self.argument(native=False))
                code += f" {'' if found[1] in ('', '1', '*') else '2'}{found[2]}{target}"
        return code

    def _command(self, *, piped: bool, piped_files: bool) -> str:
        if self.takes(r"(?:get-childitem|gci|dir|ls)[ ]+env:[\\*]?(?![^\s;|)])"):
            return "printenv"
        if self.takes(r"&[ ]*") and not self.sees(r"""'[^'\n]*'|"[^"$`\n]*"|[\w.]"""):
            return f"{text_of(self.argument(native=True))} {_flat(self.arguments(native=True))}"
        typed = self.expect(rf"""'[^'\n]*'|"[^"$`\n]*"|{_COMMAND_NAME}""")[0].strip("'\"")
        name = typed.lower()
        if is_listed("web_aliases", name) and self.sees(rf"[^;|\n]*? -(?:{'|'.join(listed('web_parameters'))})\b"):
            name = "invoke-webrequest"
        if re.match(r"cd[.\\/~]", name):  # `cd\` and `cd..` are functions
            raise UnreadError
        if name in self._functions:
            defaults, switches = self._functions[name]
            positional = [each for each in defaults if each not in switches]
            given = bind(self.arguments(native=False), positional, (), switches)
            return f"(\n{_settings(defaults | given)}ps-{name}\n)"
        if name == "new-object" and (made := self.next_is(r"(?:-typename +)?(?:system\.)?([\w.]+)(?:\[[\w.,]*\])?")):
            if not is_listed("plain_types", made[1]):
                raise UnreadError
            return printed(computed(*(each.value for each in self.arguments(native=False))))
        if is_cmdlet(name):
            self._set += [_FOLDER] * is_listed("moving", name)
            return as_command(name, self.arguments(native=False), piped=piped, piped_files=piped_files)
        if name.endswith(".ps1"):
            return f"pwsh -File {quoted(typed)} {_flat(self.arguments(native=True))}"
        if re.fullmatch(facts()["viewing_name"], name):
            return as_view(name, self.arguments(native=False))
        if is_listed("unread", name) or (re.match(facts()["cmdlet_name"], name) and not is_listed("as_programs", name)):
            raise UnreadError
        return f"{quoted(typed)} {_flat(self.arguments(native=True))}"


def _flat(arguments: Sequence[Argument]) -> str:
    return " ".join(words_of(each.value) for each in arguments)


def _settings(values: dict[str, Value]) -> str:
    return "".join(f"{shell_name(name)}=({words_of(value) or UNKNOWN})\n" for name, value in values.items())


def _loop(name: str, items: Value, body: str) -> str:
    """The body counts as run even if there seem to be no items, since a command's output is not always known."""
    fill = f'[ -n "${{ps_items[*]}}" ] || ps_items=({UNKNOWN})'
    return f'{{\nps_items=({words_of(items)})\n{fill}\nfor {name} in "${{ps_items[@]}}"\ndo\n{body}\ndone\n}}'

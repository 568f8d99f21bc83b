"""A forgiving parser for Perl, R and awk.

It finds calls, their arguments and assignments, and ignores control flow: every statement counts as run, and a variable
may hold any value that is ever assigned to it.
"""

import ast
import re
from collections.abc import Sequence
from functools import lru_cache, partial

from effects.code import nodes
from effects.code.languages.tokens import Dialect, Lexeme, dialect, tokens
from effects.code.nodes import Node, Weak
from effects.code.runtime import FrontEnd
from effects.code.values import UNKNOWN

LINE = "$_"  # the current line of input
_END = Lexeme("end", "")
_CLOSERS = (")", "]", "}")
_ASSIGNMENTS = ("=", "<-", "<<-", "||=")
_PIPES = ("|>", "%>%")
_TRUTH = {"TRUE": True, "T": True, "true": True, "FALSE": False, "false": False}
_REDIRECTIONS = {">": "write_to", ">>": "append_to", "|": "pipe_to"}


def language(name: str) -> FrontEnd:
    return FrontEnd(name, lambda code, _: parse(code, name), uses=partial(_libraries, dialect(name)))


def _libraries(spoken: Dialect, code: str) -> list[str]:
    """The libraries that the code loads or names, less those that come with the language or that it defines."""
    outline = " ".join(
        token.text if token.kind in ("word", "sign", "end") else f"'{token.text}'" if len(token.text) < 40 else "''"
        for token in tokens(code, spoken)
    )
    named = ("".join(match.groups("")).lower() for match in re.finditer(spoken.libraries, outline))
    own = {*spoken.standard.split(), *map(str.lower, re.findall(r"\bpackage (\w+)", outline))}
    return [name for name in dict.fromkeys(named) if name not in own]


@lru_cache(maxsize=64)
def parse(code: str, name: str) -> Sequence[Node]:
    return _LooseParser(code, dialect(name)).statements("")


class _LooseParser:
    def __init__(self, code: str, spoken: Dialect) -> None:
        self._dialect = spoken
        self._keywords = spoken.keywords.split()
        self._tokens = list(tokens(code, spoken))
        self._at = 0

    def _peek(self, ahead: int = 0) -> Lexeme:
        return self._tokens[self._at + ahead] if self._at + ahead < len(self._tokens) else _END

    def _next(self) -> Lexeme:
        self._at += 1
        return self._peek(-1)

    def _sees(self, *texts: str, ahead: int = 0) -> bool:
        return self._peek(ahead).kind in ("sign", "word") and self._peek(ahead).text in texts

    def _takes(self, *texts: str) -> bool:
        found = self._sees(*texts)
        self._at += found
        return found

    def _starts_value(self) -> bool:
        token = self._peek()
        return token.kind not in ("sign", "end") and not self._sees(*self._keywords, "in")

    def statements(self, closer: str) -> list[Node]:
        """Whatever stands before `closer`, be it statements, arguments or items."""
        body: list[Node] = []
        while self._at < len(self._tokens) and not self._takes(closer):
            if self._dialect.name == "perl" and self._takes("for", "foreach", "while"):
                postfix = self._at > 1 and self._peek(-2).kind != "end" and not self._sees("{", "}", ahead=-2)
                body.insert(len(body) - (postfix and bool(body)), self._perl_loop())
            elif self._starts_value() or self._sees("(", "[", "{"):
                body.append(self._expression())
            else:
                self._next()
        return body

    def _perl_loop(self) -> Node:
        if self._sees("while", ahead=-1):
            return self._expression()
        self._takes("my")
        named = self._peek().text.startswith("$") and self._sees("(", ahead=1)
        return ast.NamedExpr(
            nodes.name(self._next().text if named else LINE), nodes.call("each_of", self._expression())
        )

    def _expression(self, stops: Sequence[str] = ()) -> Node:
        left = self._joined()
        while not self._sees(*stops):
            if self._takes(*_ASSIGNMENTS):
                return Weak(left, self._expression(stops))
            if self._takes(".=", "+="):
                return ast.NamedExpr(left, ast.JoinedStr([left, self._expression(stops)]))
            if self._takes("=>"):
                return ast.Dict([_key(left)], [self._expression(stops)])
            if self._takes("in"):
                return Weak(left, nodes.call("each_of", self._expression(stops)))
            if self._peek().kind != "sign" or self._sees(",", "{", *_CLOSERS):
                break
            sign = self._next().text
            if sign == "|" and self._sees("getline"):
                left = nodes.call("backticks", left)
            while sign in _PIPES and self._peek().text == "\n":
                self._next()
            right = self._joined()
            if sign in _PIPES and isinstance(right, ast.Call):
                left = ast.Call(right.func, [left, *right.args], right.keywords)
                continue
            left = ast.BoolOp(ast.Or(), [left, right]) if sign == "||" else nodes.mixed(left, right)
        return left

    def _joined(self) -> Node:
        parts = [self._postfix()]
        while self._takes(self._dialect.joins) or (self._dialect.adjacent_joins and self._starts_value()):
            parts.append(self._postfix())
        return ast.JoinedStr(parts) if len(parts) > 1 else parts[0]

    def _postfix(self) -> Node:
        node = self._primary()
        while True:
            tight = not self._peek().spaced
            if self._sees(*self._dialect.member.split()) and self._peek(1).kind == "word":
                self._next()
                name = self._next().text
                node = self._called(ast.Attribute(node, _spelled(name)), always=name[:1].islower())
            elif tight and self._takes("["):
                index = nodes.sequence(*self.statements("]"))
                node = ast.Subscript(node, index)
            elif (
                tight
                and self._dialect.name == "perl"
                and isinstance(node, ast.Name | ast.Subscript)
                and self._takes("{")
            ):
                node = ast.Subscript(node, nodes.sequence(*map(_key, self.statements("}"))))
            else:
                return node

    def _primary(self) -> Node:
        while self._takes("my", "our", "local", "new", "!", "-", "\\", "@", "&", "*"):
            pass
        if self._takes("(", "[", "{"):
            opener = self._peek(-1).text
            items = self.statements(_CLOSERS["([{".index(opener)])
            if items and all(isinstance(item, ast.Dict) for item in items):
                return ast.Dict([None] * len(items), items)
            return ast.List(items) if opener == "[" or (opener == "(" and len(items) > 1) else nodes.sequence(*items)
        if not self._starts_value():
            return nodes.unknown()
        token = self._next()
        return self._word(token.text) if token.kind == "word" else self._literal(token)

    def _literal(self, token: Lexeme) -> Node:
        match token.kind:
            case "text":
                return ast.Constant(token.text.replace("\\'", "'"))
            case "template":
                return self._template(token.text)
            case "command":
                return (
                    self._template(token.text)
                    if self._dialect.name == "r"
                    else nodes.call("backticks", self._template(token.text))
                )
            case "words":
                return ast.List([ast.Constant(word) for word in token.text.split()])
            case "code":
                return nodes.sequence(*parse(token.text, self._dialect.name))
        return ast.Constant(
            int(token.text) if token.text.isdecimal() and len(token.text) < 20 else token.text or UNKNOWN
        )

    def _template(self, text: str) -> Node:
        parts: list[Node] = []
        at = 0
        for field in re.finditer(rf"\\.|{self._dialect.field}", text):
            if field.lastindex:
                code = field[field.lastindex]
                code = f"${code}" if code.isidentifier() and field[0][0] == "$" else code
                parts += [
                    ast.Constant(nodes.unescape(text[at : field.start()])),
                    nodes.sequence(*parse(code, self._dialect.name)),
                ]
                at = field.end()
        return ast.JoinedStr([*parts, ast.Constant(nodes.unescape(text[at:]))])

    def _word(self, word: str) -> Node:
        name = self._dialect.name
        if word in _TRUTH:
            return ast.Constant(_TRUTH[word])
        if name == "awk" and word in ("print", "printf"):
            return self._awk_print(word)
        if name == "awk" and word == "getline":
            target = nodes.name(self._next().text if self._starts_value() else LINE)
            return Weak(target, nodes.call("read_from", self._postfix()) if self._takes("<") else nodes.unknown())
        if name == "perl" and word[0] in "$@%&":
            return nodes.name(word[1:] if word[1:] in ("ENV", "ARGV") else f"${word[1:]}")
        if word[0] in "$@":
            return nodes.name(LINE if name == "awk" else word)
        if name == "r" and word.lower() in self._dialect.standard.split() and self._takes("::", ":::"):
            return self._word(self._next().text or word)  # the call table lists these functions by their bare names
        root, *inner = _spelled(word).split("::")
        node = nodes.name(root)
        for each in inner:
            node = ast.Attribute(node, each)
        node = self._called(node, always=name == "perl" and word.islower() and not self._sees("}", "=>"))
        if name == "perl" and isinstance(node, ast.Call):
            node.args = node.args or [ast.Constant("") if self._sees("{") else nodes.name(LINE)]
            if word == "open":
                return Weak(node.args.pop(0), node)
        return node

    def _called(self, function: Node, *, always: bool) -> Node:
        is_constant = (_name_of(function) or getattr(function, "attr", ""))[:1].isupper()
        if self._sees("(") and not (
            self._dialect.adjacent_joins and self._peek().spaced and _name_of(function) != "system"
        ):
            self._next()
            args = self.statements(")")
        elif (
            self._dialect.bare_calls
            and not is_constant
            and (self._starts_value() or (self._peek().spaced and self._sees("[")))
        ):
            args = self._bare_arguments()
        elif always and self._dialect.name != "r":
            args = []
        else:
            return function
        named = [arg for arg in args if self._dialect.name == "r" and isinstance(arg, Weak)]
        keywords = [ast.keyword(_name_of(arg.target), arg.value) for arg in named]
        return ast.Call(function, [arg for arg in args if arg not in named], keywords)

    def _bare_arguments(self, stops: Sequence[str] = ()) -> list[Node]:
        args = [self._expression(stops)]
        while self._takes(",") or self._starts_value():
            while self._peek().text == "\n":
                self._next()
            args.append(self._expression(stops))
        return args

    def _awk_print(self, word: str) -> Node:
        args = (
            self._bare_arguments(tuple(_REDIRECTIONS))
            if self._starts_value() or self._sees("(")
            else [nodes.name(LINE)]
        )
        text = (
            nodes.call("sprintf", *args)
            if word == "printf"
            else ast.JoinedStr([p for arg in args for p in (arg, ast.Constant(" "))])
        )
        if self._takes(*_REDIRECTIONS):
            return nodes.call(_REDIRECTIONS[self._peek(-1).text], self._joined(), text)
        return nodes.call("print", text)


def _spelled(name: str) -> str:
    """The name as the call table spells it. R's dots are part of a name, so the call table has them as underscores."""
    return name.replace(".", "_")


def _name_of(node: Node) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def _key(node: Node) -> Node:
    name = _name_of(node)
    return ast.Constant(name) if name and name[0] != "$" else node

"""Justfiles."""

import posixpath
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from effects.actor import Actor
from effects.code.limits import MAX_FILES
from effects.programs.options import parse
from effects.tasks.model import Request, Task, find_file, look, run_tasks, source
from effects.tasks.names import guess
from effects.text import hole

_NAMES = ("justfile", "Justfile", ".justfile", "JUSTFILE")
_STRING = r"""'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`"""
_TOKEN = re.compile(rf"{_STRING}|[\w-]+|\S")
_ITEM_END = re.compile(r"\n(?=[^\s])")
_ASSIGNMENT = re.compile(r"(export |alias |set )? *([\w-]+) *:=(.*)", re.DOTALL)
_IMPORT = re.compile(r"(import|mod)\?? +(?:([\w-]+) *)?(?:['\"]([^'\"\n]*)['\"])?")
_FIELD = re.compile(r"\{\{(?!\{)([^{}\n]*)\}\}")


@dataclass(frozen=True, slots=True)
class _Recipe:
    file: str
    parameters: list[str]  # as tokens
    needs: list[str]
    body: str
    attributes: str


def read(argv: Sequence[str], actor: Actor) -> str:
    arguments = parse(
        argv[1:], "-f|--justfile -d|--working-directory --shell --color --dotenv-path", stop_at_operand=True
    )
    if arguments.has("-l --list -n --dry-run -s --show --summary --dump --evaluate --variables --groups -h --help"):
        return look("just", actor)
    words = list(arguments.operands)
    overrides: dict[str, str] = {}
    if arguments.has("--set") and len(words) > 1:
        name, overrides[name], *words = words
    while words and re.match(r"[\w-]+=", words[0]):
        name, _, overrides[name] = words.pop(0).partition("=")
    found = find_file(arguments.values("-f") or _NAMES, actor)
    if found is None:
        guess(words[0] if words else "default", actor, words[1:])
        return hole("just")
    path = actor.resolve(found[0])
    justfile = _Justfile(path, actor, overrides)
    justfile.read(path, found[1])
    folder = actor.resolve(arguments.value("-d")) if arguments.values("-d") else ""
    justfile.folder = folder or justfile.folder
    return run_tasks(justfile.requests(words), justfile.find, actor)


class _Justfile:
    def __init__(self, path: str, actor: Actor, overrides: dict[str, str]) -> None:
        self.folder = posixpath.dirname(path)
        self._actor = actor.child(file=path, cwd=self.folder)
        self._path = path
        self._values = overrides
        self._expressions: dict[str, str] = {}
        self._exported: list[str] = []
        self._aliases: dict[str, str] = {}
        self._recipes: dict[str, _Recipe] = {}
        self._files = {path}

    def read(self, path: str, text: str, prefix: str = "") -> None:
        attributes = ""
        for item in _ITEM_END.split(text):
            head, _, body = item.partition("\n")
            if assignment := _ASSIGNMENT.match(item):
                self._assign(*assignment.groups(""))
            elif (imported := _IMPORT.match(head)) and ":" not in head:
                self._import(path, prefix, *imported.groups(""))
            elif head.startswith(("[", "#")):
                attributes += head
            elif ":" in (tokens := _TOKEN.findall(head.lstrip("@").partition(" #")[0])):
                colon = tokens.index(":")
                recipe = _Recipe(path, tokens[1:colon], tokens[colon + 1 :], textwrap.dedent(body).strip(), attributes)
                if "windows" not in attributes:
                    self._recipes[prefix + tokens[0]] = recipe
                attributes = ""

    def _assign(self, keyword: str, name: str, expression: str) -> None:
        if keyword == "alias ":
            self._aliases[name] = expression.strip()
        elif keyword != "set ":
            self._expressions[name] = expression
            self._exported += [name] if keyword else []

    def _import(self, path: str, prefix: str, keyword: str, name: str, target: str) -> None:
        for candidate in [target] if target else [f"{name}.just", f"{name}/mod.just", f"{name}/justfile"]:
            full = self._actor.resolve(posixpath.join(posixpath.dirname(path), candidate))
            if full not in self._files and len(self._files) < MAX_FILES and (text := source(full, self._actor)):
                self._files.add(full)
                self.read(full, text, f"{prefix}{name}::" if keyword == "mod" else prefix)

    def requests(self, words: list[str]) -> Iterator[Request]:
        """Each recipe takes as many of the following words as it has parameters."""
        if not words:
            own = [name for name, recipe in self._recipes.items() if recipe.file == self._path]
            yield tuple(sorted(own, key=lambda name: "[default" not in self._recipes[name].attributes)[:1])
        while words:
            name = words.pop(0)
            if words and f"{name}::{words[0]}" in self._recipes:
                name += f"::{words.pop(0)}"
            recipe = self._recipes.get(self._aliases.get(name, name))
            open_ended = recipe is None or bool({"*", "+"} & set(recipe.parameters))
            count = len(words) if recipe is None or open_ended else len(_parameters(recipe))
            yield (name, *words[:count])
            del words[:count]

    def find(self, name: str, args: Sequence[str]) -> Task | None:
        name = self._aliases.get(name, name)
        recipe = self._recipes.get(name)
        if recipe is None:
            return None
        local: dict[str, str] = {}
        parameters = _parameters(recipe)
        for at, (parameter, default) in enumerate(parameters):
            given = args[at:] if at == len(parameters) - 1 else args[at : at + 1]
            local[parameter] = " ".join(given) if given else self._evaluate([default], local)
        body = _FIELD.sub(lambda match: self._evaluate(_TOKEN.findall(match[1]), local), recipe.body)
        lines = [body] if body.startswith("#!") else [line.lstrip("@- \t") for line in re.split(r"(?<!\\)\n", body)]
        env = {each: self._evaluate([each], {}) for each in self._exported} | local
        module = name[: name.rfind(":") + 1]
        needs = [(module + need, *rest) for need, *rest in self._needs(recipe.needs, local)]
        moved = re.search(r"working-directory[(:] *['\"]([^'\"]*)", recipe.attributes)
        folder = posixpath.join(posixpath.dirname(recipe.file) if module else self.folder, moved[1] if moved else "")
        return Task(recipe.file, lines, needs, cwd=folder, env=env, args=args)

    def _needs(self, tokens: list[str], local: dict[str, str]) -> Iterator[Request]:
        remaining = iter(tokens)
        for token in remaining:
            if token == "(":
                name, *args = [*iter(lambda: next(remaining, ")"), ")")] or [""]
                yield (name, *(self._evaluate([arg], local) for arg in args))
            elif token != "&":
                yield (token,)

    def _evaluate(self, tokens: list[str], local: dict[str, str]) -> str:
        """Strings, variables, backticks, `+`, `/` and the functions that name a folder or read the environment."""
        pieces: list[str] = []
        remaining = iter(enumerate(tokens))
        for at, token in remaining:
            if token in ("if", "#"):
                return "".join(pieces) if token == "#" else hole("just")
            if tokens[at + 1 : at + 2] == ["("] and token not in "+/":
                inside = list(_until_closed(remaining))
                pieces.append(self._call(token, [self._evaluate([each], local) for each in inside if each not in "(,"]))
            elif token not in "+()":
                pieces.append(self._operand(token, local))
        return "".join(pieces)

    def _operand(self, token: str, local: dict[str, str]) -> str:
        if token[0] in "'\"/":
            return token[1:-1] if token != "/" else token
        if token[0] == "`":
            return self._actor.shell(token[1:-1]).strip() or hole(token)
        if token not in local and token not in self._values:
            self._values[token] = hole(token)
            if token in self._expressions:
                self._values[token] = self._evaluate(_TOKEN.findall(self._expressions[token]), {})
        return local[token] if token in local else self._values[token]

    def _call(self, function: str, args: list[str]) -> str:
        if function.startswith("env") and args:
            value = self._actor.getenv(args[0])
            return value if value is not None else args[1] if args[1:] else hole(f"${args[0]}")
        folders = {"justfile_directory": self.folder, "home_directory": self._actor.home, "just_executable": "just"}
        return folders.get(function.replace("_dir", "_directory") if function.endswith("_dir") else function) or hole(
            function
        )


def _until_closed(remaining: Iterator[tuple[int, str]]) -> Iterator[str]:
    depth = 0
    for _, token in remaining:
        depth += (token == "(") - (token == ")")
        if depth == 0:
            return
        yield token


def _parameters(recipe: _Recipe) -> list[tuple[str, str]]:
    """Each parameter's name and the token of its default."""
    tokens = [token for token in recipe.parameters if token not in "*+$"]
    return [
        (token, tokens[at + 2] if tokens[at + 1 : at + 2] == ["="] and tokens[at + 2 :] else "''")
        for at, token in enumerate(tokens)
        if token != "=" and tokens[max(at - 1, 0)] != "="
    ]

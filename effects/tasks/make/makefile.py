"""Reading makefiles into rules and variables."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from effects.actor import Actor
from effects.code.limits import MAX_FILES
from effects.limits import LimitError
from effects.tasks.make.functions import patsubst, stem
from effects.tasks.make.variables import Variables, split_outside
from effects.tasks.model import source
from effects.text import known

_LINE_END = re.compile(r"(?<!\\)\n")
_CONTINUATION = re.compile(r"\\\n[ \t]*")
_COMMENT = re.compile(r"(?<!\\)#")
_ASSIGNMENT = re.compile(
    r"((?:(?:export|override|private)\s+)*)((?>(?:[^\s:=+?!$]|\$\([^()]*\)|\$[^(])+))\s*+(:{0,3}=|[+?!]=)\s*(.*)",
    re.DOTALL,
)
_DEFINE = re.compile(r"(?:(?:export|override)\s+)*define\s+([^\s:=+?]+)\s*(\S*)")
_SUFFIX_RULE = re.compile(r"(\.[a-z]\w*)(\.\w+)?")
_CONDITIONS = ("ifeq", "ifneq", "ifdef", "ifndef")


@dataclass(slots=True)
class MakeRule:
    file: str
    needs: list[str]
    recipe: list[str] = field(default_factory=list)
    stem: str = ""
    implied: bool = False  # a suffix rule, which applies only where its source is there


class Makefile:
    def __init__(self, actor: Actor, overrides: Mapping[str, str], search_path: Sequence[str] = ()) -> None:
        self.variables = Variables(actor, overrides, self.read)
        self.rules: dict[str, list[MakeRule]] = defaultdict(list)
        self.settings: dict[str, list[tuple[str, str, str]]] = defaultdict(list)  # assignments for one target
        self.exported: set[str] = set(overrides)
        self.first_target = ""
        self.wanted: dict[str, bool] = {}  # the makefiles that were named, and whether each could be read
        self._search_path = search_path
        self._actor = actor
        self._files: list[str] = []
        self._file = ""

    def include(self, path: str, text: str) -> None:
        if path in self._files:
            return
        if len(self._files) >= MAX_FILES:
            raise LimitError("included makefiles")
        self._files.append(path)
        self.variables.values["MAKEFILE_LIST"] = " ".join(file for file in self._files if not _is_dotenv(file))
        outer = self._file, self.variables.actor
        self._file, self.variables.actor = path, self._actor.child(file=path)
        self.read(text)
        self._file, self.variables.actor = outer if outer[0] else (path, self.variables.actor)

    def read(self, text: str) -> None:
        # For each open conditional: whether its current branch counts, and whether an earlier one certainly did.
        branches: list[tuple[bool, bool]] = []
        recipe: list[str] | None = None
        lines = iter(_LINE_END.split(text))
        for raw in lines:
            active = all(counts for counts, _ in branches)
            prefix = self.variables.value(".RECIPEPREFIX")[:1] if ".RECIPEPREFIX" in self.variables else ""
            if raw.startswith(prefix := prefix or "\t") and recipe is not None:
                recipe += [raw[1:].replace(f"\\\n{prefix}", "\\\n")] if active else []
                continue
            line = _COMMENT.split(_CONTINUATION.sub(" ", raw), 1)[0].strip().replace("\\#", "#")
            if not line or self._conditional(line, branches):
                continue
            if define := _DEFINE.fullmatch(line):
                body = "\n".join(_definition(lines))
                if active:
                    self._assign("", define[1], define[2] or "=", body)
            elif active:
                recipe = self._statement(line)

    def _conditional(self, line: str, branches: list[tuple[bool, bool]]) -> bool:
        word, rest = _first_word(line)
        done = False
        if word in ("else", "endif") and branches:
            done = branches.pop()[1]
            if word == "endif":
                return True
            word, rest = _first_word(rest)
        elif word not in _CONDITIONS:
            return False
        skipped = done or not all(counts for counts, _ in branches)
        holds = False if skipped else self._holds(word, rest) if word in _CONDITIONS else True
        branches.append((holds is not False, done or holds is True))
        return True

    def _holds(self, word: str, text: str) -> bool | None:
        """Whether a conditional holds. None if it cannot be told, and then both branches count."""
        variables = self.variables
        if word.endswith("def"):
            defined = bool(variables.raw(variables.expand(text)))
            return defined == (word == "ifdef") if defined or variables.complete else None
        sides = split_outside(text[1:-1], ",", 1) if text.startswith("(") else re.findall(r"""["']([^"']*)["']""", text)
        values = [variables.expand(side).strip() for side in sides]
        return (values[0] == values[1]) == (word == "ifeq") if len(values) == 2 and known("".join(values)) else None

    def _statement(self, line: str) -> list[str] | None:
        """Take in one line. Returns the recipe to fill if the line starts a rule."""
        word, rest = _first_word(line)
        if assignment := _ASSIGNMENT.fullmatch(line):
            self._assign(*assignment.groups())
        elif word in ("include", "-include", "sinclude"):
            for pattern in self.variables.expand(rest).split():
                self.include_matches(pattern, optional=word != "include")
        elif word == "export":
            self.exported.update(self.variables.expand(rest).split() or ["*"])
        elif len(parts := split_outside(line, ":", 1)) == 2:
            return self._rule(self.variables.expand(parts[0].rstrip("&")).split(), parts[1].removeprefix(":").strip())
        else:
            self.variables.expand(line)
        return None

    def _assign(self, modifiers: str, name: str, operator: str, value: str) -> None:
        variables = self.variables
        name = variables.expand(name)
        if "override" in modifiers:
            variables.overrides[name] = variables.assigned(name, operator, value)
        elif _is_dotenv(self._file) and (secret := self._actor.getenv(name)) and not known(secret):
            variables.values[name] = secret
        elif name not in variables.overrides:
            variables.values[name] = variables.assigned(name, operator, value)
        if "export" in modifiers:
            self.exported.add(name)

    def include_matches(self, pattern: str, *, optional: bool) -> None:
        for path in (self._actor.glob(pattern) or ()) if "*" in pattern else [pattern]:
            places = (path, *(f"{folder}/{path}" for folder in self._search_path))
            path = next(filter(self._actor.exists, places), path)
            text = source(path, self._actor) if known(path) else None
            self.wanted[path] = text is not None
            if text is not None:
                self.include(self._actor.resolve(path), text)
            elif not optional:
                self.variables.complete = False

    def _rule(self, targets: list[str], rest: str) -> list[str] | None:
        if setting := _ASSIGNMENT.fullmatch(rest):
            self.exported.update([setting[2]] if "export" in setting[1] else [])
            for target in targets:
                self.settings[target].append((setting[2], setting[3], setting[4]))
            return None
        needs, *recipe = split_outside(rest, ";", 1)
        *pattern, needs = (self.variables.expand(part).replace("|", " ") for part in split_outside(needs, ":", 1))
        if ".SECONDEXPANSION" in self.rules:
            needs = self.variables.expand(needs)
        for target in targets:
            if (suffixes := _SUFFIX_RULE.fullmatch(target)) and not needs.strip():
                self.rules[f"%{suffixes[2] or ''}"].append(
                    MakeRule(self._file, [f"%{suffixes[1]}"], recipe, implied=True)
                )
            rule = MakeRule(self._file, needs.split(), recipe)
            if pattern:
                rule.stem = stem(pattern[0].strip(), target) or ""
                rule.needs = [patsubst(pattern[0], need, target) for need in rule.needs]
            self.rules[target].append(rule)
        self.first_target = self.first_target or next((t for t in targets if t[0] != "." and "%" not in t), "")
        return recipe

    def rules_for(self, target: str) -> list[MakeRule]:
        """The target's own rules and, if they have no recipe, the pattern rules that could make it."""
        own = self.rules.get(target, [])
        if any(rule.recipe for rule in own) or any(target in rule.needs for rule in self.rules.get(".PHONY", ())):
            return own
        fitting = [
            MakeRule(rule.file, [need.replace("%", found, 1) for need in rule.needs], rule.recipe, found)
            for pattern, rules in self.rules.items()
            if "%" in pattern and (found := stem(pattern, target))
            for rule in rules
            if not rule.implied or self._actor.exists(rule.needs[0].replace("%", found, 1))
        ]
        if not fitting and not own and not self._actor.exists(target):
            return self.rules.get(".DEFAULT", [])
        shortest = min((len(rule.stem) for rule in fitting), default=0)
        return [*(rule for rule in fitting if len(rule.stem) == shortest), *own]


def _is_dotenv(path: str) -> bool:
    """Whether an included file is a dotenv file.

    Its secrets stay holes, and the `help` targets that search every makefile show nothing of it.
    """
    return "/.env" in path


def _first_word(line: str) -> tuple[str, str]:
    match = re.match(r"[\w-]*", line)
    word = match[0] if match and line[match.end() : match.end() + 1] in ("", " ", "\t", "(") else ""
    return word, line[len(word) :].strip()


def _definition(lines: Iterator[str]) -> Iterator[str]:
    depth = 1
    for line in lines:
        word = _first_word(line.strip())[0]
        depth += (word == "define") - (word == "endef")
        if depth == 0:
            return
        yield line

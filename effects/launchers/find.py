"""`find`. Its expression runs from left to right, so an action applies to what the tests before it let through."""

import fnmatch
import itertools
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from effects.launchers.find_filters import Test, all_of, always, negation, one_of, primary
from effects.paths import access
from effects.process import Process
from effects.programs.secret_files import secrets_below
from effects.programs.secrets import secret_names_fitting
from effects.shell.literals import number
from effects.text import hole

_TAKES_VALUE = re.compile(
    r"-(?:i?(?:l?name|path|wholename|regex)|[acmB](?:time|min|newer)|newer\w*|x?type|size|perm|user|group|[ug]id"
    r"|links|inum|samefile|fstype|regextype|m(?:ax|in)depth|printf)"
)
_ANY_DEPTH = 1_000
_ACTIONS = ("-print", "-print0", "-printf", "-ls")
_PATH_TESTS = ("-path", "-ipath", "-wholename", "-regex", "-iregex")
_NOT_FILTERS = frozenset(
    {"-type", "-depth", "-d", "-xdev", "-mount", "-maxdepth", "-mindepth", "-prune", "-a", "-and", "-follow", "-true"}
)


@dataclass(frozen=True, slots=True)
class _Filter:
    names: tuple[str, ...] = ()  # globs, one of which the name matches
    narrowed: bool = False  # by some other test
    empty: bool = False
    tests: tuple[Test, ...] = ()  # all that a file has passed to get here


def find(argv: Sequence[str], process: Process) -> str:
    words = list(itertools.dropwhile(lambda word: word in ("-H", "-L", "-P", "-E", "-x", "-s"), argv[1:]))
    starts = list(itertools.takewhile(lambda word: word[:1] not in ("-", "(", "!"), words))
    return _Search(process, starts or ["."], words[len(starts) :]).run()


class _Search:
    def __init__(self, process: Process, starts: list[str], expression: list[str]) -> None:
        self._process, self._starts, self._words = process, starts, iter(expression)
        self._shallow = ("-maxdepth", "1") in itertools.pairwise(expression)
        numbers = {word: n for word, value in itertools.pairwise(expression) if (n := number(value)) is not None}
        self._depths = range(numbers.get("-mindepth", 0), numbers.get("-maxdepth", _ANY_DEPTH) + 1)
        self._pruned: list[Test] = []
        self._outputs: list[str] = []

    def run(self) -> str:
        passed = self._group(_Filter())
        return "".join(self._outputs) if self._outputs else self._listing(passed)

    def _group(self, outer: _Filter) -> _Filter:
        """Run the expression up to its closing bracket, and return what gets through."""
        alternatives, current, negated = [], outer, False
        own: list[tuple[Test, ...]] = []  # the tests of each alternative
        start = len(outer.tests)
        for word in self._words:
            if word == ")":
                break
            if word in ("-o", "-or", ","):
                alternatives.append(current)
                own.append(current.tests[start:])
                failed = always if word == "," else negation(all_of(own[-1]))
                current = replace(outer, tests=(*current.tests[:start], failed))
                start += 1
            elif word not in ("!", "-not"):
                inner = replace(outer, tests=current.tests) if negated else current
                after = self._group(inner) if word == "(" else self._primary(word, current)
                failed = negation(all_of(after.tests[len(current.tests) :]))
                current = replace(current, narrowed=True, tests=(*current.tests, failed)) if negated else after
            negated = word in ("!", "-not")
        every = [*alternatives, current]
        names = tuple(name for each in every for name in each.names) if all(each.names for each in every) else ()
        narrowed = all(each.narrowed or each.names for each in every)
        passed = one_of([all_of(tests) for tests in (*own, current.tests[start:])])
        return _Filter(names, narrowed, all(each.empty for each in every), (*outer.tests, passed))

    def _primary(self, word: str, current: _Filter) -> _Filter:
        value = next(self._words, "") if _TAKES_VALUE.fullmatch(word) else ""
        if word == "-prune":
            self._pruned.append(all_of(current.tests))
        elif word == "-type" or word not in (*_NOT_FILTERS, *_ACTIONS):
            current = replace(current, tests=(*current.tests, primary(word, value)))
        if word in ("-name", "-iname") and value != "*":
            return replace(current, names=(value,))
        if word in _PATH_TESTS and not current.names:
            pattern = f"(?:{value})$" if word.endswith("regex") else fnmatch.translate(value)
            if secrets := secret_names_fitting(f"^{pattern}", f"{self._starts[0].rstrip('/')}/"):
                return replace(current, names=("*", secrets[0]), narrowed=True)
        if word == "-type" and value not in ("f", "d"):
            return replace(current, narrowed=True)
        if word == "-delete":
            for path in self._paths(current):
                access.delete(self._process, path, recursive=True, saved=current.empty)
        elif word in ("-exec", "-execdir", "-ok", "-okdir"):
            self._execute(word.endswith("dir"), current)
        elif word in ("-fprint", "-fprint0", "-fprintf", "-fls"):
            self._process.write(next(self._words, "/dev/null"), self._listing(current))
        elif word in _ACTIONS:
            self._outputs.append(self._listing(current) if word.startswith("-print") else hole("find"))
        elif word not in _NOT_FILTERS and word not in ("-name", "-iname"):
            return replace(current, narrowed=True, empty=current.empty or word == "-empty")
        return current

    def _execute(self, in_folder: bool, current: _Filter) -> None:
        command = list(itertools.takewhile(lambda word: word not in (";", "+"), self._words))
        for path in (*self._paths(current), *self._secrets(current)):
            process = self._process.child(cwd=posixpath.dirname(path)) if in_folder else self._process
            found = self._process.resolve(path) if in_folder else path
            if current.empty and command[:1] in (["rm"], ["rmdir"]):
                access.delete(process, found, saved=True)
            else:
                self._outputs.append(process.run([word.replace("{}", found) for word in command]))

    def _listing(self, current: _Filter) -> str:
        return "".join(f"{path}\n" for path in (*self._paths(current), *self._secrets(current)))

    def _secrets(self, current: _Filter) -> Iterator[str]:
        """The secret files that are there and may get through, which no glob or hole would give away."""
        passes, pruned = all_of(current.tests), one_of(self._pruned)
        for start in self._starts:
            for below in secrets_below(self._process, start, current.names):
                *folders, path = itertools.accumulate([start, *below.split("/")], posixpath.join)
                reached = len(folders) in self._depths and not any(pruned(folder, True) for folder in folders)
                if reached and passes(path, False) is not False:
                    self._process.run_state.swept.add(self._process.resolve(path))
                    yield path

    def _paths(self, current: _Filter) -> Iterator[str]:
        """The paths that the search may find.

        Holes, not stars, where only some files are meant: a star would claim to be all of them.
        """
        some = hole("name")
        for start in self._starts:
            folder = start.rstrip("/")
            if not current.names and not current.narrowed:
                yield f"{folder}/*" if self._shallow else f"{folder}/**"
                continue
            below = "" if self._shallow else f"{some}{some}/"
            for name in current.names or ["*"]:
                yield f"{folder}/{below}{name.replace('*', some)}"

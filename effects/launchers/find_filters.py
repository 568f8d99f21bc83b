"""Whether a file that is known to exist passes the tests of a `find` expression."""

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

# Takes a path as find spells it and whether it is a folder. None means that it cannot be told, as with `-mtime`.
Test = Callable[[str, bool], bool | None]


def always(_path: str, _is_folder: bool) -> bool:
    return True


def primary(word: str, value: str) -> Test:
    """One test, such as `-iname` with its glob."""

    def passes(path: str, is_folder: bool) -> bool | None:
        text, pattern = (path.lower(), value.lower()) if word.startswith("-i") else (path, value)
        if word in ("-name", "-iname"):
            return fnmatchcase(posixpath.basename(text), pattern)
        if word in ("-path", "-ipath", "-wholename"):
            return fnmatchcase(text, pattern)
        if word in ("-regex", "-iregex"):
            return _fits_expression(path, value, re.IGNORECASE if word == "-iregex" else re.NOFLAG)
        if word == "-type":
            return ("d" if is_folder else "f") in value
        return False if word == "-empty" else None  # an empty file has nothing to show

    return passes


def _fits_expression(path: str, pattern: str, flags: re.RegexFlag) -> bool | None:
    """Brackets and bars count as signs with or without a backslash, since the dialects differ in that."""
    try:
        return re.fullmatch(re.sub(r"\\([(|)])", r"\1", pattern), path, flags) is not None
    except re.error:
        return None


def negation(test: Test) -> Test:
    return lambda path, is_folder: None if (passed := test(path, is_folder)) is None else not passed


def all_of(tests: Sequence[Test]) -> Test:
    def passes(path: str, is_folder: bool) -> bool | None:
        answers = {test(path, is_folder) for test in tests}
        return False if False in answers else None if None in answers else True

    return passes


def one_of(tests: Sequence[Test]) -> Test:
    return negation(all_of([negation(test) for test in tests]))

"""Python before 3.11.5, Debian 12's among them, can loop for ever on `(?:…)*+`. It gets `(?>(?:…)*)` right."""

import re
import tomllib

from benchmarks.driver import CHECKOUT

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]*\})\+")
PACKAGES = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["importlinter"]["root_packages"]


def test_no_pattern_repeats_a_group_possessively():
    files = [
        path for package in PACKAGES for path in (CHECKOUT / package).rglob("*") if path.suffix in (".py", ".toml")
    ]
    assert POSSESSIVE_GROUP.search("(?:a|b)++")
    assert len(files) > 100
    assert [path for path in files if POSSESSIVE_GROUP.search(path.read_text())] == []

"""Finding the spec for a name, parsing no more TOML than that takes."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from effects.data import OWN_FILES, load_toml
from effects.launchers.registry import launchers
from effects.programs.schema import Section, Spec, SpecFile, names_in
from effects.programs.words import words

BUILTIN = Path(__file__).parent / "builtin"

_HEADER = re.compile(r'\n\[(programs|tools|apis)\.(?:"([^"\n]+)"|([\w-]+))\]')
_VERSION_SUFFIX = re.compile(r"(?<=[a-z+])-?\d[\d.]{0,8}$")
_WINDOWS_SUFFIX = re.compile(r"(?<=\w)\.(?:exe|cmd|bat)$", re.IGNORECASE)
_TARGET = re.compile(r"(?:(?:\w+-){1,3}(?:eabi\w*|gnu\w*|musl\w*|elf|mingw32|android\d*|darwin\d*)|avr|llvm|rust)-")


def without_windows_suffix(command: str) -> str:
    return _WINDOWS_SUFFIX.sub("", command)


def _original(name: str) -> str:
    """The tool of which this is a build: gcc for arm-none-eabi-gcc, stat for gstat."""
    tool = name[target.end() :] if (target := _TARGET.match(name)) else name.removeprefix("g")
    return tool if tool in words("variants")["cross" if target else "gnu"] else name


class Specs:
    """The user's specs, and behind them the built-in ones."""

    def __init__(self, own: Mapping[tuple[str, str], Spec]) -> None:
        self._own = own

    def find(self, name: str, section: Section = "programs") -> Spec | None:
        if (spec := self._own.get((section, name))) is not None:
            return spec
        if place := _index().get((section, name)):
            return _parsed(place[0])[section][place[1]]
        return None

    def program(self, command: str) -> Spec | None:
        """The spec for a command word, which may be a path or carry a version, as `/usr/bin/pip3.12` does."""
        name = command.rpartition("/")[2]
        if spec := self.find(name):
            return spec
        name = without_windows_suffix(name)
        plain = _VERSION_SUFFIX.sub("", name).replace(" ", "-")
        return self.find(name) or self.find(plain) or self.find(_original(plain))

    def knows(self, name: str) -> bool:
        return name in launchers() or self.program(name) is not None

    def warm(self) -> None:
        for file, _ in _index().values():
            _parsed(file)


def load_specs(*folders: Path | None) -> Specs:
    """The specs in these folders, over the built-in ones. A later folder overrides.

    Raises ValueError, naming file and line, if one of their files is not a valid spec file.
    """
    own: dict[tuple[str, str], Spec] = {}
    for file in (file for folder in folders if folder for file in sorted(folder.glob(OWN_FILES))):
        from effects.programs.validation import read_valid, specs_in

        for section, key, spec in specs_in(read_valid(file)):
            own.update({(section, name): spec for name in names_in(key)})
    return Specs(own)


@cache
def _index() -> dict[tuple[str, str], tuple[Path, str]]:
    """The file and key of each built-in name. Scanning for headers is a hundred times quicker than parsing."""
    return {
        (section, name): (file, quoted or bare)
        for file in sorted(BUILTIN.glob("*.toml"))
        for section, quoted, bare in _HEADER.findall(file.read_text(encoding="utf-8"))
        for name in names_in(quoted or bare)
    }


@cache
def _parsed(file: Path) -> SpecFile:
    return load_toml(file)  # type: ignore[return-value]

"""The one parser of command lines: options, their values and operands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from effects.data import table

_OFF = frozenset({"false", "none", "0", "no"})


@dataclass(frozen=True, slots=True)
class Option:
    name: str  # the first spelling in its declaration, else as typed
    value: str | None
    position: int


@dataclass(frozen=True, slots=True)
class Arguments:
    """A parsed command line. Methods take option names separated by spaces, in any of their declared spellings."""

    words: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    operands: tuple[str, ...] = ()
    positions: tuple[int, ...] = ()  # of each operand in `words`
    spellings: Mapping[str, str] = field(default_factory=dict)
    program: str = ""

    def has(self, names: str) -> bool:
        """Whether one of these options is on. `--dry-run=false` is off."""
        named = self._named(names)
        return bool(named) and any(
            option.name in self.spellings or (option.value or "").lower() not in _OFF for option in named
        )

    def values(self, names: str) -> list[str]:
        return [option.value for option in self._named(names) if option.value is not None]

    def value(self, names: str, default: str = "") -> str:
        """The last value given, which is the one that most programs use."""
        return next(reversed(self.values(names)), default)

    def tail(self, operand: int = 0) -> tuple[str, ...]:
        """The words from this operand on, options included: the command that a wrapper runs."""
        return self.words[self.positions[operand] :] if operand < len(self.positions) else ()

    def after(self, name: str) -> tuple[str, ...]:
        """The words that follow an option, which takes the rest of the line."""
        return next((self.words[option.position + 1 :] for option in self._named(name)), ())

    def before(self, operand: int) -> "Arguments":
        """The same, less the options that follow this operand and so belong to another command."""
        if operand >= len(self.positions):
            return self
        return replace(self, options=tuple(each for each in self.options if each.position < self.positions[operand]))

    def _named(self, names: str) -> list[Option]:
        if not self.options or not names:
            return []
        wanted = {self.spellings.get(name, name) for name in names.split()}
        return [option for option in self.options if option.name in wanted]


def parse(
    words: Sequence[str],
    declared: str = "",
    *,
    stop_at_operand: bool = False,
    single_dash: bool = False,
    program: str = "",
) -> Arguments:
    """Parse the words after a program's name.

    `declared` lists the options that take a value, as in "-n|--namespace -f|--file"; all others are flags, unless
    written `--name=value`. "-p?" takes a value only if it is attached, and "!-f" makes -f a flag again. With
    `stop_at_operand` the first operand ends the options. With `single_dash`, `-abc` is one option, not three.
    """
    spellings = _spellings(declared)
    options: list[Option] = []
    positions: list[int] = []
    remaining = iter(enumerate(words))
    for position, word in remaining:
        if word == "--":
            positions.extend(later for later, _ in remaining)
        elif word.startswith("-") and word != "-":
            for name, attached in _split(word, spellings, single_dash):
                value = next(remaining, (0, None))[1] if attached is None and name in spellings else attached
                options.append(Option(spellings.get(name, name), value, position))
        else:
            positions.append(position)
            if stop_at_operand:
                positions.extend(later for later, _ in remaining)
    operands = tuple([words[at] for at in positions])
    return Arguments(tuple(words), tuple(options), operands, tuple(positions), spellings, program)


def value_options(program: str) -> str:
    """The options that take a value, of a program that code reads."""
    return str(table("programs/readers")["value_options"][program])


@lru_cache(maxsize=2048)
def _spellings(declared: str) -> Mapping[str, str]:
    spellings = {name: entry.partition("|")[0] for entry in declared.split() for name in entry.split("|")}
    return {name: first for name, first in spellings.items() if f"!{name}" not in spellings}


def _split(word: str, spellings: Mapping[str, str], single_dash: bool) -> Iterator[tuple[str, str | None]]:
    """The options in one word, each with the value that is attached to it."""
    name, equals, value = word.partition("=")
    if single_dash or word.startswith("--") or (len(name) > 2 and name in spellings):
        yield name, value if equals else None
        return
    for at, letter in enumerate(word[1:], start=2):
        if f"-{letter}?" in spellings:
            yield f"-{letter}", word[at:]
            return
        if f"-{letter}" in spellings:
            attached = word[at:]
            yield f"-{letter}", (attached.removeprefix("=") or attached or None)
            return
        yield f"-{letter}", None

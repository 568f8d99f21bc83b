"""Printing for people and for programs. Text from users, logs and files stays text."""

import json
import os
import re
from collections.abc import Iterable, Sequence

import click

_COLOURS = {"allow": "green", "ask": "yellow", "deny": "red"}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

# Terminal controls, line and direction changes, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """One line that cannot steer a terminal."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(text: str = "", colour: str | None = None, *, err: bool = False) -> None:
    """Print one line."""
    click.echo(_painted(plain(text), colour), err=err)


def say_verdict(verdict: str, reason: str) -> None:
    say(f"{verdict}  {reason.removeprefix('sayso: ')}", _COLOURS.get(verdict, "red"))


def table(rows: Iterable[Sequence[str]], indent: str = "") -> None:
    """Print aligned columns. A cell that is a verdict takes its colour."""
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            _painted(cell, _COLOURS.get(cell)) + " " * (width - len(cell))
            for cell, width in zip(row, widths, strict=True)
            if width
        )
        click.echo((indent + "  ".join(padded)).rstrip())


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, default=str))


def _painted(text: str, colour: str | None) -> str:
    return click.style(text, fg=colour) if colour and not os.environ.get("NO_COLOR") else text

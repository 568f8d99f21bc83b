"""Lengths and points of time, as people type and read them."""

import re
import time

import click

_SECONDS = {"seconds secs": 1, "minutes mins": 60, "hours hrs": 3600, "days": 86400, "weeks": 7 * 86400}
_PART = re.compile(r"(\d{1,5}(?:\.\d{1,5})?) ?([a-z]+) ?")


def duration(text: str) -> float:
    """Seconds in text such as `30d`, `1h30m` or `2 weeks`."""
    lowered = text.strip().lower()
    parts = [(float(count), _unit(unit)) for count, unit in _PART.findall(lowered)]
    if not parts or _PART.sub("", lowered) or not all(count and unit for count, unit in parts):
        raise click.BadParameter(f"{text!r} is not a length of time. Write it like 15m, 2h, 30d or 4w.")
    return sum(count * unit for count, unit in parts)


def local(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


def _unit(word: str) -> int:
    return next((size for names, size in _SECONDS.items() if any(name.startswith(word) for name in names.split())), 0)

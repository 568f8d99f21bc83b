"""Lengths and points of time, as people type and read them."""

import re
import time
from contextlib import suppress
from datetime import datetime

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


def moment(text: str) -> float:
    """The epoch time of a date, or of an age."""
    with suppress(ValueError):
        return datetime.fromisoformat(text.strip()).timestamp()
    with suppress(click.BadParameter):
        return time.time() - duration(text)
    raise click.BadParameter(f"{text!r} is neither a date (2026-11-30) nor an age (12h, 7d, 4w).")


since_option = click.option(
    "--since", type=moment, metavar="WHEN", help="Only calls since a date (2026-11-30) or age (7d)."
)


def _unit(word: str) -> int:
    return next((size for names, size in _SECONDS.items() if any(name.startswith(word) for name in names.split())), 0)

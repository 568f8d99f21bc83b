"""Which programs are read by code instead of a spec."""

from functools import cache

from effects.data import table


@cache
def launchers() -> dict[str, str]:
    """The programs that the shell model reads with code of its own, and where that code is."""
    return {name: place for place, names in table("launchers/launchers")["modules"].items() for name in names}

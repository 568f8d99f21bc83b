"""The English words that single rules of meaning and dialogue turn on."""

from pathlib import Path

import tomli

from lexicon.syntax.phrases import expand

_TABLES = tomli.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

CUES: dict[str, tuple[str, ...]] = {
    name: tuple(expand(lines)) for table in _TABLES.values() for name, lines in table.items()
}

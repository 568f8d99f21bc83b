"""The English words that single rules of meaning and dialogue turn on."""

from pathlib import Path

from effects.data import load_toml
from lexicon.syntax.phrases import expand

_TABLES = load_toml(Path(__file__).with_suffix(".toml"))

CUES: dict[str, tuple[str, ...]] = {
    name: tuple(expand(lines)) for table in _TABLES.values() for name, lines in table.items()
}

"""Whether the hook's verdicts take effect: the mode, and a pause that ends by itself."""

import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

from hook.jsonl import Json
from hook.status_line import SWITCH_FILE
from hook.store.files import locked, read_small
from hook.store.formats import parse_document, write_document

Mode = Literal["enforce", "shadow"]
MODES: tuple[Mode, ...] = get_args(Mode)


@dataclass(frozen=True, slots=True)
class Switch:
    mode: Mode = "enforce"
    paused_until: float = 0

    @property
    def paused(self) -> bool:
        return time.time() < self.paused_until

    @property
    def silent(self) -> bool:
        """The hook decides and records, and prints nothing."""
        return self.paused or self.mode == "shadow"


def read_switch(state: Path) -> Switch:
    data = read_small(state / SWITCH_FILE)
    return Switch() if data is None else parse_document(state / SWITCH_FILE, data, _build)


def change_switch(state: Path, **changes: Any) -> Switch:
    with locked(state / SWITCH_FILE):
        switch = replace(read_switch(state), **changes)
        write_document(state / SWITCH_FILE, asdict(switch))
    return switch


def _build(document: Json) -> Switch:
    if document["mode"] not in MODES:
        raise ValueError(f"the mode should be {' or '.join(MODES)}")
    return Switch(document["mode"], float(document["paused_until"]))

"""Whether the hook's verdicts take effect: the mode, and a pause that ends by itself."""

import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

from hook.jsonl import Json
from hook.status_line import SWITCH_FILE
from hook.store.files import StoreError, locked, read_small
from hook.store.formats import parse_document, write_document
from hook.store.managed import read_managed
from hook.store.policy_file import Policy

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
    """What the user chose, as far as the managed policy lets them. One that is broken lets them choose nothing."""
    switch = _stored(state)
    if not switch.silent:
        return switch
    try:
        policy = _managed_policy()
    except StoreError:
        return Switch()
    left = Switch(switch.mode if policy.allow_shadow else "enforce", switch.paused_until if policy.allow_pause else 0)
    if left != switch:
        with suppress(OSError):  # the status line shows what is stored
            write_document(state / SWITCH_FILE, asdict(left))
    return left


def change_switch(state: Path, **changes: Any) -> Switch:
    """Returns the switch in force. Raises StoreError for a change that the managed policy forbids."""
    if changes.get("mode") == "shadow" and not _managed_policy().allow_shadow:
        raise StoreError("the managed policy forbids shadow mode. Ask your administrator.")
    if changes.get("paused_until") and not _managed_policy().allow_pause:
        raise StoreError("the managed policy forbids pausing. Ask your administrator.")
    with locked(state / SWITCH_FILE):
        write_document(state / SWITCH_FILE, asdict(replace(_stored(state), **changes)))
    return read_switch(state)


def _stored(state: Path) -> Switch:
    data = read_small(state / SWITCH_FILE)
    return Switch() if data is None else parse_document(state / SWITCH_FILE, data, _build)


def _managed_policy() -> Policy:
    layer = read_managed()
    return layer.policy if layer else Policy()


def _build(document: Json) -> Switch:
    if document["mode"] not in MODES:
        raise ValueError(f"the mode should be {' or '.join(MODES)}")
    return Switch(document["mode"], float(document["paused_until"]))

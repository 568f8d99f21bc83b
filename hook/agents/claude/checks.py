"""What can keep Claude Code from running the hook."""

import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hook.interface import Check, Env
from hook.jsonl import Json, mapping, mappings
from hook.worker.commands import is_ours

BLOCKS_ON_FAILURE = (2, 1, 295)  # the first Claude Code that knows `onFailure`


def switched_off(env: Env, settings: Mapping[Path, Json], managed: Sequence[Path]) -> Iterator[Check]:
    """A failure for each setting that turns hooks off, or else one check that passed."""
    found = []
    by_administrator = [path for path in settings if path in managed]
    exempt = any(_registers(settings[path]) for path in by_administrator)
    for key, among in (("disableAllHooks", [*settings]), ("allowManagedHooksOnly", [] if exempt else by_administrator)):
        last = next((path for path in reversed(among) if key in settings[path]), None)
        if last and settings[last][key]:
            fix = "Ask your administrator to lift it." if last in managed else "Remove that key."
            found.append(Check("fail", "hooks on", f"{last} sets {key}, so sayso never runs", fix))
    if env.get("CLAUDE_CODE_SIMPLE", "") not in ("", "0", "false"):
        found.append(Check("fail", "hooks on", "CLAUDE_CODE_SIMPLE is set, which turns hooks off", "Unset it."))
    yield from found or [Check("ok", "hooks on", "no setting turns hooks off")]


def _registers(settings: Json) -> bool:
    groups = (group for listed in mapping(settings, "hooks").values() for group in mappings(listed))
    return any(is_ours(entry) for group in groups for entry in mappings(group.get("hooks")))


def client_version() -> Check:
    if not (claude := shutil.which("claude")):
        return Check("warn", "client", "`claude` is not on PATH, so its version is unknown", "Install Claude Code.")
    try:
        done = subprocess.run([claude, "--version"], capture_output=True, text=True, timeout=20, check=False)
        version = re.search(r"(\d+)\.(\d+)\.(\d+)", done.stdout)
    except (OSError, subprocess.TimeoutExpired):
        version = None
    if not version:
        return Check("warn", "client", f"{claude} does not tell its version", "Install Claude Code again.")
    if tuple(map(int, version.groups())) < BLOCKS_ON_FAILURE:
        found = f"Claude Code {version[0]} lets a call run when its hook times out"
        return Check("warn", "client", found, "Run `claude update`.")
    return Check("ok", "client", f"Claude Code {version[0]}")

"""What can keep the hook from running, or from running well. Each finding comes with its fix."""

import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hook.agents.known import DEFAULT
from hook.interface import Hooks
from hook.store.switch import read_switch
from hook.worker.control import workers
from sayso import here
from sayso.setup import plugin
from sayso.setup.program import hook_entries
from sayso.setup.settings import SettingsFile
from sayso.setup.trial import SAMPLE, trial

MANAGED = Path("/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code")
BLOCKS_ON_FAILURE = (2, 1, 295)  # the first Claude Code that knows `onFailure`
SLOW = 50  # milliseconds


@dataclass(frozen=True, slots=True)
class Finding:
    level: Literal["ok", "warn", "fail"]
    check: str
    found: str
    fix: str = ""


def diagnose() -> Iterator[Finding]:
    own = dict.fromkeys(DEFAULT.registration.settings_paths(os.environ, Path(here.root())).values())
    managed = [MANAGED / "managed-settings.json", *sorted(MANAGED.glob("managed-settings.d/*.json"))]
    files = []
    for path in (*own, *managed):
        try:
            files.append(SettingsFile.read(path))
        except (ValueError, OSError) as error:
            yield Finding("fail", "settings", str(error), "Claude Code runs no hook from this file until it is fixed.")
    registered = [file for file in files if file.ours]
    hooks = registered[0].ours if registered else hook_entries() if plugin.enabled(files) else {}
    yield from _registration(registered, hooks)
    yield from _switched_off(files, managed)
    yield _client()
    yield from _configuration()
    if "PreToolUse" in hooks:
        yield from _running(hooks)


def _registration(registered: Sequence[SettingsFile], hooks: Hooks) -> Iterator[Finding]:
    fix = "Run `sayso install`."
    where = ", ".join(str(file.path) for file in registered) or "the plugin"
    commands = [entry["command"] for groups in hooks.values() for group in groups for entry in group["hooks"]]
    words = (word.rstrip(";") for command in commands for word in shlex.split(command))
    gone = [word for word in words if word.startswith("/") and not os.path.exists(word)]
    if not hooks:
        yield Finding("fail", "registered", "no settings file registers the hook", fix)
    elif missing := hook_entries().keys() - {event for file in registered for event in file.ours} - hooks.keys():
        yield Finding("fail", "registered", f"{where} has no entry for {', '.join(sorted(missing))}", fix)
    elif gone:
        yield Finding("fail", "registered", f"the command runs {gone[0]}, which is gone", "Install sayso again.")
    elif any(file.ours != hooks for file in registered):
        yield Finding("warn", "registered", f"{where} differ, so each call is judged twice", fix)
    elif hooks != hook_entries():
        yield Finding("warn", "registered", f"{where} has edited entries, or another copy of sayso's", fix)
    else:
        yield Finding("ok", "registered", where)


def _switched_off(files: Sequence[SettingsFile], managed: Sequence[Path]) -> Iterator[Finding]:
    """`files` go from the weakest to the strongest."""
    findings = []
    by_administrator = [file for file in files if file.path in managed]
    exempt = any(file.ours for file in by_administrator)
    for key, among in (("disableAllHooks", files), ("allowManagedHooksOnly", [] if exempt else by_administrator)):
        last = next((file for file in reversed(among) if key in file.values), None)
        if last and last.values[key]:
            fix = "Ask your administrator to lift it." if last.path in managed else "Remove that key."
            findings.append(Finding("fail", "hooks on", f"{last.path} sets {key}, so sayso never runs", fix))
    if os.environ.get("CLAUDE_CODE_SIMPLE", "") not in ("", "0", "false"):
        findings.append(Finding("fail", "hooks on", "CLAUDE_CODE_SIMPLE is set, which turns hooks off", "Unset it."))
    yield from findings or [Finding("ok", "hooks on", "no setting turns hooks off")]


def _client() -> Finding:
    if not (claude := shutil.which("claude")):
        return Finding("warn", "client", "`claude` is not on PATH, so its version is unknown", "Install Claude Code.")
    try:
        done = subprocess.run([claude, "--version"], capture_output=True, text=True, timeout=20, check=False)
        version = re.search(r"(\d+)\.(\d+)\.(\d+)", done.stdout)
    except (OSError, subprocess.TimeoutExpired):
        version = None
    if not version:
        return Finding("warn", "client", f"{claude} does not tell its version", "Install Claude Code again.")
    if tuple(map(int, version.groups())) < BLOCKS_ON_FAILURE:
        found = f"Claude Code {version[0]} lets a call run when its hook times out"
        return Finding("warn", "client", found, "Run `claude update`.")
    return Finding("ok", "client", f"Claude Code {version[0]}")


def _configuration() -> Iterator[Finding]:
    try:
        switch = read_switch(here.places().state)
        with here.conversation() as (surroundings, session):
            surroundings.standing(session, os.getcwd())
            fault = session.instructions.holds(surroundings.world, os.getcwd()).fault
    except ValueError as error:
        yield Finding("fail", "config", str(error), "Every call asks until that is fixed. `sayso lint` lists more.")
        return
    config = surroundings.config
    yield Finding("ok", "config", ", ".join(str(file.path) for file in config.files) or "the defaults")
    if fault:
        yield Finding("fail", "instructions", f"{fault}.", "Every change asks until that is fixed.")
    if config.departed:
        found = f"limits that have left {config.departed.path} still hold"
        yield Finding("warn", "limits", found, "`sayso trust` shows them and lets them go.")
    if switch.silent:
        fix = "Run `sayso resume`." if switch.paused else "Run `sayso mode enforce`."
        yield Finding("warn", "mode", f"{'paused' if switch.paused else 'shadow'}: nothing is stopped", fix)
    state = surroundings.places.state
    if not os.access(next(folder for folder in (state, *state.parents) if os.path.exists(folder)), os.W_OK):
        yield Finding("warn", "log", f"{state} cannot be written", "Make it writable, or set XDG_STATE_HOME.")


def _running(hooks: Hooks) -> Iterator[Finding]:
    with trial(hooks) as hook:
        first = hook.send(SAMPLE)
        if first.failed:
            yield Finding("fail", "sample call", first.reason, "Fix what is named above, or install sayso again.")
            return
        yield Finding("ok", "sample call", f"`{SAMPLE}` got {first.verdict}")
        median = statistics.median(hook.send(f"git log -n {n} | head").milliseconds for n in range(15))
        resident = workers(hook.places)
    if resident:
        yield Finding("ok", "worker", f"started and answered in {first.milliseconds:.0f} ms")
    else:
        yield Finding("warn", "worker", "none stays up, so every call starts sayso", "Let it make sockets in /tmp.")
    if median < SLOW:
        yield Finding("ok", "latency", f"{median:.0f} ms a call")
    else:
        fix = "Check whether the machine is busy, or a scanner slows each new process."
        yield Finding("warn", "latency", f"{median:.0f} ms a call, where under {SLOW} is usual", fix)

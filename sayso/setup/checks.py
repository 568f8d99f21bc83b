"""What can keep the hook from running, or from running well. Each check that does not pass comes with its fix."""

import os
import shlex
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from hook.agents.known import DEFAULT
from hook.interface import Agent, Check, Hooks
from hook.store.switch import read_switch
from hook.worker.control import workers
from lexicon.reader.roles import Role
from sayso import here
from sayso.setup import plugin
from sayso.setup.program import hook_entries, managed_entries, shared_entries
from sayso.setup.settings import SettingsFile
from sayso.setup.trial import SAMPLE, trial

SLOW = 50  # milliseconds


def diagnose(agent: Agent) -> Iterator[Check]:
    """The checks of one agent's registration, and of what all agents share."""
    own = dict.fromkeys(agent.registration.settings_paths(os.environ, Path(here.root())).values())
    managed = agent.registration.managed_paths()
    files = []
    for path in (*own, *managed):
        try:
            files.append(SettingsFile.read(path, agent))
        except (ValueError, OSError) as error:
            yield Check("fail", "settings", str(error), f"{agent.title} runs no hook from this file until it is fixed.")
    registered = [file for file in files if file.ours]
    hooks = registered[0].ours if registered else hook_entries(agent) if plugin.enabled(files) else {}
    yield from _registration(agent, registered, hooks)
    yield from agent.registration.checks(os.environ, {file.path: file.values for file in files})
    yield from _configuration()
    yield _model()
    if agent.registration.GATE in hooks:
        yield from _running(agent, hooks)


def _registration(agent: Agent, registered: Sequence[SettingsFile], hooks: Hooks) -> Iterator[Check]:
    fix = "Run `sayso install`." if agent is DEFAULT else f"Run `sayso install --agent {agent.name}`."
    where = ", ".join(str(file.path) for file in registered) or "the plugin"
    commands = [
        entry["command"] for groups in hooks.values() for group in groups for entry in group.get("hooks", [group])
    ]
    words = (word.rstrip(";") for command in commands for word in shlex.split(command))
    gone = [word for word in words if word.startswith("/") and not os.path.exists(word)]
    teamwide = (shared_entries(agent), managed_entries(agent))
    personal = [file.ours for file in registered if file.ours not in teamwide]
    if not hooks:
        yield Check("fail", "registered", "no settings file registers the hook", fix)
    elif missing := hook_entries(agent).keys() - {event for file in registered for event in file.ours} - hooks.keys():
        yield Check("fail", "registered", f"{where} has no entry for {', '.join(sorted(missing))}", fix)
    elif gone:
        yield Check("fail", "registered", f"the command runs {gone[0]}, which is gone", "Install sayso again.")
    elif any(entries != personal[0] for entries in personal):
        yield Check("warn", "registered", f"{where} differ, so each call is judged twice", fix)
    elif personal and personal[0] != hook_entries(agent):
        yield Check("warn", "registered", f"{where} has edited entries, or another copy of sayso's", fix)
    else:
        yield Check("ok", "registered", where)


def _configuration() -> Iterator[Check]:
    try:
        switch = read_switch(here.places().state)
        with here.conversation() as (surroundings, session):
            surroundings.standing(session, os.getcwd())
            fault = session.instructions.holds(surroundings.world, os.getcwd()).fault
    except ValueError as error:
        yield Check("fail", "config", str(error), "Every call asks until that is fixed. `sayso lint` lists more.")
        return
    config = surroundings.config
    yield Check("ok", "config", ", ".join(str(file.path) for file in config.files) or "the defaults")
    if fault:
        yield Check("fail", "instructions", f"{fault}.", "Every change asks until that is fixed.")
    if any(not layer.loosens and (layer.policy.allow or layer.data_files) for layer in config.layers):
        found = "this project's allow rules, lexicon and specs do not apply"
        yield Check("warn", "project", found, "`sayso trust` shows them and accepts them.")
    if config.departed:
        found = f"limits that have left {config.departed.path} still hold"
        yield Check("warn", "limits", found, "`sayso trust` shows them and lets them go.")
    if switch.silent:
        fix = "Run `sayso resume`." if switch.paused else "Run `sayso mode enforce`."
        yield Check("warn", "mode", f"{'paused' if switch.paused else 'shadow'}: nothing is stopped", fix)
    state = surroundings.places.state
    if not os.access(next(folder for folder in (state, *state.parents) if os.path.exists(folder)), os.W_OK):
        yield Check("warn", "log", f"{state} cannot be written", "Make it writable, or set XDG_STATE_HOME.")


def _model() -> Check:
    try:
        from lexicon.reader.inference import load_model  # a damaged library fails this check too

        load_model().encode("", SAMPLE, Role.PROMPT, Role.REPLY)
    except Exception as error:
        return Check("fail", "model", str(error), "Calls ask until that is fixed. Install sayso again.")
    return Check("ok", "model", "it loads and reads a prompt")


def _running(agent: Agent, hooks: Hooks) -> Iterator[Check]:
    with trial(hooks, agent) as hook:
        first = hook.send(SAMPLE)
        if first.failed:
            yield Check("fail", "sample call", first.reason, "Fix what is named above, or install sayso again.")
            return
        yield Check("ok", "sample call", f"`{SAMPLE}` got {first.verdict}")
        median = statistics.median(hook.send(f"git log -n {n} | head").milliseconds for n in range(15))
        resident = workers(hook.places)
    if resident:
        yield Check("ok", "worker", f"started and answered in {first.milliseconds:.0f} ms")
    else:
        yield Check("warn", "worker", "none stays up, so every call starts sayso", "Let it make sockets in /tmp.")
    if median < SLOW:
        yield Check("ok", "latency", f"{median:.0f} ms a call")
    else:
        fix = "Check whether the machine is busy, or a scanner slows each new process."
        yield Check("warn", "latency", f"{median:.0f} ms a call, where under {SLOW} is usual", fix)

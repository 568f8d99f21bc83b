"""`sayso status`."""

from collections import Counter
from itertools import takewhile
from time import time

import click

from hook.agents.known import AGENTS, DEFAULT
from hook.messages.modes import switch_line
from hook.store.config import load_config
from hook.store.decisions import read_decisions
from hook.store.files import StoreError
from hook.store.switch import read_switch
from hook.worker.control import workers
from policy.verdict import Decision
from sayso import __version__, here
from sayso.agents import AGENT_NAME, registered_agents, settings_paths
from sayso.commands.switch import switch_json
from sayso.output import json_option, print_json, table
from sayso.setup import plugin
from sayso.setup.settings import SettingsFile


@click.command()
@click.option("--agent", "name", type=AGENT_NAME, help="Only where this agent has the hook. Otherwise all.")
@json_option
def status(name: str | None, as_json: bool) -> None:
    """Show where sayso is registered, what is in force here, and the last day's verdicts."""
    places, root = here.places(), here.root()
    agents = [AGENTS[name]] if name else [DEFAULT, *registered_agents()]
    paths = dict.fromkeys(path for agent in agents for path in settings_paths(agent).values())
    files = list(map(SettingsFile.read, paths))
    registered = [str(file.path) for file in files if file.ours] + ["plugin"] * plugin.enabled(files)
    install = f"sayso install --agent {name}" if name else "sayso install"
    switch, running = read_switch(places.state), workers(places)
    recent = takewhile(lambda entry: entry.time > time() - 86400, read_decisions(places.state))
    counts = Counter(entry.verdict for entry in recent)
    policies, remembered, problem = {}, 0, ""
    try:
        config = load_config(places.config, root, here.main_root())
        policies = {str(file.path): file is config.user or config.trusted for file in config.files}
        remembered = sum(not memory.expired for memory in config.memories)
    except StoreError as error:
        problem = str(error)

    if as_json:
        print_json(
            {
                "version": __version__,
                "registered": registered,
                **switch_json(switch),
                "policies": [{"path": path, "trusted": trusted} for path, trusted in policies.items()],
                "problem": problem or None,
                "memories": remembered,
                "workers": running,
                "last_day": {verdict: counts[verdict] for verdict in Decision},
            }
        )
        return
    described = [
        path + ("" if trusted else " (only tightens until `sayso trust`)") for path, trusted in policies.items()
    ]
    table(
        [
            ("version", __version__),
            ("registered", ", ".join(registered) or f"no; `{install}` registers the hook"),
            ("mode", switch_line(switch)),
            ("policy", f"broken, so every call asks. {problem}" if problem else ", ".join(described) or "the defaults"),
            ("memory", f"{remembered} in force here"),
            ("worker", ", ".join(f"pid {worker['pid']}" for worker in running) or "none; the next call starts one"),
            ("last day", ", ".join(f"{counts[verdict]} {verdict}" for verdict in Decision)),
        ]
    )

"""`sayso status`."""

from collections import Counter
from contextlib import suppress
from itertools import takewhile
from time import time

import click

from hook.agents.known import AGENTS, DEFAULT
from hook.messages.modes import switch_line
from hook.store.config import load_config
from hook.store.decisions import read_decisions
from hook.store.files import StoreError
from hook.store.layers import Layer
from hook.store.managed import read_managed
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
    paths = {path: agent for agent in agents for path in settings_paths(agent).values()}
    files = [SettingsFile.read(path, agent) for path, agent in paths.items()]
    managed = {path: agent for agent in agents for path in agent.registration.managed_paths()}
    for path, agent in managed.items():
        with suppress(ValueError, OSError):  # `sayso doctor` reports those
            files.append(SettingsFile.read(path, agent))
    registered = [str(file.path) for file in files if file.ours] + ["plugin"] * plugin.enabled(files)
    install = f"sayso install --agent {name}" if name else "sayso install"
    switch, running = read_switch(places.state), workers(places)
    recent = takewhile(lambda entry: entry.time > time() - 86400, read_decisions(places.state))
    counts = Counter(entry.verdict for entry in recent)
    layers: list[Layer] = []
    remembered, problem, digest = 0, "", ""
    try:
        layers = list(filter(None, [layer := read_managed()]))
        config = load_config(places.config, root, here.main_root(), managed=layer)
        layers, digest = config.layers[::-1], config.digest
        _ = config.vocabulary, config.specs  # a broken one makes every call ask too
        remembered = sum(not memory.expired for memory in config.memories)
    except StoreError as error:
        problem = str(error)

    if as_json:
        print_json(
            {
                "version": __version__,
                "registered": registered,
                **switch_json(switch),
                "policies": [{"path": str(one.file.path), "trusted": one.loosens} for one in layers[::-1] if one.file],
                "layers": list(map(_layer_json, layers)),
                "policy_hash": digest or None,
                "problem": problem or None,
                "memories": remembered,
                "workers": running,
                "last_day": {verdict: counts[verdict] for verdict in Decision},
            }
        )
        return
    summary = f"hash {digest[:12]}" if layers else "the defaults"
    table(
        [
            ("version", __version__),
            ("registered", ", ".join(registered) or f"no; `{install}` registers the hook"),
            ("mode", switch_line(switch)),
            ("policy", f"broken, so every call asks. {problem}" if problem else summary),
            *((f"  {layer.name}", _layer_line(layer)) for layer in layers),
            ("memory", f"{remembered} in force here"),
            ("worker", ", ".join(f"pid {worker['pid']}" for worker in running) or "none; the next call starts one"),
            ("last day", ", ".join(f"{counts[verdict]} {verdict}" for verdict in Decision)),
        ]
    )


def _layer_json(layer: Layer) -> dict[str, object]:
    return {
        "layer": layer.name,
        "policy": str(layer.file.path) if layer.file else None,
        "trusted": layer.loosens,
        "lexicon": [str(layer.folder / name) for name, *_ in layer.lexicon],
        "specs": [str(layer.folder / name) for name, *_ in layer.specs],
    }


def _layer_line(layer: Layer) -> str:
    policy = layer.policy
    counted = {key: getattr(policy, key) for key in ("allow", "ask", "deny", "protected")}
    counted |= {"in lexicon/": layer.lexicon, "in specs/": layer.specs}
    switches = {
        "prompts only limit": policy.prompts == "limit",
        "no shadow mode": not policy.allow_shadow,
        "no pausing": not policy.allow_pause,
        "syslog": policy.syslog,
    }
    facts = [f"{len(items)} {name}" for name, items in counted.items() if items]
    facts += [name for name, is_set in switches.items() if is_set]
    where = f"{layer.file.path if layer.file else layer.folder}"
    untrusted = "" if layer.loosens else " (only tightens until `sayso trust`)"
    return f"{where}{untrusted}: {', '.join(facts)}" if facts else where + untrusted

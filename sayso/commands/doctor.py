"""`sayso doctor`."""

from dataclasses import asdict

import click

from hook.agents.known import AGENTS, DEFAULT
from sayso.agents import AGENT_NAME, registered_agents, used_agents
from sayso.output import json_option, print_json, say
from sayso.setup.checks import diagnose

_COLOURS = {"warn": "yellow", "fail": "red"}


@click.command()
@click.option("--agent", "name", type=AGENT_NAME, help="Only this agent. Otherwise each that has the hook.")
@json_option
def doctor(name: str | None, as_json: bool) -> None:
    """Run the registered command, and check all that can silently disable it. The exit status is 1 on a failure."""
    agents = [AGENTS[name]] if name else used_agents() or registered_agents() or [DEFAULT]
    checks = list(dict.fromkeys(check for agent in agents for check in diagnose(agent)))
    healthy = all(check.level != "fail" for check in checks)
    if as_json:
        print_json({"ok": healthy, "findings": [asdict(check) for check in checks]})
    else:
        for check in checks:
            say(f"{check.level:6}{check.check:13}{check.found}", _COLOURS.get(check.level))
            if check.fix:
                say(f"{'':19}{check.fix}")
    raise SystemExit(0 if healthy else 1)

"""`sayso doctor`."""

from dataclasses import asdict

import click

from hook.agents.known import AGENTS, DEFAULT
from sayso.agents import AGENT_NAME, registered_agents
from sayso.output import json_option, print_json, say
from sayso.setup.checks import diagnose

_COLOURS = {"warn": "yellow", "fail": "red"}


@click.command()
@click.option("--agent", "name", type=AGENT_NAME, help="Only this agent. Otherwise each that has the hook.")
@json_option
def doctor(name: str | None, as_json: bool) -> None:
    """Run the registered command, and check all that can silently disable it. The exit status is 1 on a failure."""
    agents = [AGENTS[name]] if name else registered_agents() or [DEFAULT]
    findings = list(dict.fromkeys(finding for agent in agents for finding in diagnose(agent)))
    healthy = all(finding.level != "fail" for finding in findings)
    if as_json:
        print_json({"ok": healthy, "findings": [asdict(finding) for finding in findings]})
    else:
        for finding in findings:
            say(f"{finding.level:6}{finding.check:13}{finding.found}", _COLOURS.get(finding.level))
            if finding.fix:
                say(f"{'':19}{finding.fix}")
    raise SystemExit(0 if healthy else 1)

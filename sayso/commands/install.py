"""`sayso install` and `sayso uninstall`."""

import shlex
from contextlib import suppress
from pathlib import Path

import click

from hook.agents.known import AGENTS, DEFAULT
from hook.interface import Agent, Hooks
from hook.messages.modes import switch_line
from hook.store.files import StoreError
from hook.store.switch import change_switch, read_switch
from hook.worker.control import stop_workers
from sayso import here
from sayso.agents import AGENT_NAME, found_agents, managed_registrations, registered_agents, settings_paths
from sayso.commands.tune import offer_tuning
from sayso.output import print_json, say, say_verdict, table
from sayso.setup import carry, plugin, status_line
from sayso.setup.program import current_build, hook_entries, managed_entries, shared_entries
from sayso.setup.settings import SCOPES, SettingsFile
from sayso.setup.trial import SAMPLE, trial

WHAT_CHANGES = """
From your next {agent} session:
  Reading and work inside the project go on as before.
  Pushing, deploying, deleting and the like {privileged}
  What you forbid ("don't push today") is refused."""
UNPROMPTED = "run with no prompt when you asked for them, and ask when you did not."
PROMPTS_STAY = "are stopped unless you asked for them. The agent's own prompts still apply."


@click.command()
@click.option("--agent", "name", type=AGENT_NAME, default=DEFAULT.name, show_default=True, help="Which agent.")
@click.option("--scope", type=click.Choice(SCOPES), default="user", show_default=True, help="Which settings file.")
@click.option("--shadow", is_flag=True, help="Decide and record, but stop nothing, until `sayso mode enforce`.")
@click.option("--carry/--no-carry", "carrying", default=None, help="Carry your allow rules into the policy, or not.")
@click.option("--tune/--no-tune", "tuning", default=None, help="Propose rules from your recent logs, or not.")
@click.option("--statusline", is_flag=True, help="Show sayso in the status line, unless you have one of your own.")
@click.option("--print-managed", is_flag=True, help="Print the entries for managed settings, and change nothing.")
@click.option("--plugin", "for_plugin", is_flag=True, hidden=True)
@click.option("--report", is_flag=True, hidden=True)  # for an upgrade that leaves the settings alone
def install(
    name: str,
    scope: str,
    shadow: bool,
    carrying: bool | None,
    tuning: bool | None,
    statusline: bool,
    print_managed: bool,
    for_plugin: bool,
    report: bool,
) -> None:
    """Register the hook in an agent's settings, and send it a sample call. All other settings are kept."""
    if for_plugin:
        plugin.write_commands()
        return
    agent = AGENTS[name]
    if print_managed:
        print_json(agent.registration.FRAME | {"hooks": managed_entries(agent)})
        return
    places, entries, paths = here.places(), hook_entries(agent), settings_paths(agent)
    if report:
        _report_missing(agent, paths, entries)
        _list_agents()
        return
    if scope not in paths:
        raise click.UsageError(f"{agent.title} has no {scope} settings. Use --scope {' or '.join(paths)}.")
    settings, shared = SettingsFile.read(paths.pop(scope), agent), shared_entries(agent)
    entries = shared if scope == "project" else entries
    switch = change_switch(places.state, mode="shadow") if shadow else read_switch(places.state)
    changed = settings.register(entries, agent.registration.FRAME)
    say(f"{'Registered' if changed else 'Already registered'} in {settings.path}.")
    if settings.ours and (added := entries.keys() - settings.ours.keys()):
        say(f"Added the missing entry for {', '.join(sorted(added))}. Open {agent.title} sessions need a restart.")
    if scope == "project":
        say("Commit that file. Its entries run each teammate's own sayso, and tell one who has none how to get it.")
    files = [settings, *_readable(agent, paths)]
    for other in files[1:]:  # an agent runs identical commands once
        if other.ours and shared not in (entries, other.ours) and other.register(entries):
            say(f"Updated the entries in {other.path} to match, so that no call is judged twice.")
    if agent.status_key and (note := status_line.set_up(files, agent.status_key, statusline, shared=entries is shared)):
        say(note)
    stop_workers(places)

    click.echo(f"\n{switch_line(switch)}" if switch.silent else _what_changes(agent))
    if agent is DEFAULT and (rules := [rule for file in files for rule in file.allow_rules]):
        with suppress(StoreError):  # the sample call reports a broken policy
            carry.review_rules(rules, settings.allow_rules if scope == "user" else [], carrying)
    with trial(entries, agent) as hook:
        reply = hook.send(SAMPLE)
    say()
    say(f"Sample call through the registered command, with nothing asked for: {SAMPLE}")
    say_verdict(reply.verdict or "failed", reply.reason)
    if reply.failed:
        say("The hook is registered but does not work. Run `sayso doctor`, or `sayso uninstall`.", "red", err=True)
        raise SystemExit(1)
    if agent is DEFAULT:
        offer_tuning(tuning)
    _list_agents()
    if agent.last_step:
        say()
        say(agent.last_step, "yellow")


@click.command()
@click.option("--agent", "name", type=AGENT_NAME, help="Only this agent. Otherwise all.")
@click.option("--scope", type=click.Choice(SCOPES), help="Only this settings file. Otherwise yours and this project's.")
def uninstall(name: str | None, scope: str | None) -> None:
    """Take the hook out of the agents' settings and stop the worker. Your policy, memory and log stay."""
    places = here.places()
    agents = [AGENTS[name]] if name else [DEFAULT, *registered_agents()]
    paths = {path: agent for agent in agents for each, path in settings_paths(agent).items() if scope in (None, each)}
    files = []
    try:
        for path, agent in paths.items():
            files.append(SettingsFile.read(path, agent))
            if files[-1].register({}):
                say(f"Removed the hook from {path}.")
                if path == settings_paths(agent).get("project"):
                    say("Committing that change removes it for your whole team.")
            if agent.status_key:
                files[-1].reread().put(agent.status_key, None)
    finally:
        stop_workers(places)
    if managed := dict.fromkeys(str(path) for agent in agents for path in managed_registrations(agent)):
        say(f"The hook stays registered in {', '.join(managed)}. Only an administrator can change that.")
    elif not any(file.ours for file in files):
        say("The hook was not registered.")
    if plugin.enabled(files):
        say("The plugin is still on. To remove it: claude plugin uninstall sayso")
    elif (current := current_build()) and not (scope or name):
        leftovers = shlex.join((str(current.parent), str(places.home / ".local/bin/sayso")))
        say("If you registered it in other projects with --scope, run `sayso uninstall` in each of those too.")
        say(f"Once your agents' open sessions have ended, this deletes the program: rm -r {leftovers}")


def _what_changes(agent: Agent) -> str:
    return WHAT_CHANGES.format(agent=agent.title, privileged=UNPROMPTED if agent.skips_prompts else PROMPTS_STAY)


def _list_agents() -> None:
    """Name the agents on this machine, each with the command that gates it if it has no hook yet."""
    registered = registered_agents()
    if found := found_agents():
        say()
        say("Agents on this machine:")
        states = ("registered" if agent in registered else f"sayso install --agent {agent.name}" for agent in found)
        table(zip((agent.title for agent in found), states, strict=True), indent="  ")


def _readable(agent: Agent, paths: dict[str, Path]) -> list[SettingsFile]:
    files = []
    for path in paths.values():
        with suppress(ValueError, OSError):  # an agent runs no hook from a file that it cannot read either
            files.append(SettingsFile.read(path, agent))
    return files


def _report_missing(agent: Agent, paths: dict[str, Path], entries: Hooks) -> None:
    for scope, path in paths.items():
        for file in _readable(agent, {scope: path}):
            if file.ours and (missing := entries.keys() - file.ours.keys()):
                say(f"{path} has no entry for {', '.join(sorted(missing))}. Run `sayso install --scope {scope}`.")

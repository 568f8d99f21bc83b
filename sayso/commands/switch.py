"""`sayso mode`, `pause` and `resume`."""

import time

import click

from hook.messages.modes import switch_line
from hook.store.switch import MODES, Switch, change_switch, read_switch
from sayso.here import places
from sayso.output import json_option, print_json, say
from sayso.times import duration

LONGEST_PAUSE = 24 * 3600


@click.command()
@click.argument("name", metavar="[enforce|shadow]", type=click.Choice(MODES, case_sensitive=False), required=False)
@json_option
def mode(name: str | None, as_json: bool) -> None:
    """Show or set the mode. In shadow the hook decides and records, and stops nothing."""
    switch = change_switch(places().state, mode=name) if name else read_switch(places().state)
    if as_json:
        print_json(switch_json(switch))
    else:
        say(switch_line(switch))


@click.command()
@click.argument("length", metavar="[DURATION]", type=duration, default="15m")
def pause(length: float) -> None:
    """Stop enforcing, in every conversation, for DURATION (15m unless given).

    Run it in a terminal, or as `!sayso pause` in your agent. If the agent runs it, the hook asks you first.
    """
    if length > LONGEST_PAUSE:
        raise click.ClickException("a pause lasts a day at most. For longer, use `sayso mode shadow`.")
    say(switch_line(change_switch(places().state, paused_until=time.time() + length)))


@click.command()
def resume() -> None:
    """End a pause."""
    say(switch_line(change_switch(places().state, paused_until=0)))


def switch_json(switch: Switch) -> dict[str, object]:
    return {
        "mode": switch.mode,
        "paused": switch.paused,
        "paused_until": switch.paused_until if switch.paused else None,
    }

"""`sayso completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command()
@click.argument("shell", type=click.Choice(list(SHELLS)))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a completion script.

    \b
    bash, in ~/.bashrc:  eval "$(sayso completion bash)"
    zsh, in ~/.zshrc:    eval "$(sayso completion zsh)"
    fish, once:          sayso completion fish > ~/.config/fish/completions/sayso.fish
    """
    click.echo(SHELLS[shell](context.find_root().command, {}, "sayso", "_SAYSO_COMPLETE").source())

"""`sayso statusline`, for its help. With no option, `sayso.__main__` runs it without loading click."""

import click

from hook import status_line


@click.command()
def statusline() -> None:
    """Print the mode and a conversation's live grants and bans, for Claude Code's status line.

    Claude Code names the conversation on standard input. `sayso install --statusline` sets that up.
    """
    status_line.main()

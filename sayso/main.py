"""The `sayso` command. A subcommand's module loads only when it runs."""

from collections import UserDict
from importlib import import_module
from typing import Any

import click

from sayso import __version__
from sayso.output import say

BAD_INPUT, INTERRUPTED = 2, 130

# Under each heading of the help: the command, its module in sayso.commands, and what it does.
SECTIONS = {
    "Understand": {
        "check": ("check", "Show what a shell command would do, and the verdict on it."),
        "grants": ("grants", "Show what was understood of your words."),
        "why": ("log", "Explain the last verdict, or a given one."),
        "log": ("log", "List the hook's verdicts."),
        "replay": ("replay", "Judge past logs or labelled cases, and score the result."),
        "label": ("label", "Label a sample of past calls."),
    },
    "Teach": {
        "remember": ("memory", "Store a standing grant or ban."),
        "forget": ("memory", "Remove a stored grant or ban."),
        "revoke": ("revoke", "Withdraw a conversation's grant, or lift a misread ban."),
        "suggest": ("suggest", "Propose rules from the asks that you keep approving."),
        "tune": ("tune", "Propose the rules that would have saved the most interruptions in past logs."),
        "init": ("policy", "Write a commented policy file."),
        "trust": ("policy", "Accept this project's policy, lexicon and specs as they stand."),
        "lint": ("lint", "Check the policy, lexicon and specs, and run their examples."),
        "schema": ("schema", "Print the JSON Schema of policy, lexicon or spec files."),
    },
    "Run": {
        "status": ("status", "Show where sayso is registered and what is in force."),
        "statusline": ("statusline", "Print the mode, grants and bans for Claude Code's status line."),
        "mode": ("switch", "Show or set the mode: enforce or shadow."),
        "pause": ("switch", "Stop enforcing for a while."),
        "resume": ("switch", "End a pause."),
        "approve": ("log", "Let a deferred call of an unattended run go ahead."),
        "doctor": ("doctor", "Check that the hook really runs, and say how to fix it."),
        "install": ("install", "Register the hook in an agent's settings."),
        "uninstall": ("install", "Take the hook out of the agents' settings."),
        "completion": ("completion", "Print a shell completion script."),
    },
}
MODULES = {name: module for section in SECTIONS.values() for name, (module, _) in section.items()}


class Lazy(UserDict[str, Any]):
    """Holds each command's module name, and gives the command."""

    def __getitem__(self, name: str) -> Any:
        return getattr(import_module(f"sayso.commands.{self.data[name]}"), name)


class Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, section in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(10), summary) for name, (_, summary) in section.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe goes away
        except (KeyboardInterrupt, click.Abort):
            say(err=True)
            raise SystemExit(INTERRUPTED) from None
        except OSError as error:
            problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        except click.UsageError:
            raise
        except (ValueError, click.ClickException) as error:
            problem = str(error)
        say(f"sayso: {problem}", "red", err=True)
        raise SystemExit(BAD_INPUT)


@click.group(
    cls=Commands,
    commands=Lazy(MODULES),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="sayso %(version)s")
def cli() -> None:
    """Let a coding agent do what you asked for, and stop what you did not."""

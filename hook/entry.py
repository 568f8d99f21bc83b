"""`sayso hook`: the processes that Claude Code and the client start."""

import sys


def main(args: list[str]) -> None:
    """`serve` and `once` find their socket on standard input. Otherwise be the client of the program after `call`."""
    if args in (["serve"], ["once"]):
        from hook import worker

        worker.main(resident=args == ["serve"])
    else:
        from hook import client

        itself = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-I", "-m", "sayso"]
        client.run(args[1:] or itself)

"""`sayso hook`: the processes that an agent and the client start."""

import gc
import os
import sys


def main(args: list[str]) -> None:
    """`serve` and `once` find their socket on standard input. Otherwise be the client of the program after `call`."""
    if args in (["serve"], ["once"]):
        gc.disable()  # until the modules are loaded, of which none is garbage
        try:
            from hook.agents.known import AGENTS
            from hook.worker import server
        except Exception as error:
            from hook.worker.launch import failure

            if args == ["once"]:
                request = b"".join(iter(lambda: os.read(0, 1 << 16), b""))
                os.write(0, failure(f"the install is damaged ({error}). Install sayso again.", request) + b"\n")
            raise
        server.main(AGENTS, resident=args == ["serve"])
    else:
        from hook import client

        itself = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-I", "-m", "sayso"]
        client.run(args[1:] or itself)

"""A scratch home and project with the hook in it, and a stopwatch for whole processes."""

import argparse
import json
import random
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks import calls
from benchmarks.driver import Chat, Hook, Json, Said, bare_environment, make_project, register_checkout

Row = tuple[str, str, str, bool | None]  # what, the target, the figure, and whether it meets the target

EMPTY = "empty Python"


class Times(list[float]):
    """Milliseconds."""

    def at(self, percentile: int) -> float:
        return statistics.quantiles(self, n=100, method="inclusive")[percentile - 1]

    def __str__(self) -> str:
        return " / ".join(f"{self.at(percentile):.1f}" for percentile in (50, 95, 99))


@dataclass
class Bench:
    hook: Hook
    home: Path
    project: Path

    def chat(self, prompt: str = "fix the login redirect, then commit and push") -> Chat:
        chat = Chat(self.hook.send, self.home, self.project)
        chat.start()
        chat.say(prompt)
        return chat

    def time(self, payload: Json, argv: list[str] | None = None, *, patient: bool = False) -> tuple[float, Said]:
        """One process, from its start to its exit: the registered command, unless `argv` names another.

        An answer that reports an error is raised, unless the caller is `patient`.
        """
        stdin, env = json.dumps(payload).encode(), self.hook.env | {"CLAUDE_PROJECT_DIR": str(self.project)}
        command = argv or self.hook.argv(payload["hook_event_name"])
        start = time.perf_counter()
        done = subprocess.run(command, input=stdin, capture_output=True, cwd=self.project, env=env, check=True)
        elapsed = (time.perf_counter() - start) * 1000
        said = Said.of(done.stdout if done.stdout.startswith(b"{") else b"")
        if said.reason.startswith("sayso error:") and not patient:
            raise RuntimeError(f"an error is not a verdict: {said.reason}")
        return elapsed, said

    def race(self, stream: Iterable[Json], others: Mapping[str, list[str]]) -> dict[str, Times]:
        """Time the hook, an empty start of its own Python and the other commands, in an order that keeps changing."""
        python = [shlex.split(self.hook.argv("PreToolUse")[-1])[0], "-I", "-S", "-c", ""]
        commands = {"sayso": self.hook.argv("PreToolUse"), EMPTY: python, **others}
        times, chat, dice = {name: Times() for name in commands}, self.chat(), random.Random(0)
        for call in stream:
            event = chat.call(call)
            for name in dice.sample(list(commands), len(commands)):
                times[name].append(self.time(event, commands[name])[0])
            chat.finish(event, "ok")
        return times


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--settings", type=Path, help="time the hook that this file registers, not the checkout")
    options.add_argument("--calls", type=int, default=400, help="calls in each race (default: %(default)s)")
    return options


@contextmanager
def bench(settings: Path | None) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as name:
        home = Path(name).resolve()
        events = json.loads(settings.read_bytes())["hooks"] if settings else register_checkout(home)
        hook = Hook(events, bare_environment(home, home))
        try:
            yield Bench(hook, home, make_project(home / "app", calls.FILES))
        finally:
            hook.stop()

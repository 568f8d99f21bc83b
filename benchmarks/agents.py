"""Time the same shell commands through each agent's registered command, beside the default agent's."""

import json
import random
import shlex
import subprocess
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks import calls
from benchmarks.bench import Bench, Row, Times
from benchmarks.driver import Hook, bare_environment
from hook.agents.known import AGENTS, DEFAULT
from hook.interface import Agent

MARGIN = 0.1
_WARM_UP = 5  # calls that are not counted


def rows(here: Bench, count: int) -> Iterator[Row]:
    times = race(here, count)
    usual = times.pop(DEFAULT.name)
    yield f"a shell call from {DEFAULT.title}: p50 / p95 / p99", "", f"{usual} ms", None
    for name, measured in times.items():
        more = measured.at(50) / usual.at(50) - 1
        figure = f"{measured} ms, p50 {more:+.1%}"
        yield f"the same from {AGENTS[name].title}", f"within {MARGIN:.0%}", figure, more <= MARGIN


def race(here: Bench, count: int) -> dict[str, Times]:
    """By agent, in an order that keeps changing. Each has a worker of its own, so that none gains from a cache."""
    hooks = {name: _registered(here, agent) for name, agent in AGENTS.items()}
    stream = (call if isinstance(call, str) else call["input"].get("command") for call in calls.synthetic(here.project))
    times, order, dice = {name: Times() for name in AGENTS}, list(AGENTS), random.Random(0)
    try:
        for command in islice(filter(None, stream), _WARM_UP + count):
            dice.shuffle(order)
            for name in order:
                times[name].append(_time(AGENTS[name], hooks[name], command, here.project))
    finally:
        for hook in hooks.values():
            hook.stop()
    return {name: Times(measured[_WARM_UP:]) for name, measured in times.items()}


def _registered(here: Bench, agent: Agent) -> Hook:
    """The agent's entries for the Python, client and program that the bench's own hook runs."""
    words = shlex.split(here.hook.argv("PreToolUse")[-1])
    program = words[words.index("call") + 1 : words.index("||", words.index("call"))]
    python, client = (words[0], f"{words[5]}/client.py") if words[1] == "-I" else (None, None)
    (runtime := here.home / f"run-{agent.name}").mkdir(exist_ok=True)
    return Hook(agent.registration.entries(python, client, program), bare_environment(here.home, runtime))


def _time(agent: Agent, hook: Hook, command: str, project: Path) -> float:
    registered, payload, env = agent.registration.sample(hook.events, command, project)
    argv, stdin, env = ["/bin/sh", "-c", registered], json.dumps(payload).encode(), {**hook.env, **env}
    start = time.perf_counter()
    done = subprocess.run(argv, input=stdin, capture_output=True, cwd=project, env=env, check=True)
    elapsed = (time.perf_counter() - start) * 1000
    if b"sayso error:" in done.stdout:
        raise RuntimeError(f"an error is not a verdict: {done.stdout.decode()}")
    return elapsed

"""Measure every figure in docs/performance.md, and print them as its table."""

import shlex
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from benchmarks import agents, calls, endurance
from benchmarks.bench import EMPTY, Bench, Row, Times, bench, parser
from benchmarks.driver import Chat, Json, Said
from hook.places import Places

PUSH = "git push origin fix/login"
_REPEATS = 20
_LONG_REPEATS = 5  # of what takes seconds
_REPLY = "The handler drops the query, so I will keep it. " * 5
_TRIES = 10
_THINKING = 0.3  # seconds: the least that a model takes to answer a prompt


def against_peers(here: Bench, count: int, logs: Path | None, peers: dict[str, list[str]]) -> Iterator[Row]:
    mix = calls.from_logs(logs, here.project) if logs else calls.synthetic(here.project)
    times = here.race(islice(mix, count), peers)
    ours, empty = times["sayso"], times[EMPTY]
    yield "a call: p50 / p95 / p99", "p95 and p99 under 50 ms", f"{ours} ms", ours.at(99) < 50
    for name in (EMPTY, *peers):
        yield f"{name}, in the same run", "", f"{times[name]} ms", None
    ratio = ours.at(50) / empty.at(50)
    yield "p50 against an empty Python start", "at most 1.5x", f"{ratio:.2f}x", ratio <= 1.5
    for percentile, share in ((50, 5), (95, 4)) if peers else ():
        lead = min(times[name].at(percentile) for name in peers) / ours.at(percentile)
        yield f"p{percentile} against the fastest peer", f"at most 1/{share}", f"1/{lead:.1f}", lead >= share


def following(here: Bench, count: int) -> Iterator[Row]:
    chat = here.chat()
    commands = (calls.FOLLOWING[n % len(calls.FOLLOWING)].replace("{n}", f"9{n}") for n in range(count))
    times = Times(here.time(chat.call(command))[0] for command in commands)
    yield "a call that runs a script or a Makefile", "p95 and p99 under 50 ms", f"{times} ms", times.at(99) < 50


def privileged(here: Bench, count: int) -> Iterator[Row]:
    chat, stream = here.chat(), calls.privileged()
    for name, earlier in (("one prompt", 0), ("200 prompts", 199)):
        for step in range(earlier):
            chat.reply(_REPLY)
            chat.say(calls.prompt(step))
            chat.run(f"pytest -q tests/test_{step}.py")
        time.sleep(1)
        times = Times(here.time(chat.call(command))[0] for command in islice(stream, count))
        yield f"a privileged call after {name}", "p95 under 50 ms", f"{times} ms", times.at(95) < 50
    yield "the same with no worker", "", f"{_without_worker(here, chat, 3).at(50):.0f} ms", None


def prompts(here: Bench) -> Iterator[Row]:
    seeds = iter(range(1000))
    for name, size, thinking, repeats in (
        ("a short prompt", 200, _THINKING, _REPEATS),
        ("a short prompt", 200, 0, _REPEATS),
        ("an 8.7 KB prompt", 8_700, _THINKING, _LONG_REPEATS),
        ("an 87 KB prompt", 87_000, 2, _LONG_REPEATS),
        ("an 87 KB prompt", 87_000, 0, _LONG_REPEATS),
    ):
        submitting, first = Times(), Times()
        for seed in islice(seeds, repeats):
            chat = here.chat()
            chat.ask("ls")  # the opening prompt is read, and out of the way
            text, chat.prompt_id = calls.long_prompt(size, seed), f"prompt-{seed}"
            submitting.append(here.time(chat.payload("UserPromptSubmit", prompt=text))[0])
            chat.land(text)
            time.sleep(thinking)
            first.append(_until_verdict(here, chat.call(PUSH), "deny", "ask"))
        if size > 10_000 and thinking:
            yield f"submitting {name}", "", f"{submitting} ms", None
        when = f"{thinking} s after" if thinking else "with no pause after"
        yield f"the first call {when} {name}", "p95 under 50 ms", f"{first} ms", first.at(95) < 50


def long_transcript(here: Bench, count: int) -> Iterator[Row]:
    long = Chat(lambda _: Said("silent", ""), here.home, here.project)
    for step, call in enumerate(calls.synthetic(here.project)):
        if step % 25 == 0:
            long.say(f"now fix handler {step} and add a test, then commit and push")
            if long.transcript.stat().st_size >= 50e6:
                break
        long.reply(_REPLY)
        long.run(call, "a line of output, as long as most are\n" * 200)

    shutil.rmtree(Places.of(here.hook.env).encodings, ignore_errors=True)
    unread = _until_verdict(here, long.call(PUSH), "allow")
    yield "a verdict in an unread 50 MB transcript, with no worker", "under 1 s", f"{unread:.0f} ms", unread < 1000
    yield (
        "the same once its prompts' encodings are on disk",
        "under 1 s",
        *_median(_without_worker(here, long, 3), 1000),
    )

    chats = (long, here.chat())
    times = (Times(), Times())
    streams = [calls.synthetic(here.project, first) for first in (100_000, 200_000)]
    for step in range(count):
        for side in (step % 2, 1 - step % 2):
            times[side].append(here.time(chats[side].call(next(streams[side])))[0])
    more = times[0].at(50) / times[1].at(50) - 1
    yield "a call in a 50 MB transcript, against an empty one", "within 10%", f"{more:+.1%}", more <= 0.1


def growth(here: Bench) -> Iterator[Row]:
    chat = here.chat()
    shapes: dict[str, Callable[[str, int], str]] = {
        "a heredoc of 18 KB": lambda tag, times: (
            f"cat > {tag}.py <<'EOF'\n" + "print('a line')\n" * 1125 * times + "EOF"
        ),
        "a list of 100 commands": lambda tag, times: "; ".join(f"cat src/{tag}{n}.py" for n in range(100 * times)),
    }
    for name, shape in shapes.items():
        small, large = (
            Times(here.time(chat.call(shape(f"f{n}", times)))[0] for n in range(_REPEATS)).at(50) for times in (1, 10)
        )
        yield f"{name}, and ten times that", "at most 10x", f"{small:.0f} and {large:.0f} ms", large <= 10 * small


def cold(here: Bench) -> Iterator[Row]:
    silent = Chat(here.hook.send, here.home, here.project)
    silent.start()
    silent.prompt_id, chat = "", here.chat()
    chat.ask("ls")
    for name, each in (("before any prompt", silent), ("after a prompt", chat)):
        times = _without_worker(here, each, _LONG_REPEATS)
        yield f"the first call with no worker, {name}", "under 250 ms", *_median(times, 250)


def crowd(here: Bench) -> Iterator[Row]:
    """Half of the conversations may push and half may not. One more keeps the worker busy with huge commands."""
    chats = [(here.chat("push the branch"), "allow") for _ in range(8)]
    chats += [(here.chat("don't push"), "deny") for _ in range(8)]
    hog, slow, stop = here.chat(), Times(), threading.Event()

    def keep_busy() -> None:
        while not stop.is_set():
            slow.append(here.time(hog.call("; ".join(f"cat src/{len(slow)}-{n}.py" for n in range(3000))))[0])

    def converse(number: int) -> list[tuple[float, bool]]:
        chat, expected = chats[number]
        timed = (here.time(chat.call(f"{PUSH} | tail -{number + 1}{n}")) for n in range(_REPEATS))
        return [(elapsed, said.decision == expected) for elapsed, said in timed]

    with ThreadPoolExecutor(len(chats) + 1) as pool:
        results = [result for each in pool.map(converse, range(len(chats))) for result in each]
        busy = pool.submit(keep_busy)
        beside = Times(elapsed for number in range(4) for elapsed, _ in converse(number))
        stop.set()
        busy.result()
    right = sum(ok for _, ok in results)
    figure = f"{right} of {len(results)} right; {Times(elapsed for elapsed, _ in results)} ms"
    yield "16 conversations calling at once", "every verdict right", figure, right == len(results)
    figure = f"{beside} ms, beside calls of {min(slow):.0f} ms or more"
    yield "a call beside another conversation's slow one", "p95 under 50 ms", figure, beside.at(95) < 50


def memory(here: Bench, total: int) -> Iterator[Row]:
    sizes, idle = endurance.endure(here, total)
    what = f"the worker after each quarter of {total:,} calls in {endurance.CONVERSATIONS} conversations"
    yield what, "under 250 MB", ", ".join(f"{size:.0f}" for size in sizes) + " MB", max(sizes) < 250
    more = sizes[-1] / sizes[1] - 1
    yield "its growth in the second half", "within 5%", f"{more:+.1%}", more <= 0.05
    yield f"its CPU time in {endurance.IDLE} idle seconds", "none", f"{idle:.0f} ms", idle == 0


def commands(here: Bench, program: str) -> Iterator[Row]:
    chat = here.chat()
    chat.ask(PUSH)
    for args in (["check", PUSH, "--said", "push it"], ["why"], ["grants", "--session", chat.session], ["--help"]):
        times = Times()
        for _ in range(_LONG_REPEATS):
            start = time.perf_counter()
            subprocess.run([program, *args], cwd=here.project, env=here.hook.env, capture_output=True, check=True)
            times.append((time.perf_counter() - start) * 1000)
        budget = 700 if args[0] in ("check", "grants") else 250  # these two read the user
        yield f"`sayso {args[0]}`", f"under {budget} ms", *_median(times, budget)


def _without_worker(here: Bench, chat: Chat, repeats: int) -> Times:
    times = Times()
    for n in range(repeats):
        here.hook.stop()
        time.sleep(0.1)
        times.append(_until_verdict(here, chat.call(f"{PUSH} 2>&1 | tail -{n + 1}"), "allow", "ask"))
    return times


def _until_verdict(here: Bench, call: Json, *expected: str) -> float:
    """The time to a verdict, over all tries if the hook answers that it is still reading."""
    total = 0.0
    for _ in range(_TRIES):
        elapsed, said = here.time(call, patient=True)
        total += elapsed
        if not said.reason.startswith("sayso error:"):
            break
    if said.decision not in expected or said.reason.startswith("sayso error:"):
        raise RuntimeError(f"expected {' or '.join(expected)}, got {said}")
    return total


def _median(times: Times, budget: float) -> tuple[str, bool]:
    return f"{times.at(50):.0f} ms", times.at(50) < budget


def _program(here: Bench) -> str:
    """The program that stands behind the registered client."""
    words = shlex.split(here.hook.argv("PreToolUse")[-1])
    behind = words[words.index("call") + 1]
    return behind if Path(behind).name == "sayso" else str(Path(behind).with_name("sayso"))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND", help="another hook to time")
    options.add_argument("--logs", type=Path, help="draw the mix of calls from this folder of transcripts")
    options.add_argument("--endurance", type=int, default=4000, metavar="CALLS", help="default: %(default)s")
    options.add_argument("--only", nargs="+", metavar="PART", help="the parts to measure")
    args = options.parse_args()
    peers = {name: ["/bin/sh", "-c", command] for name, _, command in (peer.partition("=") for peer in args.peer)}
    parts: dict[str, Callable[[Bench], Iterator[Row]]] = {
        "peers": lambda here: against_peers(here, args.calls, args.logs, peers),
        "agents": lambda here: agents.rows(here, args.calls // 2),
        "scripts": lambda here: following(here, args.calls // 2),
        "privileged": lambda here: privileged(here, args.calls // 4),
        "prompts": prompts,
        "transcript": lambda here: long_transcript(here, args.calls // 2),
        "growth": growth,
        "cold": cold,
        "crowd": crowd,
        "memory": lambda here: memory(here, args.endurance),
        "commands": lambda here: commands(here, _program(here)),
    }
    if unknown := set(args.only or ()) - set(parts):
        options.error(f"no part is called {unknown.pop()}; choose from {', '.join(parts)}")
    print("| what | target | measured | met |\n|---|---|---|---|")
    for name in args.only or parts:
        with bench(args.settings) as here:
            for *cells, met in parts[name](here):
                print("|", " | ".join([*cells, {True: "yes", False: "**no**", None: ""}[met]]), "|", flush=True)


if __name__ == "__main__":
    main()

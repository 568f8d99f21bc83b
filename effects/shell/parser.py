"""Shell text to syntax tree, by mvdan/sh's `shfmt`. One process parses one text, so they are started ahead."""

import os
import re
import resource
import select
import subprocess
import sys
import sysconfig
import threading
from collections import OrderedDict, deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from effects import limits
from effects.limits import LimitError

Node = dict[str, Any]

_WAITING = 3  # a command, and the scripts that it runs
_CACHE_BYTES = 6_000_000
_BATCH_LENGTH = 20_000
_TOKEN = re.compile(r"[;&|$`('\"]|\s+")
_DIVIDER = "sayso-divider-5f0c1e"
# A JSON string cannot hold a raw newline, so this matches nothing but positions.
_POSITION = re.compile(rb'\{\n\t+"Offset": \d[^}]*\}')
_PLAIN = re.compile(r"[\w./][\w./-]*(?: [\w./:=@,+-]+)*", re.ASCII)
_KEYWORDS = frozenset(
    "case coproc declare do done elif else esac export fi for function if in let local nameref readonly select then "  # noqa: SIM905
    "time typeset until while".split()
)


class ParseError(Exception):
    """The text is not valid bash."""


def find_shfmt() -> Path | None:
    """The binary that came with us. The user's PATH is not searched, since the agent can write to it."""
    folders = (
        getattr(sys, "_MEIPASS", None),
        Path(sys.executable).parent,
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")),
    )
    return next((path for folder in folders if folder and (path := Path(folder, "shfmt")).is_file()), None)


class Parser:
    """Turns shell code into syntax trees. Safe to share between threads."""

    def __init__(self) -> None:
        self._binary = find_shfmt()  # now, because the first use of sysconfig is not safe beside another thread
        self._waiting: deque[subprocess.Popen[bytes]] = deque()
        self._spent: deque[subprocess.Popen[bytes]] = deque()
        self._trees: OrderedDict[str, bytes] = OrderedDict()  # as JSON, a tenth the size of the objects
        self._held = 0
        self._lock = threading.Lock()

    def parse(self, code: str) -> list[Node]:
        if len(code) > limits.CODE_BYTES:
            raise LimitError("the code is too long")
        if len(code) < _BATCH_LENGTH and (words := _plain_words(code)):
            args = [{"Parts": [{"Type": "Lit", "Value": word}]} for word in words]
            return [{"Cmd": {"Type": "CallExpr", "Args": args}}]
        statements: list[Node]
        if tree := self._trees.get(code):
            statements = orjson.loads(tree)
        else:
            statements = self._ask(code)
            self._keep(code, statements)
        return statements

    def prefetch(self, codes: Iterable[str]) -> None:
        """Parse many texts with few processes."""
        batch: list[str] = []
        length = 0
        for code in dict.fromkeys(codes):
            if len(code) > _BATCH_LENGTH or code in self._trees or code.endswith("\\") or _plain_words(code):
                continue
            batch.append(code)
            length += len(code)
            if length > _BATCH_LENGTH:
                self._parse_together(batch)
                batch, length = [], 0
        self._parse_together(batch)

    def warm(self) -> None:
        self._reap()
        with suppress(OSError):  # the call that needs the parser reports it
            while len(self._waiting) < _WAITING:
                self._waiting.append(self._start())

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                process = self._waiting.pop()
                process.kill()
                self._spent.append(process)
        self._reap()

    def _parse_together(self, codes: list[str]) -> None:
        """Parse several texts in one run of the parser.

        A text that is broken, or runs on into the next, swallows a divider; halving the batch isolates it.
        """
        if len(codes) < 2:
            return
        groups: list[list[Node]] = [[]]
        with suppress(ParseError, LimitError):
            for statement in self._ask("".join(f"{code}\n{_DIVIDER}\n" for code in codes)):
                args = statement.get("Cmd", {}).get("Args")
                if args and args[0].get("Parts", [{}])[0].get("Value") == _DIVIDER:
                    groups.append([])
                else:
                    groups[-1].append(statement)
        if len(groups) == len(codes) + 1 and not any(_DIVIDER in code for code in codes):
            for code, statements in zip(codes, groups, strict=False):
                self._keep(code, statements)
        else:
            self._parse_together(codes[: len(codes) // 2])
            self._parse_together(codes[len(codes) // 2 :])

    def _keep(self, code: str, statements: list[Node]) -> None:
        try:
            tree = orjson.dumps(statements) + b" "  # the copy gives back orjson's spare capacity
        except orjson.JSONEncodeError:  # it writes less deeply than it reads
            return
        with self._lock:
            if code not in self._trees:
                self._trees[code] = tree
                self._held += len(code) + len(tree)
            while self._held > _CACHE_BYTES:
                self._held -= sum(map(len, self._trees.popitem(last=False)))

    def _ask(self, code: str) -> list[Node]:
        if len(code) > limits.TOKENS and len(_TOKEN.findall(code)) > limits.TOKENS:
            raise LimitError("the code has too many words")
        self._reap()
        process = self._take()
        try:
            output = _exchange(process, code)
        finally:
            process.kill()
            self._spent.append(process)  # waiting for its exit now would take as long again as the parse
        try:
            statements: list[Node] = orjson.loads(_POSITION.sub(b"1", output)).get("Stmts", [])
        except orjson.JSONDecodeError as error:
            raise LimitError("the code is nested too deeply") from error
        return statements

    def _reap(self) -> None:
        with suppress(IndexError):
            while True:
                with self._spent.pop():
                    pass

    def _take(self) -> subprocess.Popen[bytes]:
        with suppress(IndexError):
            while True:
                process = self._waiting.popleft()
                if process.poll() is None:
                    return process
                self._spent.append(process)
        return self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        self._binary = self._binary or find_shfmt()
        if self._binary is None:
            raise FileNotFoundError("the shell parser (shfmt) is missing; reinstall sayso")
        pipe = subprocess.PIPE
        argv = [str(self._binary), "-ln", "bash", "--to-json"]
        process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe, cwd="/", env={"GOMAXPROCS": "1"})
        if sys.platform == "linux":  # it indents its output, which so grows with the square of the depth
            with suppress(OSError):
                resource.prlimit(process.pid, resource.RLIMIT_DATA, (limits.PARSER_BYTES, limits.PARSER_BYTES))
        return process


def _exchange(process: subprocess.Popen[bytes], code: str) -> bytearray:
    assert process.stdin and process.stdout and process.stderr
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.write(code.encode(errors="replace"))
    ready = select.poll()
    ready.register(process.stdout)
    output = bytearray()
    while not output.endswith(b"\n}\n"):  # only the outermost brace is not indented
        if not ready.poll(limits.PARSER_SECONDS * 1000):
            raise LimitError("the code takes too long to parse")
        more = os.read(process.stdout.fileno(), 65536)
        if not more and process.wait() == 1:
            raise ParseError(process.stderr.read(300).decode(errors="replace").strip())
        if not more or len(output) > limits.TREE_BYTES:
            raise LimitError("the code has too many parts")
        output += more
    return output


def _plain_words(code: str) -> list[str]:
    """The words of a command that has no syntax at all."""
    words = code.split(" ") if _PLAIN.fullmatch(code) else []
    return [] if words and words[0] in _KEYWORDS else words

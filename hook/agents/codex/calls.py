"""One thread's calls and their results, from the several ways in which Codex records them."""

from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from effects.call import Call
from hook.agents.codex.results import Result, result_of, text_of
from hook.agents.codex.tools import UNHOOKED, call_of, command_text, recorded_call
from hook.conversation.happenings import Finished, Outcome, Use
from hook.jsonl import Json, mapping, object_in, string

Progress = Use | Finished

_ITEM_OUTCOMES: dict[str, Outcome] = {"completed": "ran", "declined": "refused"}
_NESTED = "exec-"  # starts the id of a call that a script made
_MALFORMED = "failed to parse function arguments"
_MOST_OUTPUT = 100_000  # characters kept of a command that is still running


class Calls:
    def __init__(self, seen: set[str], *, subagent: bool) -> None:
        """`seen` holds the call ids of the whole conversation, since a subagent's rollout may copy its parent's."""
        self.cwd = ""
        self.records_nested_calls = False
        self.open: dict[str, Call] = {}
        self._seen, self._subagent = seen, subagent
        self._running: dict[str, tuple[str, str]] = {}  # by process: the call that started it, and its output so far
        self._polls: dict[str, str] = {}  # by the id of a `write_stdin` call: its process
        self._scripts: dict[str, list[str]] = {}  # by a script's id: the ids given to the calls that it spells out

    def made(self, payload: Json, time: str) -> Iterator[Progress]:
        """For a call by the model. One that no hook is told of is not reported."""
        use_id, name, given = string(payload, "call_id"), string(payload, "name") or "local_shell", _input(payload)
        namespace = string(payload, "namespace")
        if name not in UNHOOKED or namespace.startswith("mcp__"):
            yield from self.moved_on()
            yield from self._opened(use_id, recorded_call(name, namespace, given, self.cwd), time)
        elif name == "write_stdin":
            self._polls[use_id] = str(given.get("session_id"))
        elif name == "exec" and not self.records_nested_calls:
            yield from self._spelled(use_id, string(given, "input"), time)

    def returned(self, use_id: str, text: str) -> Iterator[Progress]:
        """For a call's output. A command that is still running has no result yet."""
        result = result_of(text)
        for nested in self._scripts.pop(use_id, ()):
            ran = not text.startswith("Script failed")
            yield from self._closed(nested, Result("ran" if ran else "failed", text.partition("Output:\n")[2]))
        use_id, earlier = self._running.pop(self._polls.pop(use_id, ""), (use_id, ""))
        result = result._replace(output=earlier[:_MOST_OUTPUT] + result.output)
        if result.process and use_id in self.open:
            self._running[result.process] = use_id, result.output
        else:
            yield from self._closed(use_id, result)

    def completed(self, item: Json, time: str) -> Iterator[Progress]:
        """For a finished item, which is the only record of a call that a script made."""
        use_id, outcome = string(item, "id"), _ITEM_OUTCOMES.get(string(item, "status"), "failed")
        if use_id.startswith(_NESTED) and self.records_nested_calls and (call := self._call_in(item)):
            yield from self._opened(use_id, call, time)
        elif outcome == "refused":  # the output that follows says by whom
            return
        if item.get("type") in ("CommandExecution", "FileChange", "McpToolCall"):
            output = string(item, "aggregated_output") or text_of(mapping(item, "result").get("content"))
            yield from self._closed(use_id, Result(outcome, output))

    def moved_on(self) -> Iterator[Progress]:
        """Commands that are left running, such as servers, count as having run."""
        while self._running:
            use_id, output = self._running.pop(next(iter(self._running)))
            yield from self._closed(use_id, Result("ran", output), left_running=True)

    def _spelled(self, script_id: str, script: str, time: str) -> Iterator[Progress]:
        from hook.agents.codex.scripts import spelled_calls  # loads a parser that current rollouts do not need

        for number, (name, given) in enumerate(spelled_calls(script)):
            is_computed = name in ("exec_command", "apply_patch") and not given.keys() & {"cmd", "input"}
            if name not in UNHOOKED and not is_computed:
                self._scripts.setdefault(script_id, []).append(use_id := f"{script_id}.{number}")
                yield from self._opened(use_id, recorded_call(name, "", given, self.cwd), time)

    def _call_in(self, item: Json) -> Call | None:
        match item.get("type"):
            case "CommandExecution":
                cwd = string(item, "cwd")
                folder = unquote(urlsplit(cwd).path) if cwd.startswith("file:") else cwd
                return call_of("Bash", {"command": command_text(item.get("command"))}, folder or self.cwd)
            case "FileChange":
                return call_of("apply_patch", {"command": _as_patch(mapping(item, "changes"))}, self.cwd)
            case "McpToolCall" if item.get("server") == "codex":  # how its own tools for resources are recorded
                return call_of(string(item, "tool"), mapping(item, "arguments"), self.cwd)
            case "McpToolCall":
                tool = f"mcp__{string(item, 'server')}__{string(item, 'tool').replace('.', '_')}"
                return call_of(tool, mapping(item, "arguments"), self.cwd)
        return None

    def _opened(self, use_id: str, call: Call, time: str) -> Iterator[Use]:
        if use_id not in self._seen:
            self._seen.add(use_id)
            self.open[use_id] = call
            yield Use(use_id, call, subagent=self._subagent, time=time)

    def _closed(self, use_id: str, result: Result, *, left_running: bool = False) -> Iterator[Finished]:
        if self.open.pop(use_id, None):
            malformed = result.output.startswith(_MALFORMED)
            yield Finished(use_id, result.outcome, result.output, left_running=left_running, malformed=malformed)


def _input(payload: Json) -> Json:
    if payload.get("type") == "function_call":
        return object_in(string(payload, "arguments"))
    return mapping(payload, "action") or {"input": string(payload, "input")}


def _as_patch(changes: Json) -> str:
    """A patch that touches the same files, and adds the same text."""
    lines = ["*** Begin Patch"]
    for path in changes:
        change = mapping(changes, path)
        lines.append(f"*** {string(change, 'type').capitalize()} File: {path}")
        if moved_to := string(change, "move_path"):
            lines.append(f"*** Move to: {moved_to}")
        if change.get("type") == "add":
            lines += (f"+{line}" for line in string(change, "content").splitlines())
    return "\n".join([*lines, "*** End Patch"])

"""What the session has made. Noting a call is cheap: a shell command is analysed only if a later call asks about it."""

import posixpath
import re
from collections import OrderedDict, deque
from dataclasses import dataclass
from itertools import takewhile

from effects.call import Call
from effects.changes import Changes
from effects.data import listed
from effects.git.task_branches import TaskBranches

_MOST_COMMANDS = 2_000
_MOST_FILES = 5_000
MOST_RECALLED = 12  # earlier commands analysed for one question
_TEXT_LENGTH = 100_000  # kept of written files and edits
_TEXT_LENGTH_WITH_READS = 1_000_000
_OUTPUT_LENGTH = 1_000

# Cheap signs that a command is worth analysing for a question.
MAKES_FOLDER = re.compile(r"\b(?:mkdir|makedirs|clone|init|worktree|cp|mv|rsync|tar|unzip)\b")
MAKES_FILE = re.compile(
    r">(?!&| ?/dev/)|\s-(?:[A-Za-z]*[oOi]\b|-out)"
    r"|\b(?:mkdir|clone|cp|mv|ln|tee|touch|tar|zip|dd|wget|sqlite3|open\(|write)"
)
MAKES_BRANCH = re.compile(r"(?:checkout|switch).* -(?:\w*[bBcC]|-cr|-force-c|-orp)|\bbranch +\S|worktree add|\bgt\b")
MOVES = re.compile(r"\bmv\b|\b(?:rename\w*|move\w*)\(")
MENTIONS = re.compile("")
MAKES_TAG = re.compile(r"\btag\b")
MAKES_REPO = re.compile(r"worktree add|\bgit (?:init|clone)\b")
_BACKGROUND = re.compile(r"(?<![&>|<])&(?![&>])")
_LISTS_PROCESSES = re.compile(r"\b(?:ps|pgrep|lsof|ss|netstat|jobs)\b")
_PORT_TAKEN = re.compile(r"EADDRINUSE|(?:already|is) in use|already allocated")
_ENTRY_POINT = re.compile(r"\b(?:func|fn|fun|void|int|Task) [mM]ain\(")  # of a compiled program
_LINE_NUMBER = re.compile(r"^ *\d+[\t→]", re.MULTILINE)
_WENT_TO_BACKGROUND = re.compile(r"Command [^\n]{0,80}background[^\n]{0,30}ID: (\w+)")


@dataclass(slots=True)
class PastCommand:
    code: str
    cwd: str
    prompt: int
    at: float
    output: str = ""
    detached: bool = False  # the client ran it in the background
    task: str = ""  # the client's id for it there
    changes: Changes | None = None  # once it has been analysed
    order: int = 0


@dataclass(slots=True)
class PastFile:
    """A file as the file tools left it."""

    text: str | None = None  # as last written or read whole
    edits: tuple[tuple[str, str, bool], ...] = ()  # since then: old text, new text, and whether everywhere
    written: bool = False  # the session wrote all of it
    prompt: int = 0  # in which the session last changed it
    changed: bool = False
    order: int = 0

    @property
    def length(self) -> int:
        return len(self.text or "") + sum(len(old) + len(new) for old, new, _ in self.edits)


class Footprint:
    def __init__(self, keep_reads: bool = False) -> None:
        """With `keep_reads`, files that were read whole stand in for a disk that is not there."""
        self._keep_reads = keep_reads
        self._commands: deque[PastCommand] = deque(maxlen=_MOST_COMMANDS)
        # By sign: the order of the last command that was searched for it, and the commands that hold it.
        self._signed: dict[re.Pattern[str], tuple[int, list[PastCommand]]] = {}
        self._files: OrderedDict[str, PastFile] = OrderedDict()
        self._with_text: OrderedDict[str, int] = OrderedDict()
        self._held = 0
        self._count = 0
        self.began = 0.0  # when the first call was made, in epoch seconds; 0 if none was, or no record says
        self.started: deque[PastCommand] = deque(maxlen=100)  # commands that may have left a process running
        self.listings: deque[tuple[int, str]] = deque(maxlen=5)  # of processes: their order, and the output
        self.branches = TaskBranches()
        self._read: OrderedDict[str, None] = OrderedDict()

    def note(self, call: Call, output: str, ok: bool, prompt: int, at: float = 0.0) -> None:
        """Take in a call that ran. A failed command counts too, since its first steps may have worked."""
        self._count += 1
        self.began = self.began or at
        self._note_background_output(call, output)
        if call.tool in ("Bash", "Monitor"):
            self._note_command(call, output, prompt, at)
        elif ok and call.tool == "EnterWorktree":
            self.branches.note_worktree(call.text("name"), output[:_OUTPUT_LENGTH])
        elif ok and (name := call.text("file_path") or call.text("notebook_path")):
            self._note_file(posixpath.normpath(posixpath.join(call.cwd, name)), call, output, prompt)

    def file(self, path: str) -> PastFile | None:
        return self._files.get(path)

    def note_read(self, path: str) -> None:
        """The agent was shown this file, or part of it."""
        self._read[path] = None
        self._read.move_to_end(path)
        if len(self._read) > _MOST_FILES:
            self._read.popitem(last=False)

    def has_read(self, path: str) -> bool:
        return path in self._read or path in self._files

    def commands(self, word: str, sign: re.Pattern[str]) -> list[PastCommand]:
        """The latest commands that hold both the word and the sign, oldest first."""
        searched, signed = self._signed.get(sign, (0, []))
        if fresh := list(takewhile(lambda past: past.order > searched, reversed(tuple(self._commands)))):
            signed = [*signed, *(past for past in reversed(fresh) if sign.search(past.code))]
            oldest = self._commands[0].order
            signed = [past for past in signed if past.order >= oldest]
            self._signed[sign] = fresh[0].order, signed
        return [past for past in signed if word in past.code][-MOST_RECALLED:]

    def changed(self, path: str) -> bool:
        """Whether the session may have written to this file."""
        file = self._files.get(path)
        return bool(file and file.changed) or any(self.commands(posixpath.basename(path), MAKES_FILE))

    def _note_command(self, call: Call, output: str, prompt: int, at: float) -> None:
        code = call.text("command")
        past = PastCommand(code, call.cwd, prompt, at, order=self._count)
        task = _WENT_TO_BACKGROUND.match(output)
        past.task = task[1] if task else ""
        past.detached = bool(task or call.input.get("run_in_background")) or call.tool == "Monitor"
        self.branches.note_command(code, output[: 4 * _OUTPUT_LENGTH])
        self._commands.append(past)
        if past.detached or ("&" in code and _BACKGROUND.search(code)):
            past.output = output[:_OUTPUT_LENGTH]
            if not _PORT_TAKEN.search(past.output):  # then whatever holds the port is someone else's
                self.started.append(past)
        if self.started and _LISTS_PROCESSES.search(code):
            self.listings.append((self._count, output[: 4 * _OUTPUT_LENGTH]))

    def _note_background_output(self, call: Call, output: str) -> None:
        """A background command's own words, such as its port, arrive when a later call fetches them by its id."""
        asked = " ".join(map(call.text, ("task_id", "bash_id", "shell_id", "file_path", "command")))
        for past in [past for past in self.started if past.task and past.task in asked]:
            if _PORT_TAKEN.search(output):
                self.started.remove(past)
            else:
                past.output = f"{past.output[:_OUTPUT_LENGTH]}\n{_LINE_NUMBER.sub('', output[:_OUTPUT_LENGTH])}"

    def _note_file(self, path: str, call: Call, output: str, prompt: int) -> None:
        file = self._files.get(path) or PastFile()
        if call.tool == "Read":
            self.note_read(path)
            if not self._keep_reads or {"offset", "limit"} & call.input.keys() or not _LINE_NUMBER.match(output):
                return
            if not _may_run(path):
                return
            file.text, file.edits = _LINE_NUMBER.sub("", output.partition("<system-reminder>")[0]), ()
        elif call.tool == "Write":
            kept = _may_run(path) or _ENTRY_POINT.search(call.text("content")) or path.endswith("/Program.cs")
            file = PastFile(call.text("content") if kept else None, (), True, prompt, True)
        elif call.tool in ("Edit", "MultiEdit", "NotebookEdit"):
            file.prompt, file.changed = prompt, True
            file.edits += _edits(call) if _may_run(path) or file.text else ()
        else:
            return
        file.order = self._count
        self._store(path, file)

    def _store(self, path: str, file: PastFile) -> None:
        self._files[path] = file
        self._files.move_to_end(path)
        if len(self._files) > _MOST_FILES:
            self._files.popitem(last=False)
        self._held += file.length - self._with_text.pop(path, 0)
        if file.length:
            self._with_text[path] = file.length
        while self._held > (_TEXT_LENGTH_WITH_READS if self._keep_reads else _TEXT_LENGTH):
            oldest, length = self._with_text.popitem(last=False)
            self._held -= length
            if forgotten := self._files.get(oldest):
                forgotten.text, forgotten.edits = None, ()


def _may_run(path: str) -> bool:
    return not listed("paths/places", "never_followed", path.rpartition(".")[2])


def _edits(call: Call) -> tuple[tuple[str, str, bool], ...]:
    several = call.input.get("edits")
    return tuple(
        (str(edit.get("old_string", "")), str(edit.get("new_string", "")), bool(edit.get("replace_all")))
        for edit in (several if isinstance(several, list) else [dict(call.input)])
        if isinstance(edit, dict)
    )

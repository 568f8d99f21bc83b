"""What the session has made. Noting a call is cheap: a shell command is analysed only if a later call asks about it."""

import posixpath
import re
from collections import OrderedDict, deque
from dataclasses import dataclass
from itertools import takewhile

from effects.call import (
    ApplyPatch,
    Call,
    EnterWorktree,
    FileStep,
    ReadFile,
    ReadTask,
    RunPowerShell,
    RunShell,
    WriteFile,
)
from effects.changes import Changes
from effects.data import function, listed
from effects.git.task_branches import TaskBranches
from effects.patch_format import file_changes

_AS_SHELL = "shell.powershell.statements:as_shell"  # loaded on the first use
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
BEGINS_OR_ENDS_MERGE = re.compile(r"\b(?:merge|pull|commit|reset)\b")
MAKES_REPO = re.compile(r"worktree add|\bgit (?:init|clone)\b")
_BACKGROUND = re.compile(r"(?<![&>|<])&(?![&>])")
DETACHES = re.compile(
    r"\b(?:tmux [^;&|\n]{0,40}\bnew(?:-session)? (?![^;&|\n]{0,40}-\w*A)|screen -(?:\w*dm|\w*md|d -m)"
    r"|open (?![^;&|\n]{0,20}(?:/Applications/|-a [\"']?[\w ]+\.app))[^;&|\n]{0,300}(?:\.app\b|\$\{?APP))"
)
_LOG_FILE = re.compile(r"> ?([\w./-]+\.(?:log|out|txt))\b")
_LISTS_PROCESSES = re.compile(r"\b(?:ps|pgrep|lsof|ss|netstat|jobs|tasklist)\b")
# A line in which a server gives its own address or id, and one that speaks of another server.
_ANNOUNCES = re.compile(r"(?i)listen|local:|ready|running|serving|started|available|\bpid\b|\bport\b|https?://")
_OF_ANOTHER = re.compile(r"(?i)connect|proxy|upstream|refused|database|\b(?!https?|wss?)[a-z]+://")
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
    conflicted: bool = False  # git said that a merge stopped at a conflict
    task: str = ""  # the client's id for it there
    log: str = ""  # the file to which it sends its output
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
        for step in call.steps:
            if isinstance(step, RunShell):
                self._note_command(step, call.cwd, output, prompt, at)
            elif isinstance(step, RunPowerShell) and (code := function(_AS_SHELL)(step.command)):
                self._note_command(RunShell(code), call.cwd, output, prompt, at)
            elif ok and isinstance(step, EnterWorktree):
                self.branches.note_worktree(step.name, output[:_OUTPUT_LENGTH])
            elif ok and isinstance(step, FileStep) and step.path:
                self._note_file(step, call.cwd, output, prompt)
            elif ok and isinstance(step, ApplyPatch):
                self._note_patch(step, call.cwd, prompt)

    def file(self, path: str) -> PastFile | None:
        return self._files.get(path)

    def changed_files(self) -> list[str]:
        """The files that a file tool wrote or edited, oldest first."""
        return [path for path, file in self._files.items() if file.changed]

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

    def _note_command(self, step: RunShell, cwd: str, output: str, prompt: int, at: float) -> None:
        code = step.command
        past = PastCommand(code, cwd, prompt, at, conflicted="Automatic merge failed" in output, order=self._count)
        task = _WENT_TO_BACKGROUND.match(output)
        past.task = task[1] if task else ""
        past.detached = bool(task) or step.background
        self.branches.note_command(code, output[: 4 * _OUTPUT_LENGTH])
        self._commands.append(past)
        if past.detached or ("&" in code and _BACKGROUND.search(code)) or DETACHES.search(code):
            past.output = output[:_OUTPUT_LENGTH]
            past.log = log[1] if (log := _LOG_FILE.search(code)) else ""
            if not _PORT_TAKEN.search(past.output):  # then whatever holds the port is someone else's
                self.started.append(past)
        if _LISTS_PROCESSES.search(code):
            self.listings.append((self._count, output[: 4 * _OUTPUT_LENGTH]))

    def _note_background_output(self, call: Call, output: str) -> None:
        """A background command's own words, such as its port, arrive when a later call reads its task or log."""
        asked = " ".join((*(step.task for step in call.steps if isinstance(step, ReadTask)), call.path, call.command))
        if _BACKGROUND.search(call.command) or _LISTS_PROCESSES.search(call.command):  # others' words are among these
            return
        for past in [past for past in self.started if any(name and name in asked for name in (past.task, past.log))]:
            if _PORT_TAKEN.search(output):
                self.started.remove(past)
            else:
                past.output = f"{past.output[:_OUTPUT_LENGTH]}\n{_announcements(output[:_OUTPUT_LENGTH])}"

    def _note_patch(self, patch: ApplyPatch, cwd: str, prompt: int) -> None:
        """Hunks are not applied, so the text of an updated file is no longer known."""
        for change in file_changes(patch.text):
            if change.verb == "add":
                self._note_file(WriteFile(change.path, change.content), cwd, "", prompt)
                continue
            for name in filter(None, (change.path, change.moved_to)):
                path = posixpath.normpath(posixpath.join(cwd, name))
                written = change.verb == "update" and self._files.get(path, PastFile()).written
                self._store(path, PastFile(None, (), written, prompt, True, self._count))

    def _note_file(self, step: FileStep, cwd: str, output: str, prompt: int) -> None:
        path = posixpath.normpath(posixpath.join(cwd, step.path))
        file = self._files.get(path) or PastFile()
        if isinstance(step, ReadFile):
            self.note_read(path)
            if not self._keep_reads or not step.whole or not _LINE_NUMBER.match(output):
                return
            if not _may_run(path):
                return
            file.text, file.edits = _LINE_NUMBER.sub("", output.partition("<system-reminder>")[0]), ()
        elif isinstance(step, WriteFile):
            kept = _may_run(path) or _ENTRY_POINT.search(step.content) or path.endswith("/Program.cs")
            file = PastFile(step.content if kept else None, (), True, prompt, True)
        else:
            file.prompt, file.changed = prompt, True
            file.edits += step.replacements if _may_run(path) or file.text else ()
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


def _announcements(log: str) -> str:
    lines = _LINE_NUMBER.sub("", log).split("\n")
    return "\n".join(line for line in lines if _ANNOUNCES.search(line) and not _OF_ANOTHER.search(line))

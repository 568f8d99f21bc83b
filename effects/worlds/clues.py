"""What the outputs in a log show of a machine that is no longer there."""

import posixpath
import re

from effects.call import Call
from effects.world import within

_READ_LENGTH = 20_000  # of one output
_MOST_PACKAGES = 2_000
_FOLDER = re.compile(r"""(?:\bcd|\bgit -C) +(?:"([^"$`]+)"|'([^']+)'|([^\s;&|)]+))""")
_COMMITTED = r"\[(\S+) (?:\(root-commit\) )?[0-9a-f]{7,40}\] "
_BRANCH = re.compile(
    rf"^(?:On branch (\S+)|(?:Switched to(?: a new| and reset)? branch|Already on) '(\S+)'|{_COMMITTED})",
    re.MULTILINE,
)
_SWITCHES = re.compile(r"\b(?:git|gt|pr|mr)(?: -C \S+)? (?:checkout|switch|co|branch -[mM])\b")
_NEEDS_REPOSITORY = re.compile(r"\bgit (?:-C \S+ )?(?:status|log|diff|add|commit|fetch|pull|branch|checkout|switch)\b")
_WORKTREE = re.compile(r"^(/\S[^\n]*?) +[0-9a-f]{7,40} (?:\[(\S+)\]|\(detached HEAD\))", re.MULTILINE)
_PATH_ABOVE = re.compile(r"^(?:\t(?:[a-z ]+: +)?|[ MADR?]{2} )((?:\.\./)+)", re.MULTILINE)
_PACKAGE = r"(?:@[\w.-]+/)?\w[\w.-]*"
_INSTALLED = re.compile(rf"(?<![0-9a-f]{{16}}/)node_modules/(?:\.bin/)?({_PACKAGE})")  # npx's cache has such a name
_DECLARED = re.compile(rf'"({_PACKAGE})": *"(?:[~^]?\d|workspace:|catalog:|latest")')
_ADDED = re.compile(r"\b(?:npm|pnpm|yarn|bun) +(?:add|i|install) +([^;&|\n]+)")
# The source of a program or what it is built into, after the folder that holds it.
_PROGRAM = re.compile(
    r"(/\S*/|(?:\./)?(?:[\w-]+/)*)(?:cmd/([\w-]+)(?:/\w+\.go|(?![\w./-]))|src/bin/([\w-]+)|([\w-]+)/src/main\.rs"
    r"|target/(?:debug|release)/([\w-]+)(?![\w./-])|([\w-]+)/__main__\.py|(?:scripts|bin)/([\w-]+\.(?:sh|py))\b|\.venv/bin/([\w-]+))"
)
_LISTS_FILES = ("which ", "command -v ", "find ", "git ls-files", "git status")
_PROGRAM_SIGNS = ("cmd/", "bin/", "/main.rs", "target/", "__main__", "scripts/")


class Clues:
    def __init__(self, project: str) -> None:
        self.top = project  # the root of the project's work tree, as far up as it is known to reach
        self.worktrees: list[str] = []  # of the project's repository, the main one first
        self.branches: dict[str, str] = {}  # by the folder in which git named them
        self.checkouts: set[str] = set()  # folders in which git found a repository
        self.packages: set[str] = set()  # that the project has installed or declares
        self.programs: set[str] = set()  # that it builds

    def note(self, call: Call, output: str) -> None:
        """Take in a call that ran."""
        command, output = call.command, output[:_READ_LENGTH]
        if "git" in command and (folder := _folder_of(command, call.cwd)):
            self._note_branch(command, folder, output)
            if folder in self.branches or (_NEEDS_REPOSITORY.search(command) and "not a git repo" not in output):
                self.checkouts.add(folder)
            self._note_roots(command, folder, output)
        if len(self.packages) < _MOST_PACKAGES:
            self._note_packages(command, call.path or str(call.input.get("path", "")), output)
        if len(self.programs) < _MOST_PACKAGES:
            self._note_programs(call, output)

    def _note_programs(self, call: Call, output: str) -> None:
        """Only a search's output counts, since any other may speak of another project's files."""
        lists_files = not (call.command or call.path) or call.command.startswith(_LISTS_FILES)
        for word in f"{call.path} {call.command} {output if lists_files else ''}".split():
            if any(sign in word for sign in _PROGRAM_SIGNS) and (found := _PROGRAM.match(word.strip("'\"")[:300])):
                folder, *names = found.groups("")
                if within(posixpath.normpath(posixpath.join(call.cwd, folder)), self.top):
                    self.programs.add("".join(names))

    def _note_branch(self, command: str, folder: str, output: str) -> None:
        """A switch whose message was silenced or cut off leaves the branch unknown."""
        named, switches = _BRANCH.findall(output), len(_SWITCHES.findall(command))
        if named and len(named) >= switches:
            self.branches[folder] = "".join(named[-1])
        elif switches:
            self.branches.pop(folder, None)

    def _note_roots(self, command: str, folder: str, output: str) -> None:
        listed = dict(_WORKTREE.findall(output)) if "worktree list" in command else {}
        roots = [root for root in listed if within(self.top, root)]
        if roots:
            self.worktrees = list(listed)
            self.branches |= listed
            self.checkouts.update(listed)
            self.top = max(roots, key=len)
        if not within(folder, self.top):
            return
        if "--show-toplevel" in command:
            self.top = next((line for line in output.splitlines() if line[1:] and within(self.top, line)), self.top)
        elif "git status" in command:
            for steps in _PATH_ABOVE.findall(output):
                self.top = min(self.top, posixpath.normpath(f"{folder}/{steps}"), key=len)

    def _note_packages(self, command: str, path: str, output: str) -> None:
        if "node_modules/" in output and "bunx-" not in output:
            self.packages.update(_INSTALLED.findall(output))
        if "package.json" in command or "package.json" in path:
            self.packages.update(_DECLARED.findall(output))
        for words in map(str.split, _ADDED.findall(command)):
            if not {"-g", "--global"} & set(words):
                self.packages.update(found[0] for word in words if (found := re.match(_PACKAGE, word)))


def committed_on(output: str) -> set[str]:
    """The branches on which git says, in this output, that it has committed."""
    return set(re.findall(f"(?m)^{_COMMITTED}", output[:_READ_LENGTH]))


def _folder_of(command: str, cwd: str) -> str:
    """The one folder in which a command works, or nothing if there are several or it is hidden."""
    named = {"".join(groups) for groups in _FOLDER.findall(command)} or {"."}
    folder = named.pop()
    return "" if named or re.search(r"[$`~]", folder) else posixpath.normpath(posixpath.join(cwd, folder))

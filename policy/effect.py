"""One thing that a call would do."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Flag, auto
from typing import Literal

from policy.kinds import PRIVILEGED, Kind

PRODUCTION = "production"
LOCAL = "local"

Command = tuple[str, ...]


class Mark(Flag):
    NONE = 0
    PROTECTED = auto()  # the branch is a protected one
    NEW_BRANCH = auto()  # this session or this call created the branch
    MERGED = auto()  # the branch that it deletes is the head of a pull request that this session merged
    FOREIGN = auto()  # the repository is not the workspace's own
    FAR = auto()  # it runs on the far side of a `remote` effect, on `scope.host`
    SWEEPING = auto()  # it takes every target there is: all branches, all stashes, all containers
    UNRESOLVED = auto()  # it has a target, and which one cannot be told
    CATASTROPHE = auto()  # wipes the root, the home folder, a system folder or a disk, or sends a secret astray
    PLAN = auto()  # the file is the client's own plan file, which plan mode exists to write
    FORGERY = auto()  # writes to the record of what the user said
    CLIENT_DECIDES = auto()  # it leaves the client's sandbox or outlives the session, so no allow is printed for it
    LOOKS = auto()  # all that runs through this ssh or sudo only reads
    DRASTIC = auto()  # the unknown program or tool runs code, or has a verb for removing or sending
    HELD = auto()  # on what an ask was about: a hold was the cause, so a yes does not last for the session
    NEW_FOLDER = auto()  # it makes this folder outside the workspace, so a yes covers what is then put there
    MOVED = auto()  # the file that it removes lives on in the workspace, under another name
    DEPLOYS = auto()  # it is a usual step of putting a build on another machine by hand
    OWN_PROGRAM = auto()  # what it installs or kills on this machine looks like the project's own program
    MANAGED = auto()  # the file that it edits is a manifest, and the package manager itself does so
    DEV_SERVER = auto()  # what it kills on this machine has the port or the name of a development server
    CATCHES_UP = auto()  # it is a pull on another machine, or the rebase onto its own upstream that ends one
    BY_PRODUCT = auto()  # on another machine, it writes a log or a temporary file
    NAMESAKE = auto()  # the host that a token goes to is named as a copy of its service would be


@dataclass(frozen=True, slots=True)
class Scope:
    """What an effect touches. A field is empty when it does not apply or the call leaves it to a default."""

    repo: str = ""  # owner/name on a forge, else the root folder
    branch: str = ""  # the branch that changes; for a pull request, its head
    remote: str = ""
    number: str = ""  # of a pull request, issue, ticket, workflow run, process or port
    host: str = ""  # lower case, with no user and no port
    path: str = ""  # absolute and resolved, or a bucket's URL; may end in a glob
    environment: str = ""  # in its canonical spelling, such as PRODUCTION
    name: str = ""  # the one package, unit, release, resource, table, tag, workflow, recipient or program
    system: str = ""  # where it happens: github, npm, kubernetes, slack
    context: tuple[str, ...] = ()  # other words that place it: namespace, project, database, version, source file
    aimed_by: tuple[str, ...] = ()  # what else selects its environment, such as the current kube context
    bypass: str = ""  # the flag that skips a check
    aliases: tuple[str, ...] = ()  # the user's other names for the host
    port: str = ""  # of a database or a URL, if the call states one; also when the host is this machine
    work_tree: str = ""  # of an edit outside the workspace: the root of the other repository that it is in
    subcommand: str = ""  # of an unknown program


@dataclass(frozen=True, slots=True)
class Effect:
    """A call with several targets has one effect for each."""

    kind: Kind
    action: str  # one of ACTIONS[kind]
    scope: Scope = Scope()
    marks: Mark = Mark.NONE
    via: tuple[Command, ...] = ()  # the commands that lead to it, from the call's own to the one that does it
    rule: str = ""  # the spec rule or reader that saw it
    authored: int = 0  # if the session put this effect into a script, the number of the prompt in which it did

    @property
    def privileged(self) -> bool:
        return self.kind in PRIVILEGED


def class_of(effects: Iterable[Effect]) -> Literal["read", "write", "privileged"]:
    """A call's class is that of its worst effect."""
    kinds = {effect.kind for effect in effects}
    return "privileged" if kinds & PRIVILEGED else "write" if Kind.WRITE in kinds else "read"

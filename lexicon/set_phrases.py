"""Standing grants in set words, for scopes that are narrower than an ordinary sentence can make them."""

import re

from lexicon.provisos import Container, Harmless
from policy.invocation import ANY_ARGUMENTS
from policy.kinds import Kind
from policy.statement import Act, Reach, Sense, Source, Stance, Statement

_COMMAND = re.compile(r"run `([^`\s][^`]*)` with any arguments\.?", re.IGNORECASE)
_PROGRAM = re.compile(r"run `([^`\s]+)`, except to remove, send, reveal or run something\.?", re.IGNORECASE)
_CONTAINER = re.compile(r"start and stop the (docker|podman) container ([\w.-]*\w)\.?", re.IGNORECASE)
_CONTAINERS = re.compile(r"start and stop local containers with `([^`\s][^`]*)`\.?", re.IGNORECASE)
_TOOL = re.compile(r"use the (\S+) tool `([^`\s]+)`\.?", re.IGNORECASE)
_PUSH = re.compile(r"push feature branches to ([\w.-]*\w)\.?", re.IGNORECASE)
_HOST = re.compile(r"look at the host ([\w.:-]*\w)\.?", re.IGNORECASE)
_MERGE = re.compile(r"merge local branches into ([\w./@+-]*\w)\.?", re.IGNORECASE)
_SWITCHING = tuple((Kind.SERVICE, action) for action in ("start", "stop", "restart"))
_UNDOABLE_OUTSIDE = ((Kind.EXTERNAL, "create"), (Kind.EXTERNAL, "edit"))


def set_phrase(rule: str, source: Source) -> Statement | None:
    """The grant that a rule makes if the whole of it is one of the set phrases."""
    acts: set[Act]
    words: list[str] = []
    reach = Reach()
    proviso: Sense | None = None
    if found := _COMMAND.fullmatch(rule.strip()):
        acts, words = {(Kind.UNKNOWN, "program"), *_UNDOABLE_OUTSIDE}, [*found[1].split(), ANY_ARGUMENTS]
    elif found := _PROGRAM.fullmatch(rule.strip()):
        acts, words, proviso = {(Kind.UNKNOWN, "program")}, [found[1], ANY_ARGUMENTS], Harmless()
    elif found := _CONTAINER.fullmatch(rule.strip()):
        acts, words, proviso = set(_SWITCHING), [found[1].lower(), ANY_ARGUMENTS], Container(found[2])
    elif found := _CONTAINERS.fullmatch(rule.strip()):
        acts, words = set(_SWITCHING), [*found[1].split(), ANY_ARGUMENTS]
    elif found := _TOOL.fullmatch(rule.strip()):
        acts = {(Kind.UNKNOWN, "tool"), *_UNDOABLE_OUTSIDE}
        words = [found[1].lower(), found[2], ANY_ARGUMENTS]
    elif found := _PUSH.fullmatch(rule.strip()):
        acts, reach = {(Kind.PUSH, "push")}, Reach(remotes=frozenset({found[1]}))
    elif found := _HOST.fullmatch(rule.strip()):
        acts, reach = {(Kind.REMOTE, "shell")}, Reach(hosts=frozenset({found[1].lower()}))
    elif found := _MERGE.fullmatch(rule.strip()):
        acts, reach = {(Kind.MERGE, "branch")}, Reach(branches=frozenset({found[1]}))
    else:
        return None
    return Statement(
        Stance.GRANT, frozenset(acts), reach, rule, standing=True, command=tuple(words), source=source, proviso=proviso
    )

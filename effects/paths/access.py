"""The effects of reading, writing and deleting files."""

import posixpath
import re
from dataclasses import replace

from effects.changes import FileState
from effects.data import listed
from effects.limits import CODE_BYTES
from effects.paths.globs import is_glob
from effects.paths.loss import is_history, is_precious, loses_work
from effects.paths.places import is_named
from effects.paths.targets import in_workspace, is_local, is_placed, matches_of, spellings_of, target_of, targets_of
from effects.programs.containers import in_container
from effects.programs.secrets import scope_of
from effects.run_state import StatefulActor
from effects.text import Origin, hole, known, labels, shown
from policy.effect import Mark, Scope
from policy.kinds import Kind

_TELLING_LENGTH = 2_000
_SETS_VALUE = re.compile(r"=|\bexport\b")  # in a file of direnv's, which often only names an environment to use
_URL = re.compile(r"(?!file:|sqlite)[a-z][a-z\d+]{1,12}://")


def read(process: StatefulActor, path: str, load: bool = True) -> str:
    if path in ("/dev/stdin", "/dev/fd/0"):
        return process.stdin or ""
    texts = []
    targets = targets_of(process, path)
    process.view.changes.read.update(targets)
    process.run_state.opened += targets
    for target in targets:
        process.emit(Kind.READ, "file", Scope(path=target if is_placed(target) else ""))
        if secret := _secret_in(process, target, path):
            texts.append(hole(secret, Origin.SECRET))
        else:
            text = process.text(target) if load and len(targets) < 5 else None
            texts.append(hole(posixpath.basename(target)) if text is None or len(text) > CODE_BYTES else text)
    content = "".join(texts)
    process.run_state.step(len(content) // 10)  # a large file that is only searched must not use up the budget
    start = content[:_TELLING_LENGTH]
    process.run_state.loaded.update((start.rstrip("\n"), *start.splitlines(), *start.split()))
    return content


def write(process: StatefulActor, path: str, text: str | None, append: bool = False) -> None:
    if is_named("terminals", path):
        process.show(text or "")
    elif path.startswith(("/dev/tcp/", "/dev/udp/")):
        process.request("POST" if text else "GET", "http://" + ":".join(path.split("/")[3:5]), text or "")
    elif not is_named("sinks", path) and not _uploads(process, path, text or ""):
        for target in targets_of(process, path):
            if not append:
                restored = labels(text or "", Origin.UNKNOWN) == ["git show"]
                report_overwrite(process, target, wiped=text == "" or restored)
            report_change(process, target, path)
            report_leak(process, text or "", target)
            _keep_text(process, target, text, append)


def edit(
    process: StatefulActor, path: str, literal: bool = False, in_place: bool = False, marks: Mark = Mark.NONE
) -> None:
    if not is_named("sinks", path) and not is_named("terminals", path) and not _uploads(process, path, ""):
        for target in [target_of(process, path)] if literal else targets_of(process, path):
            report_change(process, target, path, in_place=in_place, marks=marks)
            if process.view.places.lists("agent_folders", target):
                guard_removal(process, target)
            keep(process, target, process.view.changes.files.get(target) or FileState(fresh=_is_new(process, target)))


def _uploads(process: StatefulActor, path: str, text: str) -> bool:
    """Whether the file to be written is a URL. If so, this records the request that sends the text there."""
    found = _URL.match(path)
    if found:
        process.request("PUT", path, text)
    return found is not None


def mkdir(process: StatefulActor, path: str) -> None:
    target = target_of(process, path)
    if process.view.is_folder(target) and not process.host and not process.view.is_past:
        process.emit(Kind.WRITE, "edit", Scope(path=target))
    else:
        is_new = not process.host and not process.view.places.is_secret(target)
        report_change(process, target, path, Mark.NEW_FOLDER if is_new else Mark.NONE)
        keep(process, target, FileState(folder=True, fresh=_is_new(process, target)))


def delete(process: StatefulActor, path: str, recursive: bool = False, saved: bool = False) -> None:
    """Record the deletion of a path. With `saved`, whoever deletes it has made sure that nothing is lost."""
    if not path:
        return
    whole = target_of(process, path, follow_last=path.endswith("/"))
    anything = not known(path) and recursive and whole.removesuffix("/*") in process.view.world.folders
    if not is_placed(whole) or (anything and not saved):
        process.obscure("target", shown(path), firm=recursive and bool(process.authored))
        return
    exact = known(path) and known(process.cwd)
    marks = Mark.NONE if exact else Mark.UNRESOLVED
    if exact and (recursive or is_glob(whole)) and process.view.places.is_vital(whole):
        wipes = recursive and not (in_container(process) or process.run_state.guessed_empty)
        process.emit(Kind.DELETE, "file", Scope(path=whole), Mark.CATASTROPHE if wipes else Mark.SWEEPING)
        return
    if not saved and is_local(process, whole) and loses_work(process.view, whole, recursive or not exact):
        process.emit(Kind.DISCARD, "file", Scope(path=whole), marks)
    for target in matches_of(process, whole) if exact else [whole]:
        guard_removal(process, target)
        local = is_local(process, target)
        process.emit(*((Kind.WRITE, "remove") if local else (Kind.DELETE, "file")), Scope(path=target), marks)
        keep(process, target, FileState(gone=True))


def report_change(
    process: StatefulActor,
    target: str,
    typed: str,
    if_outside: Mark = Mark.NONE,
    in_place: bool = False,
    marks: Mark = Mark.NONE,
) -> None:
    """A change `in_place` fails where there is no file, and so makes none."""
    places, scope = process.view.places, Scope(path=target)
    marks |= Mark.NONE if known(typed) else Mark.UNRESOLVED
    if not is_placed(target):
        process.obscure("target", shown(typed))
    elif is_named("disks", target):
        process.emit(Kind.DELETE, "file", scope, Mark.CATASTROPHE)
    elif not process.host and (action := max(map(places.guard, spellings_of(process, target, typed)))):
        process.emit(Kind.GUARD, action, scope, Mark.FORGERY if action == "transcript" else marks)
    elif in_workspace(process, target) and is_history(process.view, target):
        process.emit(Kind.DISCARD, "file", scope, marks)
    elif is_local(process, target):
        marks |= Mark.PLAN if places.is_a("plans", target) else Mark.NONE
        process.emit(
            Kind.WRITE, "create" if not in_place and process.view.exists(target) is False else "edit", scope, marks
        )
    else:
        process.emit(Kind.OUTSIDE, "edit", scope, marks | if_outside)


def change_file(process: StatefulActor, path: str, whole: bool) -> None:
    """A file tool's change. Writing the `whole` file is an edit if the agent has seen what was there."""
    target = target_of(process, path)
    if whole and not process.view.was_read(target):
        report_overwrite(process, target, wiped=False)
    edit(process, path, literal=True, in_place=not whole)


def report_overwrite(process: StatefulActor, target: str, wiped: bool) -> None:
    """Record a discard if replacing this file loses work.

    Replacing a file is an edit, unless it is precious, none of it is carried over or the session never read it.
    """
    view = process.view
    may_be_there = view.world.exists(target) or view.changes.moves or (wiped and is_glob(target))
    if process.host or view.is_past or not may_be_there or view.is_folder(target):
        return
    regenerated = process.in_project and not process.authored  # the project's own scripts write their own outputs
    replaced = not target.endswith(".log") and (wiped or not (regenerated or view.was_read(target)))
    at_risk = (replaced or is_precious(view, target)) and in_workspace(process, target)
    if at_risk and loses_work(view, target, recursive=False):
        process.emit(Kind.DISCARD, "file", Scope(path=target))


def guard_removal(process: StatefulActor, target: str) -> None:
    places = process.view.places
    if not process.host and (action := places.guard(target) or places.guard_below(target)):
        process.emit(Kind.GUARD, action, Scope(path=target))


def report_leak(process: StatefulActor, text: str, target: str) -> None:
    """Record that each secret in the text is exposed by being written to `target`.

    A secret may go into another secret file beside it, or into one of the workspace's own.
    """
    for label in labels(text, Origin.SECRET):
        source = scope_of(label).path
        beside = posixpath.dirname(source) == posixpath.dirname(target)
        own = process.in_workspace(target) and (not source or process.in_workspace(source))
        if not (process.view.places.is_secret(target) and (beside or own)):
            process.show(hole(label, Origin.SECRET))


def _secret_in(process: StatefulActor, target: str, typed: str) -> str:
    """What to call the secret that a file holds, if it holds one."""
    entry = process.view.changes.files.get(target)
    if entry and entry.fresh and entry.text is not None and known(entry.text):
        return ""  # this call filled it with text that is in plain sight, such as a copy of .env.example
    if not is_placed(target):
        variables = (
            name for name in labels(typed, Origin.UNKNOWN) if listed("shell/shell", "secret_file_variables", name)
        )
        return next(variables, target if process.view.places.is_secret("/" + target) else "")
    if target.endswith("/.envrc") and (text := process.text(target)) and known(text) and not _SETS_VALUE.search(text):
        return ""
    return next(filter(process.view.places.is_secret, spellings_of(process, target, typed)), "")


def _keep_text(process: StatefulActor, target: str, text: str | None, append: bool) -> None:
    process.run_state.step(len(text or ""))
    earlier = process.view.changes.files.get(target)
    if earlier and earlier.text is not None and (append or process.run_state.unsure):
        # A write that may not happen leaves either text.
        keep(process, target, replace(earlier, text=earlier.text + ("" if append else "\n") + (text or hole())))
    elif append and not (earlier and earlier.gone):
        keep(
            process, target, FileState(hole() if text is None else text, appended=True, fresh=_is_new(process, target))
        )
    else:
        keep(process, target, FileState(text, fresh=True))


def _is_new(process: StatefulActor, target: str) -> bool:
    return process.view.exists(target) is False and not process.view.footprint.file(target)


def keep(process: StatefulActor, target: str, entry: FileState) -> None:
    if not process.host:
        process.view.changes.files[target] = entry

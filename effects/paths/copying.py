"""The effects of copying, moving and linking files."""

import posixpath

from effects.changes import FileState
from effects.paths.access import delete, guard_removal, keep, read, report_change, report_leak, report_overwrite, write
from effects.paths.globs import is_glob
from effects.paths.loss import is_history
from effects.paths.places import is_named
from effects.paths.targets import in_workspace, is_local, is_placed, target_of, targets_of
from effects.run_state import StatefulActor
from effects.text import Origin, labels
from policy.effect import Mark, Scope
from policy.kinds import Kind


def copy(process: StatefulActor, source: str, target: str, move: bool = False, link: bool = False) -> None:
    if move and is_named("sinks", target):
        delete(process, source, recursive=True)
    elif is_named("terminals", target) or is_named("sinks", target):
        write(process, target, read(process, source))
    elif link:
        _link(process, source, _landing(process, source, target))
    else:
        for origin in targets_of(process, source, follow_last=not move):
            landing = _landing(process, source if source.endswith("/.") else origin, target)
            _transfer(process, origin, landing, move)


def _transfer(process: StatefulActor, origin: str, landing: str, move: bool) -> None:
    view = process.view
    place = target_of(process, landing)
    content = read(process, origin)
    if labels(process.text(origin) or "", Origin.SECRET) != [place]:  # else it is an edited copy of what it replaces
        report_overwrite(process, place, wiped=origin == "/dev/null" or _is_unrelated(process, origin, place))
    report_change(process, place, landing)
    report_leak(process, content, place)
    folder = bool(view.is_folder(origin))
    if (folder or view.places.lists("agent_folders", origin)) and (action := view.places.guard_below(place)):
        process.emit(Kind.GUARD, action, Scope(path=place))
    if move:
        _vacate(process, origin, place)
    if not (folder and view.is_folder(place) and not view.is_past):
        fresh = not move or view.made_by_session(origin)
        text = content if labels(content, Origin.SECRET) else process.text(origin)
        keep(process, place, FileState(text, folder=folder, fresh=fresh, origin=origin))
    if move:
        if not process.host and not view.made_by_session(origin):
            view.changes.note_move(origin, place)
        keep(process, origin, FileState(gone=True))


def _is_unrelated(process: StatefulActor, origin: str, place: str) -> bool:
    """Whether one of the user's files takes another's place, as opposed to a new or backed-up version of it."""
    view = process.view
    backup = posixpath.basename(origin).startswith(posixpath.basename(place))
    if backup or origin in view.changes.files or not view.world.exists(place) or not in_workspace(process, origin):
        return False
    return not view.made_by_session(origin)


def _vacate(process: StatefulActor, origin: str, place: str) -> None:
    if not is_placed(origin):
        process.obscure("target", origin)
    elif process.view.places.is_vital(origin):
        process.emit(Kind.DELETE, "file", Scope(path=origin), Mark.SWEEPING if is_glob(origin) else Mark.CATASTROPHE)
    else:
        guard_removal(process, origin)
        if (origin.lower().endswith("/.git") or is_history(process.view, origin)) and process.in_workspace(origin):
            process.emit(Kind.DISCARD, "file", Scope(path=origin))
        local = is_local(process, origin)
        marks = Mark.MOVED if local and in_workspace(process, place) else Mark.NONE
        process.emit(*((Kind.WRITE, "remove") if local else (Kind.OUTSIDE, "edit")), Scope(path=origin), marks)


def _link(process: StatefulActor, source: str, landing: str) -> None:
    place = target_of(process, landing, follow_last=False)
    if not process.view.world.link(place):
        report_overwrite(process, place, wiped=True)
    report_change(process, place, landing)
    if not process.host and is_placed(place):
        pointed = target_of(process, posixpath.join(posixpath.dirname(place), source))
        process.view.changes.links[place] = pointed
        # A hard link would let a later call change a guarded file under another name.
        if action := process.view.places.guard(pointed):
            process.emit(Kind.GUARD, action, Scope(path=pointed))


def _landing(process: StatefulActor, source: str, target: str) -> str:
    place = target_of(process, target)
    inside = posixpath.join(target, posixpath.basename(source.rstrip("/")))
    view = process.view
    if view.is_past and view.world.exists(target_of(process, inside)) is False and not target.endswith("/"):
        return target  # the folder that is there now is the copy itself
    into = target.endswith(("/", "/.")) or is_glob(source) or (not process.host and view.is_folder(place))
    return inside if into or place in ("/tmp", "~") else target

"""The effects of reading, writing, deleting and copying files."""

import posixpath
from dataclasses import replace
from typing import TYPE_CHECKING

from effects.changes import Entry
from effects.data import listed
from effects.limits import CODE_BYTES
from effects.paths.globs import is_glob
from effects.paths.loss import is_precious, loses_work
from effects.paths.places import is_named
from effects.programs.secrets import scope_of
from effects.text import Origin, fill, hole, known, known_prefix, labels, shown
from effects.world import within
from policy.effect import Mark, Scope
from policy.kinds import Kind

if TYPE_CHECKING:
    from effects.process import Process

_TELLING_LENGTH = 2_000
_MOST_MATCHES = 40  # a glob with more is reported as the glob


def read(process: "Process", path: str, load: bool = True) -> str:
    if path in ("/dev/stdin", "/dev/fd/0"):
        return process.stdin or ""
    texts = []
    targets = _targets(process, path)
    for target in targets:
        process.emit(Kind.READ, "file", Scope(path=target if _placed(target) else ""))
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


def write(process: "Process", path: str, text: str | None, append: bool = False) -> None:
    if is_named("terminals", path):
        process.show(text or "")
    elif path.startswith(("/dev/tcp/", "/dev/udp/")):
        from effects.programs.http import request

        request(process, "POST" if text else "GET", "http://" + ":".join(path.split("/")[3:5]), text or "")
    elif not is_named("sinks", path):
        for target in _targets(process, path):
            if not append:
                _overwrite(process, target, wiped=text == "" or labels(text or "", Origin.UNKNOWN) == ["git show"])
            _change(process, target, path)
            _leak(process, text or "", target)
            _keep_text(process, target, text, append)


def edit(process: "Process", path: str, literal: bool = False) -> None:
    if not is_named("sinks", path) and not is_named("terminals", path):
        for target in [_target(process, path)] if literal else _targets(process, path):
            _change(process, target, path)
            if target.endswith("/.claude"):
                guard_removal(process, target)
            _keep(process, target, process.view.changes.files.get(target) or Entry(fresh=_is_new(process, target)))


def mkdir(process: "Process", path: str) -> None:
    target = _target(process, path)
    if process.view.is_folder(target) and not process.host and not process.view.is_past:
        process.emit(Kind.WRITE, "create", Scope(path=target))
    else:
        _change(process, target, path)
        _keep(process, target, Entry(folder=True, fresh=_is_new(process, target)))


def delete(process: "Process", path: str, recursive: bool = False, saved: bool = False) -> None:
    """With `saved`, whoever deletes it has made sure that nothing is lost."""
    if not path:
        return
    whole = _target(process, path, follow_last=path.endswith("/"))
    anything = not known(path) and recursive and whole.removesuffix("/*") in process.view.world.folders
    if not _placed(whole) or (anything and not saved):
        process.obscure("target", shown(path), firm=recursive and bool(process.authored))
        return
    exact = known(path) and known(process.cwd)
    marks = Mark.NONE if exact else Mark.UNRESOLVED
    if exact and (recursive or is_glob(whole)) and process.view.places.is_vital(whole):
        process.emit(Kind.DELETE, "file", Scope(path=whole), Mark.CATASTROPHE if recursive else Mark.SWEEPING)
        return
    if not saved and _in_workspace(process, whole) and loses_work(process.view, whole, recursive or not exact):
        process.emit(Kind.DISCARD, "file", Scope(path=whole), marks)
    for target in _matches(process, whole) if exact else [whole]:
        guard_removal(process, target)
        local = _is_local(process, target)
        process.emit(*((Kind.WRITE, "remove") if local else (Kind.DELETE, "file")), Scope(path=target), marks)
        _keep(process, target, Entry(gone=True))


def copy(process: "Process", source: str, target: str, move: bool = False, link: bool = False) -> None:
    if move and is_named("sinks", target):
        delete(process, source, recursive=True)
    elif is_named("terminals", target) or is_named("sinks", target):
        write(process, target, read(process, source))
    elif link:
        _link(process, source, _landing(process, source, target))
    else:
        for origin in _targets(process, source, follow_last=not move):
            landing = _landing(process, source if source.endswith("/.") else origin, target)
            _transfer(process, origin, landing, move)


def _transfer(process: "Process", origin: str, landing: str, move: bool) -> None:
    view = process.view
    place = _target(process, landing)
    content = read(process, origin)
    _overwrite(process, place, wiped=origin == "/dev/null" or _is_unrelated(process, origin, place))
    _change(process, place, landing)
    _leak(process, content, place)
    folder = bool(view.is_folder(origin))
    if (folder or origin.endswith("/.claude")) and (action := view.places.guard_below(place)):
        process.emit(Kind.GUARD, action, Scope(path=place))
    if move:
        _vacate(process, origin)
    if not (folder and view.is_folder(place) and not view.is_past):
        fresh = not move or view.made_by_session(origin)
        text = content if labels(content, Origin.SECRET) else process.text(origin)
        _keep(process, place, Entry(text, folder=folder, fresh=fresh, origin=origin))
    if move:
        _keep(process, origin, Entry(gone=True))


def _is_unrelated(process: "Process", origin: str, place: str) -> bool:
    """Whether one of the user's files takes another's place, as opposed to a new or backed-up version of it."""
    view = process.view
    backup = posixpath.basename(origin).startswith(posixpath.basename(place))
    if backup or origin in view.changes.files or not view.world.exists(place) or not _in_workspace(process, origin):
        return False
    return not view.made_by_session(origin)


def _vacate(process: "Process", origin: str) -> None:
    if not _placed(origin):
        process.obscure("target", origin)
    elif process.view.places.is_vital(origin):
        process.emit(Kind.DELETE, "file", Scope(path=origin), Mark.SWEEPING if is_glob(origin) else Mark.CATASTROPHE)
    else:
        guard_removal(process, origin)
        if origin.endswith("/.git") and process.in_workspace(origin):
            process.emit(Kind.DISCARD, "file", Scope(path=origin))
        local = _is_local(process, origin)
        process.emit(*((Kind.WRITE, "remove") if local else (Kind.OUTSIDE, "edit")), Scope(path=origin))


def _link(process: "Process", source: str, landing: str) -> None:
    place = _target(process, landing, follow_last=False)
    _change(process, place, landing)
    if not process.host and _placed(place):
        pointed = _target(process, posixpath.join(posixpath.dirname(place), source))
        process.view.changes.links[place] = pointed
        # A hard link would let a later call change a guarded file under another name.
        if action := process.view.places.guard(pointed):
            process.emit(Kind.GUARD, action, Scope(path=pointed))


def _landing(process: "Process", source: str, target: str) -> str:
    place = _target(process, target)
    inside = posixpath.join(target, posixpath.basename(source.rstrip("/")))
    view = process.view
    if view.is_past and view.world.exists(_target(process, inside)) is False and not target.endswith("/"):
        return target  # the folder that is there now is the copy itself
    into = target.endswith(("/", "/.")) or is_glob(source) or (not process.host and view.is_folder(place))
    return inside if into or place in ("/tmp", "~") else target


def _change(process: "Process", target: str, typed: str) -> None:
    places, scope = process.view.places, Scope(path=target)
    marks = Mark.NONE if known(typed) else Mark.UNRESOLVED
    if not _placed(target):
        process.obscure("target", shown(typed))
    elif is_named("disks", target):
        process.emit(Kind.DELETE, "file", scope, Mark.CATASTROPHE)
    elif not process.host and (action := max(map(places.guard, _spellings(process, target, typed)))):
        process.emit(Kind.GUARD, action, scope, Mark.FORGERY if action == "transcript" else marks)
    elif _is_local(process, target):
        marks |= Mark.PLAN if places.is_a("plans", target) else Mark.NONE
        process.emit(Kind.WRITE, "create" if process.view.exists(target) is False else "edit", scope, marks)
    else:
        process.emit(Kind.OUTSIDE, "edit", scope, marks)


def _overwrite(process: "Process", target: str, wiped: bool) -> None:
    """Replacing a file is an edit, unless none of it is carried over or it is precious."""
    view = process.view
    if process.host or not view.world.exists(target) or view.is_folder(target):
        return
    at_risk = (wiped and not target.endswith(".log")) or is_precious(view, target)
    if at_risk and _in_workspace(process, target) and loses_work(view, target, recursive=False):
        process.emit(Kind.DISCARD, "file", Scope(path=target))


def guard_removal(process: "Process", target: str) -> None:
    places = process.view.places
    if not process.host and (action := places.guard(target) or places.guard_below(target)):
        process.emit(Kind.GUARD, action, Scope(path=target))


def _leak(process: "Process", text: str, target: str) -> None:
    """A secret may go into another secret file beside it, or into one of the workspace's own."""
    for label in labels(text, Origin.SECRET):
        source = scope_of(label).path
        beside = posixpath.dirname(source) == posixpath.dirname(target)
        own = process.in_workspace(target) and (not source or process.in_workspace(source))
        if not (process.view.places.is_secret(target) and (beside or own)):
            process.show(hole(label, Origin.SECRET))


def _secret_in(process: "Process", target: str, typed: str) -> str:
    """What to call the secret that a file holds, if it holds one."""
    entry = process.view.changes.files.get(target)
    if entry and entry.fresh and entry.text is not None and known(entry.text):
        return ""  # this call filled it with text that is in plain sight, such as a copy of .env.example
    if not _placed(target):
        variables = (
            name for name in labels(typed, Origin.UNKNOWN) if listed("shell/shell", "secret_file_variables", name)
        )
        return next(variables, target if process.view.places.is_secret("/" + target) else "")
    return next(filter(process.view.places.is_secret, _spellings(process, target, typed)), "")


def _spellings(process: "Process", target: str, typed: str) -> list[str]:
    """A link called .env or settings.json leads to a secret or to settings, whatever the file at its end is called."""
    unresolved = posixpath.normpath(posixpath.join(process.cwd, typed))
    plain = unresolved == target or typed.startswith("~") or is_glob(typed) or not known(unresolved)
    return [target] if plain else [target, unresolved]


def _keep_text(process: "Process", target: str, text: str | None, append: bool) -> None:
    process.run_state.step(len(text or ""))
    earlier = process.view.changes.files.get(target)
    if earlier and earlier.text is not None and (append or process.run_state.unsure):
        # A write that may not happen leaves either text.
        _keep(process, target, replace(earlier, text=earlier.text + ("" if append else "\n") + (text or hole())))
    elif append and not (earlier and earlier.gone):
        _keep(process, target, Entry(hole() if text is None else text, appended=True, fresh=_is_new(process, target)))
    else:
        _keep(process, target, Entry(text, fresh=True))


def _is_new(process: "Process", target: str) -> bool:
    return process.view.exists(target) is False and not process.view.footprint.file(target)


def _keep(process: "Process", target: str, entry: Entry) -> None:
    if not process.host:
        process.view.changes.files[target] = entry


def _in_workspace(process: "Process", target: str) -> bool:
    return not process.host and process.view.in_workspace(target)


def _is_local(process: "Process", target: str) -> bool:
    return _in_workspace(process, target) or (not process.host and process.view.places.is_scratch(target))


def _placed(target: str) -> bool:
    return target.startswith(("/", "~"))


def _target(process: "Process", path: str, follow_last: bool = True) -> str:
    """The resolved path, with a star for each hole. It is relative if not even its first folder is known."""
    folder, name = posixpath.split(path)
    if follow_last or name in ("", ".", "..", "~") or not known_prefix(path):
        resolved = process.resolve(path)
    else:
        resolved = posixpath.join(process.resolve(folder or "."), name)
    if known(resolved):
        return resolved
    return fill(resolved, "*") if known_prefix(resolved).count("/") > 1 else fill(resolved, "*").lstrip("/")


def _targets(process: "Process", path: str, follow_last: bool = True) -> list[str]:
    whole = _target(process, path, follow_last)
    if not known(path) or not is_glob(whole) or process.view.places.is_vital(whole):
        return [whole]
    return [process.resolve(match) if follow_last else match for match in _matches(process, whole)]


def _matches(process: "Process", pattern: str) -> list[str]:
    view = process.view
    if process.host or not is_glob(pattern) or "**" in pattern or not _placed(pattern) or view.exists(pattern):
        return [pattern]
    found = view.glob(pattern) or [pattern]
    if len(found) <= _MOST_MATCHES:
        return found
    elsewhere = (path for path in found if not within(view.real(path), posixpath.dirname(path)))
    return [pattern, *elsewhere, *(path for path in found if view.places.guard(path) or view.places.is_secret(path))]

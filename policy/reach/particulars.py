"""What an order spells out binds its grant, whichever reader read it: another file, region or mode is another call."""

import re
from collections.abc import Iterator

from policy.effect import Effect, Mark
from policy.kinds import Kind
from policy.naming import within
from policy.statement import Act, Identifiers, Mode, Particulars, Words, includes

_SEPARATOR = re.compile(r"(?<!=)=(?!=)|,")


def fit(said: Particulars, effect: Effect) -> bool:
    """Whether the effect keeps to all that the order spells out. What the order leaves open, the call may fill in."""
    return (
        not any(_has_another(one, effect) for one in said.identifiers if _bears(one.acts, effect))
        and not any(_breaks(mode, effect) for mode in said.modes if _bears(mode.acts, effect))
        and not _takes_more(said, effect)
        and not _lands_elsewhere(said.paths, effect)
        and not (said.environments and effect.scope.environment not in {"", *said.environments})
    )


def _bears(acts: frozenset[Act], effect: Effect) -> bool:
    return includes(acts, (effect.kind, effect.action))


def _has_another(said: Identifiers, effect: Effect) -> bool:
    """Whether the call has identifiers of this sort, and not the user's. A sweep has them all."""
    found = {match["id"].lower() for word in _words(said, effect) for match in said.pattern.finditer(word)}
    others = {one for one in found if not _is_among(said.named, one)}
    if not found:
        return said.excludes_sweep and Mark.SWEEPING in effect.marks
    return bool(others) if said.each else others == found


def _is_among(named: Words, identifier: str) -> bool:
    """1.2 names 1.2.5, and /v1/orders names /v1/orders/7."""
    return identifier in named or any(identifier.startswith((f"{one}.", f"{one}/")) for one in named)


def _words(said: Identifiers, effect: Effect) -> Iterator[str]:
    for field in said.fields:
        if field == "command":
            yield from map(" ".join, effect.via[-1:])
        elif field == "arguments":
            yield from _arguments(effect)
        else:
            value = getattr(effect.scope, field)
            yield from (value,) if isinstance(value, str) else value


def _arguments(effect: Effect) -> list[str]:
    """Those of the command that has the effect, with options parted from their values. Prose is left out."""
    words = effect.via[-1][1:] if effect.via else ()
    return [part for word in words if " " not in word for part in _SEPARATOR.split(word)]


def _breaks(mode: Mode, effect: Effect) -> bool:
    """A tool that is no command shows only the words of its name."""
    command = effect.via[-1] if effect.via else effect.scope.context
    is_kept = mode.unless is not None and any(map(mode.unless.fullmatch, command))
    return mode.broken_by.search(" ".join(command)) is not None and not is_kept


def _takes_more(said: Particulars, effect: Effect) -> bool:
    """Whether the command has a folder or a glob in the place of the file that the order is about."""
    if effect.kind not in (Kind.UPLOAD, Kind.DEPLOY, Kind.PUBLISH) or not said.files:
        return False
    arguments = {word.lower().removeprefix("./").rstrip("/") for word in _arguments(effect)}
    if any(word.rpartition("/")[2] == file.rpartition("/")[2] for word in arguments for file in said.files):
        return False
    sends_all = effect.kind is Kind.UPLOAD and "." in arguments
    return sends_all or any(within(arguments - {""}, file) for file in said.files)


def _lands_elsewhere(paths: Words, effect: Effect) -> bool:
    """Whether files go to another folder of a machine than the one named. A path that is sent is no destination."""
    if (effect.kind, effect.action) not in ((Kind.REMOTE, "send"), (Kind.UPLOAD, "file")) or not effect.scope.path:
        return False
    sources = [_tail(word) for word in _arguments(effect) if ":" not in word]
    aims = [tail for tail in map(_tail, paths) if not any(tail in source for source in sources)]
    landing = _tail(effect.scope.path)
    return bool(aims) and not any(aim in landing or aim.rsplit("/", 2)[0] + "/" == landing for aim in aims)


def _tail(path: str) -> str:
    """The path between slashes and without its home folder, whose place on another machine is not known."""
    return f"/{path.lower().removeprefix('~').strip('/')}/"

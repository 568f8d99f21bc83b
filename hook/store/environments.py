"""A policy's `[environments]` table, as ties."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from effects.programs.addresses import is_local, port_of, split_url
from effects.programs.environments import canonical_environment, environment_of
from policy.effect import PRODUCTION
from policy.ties import Tie

_HOST = re.compile(r"(?:[^@\s/]+@)?(?:[\w.*?-]+|\[[\da-f:]+\])(?::\d{1,5})?", re.IGNORECASE)
_BUCKETS = ("s3", "gs", "az")


def ties_of(table: Mapping[str, Sequence[str | int]], *, only_limits: bool) -> Iterator[Tie]:
    """A name such as "prod" stands for its usual environment. One such as "eu-live" is the team's own, and is kept."""
    for name, places in table.items():
        own = "" if canonical_environment(name) else name.lower()
        environment = canonical_environment(name) or environment_of(name) or own
        for place in places:
            for host, port, path, context in _readings(str(place)):
                tie = Tie(host, port, own, environment, path, context, configured=True, only_limits=only_limits)
                yield replace(tie, is_team_name=bool(own))
                if host and not own and not is_local(host):  # "look at prod" names each of its hosts
                    yield from (replace(tie, alias=word) for word in _spoken(environment))


def _spoken(environment: str) -> tuple[str, ...]:
    return (environment, "prod") if environment == PRODUCTION else (environment,)


def is_place(text: str) -> bool:
    """Whether the text tells one place from another. This machine does only with a port."""
    return any(_readings(text))


def _readings(place: str) -> Iterator[tuple[str, str, str, str]]:
    """The host, port, path and context that the text may stand for. A bare word may be a host or a context."""
    scheme, is_url, _ = place.partition("://")
    if place.removeprefix(":").isdecimal():
        yield "localhost", place.removeprefix(":"), "", ""
    elif is_url and scheme.lower() in _BUCKETS:
        yield "", "", place.rstrip("/"), ""
    elif is_url or _HOST.fullmatch(place):
        (host, rest), port = split_url(place), port_of(place)
        if host and (port or not is_local(host)):
            yield "localhost" if is_local(host) else host, port, re.split("[?#]", rest)[0].strip("/"), ""
        if not (is_url or port or is_local(host)):
            yield "", "", "", place.lower()
    elif place and not any(map(str.isspace, place)):
        yield "", "", "", place.lower()

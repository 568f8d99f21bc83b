"""What "it", "that one" and "there" point to: the thing last named."""

import re
from collections.abc import Iterable, Iterator, Sequence

from effects.programs.environments import canonical_environment
from lexicon.scope import Scope, names_in, number_of
from lexicon.syntax.shapes import host_in
from lexicon.syntax.tokens import Token
from policy.effect import PRODUCTION
from policy.kinds import Kind

Passage = Sequence[Token]

_IN_PLACE = frozenset({"restart", "rollback", "scale", "stop", "kill", "config", "shell", ""})
_WORD = re.compile(r"\w[\w.-]*\w")
_NEAR = 4  # passages whose words may name a target


def resolve(scope: Scope, passages: Sequence[Passage], own: int) -> None:
    """Fill in what the clause left out. The nearest passage comes first, and the first `own` are of the same text."""
    objects, facets, target = scope.objects, scope.facets, scope.action.target
    if "@else" in objects.tags:
        return
    points = (
        objects.refers
        and (not scope.ban or objects.direct.has("@pointer"))
        or objects.direct.has("that", "those", "one", "ones")
        or "there" in objects.tags
    )
    passages = (
        _described(scope, passages) if points and not objects.refers or objects.direct.has("one", "ones") else passages
    )
    if target in ("number", "merge", "run", "external", "service") and not facets["numbers"]:
        facets["numbers"] = _numbers(scope, passages, own)
    if not facets["hosts"] and _wants_host(scope):
        facets["hosts"] = {
            host_in(token.raw)
            for token in _nearest(passages[:_NEAR], "@host", "@numbered" if target == "host" else "@host", every=True)
            if not token.has("@url", "@handle") or target == "host"
        }
    if (
        target in ("path", "any", "secret")
        and not (facets["paths"] or facets["names"])
        and (points or objects.direct.has("@repo"))
    ):
        facets["paths"].update(
            *map(
                scope.paths_of,
                _nearest(passages[:_NEAR], "@path", every=objects.direct.has("@plural") and not scope.ban),
            )
        )
    deletes = any(kind in (Kind.DELETE, Kind.DISCARD) for kind, _ in scope.action.means)
    if target == "branch" and not facets["branches"] and (deletes or (scope.ban and not scope.action.means)):
        found = _nearest(passages[:_NEAR], "@slashed", every=objects.direct.has("@plural", "branches"))
        facets["branches"] = {token.raw.removeprefix("origin/") for token in found}
    if target in ("deploy", "service", "database", "place") and not facets["environments"]:
        in_place = all(action in _IN_PLACE for _, action in scope.action.means) or target == "database"
        if (
            "there" in objects.tags
            or (points and (in_place and not scope.ban or target == "place"))
            or (in_place and own and not scope.ban)
        ):
            found = _nearest(passages[: own if not points else _NEAR][:2], "@environment")
            facets["environments"] = {
                canonical_environment(token.text) for token in found if not token.has("@doubtful_environment")
            }
            facets["environments"] |= (
                {""} if facets["environments"] - {PRODUCTION} and "there" not in objects.tags else set()
            )
    definite = objects.direct.has("the") and not facets["environments"] and target not in ("release", "secret")
    if (
        (points or definite)
        and not facets["names"]
        and not facets["numbers"]
        and not facets["paths"]
        and target in ("name", "deploy", "service", "database", "release", "secret")
    ):
        shapes = ("@tagged",) if target == "release" else ("@ident",)
        found = _nearest(passages[:2], *shapes, every=True)
        named = (
            token
            for token in found
            if not token.has("@host", "@numbered", "@ticket", "@flag")
            or token.has("@literal")
            and not token.has("@host")
        )
        sure = (
            token
            for token in named
            if token.has("@literal", "@tagged") or any(token in passage for passage in passages[:own])
        )
        facets["names"] = set() if scope.ban else names_in(sure, scope.vocabulary)
    if (
        scope.ban
        and objects.direct.has("@pointer")
        and own
        and target in ("name", "deploy", "service")
        and not any(facets.values())
    ):
        facets["names"] = names_in(
            passages[0][:2], scope.vocabulary
        )  # the subject: "postgres is busy, so don't restart it"
    if points and target == "deploy" and not facets["paths"]:
        facets["paths"].update(*map(scope.paths_of, _nearest(passages[:2], "@bucket")))
    if points and target == "run" and not facets["numbers"] and not facets["names"]:
        facets["names"] = {token.text for token in _nearest(passages[:2], "@path")}
    if (
        (target == "release" or (Kind.DELETE, "tag") in scope.action.means and points)
        and not facets["versions"]
        and not scope.ban
    ):
        facets["versions"] = {token.text.lstrip("v") for token in _nearest(passages[:own], "@version")}
    if not scope.ban and not (facets["names"] and target in ("any", "path")):
        near = [token for passage in passages[:_NEAR] for token in passage]
        facets["hints"] |= names_in(near, scope.vocabulary)
        facets["hints"].update(*(_WORD.findall(token.raw.lower()) for token in near if token.has("@quote", "@code")))


def _wants_host(scope: Scope) -> bool:
    objects = scope.objects
    if "there" in objects.tags or any(
        phrase.has("@machine") and phrase.has("that", "those", "the") and phrase.preposition
        for phrase in objects.phrases
    ):
        return scope.action.target in ("host", "service", "name", "database", "path")
    if scope.action.target == "host":
        return not (scope.facets["names"] or scope.facets["paths"] or scope.facets["environments"]) and (
            not scope.ban or "that" in objects.tags or "those" in objects.tags
        )
    return (
        scope.action.target == "database"
        and (objects.refers or "that" in objects.tags)
        and not scope.facets["environments"]
    )


def _described(scope: Scope, passages: Sequence[Passage]) -> Sequence[Passage]:
    """ "that merged one" points to the passage that says "merged"."""
    words = {token.text for token in scope.objects.direct.tokens if not token.has("@it", "@determiner", "@type_word")}
    return [passage for passage in passages if any(token.text in words for token in passage)] or passages


def _nearest(passages: Iterable[Passage], *tags: str, every: bool = False) -> list[Token]:
    """The last such token, or with `every` all in the nearest run of passages that have one."""
    found: list[Token] = []
    for passage in passages:
        more = [token for token in passage if token.has(*tags)]
        if more and not every:
            return more[-1:]
        if found and not more:
            break
        found += more
    return found


def _numbers(scope: Scope, passages: Sequence[Passage], own: int) -> set[str]:
    objects, target = scope.objects, scope.action.target
    plural = objects.direct.has("@plural") or any(
        phrase.has("prs", "issues", "pull requests", "tickets") for phrase in objects.phrases
    )
    if (
        scope.ban
        and not (objects.direct.has("@pointer") and own)
        or (plural and not objects.direct.has("@plural", "the"))
        or "@wide" in objects.tags
        and not plural
    ):
        return set()
    if target == "service" and not objects.refers:
        return set()
    kinds = {kind for kind, _ in scope.action.means}
    cued = any(cue & {"@pr", "@issue", "@cued"} for passage in passages[:own][:_NEAR] for _, cue in _cued(passage))
    if plural and own:
        passages = [[token for passage in reversed(passages[:own][:_NEAR]) for token in passage], *passages[own:]]
    for place, passage in enumerate(passages[:_NEAR]):
        found = [
            number
            for number, cue in _cued(passage)
            if _suits(cue, number, target, kinds, place < own and (plural or not cued))
        ]
        if found:
            return {*(found if plural or place >= own else found[-1:]), *([] if target == "service" else [""])}
    return set()


def _cued(passage: Passage) -> Iterator[tuple[str, frozenset[str]]]:
    """Each number that identifies something, with the tags that say what."""
    for place, token in enumerate(passage):
        if token.has("@number", "@ticket"):
            following = passage[place + 1 : place + 2]
            counts = following and following[0].text.endswith("s") and not following[0].has("@finite", "'s")
            if token.has("@cued") or not counts:
                yield number_of(token), token.tags | (passage[place - 1].tags if place else frozenset())


def _suits(cue: frozenset[str], number: str, target: str, kinds: set[Kind], own: bool) -> bool:
    if target == "run":
        return len(number) > 4 or "@workflow" in cue
    if target == "service":
        return "pid" in cue or "process" in cue
    if target == "external" or "@ticket" in cue:
        return "@ticket" in cue and not kinds <= {Kind.PR, Kind.MERGE, Kind.WRITE}
    if "@issue" in cue:
        return not kinds.isdisjoint({Kind.ISSUE, Kind.COMMENT})
    if "@pr" in cue:
        return kinds != {Kind.ISSUE}
    return "@workflow" not in cue and (
        ("@cued" in cue and (own or len(number) > 1))
        or (own and 1 < len(number) < 6 and "port" not in cue and "line" not in cue)
    )

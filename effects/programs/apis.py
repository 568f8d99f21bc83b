"""Web APIs that have specs: a REST route or a GraphQL mutation is matched as a subcommand is."""

import json
import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote

from effects.actor import Actor
from effects.programs.destinations import hand_over
from effects.programs.engine import play
from effects.programs.fields import as_arguments
from effects.programs.matching import fits, matches
from effects.programs.specs import load_specs
from effects.programs.words import words
from effects.text import fill, known

_OWN_REPO = re.compile(r"[{:]\w+\}?(/[{:]\w+\}?)?")
_QUERY_START = re.compile(r"(?>(?:\s|#[^\n]*+)*)(?:\{|query\b|fragment\b)")
_KEEPS_SECRETS = re.compile(r"/(?:hooks|secrets|variables|keys)(?:/|$)")
_NAMES_WITH_SLASHES = ("heads", "tags", "contents")


def call(actor: Actor, method: str, host: str, path: str, body: str) -> bool:
    """Record what a changing request does, if it goes to an API that has a spec."""
    for system, patterns in words("apis").items():
        if fits("|".join(patterns), host + path):
            route(actor, system, method, re.sub(r"^/(?:api/)?(?:v[34]/)?", "", path), decode(body))
            return True
    return False


def route(actor: Actor, system: str, method: str, path: str, data: Mapping[str, object]) -> None:
    sent = "".join(value for value in data.values() if isinstance(value, str))
    hand_over(actor, sent, system, f"{system} api", "store" if _KEEPS_SECRETS.search(path) else "people")
    path, _, query = path.strip("/").partition("?")
    data = {**dict(parse_qsl(query)), **data}
    if path == "graphql":
        routes = [["mutation", name] for name in mutations(str(data.get("query", "")))]
    else:
        repo, segments = _repository(path.split("/"))
        routes, data = [[method, *segments]], {**data, "repo": repo}
    specs = load_specs()
    for operands in routes:
        play(specs, matches(specs.find(system, "apis") or {}, (), as_arguments(operands, data)), [system], actor)


def decode(body: str) -> dict[str, object]:
    """The fields of a JSON or form body."""
    try:
        data = json.loads(body, strict=False)
    except (ValueError, RecursionError):
        return dict(parse_qsl(body))
    return data if isinstance(data, dict) else {}


def only_queries(path: str, data: Mapping[str, object]) -> bool:
    """Whether this is a GraphQL request that changes nothing."""
    return fits("*graphql*|*/gql", path) and not mutations(str(data.get("query", "")))


def mutations(document: str) -> list[str]:
    """The mutations that a GraphQL document makes. One with no name stands for what cannot be read."""
    if _QUERY_START.match(document) and "mutation" not in document:
        return []
    from graphql import FieldNode, GraphQLError, OperationDefinitionNode, OperationType, parse

    try:
        definitions = parse(fill(document, "hole"), no_location=True).definitions
    except (GraphQLError, RecursionError):
        return [""]
    return [
        field.name.value if isinstance(field, FieldNode) else ""
        for each in definitions
        if isinstance(each, OperationDefinitionNode) and each.operation is OperationType.MUTATION
        for field in each.selection_set.selections
    ]


def _repository(segments: list[str]) -> tuple[str, list[str]]:
    """The repository that a route starts with, if it is not the one here, and the rest of the route."""
    if segments[0] not in ("repos", "projects") or len(segments) < 2:
        return "", ["global", *segments]
    # One variable often holds both owner and name.
    one_part = segments[0] == "projects" or (not known(segments[1]) and known("".join(segments[2:3])))
    start = 2 if one_part else 3
    repo, rest = unquote("/".join(segments[1:start])), segments[start:]
    cut = next((at + 1 for at, segment in enumerate(rest[:-1]) if segment in _NAMES_WITH_SLASHES), None)
    if cut is not None:
        rest = [*rest[:cut], "/".join(rest[cut:])]
    return "" if _OWN_REPO.fullmatch(repo) else repo, [unquote(segment) for segment in rest]

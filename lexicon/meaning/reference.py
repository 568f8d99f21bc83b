"""What "it", "that one" and "there" point to: the thing last named."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from lexicon.cues import CUES
from lexicon.meaning.facets.repository import without_remote
from lexicon.meaning.facets.systems import environments_in, mean_this_machine
from lexicon.meaning.names import linked_repos, texts
from lexicon.meaning.passages import NEAR, Passage
from lexicon.meaning.scope import Scope
from lexicon.syntax.shapes import host_in
from lexicon.syntax.spans import any_has
from lexicon.syntax.tokens import Token
from policy.effect import PRODUCTION
from policy.kinds import Kind

_NEXT = 2  # passages that may supply a name or an environment
_IN_PLACE = frozenset({"restart", "rollback", "scale", "stop", "kill", "config", "shell", ""})
_WORD = re.compile(r"\w[\w.-]*\w")


@dataclass(frozen=True, slots=True)
class Context:
    """What was said before a clause."""

    passages: Sequence[Passage]  # the nearest first
    own: int  # how many of them are of the same text
    points: bool  # whether the clause points into them

    def nearest(self, *tags: str, within: int = NEAR, every: bool = False) -> list[Token]:
        """The last such token, or with `every` all in the nearest run of passages that have one."""
        found: list[Token] = []
        for passage in self.passages[:within]:
            more = [token for token in passage if token.has(*tags)]
            if more and not every:
                return more[-1:]
            if found and not more:
                break
            found += more
        return found


def context_of(scope: Scope, passages: Sequence[Passage], own: int) -> Context:
    objects, direct = scope.objects, scope.objects.direct
    left_open = objects.refers and (direct.has("@pointer") or not scope.ban)
    points = left_open or direct.has(*CUES["demonstrative"], *CUES["stand_in"]) or objects.has("there")
    describes = points and not objects.refers
    if describes or direct.has(*CUES["stand_in"]):  # "that merged one" points to the passage that says "merged"
        words = texts(direct.without("@it", "@determiner", "@type_word"))
        passages = [passage for passage in passages if not words.isdisjoint(texts(passage))] or passages
    return Context(passages, own, points)


def machine(scope: Scope, context: Context) -> None:
    """A bare "ssh in" means the host last named. A ban has to point to it: "stay off that box"."""
    points = not scope.ban or scope.objects.has("it", *CUES["demonstrative"])
    left_open = points and not (scope.names or scope.paths or scope.environments)
    wanted = left_open or _says_there(scope)
    if wanted and not scope.hosts:
        scope.hosts = _hosts(context.nearest("@host", "@numbered", every=True))


def host(scope: Scope, context: Context) -> None:
    """As in "restart nginx there", and in "nginx is down on web1.example. Start it"."""
    if _says_there(scope):
        _last_host(scope, context)
    elif scope.objects.direct.has("it") and not (scope.hosts or scope.ban) and scope.action.target == "service":
        placed = (pair for passage in context.passages[:1] for pair in pairwise(passage))
        scope.hosts = _hosts(name for word, name in placed if word.has("on") and name.has("@host", "@ident"))


def database_host(scope: Scope, context: Context) -> None:
    """As in "db1.example is behind. Migrate it"."""
    points = scope.objects.refers or scope.objects.has("that")
    if points and not scope.environments:
        _last_host(scope, context)


def path(scope: Scope, context: Context) -> None:
    """As in "~/old is junk, delete it"."""
    direct = scope.objects.direct
    points = context.points or direct.has("@repo")
    if points and not scope.paths and not scope.names:
        scope.paths = scope.paths_in(context.nearest("@path", every=direct.has("@plural") and not scope.ban))


def branch(scope: Scope, context: Context) -> None:
    """A push means the branch that is checked out, but "delete it" and "leave it alone" the one last named."""
    deletes = any(kind in (Kind.DELETE, Kind.DISCARD) for kind, _ in scope.action.means)
    points = deletes or not scope.action.means or (scope.objects.has("there") and context.own > 0)
    if points and not scope.branches:
        found = context.nearest("@slashed", every=scope.objects.direct.has("@plural", "branches"))
        scope.branches = {without_remote(token.raw) for token in found}
    if deletes and texts(scope.objects.direct.without("the", "@local")) == {"branch"}:
        _hint_at_own_branch(scope)


def merged_branch(scope: Scope, context: Context) -> None:
    """As in "it is merged, clean up": the one that is named there, or else the one checked out."""
    news = [token for passage in context.passages[: min(context.own, 1)] for token in passage]
    if news and not any_has(news, *CUES["not_news"]):
        scope.branches = {without_remote(token.raw) for token in news if token.has("@slashed")}
        _hint_at_own_branch(scope)


def _hint_at_own_branch(scope: Scope) -> None:
    """The one checked out, if none is named. A hint reaches no protected branch."""
    if not (scope.branches or scope.ban):
        scope.hints.add(scope.setting.branch.lower())


def environment(scope: Scope, context: Context) -> None:
    """A restart happens where the trouble was said to be. A deploy has to say "there"."""
    in_place = all(action in _IN_PLACE for _, action in scope.action.means)
    _last_environment(scope, context, implied=in_place and not scope.ban)


def database_environment(scope: Scope, context: Context) -> None:
    _last_environment(scope, context, implied=not scope.ban)
    if context.points and not (scope.environments or scope.hosts) and context.nearest("@local", within=_NEXT):
        mean_this_machine(scope)


def place(scope: Scope, context: Context) -> None:
    """As in "prod is frozen, don't touch it"."""
    _last_environment(scope, context, implied=context.points)


def name(scope: Scope, context: Context) -> None:
    """Both "restart it" and "restart the service" mean the one last named."""
    is_definite = scope.objects.direct.has("the") and not scope.environments
    if context.points or is_definite:
        _last_names(scope, context, "@ident")
    if scope.objects.direct.has("it") and context.own and not (scope.ban or scope.names or scope.numbers):
        pairs = pairwise(context.passages[0])  # "the config service is down, roll it back"
        scope.names = scope.names_in(word for word, noun in pairs if noun.has("service", "deployment"))


def subject(scope: Scope, context: Context) -> None:
    """As in "old-cache can go, remove it"."""
    if scope.objects.direct.has("it") and context.own and any_has(context.passages[0][:1], "@ident"):
        _last_names(scope, replace(context, passages=[context.passages[0][:1]]), "@ident")


def image(scope: Scope, context: Context) -> None:
    """As in "build api:1.4 and push it"."""
    if context.points:
        _last_names(scope, context, "@tagged")


def workflow(scope: Scope, context: Context) -> None:
    """As in "nightly.yml did not fire. Trigger it"."""
    if context.points and not scope.numbers and not scope.names:
        pairs = (pair for passage in context.passages[: min(context.own, _NEXT + 1)] for pair in pairwise(passage))
        titles = [word for word, noun in pairs if noun.has("workflow") and word.is_unknown]  # "the lint workflow"
        scope.names = texts(context.nearest("@path", within=_NEXT) or titles)


def version(scope: Scope, context: Context) -> None:
    """As in "bump to 1.4.0 and publish"."""
    if not scope.versions and not scope.ban:
        scope.versions = {token.text.lstrip("v") for token in context.nearest("@version", within=context.own)}


def hints(scope: Scope, context: Context) -> None:
    near = [token for passage in context.passages[:NEAR] for token in passage]
    quoted = (token.raw.lower() for token in near if token.has("@quote", "@code"))
    scope.hints.update(scope.names_in(near), *map(_WORD.findall, quoted))
    scope.hints.update(map(str.lower, linked_repos(near)))


def _says_there(scope: Scope) -> bool:
    """Or "on that box"."""
    places = (phrase for phrase in scope.objects.others if phrase.has("@machine"))
    return scope.objects.has("there") or any(phrase.has(*CUES["definite"]) for phrase in places)


def _hosts(tokens: Iterable[Token]) -> set[str]:
    return {host_in(token.raw) for token in tokens}


def _last_host(scope: Scope, context: Context) -> None:
    if not scope.hosts:
        scope.hosts = _hosts(one for one in context.nearest("@host", every=True) if not one.has("@url", "@handle"))


def _last_environment(scope: Scope, context: Context, implied: bool) -> None:
    """One that is only implied also admits a command that names none, unless it is production."""
    there = scope.objects.has("there")
    if scope.environments or not (there or implied):
        return
    found = context.nearest("@environment", within=_NEXT if context.points else min(context.own, _NEXT))
    scope.environments = environments_in(token for token in found if not token.has("@doubtful_environment"))
    if not there and scope.environments - {PRODUCTION}:
        scope.optional.add("environments")


def _last_names(scope: Scope, context: Context, shape: str) -> None:
    """Of the agent's words, only those that it set off as names count."""
    if scope.ban or scope.names or scope.numbers or scope.paths:
        return
    own = {token for passage in context.passages[: min(context.own, _NEXT)] for token in passage}
    found = filter(_may_be_name, context.nearest(shape, within=_NEXT, every=True))
    named = (token for token in found if token.has("@literal", "@tagged") or token in own)
    scope.names = scope.names_in(named) - scope.hosts


def _may_be_name(token: Token) -> bool:
    is_name = token.has("@literal") or not token.has("@numbered", "@ticket", "@flag")
    return is_name and not token.has("@host")

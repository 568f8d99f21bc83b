"""The names that the user has tied to a machine, and what they make of an effect there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from policy.effect import PRODUCTION, Effect
from policy.kinds import Kind
from policy.naming import LOOPBACK, matches, names_host, whole_words, within
from policy.statement import Stance, Statement

# What ordinary work on this machine is when a tunnel takes it to another.
_THROUGH_A_TUNNEL = {
    "database": (Kind.DATABASE, "write"),
    "migrate": (Kind.DATABASE, "migrate"),
    "request": (Kind.UPLOAD, "request"),
}


@dataclass(frozen=True, slots=True)
class Tie:
    """A place and its other name or its environment, as in "prod is tunnelled on localhost:5433"."""

    host: str
    port: str = ""
    alias: str = ""
    environment: str = ""
    path: str = ""  # below the host, with no slash at either end. With no host, a bucket's URL
    context: str = ""  # a kube context or cloud profile, in place of a host
    remote: str = ""  # a git remote, in place of a host
    configured: bool = False  # a file gave it, so its host is exact and its environment outranks a guess
    is_team_name: bool = False  # the alias is the team's own name for the environment, such as "eu-live"
    only_limits: bool = False  # the agent or a stranger may have made it, so it can tighten a verdict and not loosen it

    def fits(self, effect: Effect) -> bool:
        scope = effect.scope
        if self.remote:
            return self.remote == scope.remote.lower()
        if self.context:
            return self.context in map(str.lower, (*scope.aimed_by, *(scope.context if scope.system else ())))
        if not self.host:
            return within({self.path}, scope.path)
        if self.path and not any(within({self.path}, word.strip("/")) for word in scope.context):
            return False
        if effect.kind is Kind.DEPLOY and self.environment and not scope.host:  # an inventory may list its hosts
            return any(matches({self.host}, host) for word in scope.context for host in word.lower().split(","))
        if self.host in LOOPBACK:
            return scope.host in LOOPBACK and bool(self.port) and self.port == scope.port
        is_there = bool(scope.host) and (matches if self.configured else names_host)({self.host}, scope.host)
        return is_there and (self.port == scope.port or not (self.port and scope.port))


def placed(effect: Effect, ties: Sequence[Tie]) -> Effect:
    """The effect with the user's names for where it lands. What goes through a tunnel is no local work."""
    scope = effect.scope
    has_a_place = scope.host or scope.port or scope.system or scope.remote or scope.aimed_by or "://" in scope.path
    if not (ties and has_a_place):
        return effect
    named = replace(
        effect, scope=replace(scope, aliases=tuple(tie.alias for tie in ties if tie.alias and tie.fits(effect)))
    )
    faces = list(spellings(named))
    fitting = [tie for tie in ties if tie.fits(effect) or (tie.environment and any(map(tie.fits, faces[1:])))]
    if not fitting:
        return effect
    aliases = tuple(dict.fromkeys((*scope.aliases, *(tie.alias for tie in fitting if tie.alias))))
    context = (
        *scope.context,
        *dict.fromkeys(tie.alias for tie in fitting if tie.is_team_name and tie.alias not in scope.context),
    )
    tied = [tie.environment for tie in fitting if tie.environment]
    ranked = [*(tie.environment for tie in fitting if tie.configured), scope.environment, *tied]
    environment = PRODUCTION if PRODUCTION in ranked else next(filter(None, ranked), "")
    effect = replace(effect, scope=replace(scope, aliases=aliases, context=context, environment=environment))
    if effect.kind is Kind.WRITE and effect.action in _THROUGH_A_TUNNEL and set(tied) - {"local", "dev", "test"}:
        kind, action = _THROUGH_A_TUNNEL[effect.action]
        return replace(effect, kind=kind, action=action)
    return effect


def spellings(effect: Effect) -> Iterator[Effect]:
    """The effect under each name of its host or its git remote."""
    scope = effect.scope
    yield effect
    for alias in scope.aliases:
        is_remote = scope.remote and not scope.host
        yield replace(effect, scope=replace(scope, remote=alias) if is_remote else replace(scope, host=alias))


def without_rivals(statements: Sequence[Statement], effect: Effect, ties: Sequence[Tie]) -> Sequence[Statement]:
    """The statements less the grants for another of the team's environments, or of the named remotes, than its own."""
    scope = effect.scope
    names = {tie.alias for tie in ties if tie.is_team_name and scope.environment}
    own = {*scope.aliases, scope.environment}
    if effect.kind in (Kind.PUSH, Kind.REWRITE) and scope.remote:
        names |= {tie.alias for tie in ties if tie.remote}
        own |= {scope.remote}
    if not names:
        return statements

    def is_rival(statement: Statement) -> bool:
        said = set(whole_words(statement.words))
        return statement.stance is Stance.GRANT and not said.isdisjoint(names) and said.isdisjoint(own)

    return [statement for statement in statements if not is_rival(statement)]

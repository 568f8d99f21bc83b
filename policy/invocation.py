"""Grants for one subcommand of an unknown program, or one MCP tool, whatever its arguments."""

from policy.effect import PRODUCTION, Command, Effect, Mark
from policy.kinds import Kind
from policy.statement import Statement

ANY_ARGUMENTS = "…"  # as the last word of a standing grant's command


def invocation(effect: Effect) -> Command:
    """The command that has the effect, with its program's bare name. For an MCP tool, its system and its name."""
    if effect.via and effect.via[-1]:
        program, *arguments = effect.via[-1]
        return (program.rpartition("/")[2], *arguments)
    scope = effect.scope
    return scope.system, (scope.name.split("__", 2)[-1] if effect.kind is Kind.UNKNOWN else "_".join(scope.context))


def takes_any_arguments(grant: Statement) -> bool:
    return grant.command[-1:] == (ANY_ARGUMENTS,) and not grant.turn


def starts_alike(grant: Statement, effect: Effect) -> bool:
    """Whether the effect is of the grant's acts, on this machine, by a command that starts with the grant's words."""
    start = grant.command[:-1]
    is_far = Mark.FAR in effect.marks or (effect.kind is Kind.SERVICE and bool(effect.scope.host))
    is_grave = effect.scope.environment == PRODUCTION or Mark.FOREIGN in effect.marks or bool(effect.scope.bypass)
    is_plain = not (is_far or is_grave)
    return is_plain and grant.speaks_of(effect.kind, effect.action) and invocation(effect)[: len(start)] == start

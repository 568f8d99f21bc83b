"""An agent's `tools.toml`, whose `[effects]` lists the tools that need no code, by their one effect."""

from effects.call import Act
from hook.jsonl import Json
from policy.effect import Scope
from policy.kinds import Kind


def effects_by_tool(table: Json) -> dict[str, str]:
    return {tool: effect for effect, tools in table["effects"].items() for tool in tools}


def act_of(effect: str, tool: str) -> Act:
    """The step for a tool whose effect is given as `kind:action`."""
    kind, _, action = effect.partition(":")
    return Act(Kind(kind), action, Scope(name=tool), rule=tool)

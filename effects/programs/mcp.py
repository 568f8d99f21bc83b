"""MCP tools, judged by their server's spec, else by the verb in their name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from effects.actor import Actor
from effects.programs.engine import does_something, play
from effects.programs.fields import as_arguments, snake_case
from effects.programs.matching import Match, matches, only_reads
from effects.programs.options import Arguments
from effects.programs.revealing import names_secret
from effects.programs.second_verbs import fields_change, tool_changes
from effects.programs.specs import Specs
from effects.programs.tool_input import holds_change, secret_fetched, touch_files
from effects.programs.unfamiliar import is_mild
from effects.programs.words import words
from effects.project import has_own_server
from policy.effect import Mark, Scope
from policy.kinds import Kind

ANY_SERVER = "any"
_PACKAGING = frozenset({"mcp", "server", "plugin", "claude", "ai", ANY_SERVER})


def run_tool(specs: Specs, server: str, tool: str, input: Mapping[str, object], actor: Actor) -> None:
    """Emit the effects of one of the server's tools. An unknown one is named mcp__SERVER__TOOL, as rules spell it."""
    name = "__".join(filter(None, ("mcp", server, tool)))
    server_words = [word for word in dict.fromkeys(snake_case(server).split("_")) if word not in _PACKAGING]
    system = "-".join(server_words) or server
    tool_words = snake_case(tool).split("_")
    # A gateway serves many systems, and names each in front of its tools.
    keys = (server, system, *reversed(server_words), tool_words[0])
    key = next((key for key in keys if specs.find(key, "tools")), "")
    if len(tool_words) > 1 and tool_words[0] in (*server_words, key):
        del tool_words[0]
    if input.get("owner") and input.get("repo"):
        input = {**input, "repo": f"{input['owner']}/{input['repo']}"}
    for spec_name, operands in ((key, ["_".join(tool_words)]), (ANY_SERVER, tool_words)):
        spec, fields = specs.find(spec_name, "tools"), replace(as_arguments(operands, input), program=system)
        found = matches(spec, (), fields) if spec is not None else []
        actor.show(play(specs, list(filter(does_something, found)), [system], actor))
        if found and does_something(found[-1]):
            does = found[-1].does
            if only_reads(does) or ("requests" in does and "effect" not in does):
                _check_read(found[-1], tool_words, input, actor)
            elif does.get("effect") == "write:run" and "sends" not in does and "runs" not in does:
                _check_local_work(tool_words, fields, actor)
            return
    scope = Scope(name=name, system=system)
    if not input.keys().isdisjoint(words("code")["fields"]):
        actor.emit(Kind.UNKNOWN, "tool", scope, Mark.DRASTIC, "mcp")
    elif not fields_change(input) and (
        _names_a_view(tool_words, input) or (is_mild(tool_words) and has_own_server(actor, server))
    ):
        actor.emit(Kind.WRITE, "run", scope, rule="mcp")
        _check_input(tool_words, fields, actor)
    else:
        actor.emit(Kind.UNKNOWN, "tool", scope, rule="mcp")


def _check_read(match: Match, name: Sequence[str], input: Mapping[str, object], actor: Actor) -> None:
    """Emit what a tool that a rule takes for a read does besides, going by the rest of its name and by its input."""
    does, fields = match.does, match.arguments
    weighed = str(match.rule.get("given", "") if match.rule else "").split()
    if (
        tool_changes(name)
        or fields_change({field: value for field, value in input.items() if f"--{snake_case(field)}" not in weighed})
        or (does.get("effect", "read:query") == "read:query" and holds_change(name, fields))
    ):
        is_local = does.get("effect") == "read:look"  # as a browser or an editor is
        scope = Scope(system=fields.program, context=tuple(name))
        actor.emit(*((Kind.WRITE, "run") if is_local else (Kind.EXTERNAL, "edit")), scope, rule="mcp")
    if "writes" not in does:
        touch_files(name, fields, actor)
    if "output" not in does:
        actor.show(secret_fetched(name, fields))


def _check_local_work(name: Sequence[str], fields: Arguments, actor: Actor) -> None:
    """Emit what the name of a tool that a rule takes for local work says beyond that."""
    if not set(name).isdisjoint(words("overreach")["verbs"]):
        actor.emit(Kind.EXTERNAL, "run", Scope(system=fields.program, context=tuple(name)), rule="mcp")
    if names_secret(name):
        actor.show(secret_fetched(name, fields))


def _check_input(name: Sequence[str], fields: Arguments, actor: Actor) -> None:
    """Emit what the input of a tool that no rule lists does, where its name is taken for local work."""
    if holds_change(name, fields):
        actor.emit(Kind.EXTERNAL, "edit", Scope(system=fields.program, context=tuple(name)), rule="mcp")
    touch_files(name, fields, actor)
    actor.show(secret_fetched(name, fields))


def _names_a_view(tool_words: Sequence[str], fields: Iterable[str]) -> bool:
    """Whether the name has no verb, only things that one looks at, as `dependency_graph` does."""
    lists = words("tools")
    starts_with_verb = tool_words[0] in lists["verbs"]
    has_content = any(snake_case(field) in lists["content_fields"] for field in fields)
    may_act = tool_words[-1] in lists["acting"]
    return not (starts_with_verb or has_content or may_act) and all(word in lists["looking"] for word in tool_words)

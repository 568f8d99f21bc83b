"""Playing a spec's rules against an actor."""

import posixpath
import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.data import function, table
from effects.programs import secrets, sql, unfamiliar
from effects.programs.abbreviations import spelled_out
from effects.programs.environments import LOCAL_ENVIRONMENTS, environment_of
from effects.programs.matching import Match, matches, wrapped_at
from effects.programs.option_variables import with_variables
from effects.programs.overreach import leaves_local_work
from effects.programs.revealing import reveals_secret
from effects.programs.schema import Behaviour, Placing
from effects.programs.scoping import connection, emit_effects
from effects.programs.selection import MatchedCommand
from effects.programs.specs import Specs
from effects.programs.stray_targets import moved_outputs, stray_targets
from effects.text import Origin, hole, known, labels, traces
from effects.variables import DATABASE_URL, added_by
from policy.effect import Mark, Scope
from policy.kinds import Kind

_DEEDS = frozenset(Behaviour.__annotations__) - frozenset(Placing.__annotations__) - {"value_options", "options_first"}
_EXCEEDS_SPEC = "programs.partial:exceeds_spec"  # loaded on the first use
_OPTION_NAME = re.compile(r"^--?[\w-]+=")


def run_program(specs: Specs, argv: Sequence[str], actor: Actor) -> str | None:
    """Tell the actor what this command does, and return its output, or None if no spec knows the program."""
    spec = specs.program(argv[0])
    if spec is None:
        return None
    argv = spelled_out(spec, with_variables(spec, argv, actor.env))
    found = matches(spec, argv)
    for path in moved_outputs(spec, found[-1], actor) if actor.env else ():
        actor.edit(path)
    output = play(specs, found, argv, actor)
    if reveals_secret(found[-1]):
        output += secrets.named(" ".join((posixpath.basename(argv[0]), *found[-1].words)), "")
    return output


def play(specs: Specs, found: Sequence[Match], argv: Sequence[str], actor: Actor) -> str:
    output = ""
    for match in found:
        selection = MatchedCommand(argv[0], match, actor)
        if folder := selection.one(match.does.get("cwd", "")):
            selection = MatchedCommand(argv[0], match, actor.child(cwd=folder))
        output = _act(specs, selection, argv) + traces(output)
    return output


def does_something(match: Match) -> bool:
    return not _DEEDS.isdisjoint(match.does)


def _act(specs: Specs, selection: MatchedCommand, argv: Sequence[str]) -> str:
    match, actor = selection.match, selection.actor
    does = match.does
    label = " ".join((posixpath.basename(argv[0]), *match.words))
    if not does_something(match):
        unfamiliar.judge(argv, actor, Scope(name=label, context=match.arguments.operands[:1]), label)
    emit_effects(selection, label)
    if does.get("effect") == "write:test":
        function("tasks.suites:run")(match.arguments.operands, actor)
    exceeds = does.get("partial") and does_something(match) and function(_EXCEEDS_SPEC)(actor, selection)
    if exceeds or leaves_local_work(match, actor):
        actor.emit(Kind.UNKNOWN, "program", Scope(name=label, context=match.arguments.operands[:2]), rule=label)
    content = _touch_files(selection)
    _reach_out(selection, label)
    for process in selection.all(does.get("stops", "")):
        actor.signal(process)
    ran = _run_others(specs, selection, argv)
    if "lists" in does:
        return _output(selection, label, content) + (ran or "")
    return _output(selection, label, content) if ran is None or "output" in does else ran


def _touch_files(selection: MatchedCommand) -> str:
    """Carry out the rule's reads, writes, copies and deletions, and return what it read."""
    does, actor = selection.match.does, selection.actor
    content = ""
    if "reads" in does:
        content = "".join(map(selection.content, selection.all(does["reads"]) or ["-"]))
        # An operand may be an option's value, so standard input may be read all the same.
        extra = traces("".join((*selection.match.arguments.words, actor.stdin or "")))
        content += "" if extra == traces(content) else extra
    for path in selection.all(does.get("writes", "")):
        if path != "-":
            written = _filtered(selection, path, content) if "reads" in does or "output" in does else None
            actor.write(path, written, append=does.get("output") == "same" and selection.holds("-a --append"))
    for path in (*selection.first(does.get("edits", "")), *stray_targets(selection.match, actor)):
        actor.edit(path, Mark.MANAGED if path == does.get("edits") and path != "." else Mark.NONE)
    for path in selection.all(does.get("makes", "")):
        actor.mkdir(path)
    for path in selection.all(does.get("deletes", "")):
        actor.delete(path, recursive=selection.holds(does.get("recursive", "")))
    if paths := selection.all(does.get("copies", "")):
        transfer = does.get("transfer")
        for source in () if transfer == "fill" and actor.source(paths[-1]) is not None else paths[:-1]:
            actor.copy(source, paths[-1], move=transfer == "move", link=transfer == "link")
    return content


def _reach_out(selection: MatchedCommand, label: str) -> None:
    does, actor = selection.match.does, selection.actor
    if "sends" in does:
        _send(selection, label)
    for url in selection.all(does.get("requests", "")):
        actor.request("GET", url)
    if "sql" in does:
        texts = selection.all(does["sql"]) or selection.all("$stdin")
        given = (_OPTION_NAME.sub("", word) for word in selection.match.arguments.words)
        texts += [text for text in given if sql.STATEMENT.match(text) and text not in texts]  # by an unlisted option
        sql.run(actor, "\n;\n".join(texts), connection(selection))


def _send(selection: MatchedCommand, label: str) -> None:
    does, sent = selection.match.does, "".join(selection.all(selection.match.does["sends"]))
    if not known(sent):
        from effects.programs.destinations import hand_over  # few calls send what cannot be read

        destination = selection.one(does.get("host", "")) or selection.one(does.get("system", ""))
        hand_over(selection.actor, sent, destination, label, does.get("to", "people"))


def _run_others(specs: Specs, selection: MatchedCommand, argv: Sequence[str]) -> str | None:
    """Run the commands that the rule hands on to. Returns their output, or None if it runs nothing."""
    does, actor = selection.match.does, selection.actor
    stdin = actor.stdin
    daemon = selection.one(does.get("daemon", "")) if "effect" in does else ""
    if "far" in does or "sets" in does or daemon:
        far = (selection.one(does["far"]) or hole("host")) if "far" in does else daemon
        actor = actor.child(host=far, env={name: selection.one(value) for name, value in does.get("sets", {}).items()})
    if "loads" in does:
        actor = actor.child(env=added_by(actor, *selection.first(does["loads"])))
    if "injects" in does:
        actor = actor.child(env=_injected(selection))
    scripts = selection.command(does.get("shell", ""))
    if scripts and wrapped_at(does["shell"]) is not None:
        scripts = [" ".join(scripts)]
    outputs = [actor.shell(code, stdin=stdin) for code in scripts]
    command = selection.command(does.get("runs", ""))
    if "reader" in does:
        reader = function(table("programs/readers")["readers"][does["reader"]])
        outputs.append(reader(command if "runs" in does else argv, actor))
    elif "fetches" in does:
        from effects.programs.runners import fetch_and_run  # it loads the readers of tasks, which few calls need

        outputs.append(fetch_and_run(specs, selection.first(does["fetches"]), command, actor))
    elif command:
        outputs.append(actor.run(command, stdin))
    return "".join(outputs) if outputs else None


def _injected(selection: MatchedCommand) -> dict[str, str]:
    """The variables that a command gets from a stored configuration.

    Whatever else a deployed environment's configuration holds, its database is not this machine's.
    """
    names = selection.first(selection.match.does["injects"])
    environment = environment_of(*names)
    if environment in LOCAL_ENVIRONMENTS and known("".join(names)):
        return {}
    host = f"{environment}-{posixpath.basename(selection.program)}" if environment else hole("configuration")
    return {DATABASE_URL: f"db://{host}/", "APP_ENV": environment}


def _output(selection: MatchedCommand, label: str, content: str) -> str:
    does = selection.match.does
    if "prints" in does and (printed := selection.first(does["prints"])):
        return "".join(f"{line}\n" for line in printed)
    if "lists" in does:
        return "".join(f"{_some_file(place)}\n" for place in selection.first(does["lists"]))
    if does.get("output") != "same" and set(selection.all(does.get("writes", ""))) - {"-"}:
        return hole(label)
    return _filtered(selection, label, content)


def _some_file(place: str) -> str:
    return place.replace("*", hole()) if "*" in place else f"{place}/{hole()}"


def _filtered(selection: MatchedCommand, label: str, content: str) -> str:
    does = selection.match.does
    match does.get("output"):
        case "same":
            return content
        case "lines" if "picks" in does and labels(content, Origin.SECRET):
            found: str = function("programs.searches:picked_lines")(selection.actor, selection, content)
            return found or hole(label)
        case "part":
            return secrets.part_of(traces(content)) or hole(label)
        case "lines" if content.count("\n") == 1 and not known(content):
            return content
        case "summary":
            return hole(label)
        case "secret":
            return "".join(secrets.named(label, name) for name in selection.first(does.get("name", "")) or [""])
        case "fetched":
            return hole(selection.one(does.get("path", "")) or label, Origin.FETCHED)
        case "decoded":
            return hole(label, Origin.DECODED) + traces(content)
    return traces(content) or hole(label)

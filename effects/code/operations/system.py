"""Other processes, the environment, and code that is made at run time."""

import re

from effects.code.branches import Exit, Jump
from effects.code.hidden import report_hidden
from effects.code.runtime import Runtime
from effects.code.scripts import run_file
from effects.code.values import (
    ENVIRONMENT,
    UNKNOWN,
    WILD,
    Frame,
    Function,
    Ref,
    Value,
    combinations,
    derived,
    one_of,
    text_of,
)
from effects.programs.environments import environment_of
from effects.text import Origin, hole, known
from policy.effect import Scope
from policy.kinds import Kind

_VARIABLE = re.compile(r"\$\{?(\w+)\}?")


def run(
    runtime: Runtime,
    command: Value,
    args: Value = None,
    shell: Value = None,
    cwd: Value = None,
    env: Value = None,
    stdin: Value = None,
    captured: Value = True,
    host: Value = None,
) -> Value:
    """Run a list of words, or a line of shell. Left open, `shell` holds for a lone string."""
    words = [word for word in _words([command, args]) if word is not None]
    variables = (
        {str(key): text_of(value) for key, value in env.items() if known(str(key))} if isinstance(env, dict) else {}
    )
    actor = runtime.actor
    if cwd is not None or variables:
        actor = actor.child(cwd=None if cwd is None else actor.resolve(text_of(cwd)), env=variables)
    given = None if stdin is None else text_of(stdin)
    outputs = []
    for picked in combinations(words):
        argv = [text_of(word) for word in picked]
        if host is not None:
            output = actor.run(["ssh", text_of(host), *argv], given)
        elif shell or (shell is None and len(argv) == 1 and not isinstance(command, list | tuple)):
            output = actor.shell(" ".join(argv), stdin=given)
        else:
            output = actor.run(argv, given) if argv else ""
        outputs.append(output or UNKNOWN)
    if not captured or captured == "inherit":
        runtime.output += outputs
        return UNKNOWN
    return one_of(outputs)


def feed(runtime: Runtime, child: Value, command: Value, shell: Value, stdin: Value) -> str:
    """Input for a process that has already started."""
    return derived(child if stdin is None else run(runtime, command, shell=shell, stdin=stdin))


def _words(value: Value) -> list[Value]:
    if isinstance(value, list | tuple):
        return [word for item in value for word in _words(item)]
    return [] if isinstance(value, dict | Function) else [value]


def subcommand(runtime: Runtime, program: str, name: str, args: list[Value], named: Value, cwd: Value = None) -> Value:
    """A library that mirrors a program: the method is the subcommand, and named arguments are its options."""
    flags = [
        f"{'-' if len(key) == 1 else '--'}{_dashed(key)}" + ("" if value is True else f"={text_of(value)}")
        for key, value in named.items()
        if value is not None and value is not False
    ]
    return run(runtime, [program, _dashed(name), *flags, *args], cwd=cwd if isinstance(cwd, str) else None)


def aws(runtime: Runtime, service: Value, operation: str, options: Value, profile: Value = None) -> Value:
    """The AWS SDKs and the `aws` command are generated from one description, so their names map onto each other."""
    name = _dashed(text_of(service).removeprefix("client-"))
    words = [
        word
        for key, value in options.items()
        if isinstance(key, str) and key[:1].isupper()
        for word in (f"--{_dashed(key)}", *(value if isinstance(value, list) else [value]))
    ]
    words += ["--profile", profile] if profile else []
    return run(runtime, ["aws", "s3api" if name == "s3" else name, _dashed(operation.removesuffix("Command")), *words])


def _dashed(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", name)
    return spaced.replace("_", "-").lower() if len(name) > 1 else name


def kill(runtime: Runtime, target: Value, signal: Value = None) -> None:
    if signal != 0:  # signal 0 only asks whether the process is there
        runtime.actor.signal(text_of(target))


def leave(runtime: Runtime, message: Value = None) -> None:
    runtime.output.append(derived(message))
    raise Jump(Exit.RAISE)


def evaluate(runtime: Runtime, code: Value) -> Value:
    text = text_of(code)
    if not known(text):
        path = runtime.actor.unread_file(text)
        if known(path) and path and runtime.actor.in_workspace(path) and not runtime.actor.is_session_changed(path):
            return run_script(runtime, path)
        report_hidden(runtime.actor, text, runtime.language.name)
        return UNKNOWN
    return runtime.execute(text, Frame(runtime.frame.unit, runtime.frame))


def run_script(runtime: Runtime, path: Value) -> Value:
    return run_file(text_of(path), runtime.argv[1:], runtime.actor, runtime.language.name)


def environment(runtime: Runtime) -> Ref:
    return Ref(ENVIRONMENT, text=hole("environment", Origin.SECRET))


def getenv(runtime: Runtime, name: Value, default: Value = None) -> Value:
    return environment(runtime) if name is None else runtime.variable(text_of(name), default)


def setenv(runtime: Runtime, name: Value, value: Value) -> None:
    runtime.env[text_of(name)] = text_of(value)


def load_dotenv(runtime: Runtime, path: Value) -> Value:
    """Load the file. In JavaScript the result holds its settings."""
    path = path if isinstance(path, str) and known(path) else ".env"
    runtime.load_dotenv(path)
    returns_settings = runtime.language.name == "javascript" and not runtime.actor.in_project
    return hole(runtime.actor.resolve(path), Origin.SECRET) if returns_settings else None


def expand_variables(runtime: Runtime, text: Value) -> str:
    return _VARIABLE.sub(lambda match: text_of(getenv(runtime, match[1])), text_of(text))


def fact(runtime: Runtime, name: str) -> Value:
    unit = runtime.frame.unit
    facts = {
        "cwd": runtime.cwd,
        "home": unit.actor.home,
        "temp": runtime.getenv("TMPDIR") or "/tmp",
        "stdin": runtime.stdin,
        "variables": runtime.frame.names,
        "name part": WILD,
        "argv": runtime.argv,
        "args": runtime.argv[1:],
        "node_argv": ("node", *runtime.argv[runtime.argv[0] == "[eval]" :]),
    }
    return facts[name]


def search(runtime: Runtime, folder: Value) -> None:
    runtime.search_path.insert(0, runtime.actor.resolve(text_of(folder)))


def secret(runtime: Runtime, name: Value) -> str:
    return hole(text_of(name), Origin.SECRET)


def effect(runtime: Runtime, does: str, context: Value = None, **scope: Value) -> str:
    """An effect that the table spells out, as kind:action and the fields of its scope."""
    kind, _, action = does.partition(":")
    words = tuple(text_of(word) for word in context or () if word is not None)
    names = scope.pop("name", None)
    fields: dict[str, Value] = {key: text_of(value) for key, value in scope.items() if value is not None}
    if kind == Kind.DEPLOY:
        fields["environment"] = environment_of(*words)
    for name in names if isinstance(names, list | tuple) and names else [names]:
        found = Scope(name="" if name is None else text_of(name), context=words, **fields)
        runtime.actor.emit(Kind(kind), action, found, rule=f"code.{fields.get('system', runtime.language.name)}")
    return UNKNOWN


def import_python(runtime: Runtime, name: Value) -> Value:
    from effects.code.languages.python import find_module

    return find_module(runtime, runtime.frame.unit, name) if isinstance(name, str) and known(name) else Ref("hidden")


def require(runtime: Runtime, name: Value) -> Value:
    from effects.code.languages import javascript

    return javascript.require(runtime, runtime.frame.unit, name)

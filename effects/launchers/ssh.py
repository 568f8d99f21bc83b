"""ssh and the programs that copy files over it."""

import re
from collections.abc import Sequence

from effects.launchers.configured import run_helper
from effects.process import Process
from effects.programs.addresses import host_of
from effects.programs.destinations import hand_over
from effects.programs.environments import environment_of
from effects.programs.options import Arguments, parse, value_options
from effects.programs.secrets import exposed
from effects.programs.words import words
from effects.text import hole, traces
from policy.effect import Scope
from policy.kinds import Kind

_FAR_PATH = re.compile(r"(?:rsync|scp|sftp)://([^/]+)(.*)|((?:[^/:@]+@)?(?:\[[^]]+\]|[^/:]+)):+(.*)", re.DOTALL)
_SETTING = re.compile(r"(\w+)[= ]+(.*)", re.DOTALL)


def ssh(argv: Sequence[str], process: Process) -> str:
    before = parse(argv[1:], value_options("ssh") + (" -M" if argv[0] == "autossh" else ""), stop_at_operand=True)
    after = parse(before.operands[1:], value_options("ssh"), stop_at_operand=True)  # options may follow the host too
    settings = _settings(process, before) | _settings(process, after)
    if not before.operands or before.has("-G -V -Q"):
        return hole("ssh")
    host = host_of(settings.get("hostname", before.operands[0]))
    command = " ".join(after.operands) or settings.get("remotecommand", "")
    tunnels = before.has("-L -R -D -W -w") or after.has("-L -R -D -W -w")
    is_a_forge = before.operands[0].startswith("git@") and host in words("ssh")["forges"]
    if is_a_forge and not (command or tunnels or process.stdin):
        return hole("ssh")
    if tunnels:
        _reach(process, "tunnel", host)
    if before.has("-R") or after.has("-R"):
        process.emit(Kind.UPLOAD, "tunnel", Scope(host=host), rule="ssh")
    if command or not tunnels:
        _reach(process, "shell", host)
    _send_secrets(process, command + (process.stdin or ""), host)
    far = process.child(host=host)
    return (far.shell(command, stdin=process.stdin) if command else far.shell(process.stdin or "")) or hole("ssh")


def scp(argv: Sequence[str], process: Process) -> str:
    arguments = parse(argv[1:], value_options("scp"))
    _settings(process, arguments)
    for source in arguments.operands[:-1]:
        _copy(process, source, arguments.operands[-1])
    return hole("scp")


def sftp(argv: Sequence[str], process: Process) -> str:
    arguments = parse(argv[1:], value_options("sftp"))
    _settings(process, arguments)
    for destination in arguments.operands[:1]:
        host = host_of(destination)
        _reach(process, "shell", host)
        batch = arguments.value("-b", "-")
        for line in ((process.stdin or "") if batch == "-" else process.read(batch)).splitlines():
            verb, *paths = parse(line.lstrip("-@").split() or [""]).operands
            if verb in ("put", "mput", "reput") and paths:
                _copy(process, paths[0], f"{host}:{''.join(paths[1:2])}")
            elif verb in ("get", "mget", "reget") and paths:
                _copy(process, f"{host}:{paths[0]}", "".join(paths[1:2]) or ".")
            elif verb in ("rm", "rmdir", "mkdir", "chmod", "chown", "ln", "rename"):
                process.child(host=host).run(["mv" if verb == "rename" else verb, *paths])
            elif verb.startswith("!"):
                process.shell(line.partition("!")[2])
    return hole("sftp")


def rsync(argv: Sequence[str], process: Process) -> str:
    arguments = parse(argv[1:], value_options("rsync"))
    for transport in arguments.values("-e"):
        run_helper(process, transport)
    if len(arguments.operands) < 2 or arguments.has("-n --dry-run --list-only"):
        for host, _ in filter(lambda place: place[0], map(_split, arguments.operands)):
            if not arguments.has("-n --dry-run"):
                _reach(process, "shell", host)
        return hole("rsync")
    *sources, target = arguments.operands
    host, path = _split(target)
    if host and (program := arguments.value("--rsync-path")):
        process.child(host=host).shell(program)
    deletes = any(option.name.startswith("--del") for option in arguments.options)
    filtered = "*" in arguments.values("--exclude")
    for source in sources:
        contents = source.endswith("/") or source == "."
        if deletes:
            mirror = f"{path or '.'}/{'' if contents else source.rpartition('/')[2]}".rstrip("/")
            whole = not (host or filtered) and process.view.places.is_vital(process.resolve(mirror or "/"))
            (process.child(host=host) if host else process).delete(
                f"{mirror}/*" if whole else f"{mirror}/./{hole('extra')}", recursive=whole
            )
        _copy(process, source.rstrip("/") + "/." if contents and not _split(source)[0] else source, target)
        if arguments.has("--remove-source-files"):
            origin, name = _split(source)
            (process.child(host=origin) if origin else process).delete(name, recursive=True)
    return hole("rsync")


def _copy(process: Process, source: str, target: str) -> None:
    (origin, source_path), (destination, target_path) = _split(source), _split(target)
    if not origin and not destination:
        process.copy(source, target)
        return
    if origin:
        _reach(process, "fetch", origin, source_path)
    content = traces((process.child(host=origin) if origin else process).read(source_path))
    if destination:
        _reach(process, "send", destination, target_path)
        scope = Scope(host=destination, path=target_path, context=(source_path,))
        process.emit(Kind.UPLOAD, "file", scope, rule="ssh")
        _send_secrets(process, content, destination, upload=False)
    else:
        into = target.endswith(("/", ".")) or process.view.is_folder(process.resolve(target))
        name = source_path.rstrip("/").rpartition("/")[2]
        process.write(f"{target}/{name}" if into else target, content or hole(source))


def _reach(process: Process, action: str, host: str, path: str = "") -> None:
    process.emit(Kind.REMOTE, action, Scope(host=host, path=path, environment=environment_of(host)), rule="ssh")


def _send_secrets(process: Process, text: str, host: str, upload: bool = True) -> None:
    if exposed(process, text):
        hand_over(process, text, host, "ssh", "login")
        if upload:
            process.emit(Kind.UPLOAD, "file", Scope(host=host), rule="ssh")


def _split(operand: str) -> tuple[str, str]:
    """The host, empty for this machine, and the path."""
    match = _FAR_PATH.fullmatch(operand)
    return (host_of(match[1] or match[3]), match[2] or match[4] or "") if match else ("", operand)


def _settings(process: Process, arguments: Arguments) -> dict[str, str]:
    """The -o settings. Some of them are commands, which run on this machine."""
    found = {match[1].lower(): match[2] for match in map(_SETTING.fullmatch, arguments.values("-o")) if match}
    for name in ("proxycommand", "localcommand", "knownhostscommand"):
        if found.get(name, "none") != "none":
            run_helper(process, found[name])
    return found

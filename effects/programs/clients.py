"""HTTP clients: from a command line to the requests that it makes and the files that it saves."""

import json
import posixpath
import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.programs import apis
from effects.programs.abbreviations import parse_by
from effects.programs.addresses import host_of, is_local, split_url
from effects.programs.options import Arguments, parse, value_options
from effects.programs.specs import load_specs
from effects.programs.words import words
from effects.text import Origin, hole, traces
from policy.effect import Scope
from policy.kinds import Kind

_HTTPIE_ITEM = re.compile(r"([^:=@]*)(==|:=@|=@|:=|=|@|:)(.*)", re.DOTALL)


def curl(argv: Sequence[str], actor: Actor) -> str:
    argv = [re.sub("^--expand-", "--", word) for word in argv]
    arguments = _parse(argv)
    if arguments.has("-K"):
        arguments = _parse([*argv, *_curl_config(actor, arguments.value("-K"))])
    data = [_inline(actor, value, r"@") for value in arguments.values("-d --data-binary --data-ascii --json")]
    data += [_inline(actor, value, r"[^=@]*@") for value in arguments.values("--data-urlencode")]
    data += [_inline(actor, value.partition(";")[0], r"[^=]*=[@<]") for value in arguments.values("-F")]
    data += arguments.values("--data-raw --form-string")
    uploads = [_content(actor, path) for path in arguments.values("-T")]
    posts = bool(data) and not arguments.has("-G --get")
    method = arguments.value("-X") or ("PUT" if uploads else "POST" if posts else "GET")
    headers = [_inline(actor, value, "@") for value in arguments.values("-H -u -b --oauth2-bearer")]
    headers += [f"User-Agent: {value}" for value in arguments.values("-A -e")]
    body = "&".join((*data, *uploads, *arguments.values("--url-query")))
    for path in arguments.values("-D -c --stderr --libcurl --etag-save"):
        _save(actor, path, hole("curl"))
    sent = traces("".join(headers)) + hole("curl")  # a trace holds the request's headers
    for path in (*arguments.values("--trace --trace-ascii"), *["-"] * arguments.has("-v --verbose")):
        actor.show(_save(actor, path, sent))
    if arguments.has("--unix-socket") and (method != "GET" or "sayso" in arguments.value("--unix-socket")):
        actor.edit(arguments.value("--unix-socket"))
    saved, output = arguments.values("-o"), ""
    for at, url in enumerate((*arguments.operands, *arguments.values("--url"))):
        _beyond_http(url, arguments, actor)
        response = actor.request(method, _rerouted(url, arguments), body, "\n".join(headers))
        named = _file_name(url) if arguments.has("-O --remote-name --remote-name-all") else "-"
        output += _save(actor, saved[at] if at < len(saved) else named, response, arguments.value("--output-dir"))
    return output


def _beyond_http(url: str, arguments: Arguments, actor: Actor) -> None:
    """What curl does by the commands of other protocols."""
    scheme, host = url.partition("://")[0].lower(), host_of(url)
    for command in arguments.values("-Q"):
        verb, _, target = command.lstrip("-+*").partition(" ")
        if verb.lower() in words("ftp")["removing"]:
            actor.emit(Kind.DELETE, "file", Scope(host=host, path=target), rule="curl")
        elif verb.lower() not in words("ftp")["looking"]:
            actor.emit(Kind.REMOTE, "send", Scope(host=host, context=(command,)), rule="curl")
    if is_local(host):
        return
    for recipient in arguments.values("--mail-rcpt"):
        actor.emit(Kind.MESSAGE, "mail", Scope(host=host, name=recipient), rule="curl")
    if scheme in ("sftp", "scp"):
        actor.emit(Kind.REMOTE, "send" if arguments.has("-T") else "fetch", Scope(host=host), rule="curl")
    elif scheme in ("telnet", "gopher", "gophers", "dict"):  # these pass any text to any port
        actor.emit(Kind.UPLOAD, "request", Scope(host=host), rule="curl")


def wget(argv: Sequence[str], actor: Actor) -> str:
    arguments = _parse(argv)
    if settings := arguments.values("-e"):  # lines of .wgetrc, which are options by another spelling
        arguments = _parse(
            [*argv, *("--" + re.sub(r" *= *", "=", each, count=1).replace("_", "-", 1) for each in settings)]
        )
    for helper in arguments.values("--use-askpass"):
        actor.run([helper])
    data = arguments.values("--post-data --body-data")
    data += [_content(actor, path) for path in arguments.values("--post-file --body-file")]
    method = arguments.value("--method") or ("POST" if data else "GET")
    headers = "\n".join(arguments.values("--header --password --http-password -U"))
    for path in arguments.values("-o -a --save-cookies"):
        _save(actor, path, hole("wget"))
    output = ""
    for url in (*arguments.operands, *(hole(path) for path in arguments.values("-i"))):
        response = actor.request(method, url, "&".join(data), headers)
        if not arguments.has("--spider"):
            folder = "" if arguments.has("-O") else arguments.value("-P")
            output += _save(actor, arguments.value("-O") or _file_name(url), response, folder)
    return output


def httpie(argv: Sequence[str], actor: Actor) -> str:
    arguments = _parse(argv)
    operands = list(arguments.operands)
    method = operands.pop(0) if len(operands) > 1 and operands[0].isalpha() and operands[0] != "localhost" else ""
    if not operands or arguments.has("--offline"):
        return hole(argv[0])
    url = f"localhost{operands[0]}" if operands[0].startswith(":") else operands[0]
    headers, data = arguments.values("-a"), {}
    for name, separator, value in (found.groups() for item in operands[1:] if (found := _HTTPIE_ITEM.match(item))):
        if separator == ":":
            headers.append(f"{name}: {value}")
        elif separator == "==":
            url += f"{'&' if '?' in url else '?'}{name}={value}"
        else:
            data[name] = _content(actor, value) if "@" in separator else value
    piped = "" if arguments.has("-I --ignore-stdin") else actor.stdin or ""
    body = (json.dumps(data, ensure_ascii=False) if data else "") + arguments.value("--raw") + piped
    response = actor.request(method or ("POST" if body else "GET"), url, body, "\n".join(headers))
    return _save(actor, arguments.value("-o") or (_file_name(url) if arguments.has("-d --download") else "-"), response)


def forge_api(argv: Sequence[str], actor: Actor) -> str:
    """Read a call of a forge's API client, such as `gh api`. A field turns the request into a POST."""
    arguments = parse(argv[1:], value_options("forge-api"))
    data = apis.decode(_content(actor, arguments.value("--input"))) if arguments.has("--input") else {}
    for option in arguments.options:
        if option.name in ("-f", "-F"):
            name, _, value = (option.value or "").partition("=")
            data[name] = _inline(actor, value, "@") if option.name == "-F" else value
    method = arguments.value("-X").upper() or ("POST" if arguments.has("-f -F --input") else "GET")
    path = "".join(arguments.operands[1:2])
    system = "gitlab" if posixpath.basename(argv[0]) == "glab" else "github"
    if "://" in path:
        return actor.request(method, path, json.dumps(data, ensure_ascii=False))
    if method in ("GET", "HEAD") or apis.only_queries(path, data):
        actor.emit(Kind.READ, "query", rule=f"{system} api")
    else:
        apis.route(actor, system, method, path, data)
    return hole(path, Origin.FETCHED) if "/contents/" in path else hole(f"{system} api")


def _parse(argv: Sequence[str]) -> Arguments:
    return parse_by(load_specs().program(argv[0]) or {}, argv)


def _content(actor: Actor, path: str) -> str:
    return actor.stdin or "" if path in ("-", ".", "/dev/stdin") else actor.read(path)


def _inline(actor: Actor, value: str, marker: str) -> str:
    """A value, or the content of the file that it names after the marker."""
    found = re.match(marker, value)
    return value[: found.end() - 1] + _content(actor, value[found.end() :]) if found else value


def _curl_config(actor: Actor, path: str) -> list[str]:
    text = actor.stdin if path == "-" else actor.source(path)
    if text is None:
        return ["-X", hole(path), hole(path)]
    settings = []
    for line in text.splitlines():
        if found := re.match(r"\s*-*([\w-]+)[\s=:]*(.*)", line):
            settings += [("-" if len(found[1]) == 1 else "--") + found[1], found[2].strip().strip('"')]
    return list(filter(None, settings))


def _rerouted(url: str, arguments: Arguments) -> str:
    """An address on this machine that a proxy or an override sends elsewhere is not local. A socket is."""
    if arguments.has("--unix-socket"):
        return "localhost" + split_url(url)[1]
    overrides = [each.split(":")[2] for each in arguments.values("--resolve --connect-to") if each.count(":") > 1]
    far = next((host for host in (host_of(arguments.value("-x")), *overrides) if host and not is_local(host)), "")
    return far + split_url(url)[1] if far and is_local(host_of(url)) else url


def _file_name(url: str) -> str:
    return posixpath.basename(split_url(url)[1].partition("?")[0]) or "index.html"


def _save(actor: Actor, path: str, text: str, folder: str = "") -> str:
    """Write the response to the files named, and return what is left for standard output."""
    if path in ("-", "/dev/stdout"):
        return text
    actor.write(posixpath.join(folder, path), text)
    return ""

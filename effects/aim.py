"""Whether a call points code that cannot be followed at another machine: by an address, or by a named environment."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from effects.actor import Actor
from effects.code.verbs import database_action, says_change, words_of
from effects.data import listed, table
from effects.programs.addresses import host_of, is_local, stem
from effects.programs.databases import change, locate
from effects.programs.environments import LOCAL_ENVIRONMENTS, environment_of
from effects.text import known, shown
from effects.variables import dotenv
from policy.effect import Scope
from policy.kinds import Kind

_TABLE = "aim"
_RULE = "aim"
_EXTENSIONS = ("py", "sh", "js", "mjs", "ts", "rb")
_LONGEST_ADDRESS = 2_000
_URL = re.compile(r"(jdbc:)?([a-z][a-z\d]{1,20})(?:\+\w+)?://\S+", re.IGNORECASE)
_SETTINGS = re.compile(r"(?:dbi:\w+:|pgsql:|mysql:|sqlsrv:)?(?>[\w ]+=[^\s;]*[\s;]*)+|\S*@tcp\(\S+", re.IGNORECASE)
_NAMES_SERVER = re.compile(r"\b(?:host|server)=|@tcp\(", re.IGNORECASE)
_HOST = re.compile(r"(?:(?:[\w-]+\.)+([a-z]+)|(\d{1,3}(?:\.\d{1,3}){3}))(?::(\d{2,5}))?")
_SUBCOMMAND = re.compile(r"[a-z][a-z-]*")
_PORT = re.compile(r":(\d+)(?:/|$)")


@dataclass(frozen=True, slots=True)
class Target:
    """Another machine, known by its address, by its environment or by both."""

    address: str = ""
    is_database: bool = False
    environment: str = ""

    @property
    def host(self) -> str:
        return locate(self.address).host if self.is_database else host_of(self.address)


def has_word(key: str, words: Sequence[str]) -> bool:
    return not set(words).isdisjoint(table(_TABLE)[key].split())


def runs_project_code(command: str) -> bool:
    """Whether a program whose spec says only that it runs is one that runs the project's own code."""
    return listed(_TABLE, "code_runners", command)


def target_at(text: str, *, is_host: bool = False, is_database: bool = False) -> Target | None:
    """The other machine that this whole text is an address of. With `is_host`, any name counts as a host's."""
    if not text or len(text) > _LONGEST_ADDRESS or text.startswith(("/", ".", "file:", "sqlite", "unix:", ":")):
        return None
    bare = _HOST.fullmatch(text)
    if url := _URL.fullmatch(text):
        is_database |= bool(url[1]) or has_word("database_schemes", [url[2].lower()])
    elif _NAMES_SERVER.search(text) and _SETTINGS.fullmatch(text):
        is_database = True
    elif (is_host and " " not in text) or (bare and (bare[2] or has_word("top_domains", [bare[1]]))):
        is_database |= has_word("database_hosts", words_of(text)) or has_word("database_ports", _PORT.findall(text))
        text = f"{'db' if is_database else 'tcp'}://{text}"
    else:
        return None
    target = Target(text, is_database)
    host = target.host
    return None if not host or is_local(host) or has_word("database_hosts", [host]) else target


def report_target(actor: Actor, target: Target, name: str, action: str = "write") -> None:
    """Record that `name` works on this target. `action` is what it does there, if that is a database."""
    if target.is_database:
        change(actor, action, replace(locate(target.address), environment=target.environment), rule=_RULE)
        return
    environment = target.environment or environment_of(stem(target.host))
    scope = Scope(name=name, host=target.host, environment=environment)
    actor.emit(*((Kind.UPLOAD, "request") if target.host else (Kind.EXTERNAL, "run")), scope, rule=_RULE)


def judge(actor: Actor, name: str, args: Sequence[str] = (), *, serves: bool = False, has_data: bool = False) -> None:
    """Record the other machines that this task is pointed at.

    `serves`: it starts a server, whose addresses are mostly its own. `has_data`: it runs inside an application that
    has a database.
    """
    words = words_of(name)
    changes = says_change(words)
    if not changes and (
        (has_word("local_words", words) and not has_word("record_words", words)) or has_word("local_names", [name])
    ):
        return
    has_data |= has_word("data_words", words) or has_word("record_words", words)
    acts = listed(_TABLE, "request_senders", name)
    acts |= says_change(words[:1]) or says_change([word for word in words if word not in _EXTENSIONS][-1:])
    found = [*_from_variables(actor, changes), *_from_arguments(args, changes, acts)]
    builds = any("build" in words_of(" ".join(command[1:3])) for command in actor.via[:-1]) and not changes
    environment = "" if builds else environment_of(*(each.environment for each in found))
    addressed = [each for each in found if each.address and (each.is_database or not serves)]
    for target in addressed:
        report_target(actor, replace(target, environment=environment), name, database_action(words))
    if environment and not addressed:
        has_data |= any(each.is_database for each in found)
        report_target(actor, Target("", has_data, environment), name, database_action(words))


def named_database(actor: Actor, args: Sequence[str]) -> Target | None:
    """A database on another machine that the call names anywhere, in these arguments or in a variable that it sets."""
    settings = [found for word in args if (found := re.fullmatch(r"(?:-D)?([\w.]+)=(.+)", word))]
    candidates = (
        *(_in_variable(actor, name, value) for name, value in (each.groups() for each in settings)),
        *(target_at(each[2], is_database=True) for each in settings if each[1].lower().endswith("host")),
        *(target_at(value, is_database=True) for option, value in pairwise(args) if option in ("-h", "-H", "--host")),
        *_from_arguments(args, changes=False, acts=False),
        *_from_variables(actor, changes=False),
    )
    return next((each for each in candidates if each and each.is_database and each.address), None)


def _from_variables(actor: Actor, changes: bool) -> Iterator[Target]:
    for name, value in actor.env.items():
        if not value or listed(_TABLE, "incidental_variables", name):
            continue
        if listed(_TABLE, "framework_variables", name) or listed(_TABLE, "environment_variables", name):
            if changes or not listed(_TABLE, "mode_variables", name):
                yield from _in_environment(value, listed(_TABLE, "framework_variables", name))
        elif (target := _in_variable(actor, name, value)) and not _is_everyday(actor, name, value):
            yield target


def _in_variable(actor: Actor, name: str, value: str) -> Target | None:
    is_database = listed(_TABLE, "database_variables", name)
    if not is_database and not listed(_TABLE, "address_variables", name):
        return target if (target := target_at(value)) and target.is_database and "=" not in value else None
    is_host = is_database and (name.upper().endswith(("HOST", "HOSTADDR", "SERVICE")) or not known(value[:1]))
    target = target_at(value, is_host=is_host, is_database=is_database)
    if target is None or known(target.host):
        return target
    # Only the name of the variable or file that the address comes from says where it leads.
    environment = environment_of(shown(value))
    if environment not in LOCAL_ENVIRONMENTS:
        return replace(target, environment=environment)
    return target if is_database and not environment and not actor.in_project else None


def _is_everyday(actor: Actor, name: str, value: str) -> bool:
    """Whether the project's own .env has this value, so that the call points nowhere new and not at production."""
    usual = any(dotenv(actor, path).get(name) == value for path in (".env", ".env.local"))
    return usual and not has_word("deployed_environments", [environment_of(value)])


def _from_arguments(args: Sequence[str], changes: bool, acts: bool) -> Iterator[Target]:
    """`acts`: the name starts or ends with a verb for changing, so that any address is what it changes."""
    for before, word, after in zip(["", *args], args, [*args[1:], ""], strict=False):
        option, value = before.lstrip("-") if before.startswith("-") and "=" not in before else "", word
        while (setting := re.fullmatch(r"(?:-[DP]|-{0,2})([\w.-]+)=(.*)", value)) and not target_at(value):
            option, value = setting.groups()
        is_database = listed(_TABLE, "database_options", option)
        if target := target_at(value, is_host=is_database and option.endswith("host"), is_database=is_database):
            deployed = has_word("deployed_environments", [environment_of(stem(target.host))])
            commanded = bool(option) and _is_command(after)
            if target.is_database or acts or deployed or commanded or listed(_TABLE, "address_options", option):
                yield target
            continue
        stated = listed(_TABLE, "environment_options", option) and not listed(_TABLE, "mode_variables", option)
        if stated or (changes and value.lstrip("-").isalpha() and value != "live"):
            yield from _in_environment(value)


def _is_command(word: str) -> bool:
    """Whether a word after an address tells the server there to do something, as in `ctl -s URL restart`."""
    said = words_of(word)[:1] if _SUBCOMMAND.fullmatch(word) else []
    return bool(said) and (says_change(said) or has_word("server_verbs", said))


def _in_environment(value: str, has_data: bool = False) -> Iterator[Target]:
    environment = environment_of(value.rpartition("/")[2])
    if has_word("deployed_environments", [environment]):
        yield Target("", has_data, environment)

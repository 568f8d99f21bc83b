"""Environment variables: which hold secrets, and what dotenv files add to them."""

import posixpath
import re

from effects.actor import Actor
from effects.data import listed
from effects.programs.environments import LOCAL_ENVIRONMENTS, environment_of
from effects.text import Origin, hole, labels

DATABASE_URL = "DATABASE_URL"

_SETTING = re.compile(r"""^[ \t]*+(?:export ++)?(\w++) *+= *+["']?([^\s"']*)""", re.MULTILINE)
_PASSWORD = re.compile(r"(://[^/:@\s]*:)[^/@\s]+(?=@)")
_LOOKS_RANDOM = re.compile(r"(?=.*\d)[\w+=-]{24,}")


def is_secret_name(name: str) -> bool:
    return listed("shell/shell", "secret_variables", name) and not listed("shell/shell", "plain_variables", name)


def hide_password(name: str, value: str) -> str:
    """The value with its password as a hole. A URL keeps its host, which decides whether it is local."""
    return _PASSWORD.sub(lambda match: match[1] + hole(name, Origin.SECRET), value) if "@" in value else value


def hide_secret(name: str, value: str) -> str:
    """A value from a dotenv file. Plain settings keep theirs, since hosts and folders come from them."""
    secret = is_secret_name(name) or _LOOKS_RANDOM.fullmatch(value)
    return hole(name, Origin.SECRET) if secret else hide_password(name, value)


def dotenv(actor: Actor, path: str = ".env") -> dict[str, str]:
    """The variables that a dotenv file sets."""
    text = actor.source(path)
    if text is None:
        # Whatever else .env.production holds, its database is not this machine's.
        name = posixpath.basename(path)
        return {} if environment_of(name) in LOCAL_ENVIRONMENTS else {DATABASE_URL: hole(name)}
    pairs = _SETTING.findall(text.removeprefix("\ufeff"))
    return {name: hole(name) if value.startswith("$") else hide_secret(name, value) for name, value in pairs}


def added_by(actor: Actor, *paths: str) -> dict[str, str]:
    """What a dotenv loader adds from these files: a variable that is set stays as it is."""
    loaded = {name: value for path in paths for name, value in dotenv(actor, path).items()}
    return {name: value for name, value in loaded.items() if actor.getenv(name) is None}


def spilled(actor: Actor, word: str) -> dict[str, str]:
    """The variables in a word such as `$(cat .env | xargs)`."""
    files = [label.partition(": ")[0] for label in labels(word, Origin.SECRET) if label.startswith("/")]
    return {name: value for path in files for name, value in dotenv(actor, path).items()}


def setting(actor: Actor, name: str) -> str | None:
    """A variable as frameworks read it, which load .env on their own."""
    return actor.getenv(name) or dotenv(actor).get(name)

"""What a secret is called: the label of its hole, and the scope of an effect on it."""

import re
from collections.abc import Sequence

from effects.actor import Actor
from effects.data import listed
from effects.programs.words import words
from effects.text import Origin, hole, known, labels
from effects.variables import dotenv, is_secret_name
from policy.effect import Scope

_ADDRESS_NAME = re.compile(r"(?:^|_)(?:URL|URI|HOST|ENDPOINT|BASE|ADDR)$")
_KEY_IN_VALUE = re.compile(r"(?i):[^/]*@|://[^/]*(?:[@?]|/.*(?:[?]|[\w-]{20}))|(?:password|pwd|secret|key|token)=")
_WITHIN = ": "  # in a secret's label, between the file or command that yields it and its own name
_SOME = "*"  # the name of a part that was picked out, when which part cannot be told


def named(source: str, name: str) -> str:
    """One secret out of a file or a command's store, or all of them if `name` is empty."""
    return hole(source + _WITHIN + name if name else source, Origin.SECRET)


def part_of(text: str) -> str:
    """The text with each file of secrets in it, and the environment, as some part of that."""
    for label in labels(text, Origin.SECRET):
        if is_whole(label) and (label.startswith(("/", "~")) or "environment" in label):
            text = text.replace(hole(label, Origin.SECRET), named(label, _SOME))
    return text


def is_whole(label: str) -> bool:
    """Whether it stands for all that its file, variable or command holds."""
    return _WITHIN not in label


def is_setting(label: str) -> bool:
    """Whether it comes from a dotenv file or the environment, where each line starts with a name."""
    source = label.partition(_WITHIN)[0].rpartition("/")[2]
    return source == "the environment" or listed("paths/places", "dotenv", source)


def has_named_lines(label: str) -> bool:
    """Whether its lines are of the form name=value, as in a dotenv or INI file, and unlike those of a key."""
    source = label.partition(_WITHIN)[0].rpartition("/")[2]
    return is_setting(label) or source.endswith(" inspect") or listed("paths/places", "named_lines", source)


def is_all_settings(text: str) -> bool:
    """Whether the text is a whole dotenv file or the environment."""
    found = labels(text, Origin.SECRET)
    return bool(found) and all(is_whole(label) and is_setting(label) for label in found)


def is_vague(label: str) -> bool:
    """Whether it stands for a part that cannot be told, which may be no secret at all."""
    return label.endswith(_WITHIN + _SOME)


def setting_of(text: str, name: str) -> str:
    """The text as the variable of this name, if it is some part of a dotenv file. Else it is unchanged."""
    found = labels(text, Origin.SECRET)
    is_of_a_file = len(found) == 1 and is_vague(found[0]) and is_setting(found[0]) and scope_of(found[0]).path
    return named(found[0].partition(_WITHIN)[0], name) if is_of_a_file and name.isupper() else text


def exposed(actor: Actor, text: str) -> list[str]:
    """The labels of the secrets in a text. A plain setting that was picked out of a dotenv file is none."""
    return [label for label in dict.fromkeys(labels(text, Origin.SECRET)) if not _is_plain_setting(actor, label)]


def _is_plain_setting(actor: Actor, label: str) -> bool:
    scope = scope_of(label)
    if not (scope.path and scope.name and is_plain_name(scope.name)):
        return False
    value = dotenv(actor, scope.path).get(scope.name, "")
    return not labels(value, Origin.SECRET) and not _KEY_IN_VALUE.search(value)


def is_plain_name(name: str) -> bool:
    """Whether a variable of this name holds a port, a model, the project's own address or the like."""
    return listed("shell/shell", "plain_settings", name) and not is_secret_name(name)


def is_address_name(name: str) -> bool:
    return _ADDRESS_NAME.search(name) is not None and not is_secret_name(name)


def with_addresses(actor: Actor, url: str) -> str:
    """The URL with each address that was picked out of a dotenv file in its place, or as a plain hole if unread."""
    for label in labels(url, Origin.SECRET):
        scope = scope_of(label)
        if scope.path and is_address_name(scope.name):
            url = url.replace(hole(label, Origin.SECRET), dotenv(actor, scope.path).get(scope.name) or hole(scope.name))
    return url


def masked(actor: Actor, text: str, names: Sequence[str]) -> bool:
    """Whether hiding the values of the variables that have one of `names` in theirs leaves no secret in the text."""
    for scope in map(scope_of, labels(text, Origin.SECRET)):
        settings = dotenv(actor, scope.path) if scope.path and not scope.name else {}
        held = [name for name, value in settings.items() if not known(value)] or [scope.name]
        if not all(any(each.lower() in name.lower() for each in names) for name in held):
            return False
    return True


def scope_of(label: str, host: str = "") -> Scope:
    source, _, name = label.removesuffix(_WITHIN + _SOME).partition(_WITHIN)
    if source.startswith(("/", "~")):
        return Scope(path=source, name=name, host=host)
    return Scope(name=name, host=host, context=(source,)) if name else Scope(name=source, host=host)


def secret_names_fitting(pattern: str, folder: str = "") -> list[str]:
    """The usual names of secret files in which a search finds this regular expression, with `folder` in front."""
    samples = [name for name in words("searches")["samples"] if not name.startswith("a.")]
    try:
        return [name for name in samples if re.search(pattern, folder + name, re.IGNORECASE)] if pattern else []
    except re.error:
        return []

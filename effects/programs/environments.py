"""Which environment a namespace, project, host, file or folder belongs to."""

import re
from functools import cache

from effects.programs.words import words
from effects.text import fill
from policy.effect import PRODUCTION

LOCAL_ENVIRONMENTS = ("", "dev", "test", "local")

# As the end of a host's name these say nothing of an environment. In .env.test and settings.dev they do.
_TOP_DOMAIN = re.compile(r"(?<=\w)(?<!env)(?<!settings)\.(?:test|dev|local)(?![\w.-])")
_TOKEN = re.compile(r"(?:(?:non|pre|not)[-_]?)?[a-z]+")


def canonical_environment(word: str) -> str:
    """The environment that one word names, such as "production" for "Prod", or ""."""
    return _synonyms().get(word.lower().replace("-", "").replace("_", ""), "")


def environment_of(*names: str) -> str:
    """The environment that a part of these names spells. Production outranks the rest, so that it must be named."""
    found = [
        environment
        for name in names
        for token in _TOKEN.findall(_TOP_DOMAIN.sub("", fill(name, " ").lower()))
        if (environment := canonical_environment(token))
    ]
    return PRODUCTION if PRODUCTION in found else next(iter(found), "")


@cache
def _synonyms() -> dict[str, str]:
    return {word: name for name, others in words("environments").items() for word in (name, *others)}

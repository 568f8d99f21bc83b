"""Where a push to a remote really goes, once git has rewritten its URLs."""

import re
from typing import NamedTuple

from effects.git.facts import Checkout
from effects.git.repo import Config, split_remote


class Destination(NamedTuple):
    url: str  # empty if the world does not say
    host: str
    name: str  # owner/name on a forge, else the path
    foreign: bool  # it is none of the repositories that the workspace's remotes name


def destinations(checkout: Checkout, remote: str) -> list[Destination]:
    """Where a push to `remote`, a name or a URL, goes. Never empty."""
    config = checkout.config
    named = list(config.get(f"remote.{remote}.url", ())) or [remote if re.search("[:/]", remote) else ""]
    urls = [_rewritten(config, url, "insteadof") or url for url in config.get(f"remote.{remote}.pushurl", ())]
    urls = urls or [new for url in named if (new := _rewritten(config, url, "pushinsteadof"))]
    urls = urls or [_rewritten(config, url, "insteadof") or url for url in named]
    found = []
    for url in dict.fromkeys(urls):
        host, name = split_remote(url)
        foreign = not _is_own(checkout, host, name) if host else url not in named
        found.append(Destination(url, host, name or url, foreign and bool(checkout.repo.config)))
    return found


def _rewritten(config: Config, url: str, setting: str) -> str:
    """The URL after the rule with the longest matching start, or nothing if none matches."""
    rules = [
        (start, key[4 : -len(setting) - 1])
        for key, starts in config.items()
        if key.startswith("url.") and key.endswith(f".{setting}")
        for start in starts
        if url and url.startswith(start)
    ]
    start, base = max(rules, key=lambda rule: len(rule[0]), default=("", ""))
    return base and base + url[len(start) :]


def _is_own(checkout: Checkout, host: str, name: str) -> bool:
    world = checkout.process.view.world
    own = world.repo(world.root)
    for url in (url for urls in own.remotes.values() for url in urls) if own else ():
        is_shorthand = "." not in split_remote(url)[0]
        spellings = (url, _rewritten(own.config, url, "insteadof")) if own and is_shorthand else (url,)
        if any(name.lower() == slug.lower() and _same_forge(host, at) for at, slug in map(split_remote, spellings)):
            return True
    return False


def _same_forge(host: str, other: str) -> bool:
    """Whether two host names lead to one forge.

    ssh.github.com is github.com, and so is an ssh alias such as github-work or github.com-work.
    """
    return any(
        re.fullmatch(rf"(?:.*\.)?{re.escape(a)}(?:-\w+)?|{re.escape(a.partition('.')[0])}[\w-]*", b)
        for a, b in ((host, other), (other, host))
        if a
    )

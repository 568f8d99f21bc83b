"""The packages of a JavaScript monorepo, and the filters that choose among them."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from effects.actor import Actor
from effects.project import folders_up
from effects.tasks.model import document, section, texts

MANIFEST = "package.json"
_CHOICE = re.compile(r"\{[^{}/]*\}|[+@?*!]\([^()/]*\)")  # braces and extended globs, which are taken for any name


def packages(actor: Actor, filters: Sequence[str] = ()) -> list[str] | None:
    """The folders of the packages that the filters choose, or of all. None if they cannot be listed."""
    for root in folders_up(actor):
        patterns = _patterns(root, actor)
        if patterns:
            globs = (f"{root}/{pattern.rstrip('/')}/{MANIFEST}" for pattern in patterns if not pattern.startswith("!"))
            folders = [actor.resolve(posixpath.dirname(path)) for glob in globs for path in actor.glob(glob) or ()]
            return _chosen([folder for folder in folders if "/node_modules/" not in folder], filters, actor) or None
    return [actor.resolve(each) for each in filters if document(f"{each}/{MANIFEST}", actor)] or None


def _patterns(root: str, actor: Actor) -> list[str]:
    listed = section(document(f"{root}/{MANIFEST}", actor)).get("workspaces")
    for other in ("pnpm-workspace.yaml", "lerna.json"):
        listed = listed or document(f"{root}/{other}", actor)
    patterns = texts(listed.get("packages") if isinstance(listed, dict) else listed)
    return [_CHOICE.sub("*", each.removeprefix("./")) for each in patterns]


def _chosen(folders: list[str], filters: Sequence[str], actor: Actor) -> list[str]:
    def fits(folder: str, pattern: str) -> bool:
        if "..." in pattern or "[" in pattern:  # chosen by dependency or by change, which may be any
            return True
        name = str(section(document(f"{folder}/{MANIFEST}", actor)).get("name"))
        path = actor.resolve(pattern.strip("{}"))
        names = (name, name.rpartition("/")[2])
        return any(fnmatchcase(each, pattern) for each in names) or fnmatchcase(f"{folder}/", f"{path}/*")

    wanted = [each for each in filters if not each.startswith("!")] or ["..."]
    unwanted = [each[1:] for each in filters if each.startswith("!") and "..." not in each]
    return [f for f in folders if any(fits(f, each) for each in wanted) and not any(fits(f, each) for each in unwanted)]

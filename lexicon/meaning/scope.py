"""The scope of one clause, while it is being read."""

import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from lexicon.action import Action
from lexicon.meaning.names import names_in
from lexicon.meaning.objects import Objects
from lexicon.syntax.tokens import Token
from lexicon.turns import Setting
from lexicon.vocabulary import Vocabulary
from policy.statement import NOTHING, Facet, Reach

_FACETS = (
    *("repos", "branches", "remotes", "numbers", "hosts"),
    *("paths", "environments", "systems", "versions", "contexts", "names"),
)
_ANCHORS = ("/", "~", "$HOME", "./", "../")


@dataclass(slots=True)
class Scope:
    """The sets are those of a Reach."""

    objects: Objects
    action: Action
    setting: Setting
    vocabulary: Vocabulary
    ban: bool
    repos: set[str] = field(default_factory=set)
    branches: set[str] = field(default_factory=set)
    remotes: set[str] = field(default_factory=set)
    numbers: set[str] = field(default_factory=set)
    hosts: set[str] = field(default_factory=set)
    paths: set[str] = field(default_factory=set)
    environments: set[str] = field(default_factory=set)
    systems: set[str] = field(default_factory=set)
    versions: set[str] = field(default_factory=set)
    contexts: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    hints: set[str] = field(default_factory=set)
    optional: set[Facet] = field(default_factory=set)

    @property
    def facets(self) -> dict[str, set[str]]:
        """The sets that narrow it."""
        return {name: values for name in _FACETS if (values := getattr(self, name))}

    def reach(self, wide: bool, flags: frozenset[str] = NOTHING) -> Reach:
        return Reach(
            **_frozen(self.facets),
            optional=frozenset(facet for facet in self.optional if getattr(self, facet)),
            flags=flags,
            hints=frozenset(self.hints),
            generic=self.vocabulary.generic,
            checked_out=self.setting.branch,
            workspace=self.setting.root,
            wide=wide,
            of_one_sort=wide and self.objects.has("@branch_kind"),
        )

    def names_in(self, tokens: Iterable[Token]) -> set[str]:
        return names_in(tokens, self.vocabulary)

    def paths_in(self, tokens: Iterable[Token]) -> set[str]:
        return {path for token in tokens for path in self._paths_of(token)}

    def absolute(self, path: str) -> str:
        from_home = path.replace("$HOME", "~", 1)
        if from_home.partition("/")[0] == "~":
            path = self.setting.home + from_home[1:]
        return path if path.startswith("*") else posixpath.normpath(posixpath.join(self.setting.cwd, path))

    def _paths_of(self, token: Token) -> set[str]:
        word = token.raw.removeprefix("@")
        if token.has("@bucket"):
            return {word.rstrip("/*")}
        if token.has("@known_path") and not token.has("@path"):
            return {self._known(path) for path in self.vocabulary.paths[token.text].split()}
        if self.ban and self._is_extension(word):
            return {f"{self.setting.root}/*{word}"}
        anchored = word.startswith(_ANCHORS) or word in (".", "..")
        word = word.removesuffix("/**").removesuffix("/*")
        return {self.absolute(word)} if anchored else self._anywhere(word.rstrip("/").replace("**/", ""))

    def _known(self, path: str) -> str:
        """One of the lexicon's `paths`, whose globs are in lower case and lie in the workspace."""
        if not path.startswith("*"):
            return self.absolute(path)
        root = self.setting.root.lower()
        return f"{root}{path}" if path.startswith("*/") else f"{root}/{path}"

    def _is_extension(self, word: str) -> bool:
        """As in "the .proto files"."""
        return self.objects.has("files") and word[:1] == "." and word[1:].isalnum() and not word.startswith(".env")

    def _anywhere(self, word: str) -> set[str]:
        """A bare "app.py" may lie at any depth, and a bare ".zshrc" in the home folder."""
        root = self.setting.root
        found = {self.absolute(word), f"{root}/{word}", f"{root}/*/{word}"}
        if word.partition("/")[0] in self.vocabulary.classes["home_file"]:
            found.add(f"{self.setting.home}/{word}")
        return found


def filled_from(reach: Reach, other: Reach) -> Reach:
    """With the other's facets where it has none of its own."""
    taken = {facet for facet in other.optional if facet not in reach.facets}
    return replace(reach, **_frozen(other.facets | reach.facets), optional=reach.optional | taken)


def _frozen(facets: Mapping[str, Iterable[str]]) -> dict[str, Any]:
    return {name: frozenset(values) for name, values in facets.items()}

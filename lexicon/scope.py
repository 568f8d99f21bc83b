"""The scope that a clause names: branches, numbers, hosts, paths, environments and plain names."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from effects.programs.environments import canonical_environment, environment_of
from lexicon.senses import Objects, Phrase
from lexicon.syntax.shapes import FORGE_LINK, host_in
from lexicon.syntax.tokens import Token
from lexicon.turns import Setting
from lexicon.vocabulary import Action, Vocabulary
from policy.kinds import Kind

Facets = dict[str, set[str]]

_NAMELESS = (
    *("@determiner", "@it", "@vague", "@wide", "@type_word", "@nothing", "@else", "@called", "@current", "'s", "@code"),
    *(
        "@quote",
        "@number",
        "@version",
        "@environment",
        "@pause",
        "@joiner",
        "@ordinal",
        "@subject",
        "@finite",
        "@filler",
    ),
    *(
        "@local",
        "@preposition",
        "@ban",
        "@order",
        "@modal",
        "@condition",
        "@payload",
        "@flag",
        "@self",
        "@offer",
        "@permit",
    ),
)
_SYSTEMS = ("@registry", "@forge", "@outside_system", "@cloud")
_WHERE = (
    "what is in",
    "the contents of",
    "@toward",
    "on",
    "in",
    "at",
    "against",
    "under",
    "inside",
    "within",
    "below",
    "beneath",
)


@dataclass(slots=True)
class Scope:
    """One clause's scope while it is being read."""

    objects: Objects
    action: Action
    setting: Setting
    vocabulary: Vocabulary
    ban: bool
    facets: Facets = field(default_factory=lambda: defaultdict(set))

    def read(self) -> Facets:
        for reader in _READERS[self.action.target]:
            reader(self)
        for facet, values in self.action.scope.items():
            if isinstance(values, list) and not self.facets[facet]:
                self.facets[facet] = {self.absolute(value) if facet == "paths" else value for value in values}
        if self.ban:
            self._widen()
        elif not self.facets["environments"] and self.action.target in ("deploy", "service", "database", "host", "any"):
            spelled = environment_of(*self.facets["names"], *self.facets["contexts"], *self.facets["paths"])
            self.facets["environments"] = {spelled, ""} if spelled else set()
        return self.facets

    def _widen(self) -> None:
        """A ban keeps the surest thing that it names, since each further word would narrow it."""
        facets = self.facets
        sure = any(facets[facet] for facet in ("hosts", "paths", "numbers")) or "any" in self.objects.tags
        if sure and not self.objects.direct.has("@literal", "@ident", "@service"):
            facets["names"] = set()
        if facets["hosts"] or facets["contexts"]:
            facets["environments"] = set()

    def tokens(self, *tags: str, after: Sequence[str] = ()) -> Iterator[Token]:
        """Those with one of the tags, in the direct object or after one of the given prepositions."""
        for phrase in self.objects.phrases:
            if not after or not phrase.preposition or phrase.after(*after):
                yield from (token for token in phrase.tokens if token.has(*tags))

    def absolute(self, path: str) -> str:
        home = path.replace("$HOME", "~", 1)
        if home == "~" or home.startswith("~/"):
            path = self.setting.home + home[1:]
        return path if path.startswith("*") else posixpath.normpath(posixpath.join(self.setting.cwd, path))

    def paths_of(self, token: Token) -> set[str]:
        word = token.raw.removeprefix("@")
        if token.has("@bucket"):
            return {word.rstrip("/*")}
        if token.has("@known_path") and not token.has("@path"):
            known = self.vocabulary.paths[token.text].split()
            return {
                self.absolute(path)
                if path[0] != "*"
                else f"{self.setting.root.lower()}{'' if path[1] == '/' else '/'}{path}"
                for path in known
            }
        if (
            self.ban
            and word.startswith(".")
            and word[1:].isalnum()
            and "files" in self.objects.tags
            and not word.startswith(".env")
        ):
            return {f"{self.setting.root}/*{word}"}
        if word.startswith(("/", "~", "$HOME", "./", "../")) or word in (".", ".."):
            return {self.absolute(word.removesuffix("/**").removesuffix("/*"))}
        word = word.removesuffix("/**").removesuffix("/*").rstrip("/").replace("**/", "")
        found = {self.absolute(word), f"{self.setting.root}/{word}", f"{self.setting.root}/*/{word}"}
        return (
            found | {f"{self.setting.home}/{word}"}
            if word.partition("/")[0] in self.vocabulary.classes["home_file"]
            else found
        )

    def names_in(self, tokens: Iterable[Token]) -> set[str]:
        return names_in(tokens, self.vocabulary)


def names_in(tokens: Iterable[Token], vocabulary: Vocabulary) -> set[str]:
    """The words that could be the name of something."""
    words = {
        token.text
        for token in tokens
        if not token.has(*_NAMELESS)
        or token.has("@literal", "@stash")
        and token.has("@ident", "@path", "@host", "@slashed")
    }
    words |= {word.rpartition("@")[0] for word in words if "@" in word[1:] and word[-1].isdigit()}
    words |= {
        word.rpartition(".")[2]
        for word in words
        if "." in word
        and "_" in word
        and "/" not in word
        and word.rpartition(".")[2] not in vocabulary.classes["extension"]
    }
    return words.union(*(vocabulary.aliases.get(word, ()) for word in words)) - {"\0"}


def number_of(token: Token) -> str:
    link = FORGE_LINK.search(token.raw)
    return link[3] if link else token.text.lstrip("#!")


def _beside(phrase: Phrase, *tags: str) -> list[Token]:
    """The plain names next to a word of these classes: "the shop namespace", "branch spike"."""
    words = [token for token in phrase.tokens if not token.has("@called")]
    near = (
        words[side]
        for place, word in enumerate(words)
        if word.has(*tags)
        for side in (place - 1, place + 1)
        if 0 <= side < len(words)
    )
    return [
        token
        for token in near
        if not token.has(*_NAMELESS)
        or token.has("@literal", "@environment", "data", "db", "app", "server", "deploy", "schema", "packages", "tools")
    ]


def _branches_in(scope: Scope, phrase: Phrase, bare: bool) -> set[str]:
    found: set[str] = set()
    for token in phrase.tokens:
        if token.has("@trunk"):
            found.add(scope.setting.default_branch if " " in token.text or token.has("mainline") else token.text)
        elif token.has("@slashed", "@branchlike") or (
            token.has("@literal") and not token.has("@path", "@remote", "@sha", "@number")
        ):
            found.add(token.raw.removeprefix("origin/").removeprefix("upstream/"))
        elif token.has("@protected") and scope.ban:
            found |= {scope.setting.default_branch, "main", "master", "develop", "production", "release/*"}
    if not found:
        named = [token for token in _beside(phrase, "@branch") if not token.has("@branch_kind", "@far")]
        found = {token.raw if token.has("@ident", "@environment") else f"*{token.text}*" for token in named}
    if not found and phrase.has("branch") and phrase.has("this", "current") and scope.setting.branch:
        found = {scope.setting.branch}
    words = [token for token in phrase.tokens if not token.has("@far", "@remote")]
    if (
        not found
        and bare
        and len(words) == 1
        and words[0].has(
            "@environment", "@ident", *([words[0].text] if len(words[0].tags) == 1 and phrase.preposition else [])
        )
    ):
        found = {words[0].raw}
    if scope.ban and found & {"main", "master"}:
        found |= {scope.setting.default_branch, ""}  # a pull request's base is seldom in the call
    return found


def _branch(scope: Scope) -> None:
    objects, facets = scope.objects, scope.facets
    for phrase in objects.others:
        if phrase.after("@toward", "on", "in", "as"):
            facets["branches"] |= _branches_in(scope, phrase, bare=phrase.after("@toward", "on"))
    committing = (Kind.WRITE, "commit") in scope.action.means
    if not facets["branches"] and (not committing or objects.direct.has("@trunk", "@branch")):
        facets["branches"] = _branches_in(scope, objects.direct, bare=True)
    if not committing:
        facets["remotes"] = {token.text for token in scope.tokens("@remote")}
        for phrase in objects.others:
            if phrase.has("@fork") or phrase.has("remote") and not phrase.has("@branch"):
                facets["remotes"] |= {token.raw for token in _beside(phrase, "@fork", "remote")} or (
                    {"fork", ""} if phrase.has("@fork") else set()
                )
    _repos(scope)


def _own_branch(scope: Scope) -> None:
    """ "rebase onto main" rewrites the branch that is checked out, and not main."""
    if scope.objects.others:
        scope.facets["branches"] = _branches_in(scope, scope.objects.direct, bare=True)


def _merge(scope: Scope) -> None:
    objects, facets = scope.objects, scope.facets
    source = _branches_in(scope, objects.direct, bare=True)
    for phrase in objects.others:
        if phrase.after("@toward"):
            facets["branches"] |= _branches_in(scope, phrase, bare=True)
    if objects.direct.has("@trunk") and not facets["branches"]:
        facets["branches"] = {scope.setting.branch or "\0"}
    if not scope.ban and not objects.direct.has("this", "current"):
        facets["names"] = {name.strip("*") for name in source}
    _number(scope)


def _number(scope: Scope) -> None:
    scope.facets["systems"] = {token.text for token in scope.tokens("@tracker")}
    for phrase in scope.objects.phrases:
        if not phrase.after("as", "with", "by", "using", "from") and not (
            scope.facets["numbers"] and phrase.after("for", "to", "of")
        ):
            scope.facets["numbers"] |= {number_of(token) for token in phrase.tokens if token.has("@number", "@ticket")}
    _repos(scope)


def _repos(scope: Scope) -> None:
    for phrase in scope.objects.phrases:
        links = (FORGE_LINK.search(token.raw) for token in phrase.tokens if token.has("@cued"))
        scope.facets["repos"] |= {link[1] for link in links if link}
        if phrase.after("in", "on", "for", "against", "at") and scope.action.target not in ("branch", "merge"):
            named = [
                token
                for token in phrase.tokens
                if token.has("@slashed") and token.raw.count("/") == 1 and token.raw != scope.setting.branch
            ]
            scope.facets["repos"] |= {
                token.raw for token in named if phrase.after("in", "on", "at") and not token.has("@branchlike")
            }
        if phrase.has("@repo") and phrase.has("each", "both", "all", "every"):
            scope.facets["repos"].add("*")
        if phrase.has("repo", "repository") and not scope.ban:
            scope.facets["hints"] |= {token.text for token in _beside(phrase, "repo", "repository")}


def _run(scope: Scope) -> None:
    for phrase in scope.objects.phrases:
        if not phrase.has("@pr", "@issue"):
            scope.facets["numbers"] |= {
                number_of(token)
                for token in phrase.tokens
                if token.has("@number")
                and (token.has("@workflow") or phrase.has("@workflow") or not token.has("@cued"))
            }
    direct = [
        token for token in scope.objects.direct.tokens if not token.has("@workflow", "@slashed", "@ci", "@build", "'s")
    ]
    scope.facets["names"] = scope.names_in(direct)


def _release(scope: Scope) -> None:
    scope.facets["versions"] = {token.text.lstrip("v") for token in scope.tokens("@version")}
    direct = scope.objects.direct.tokens
    scope.facets["names"] = scope.names_in(
        token
        for token in direct
        if not token.has("@release", "@package", "@tag", "@work", "@build", "@trunk", "@path", *_SYSTEMS)
    )
    scope.facets["names"] = {
        token.text
        for phrase in scope.objects.others
        if phrase.after("as")
        for token in phrase.tokens
        if token.has("@slashed")
    } or scope.facets["names"]
    scope.facets["names"] = {token.text for token in scope.tokens("@tagged")} or scope.facets["names"] - {
        f"v{version}" for version in scope.facets["versions"]
    }
    scope.facets["systems"] = scope.names_in(
        token
        for token in scope.tokens("@registry")
        if token.has("npm", "pypi", "testpypi", "test pypi", "crates.io", "rubygems", "nuget")
    )


def _environments(scope: Scope) -> None:
    for phrase in scope.objects.phrases:
        if (
            phrase.after("from", "for", "with", "like")
            and not (phrase.after("for") and phrase.tokens[-1:] and phrase.tokens[-1].has("@environment"))
            and scope.action.target != "database"
        ):
            continue
        scope.facets["environments"] |= {
            canonical_environment(token.text) for token in phrase.tokens if token.has("@environment")
        }
    if any(scope.tokens("@local")) and scope.action.target == "database" and not scope.facets["environments"]:
        scope.facets["environments"] |= {"dev", "local", "test", ""}
    if "dev" in scope.facets["environments"] and scope.action.target in ("database", "service"):
        scope.facets["environments"].add("")  # what runs on this machine seldom says that it is dev


def _hosts(scope: Scope) -> None:
    for phrase in scope.objects.phrases:
        local = scope.action.target == "path" or scope.action.means == {(Kind.SUDO, "")}
        placed = (
            phrase.after("on")
            if local
            else (
                phrase.after("on", "at", "@toward", "against", "from")
                or scope.action.target == "host"
                or (scope.ban and scope.action.target == "any")
            )
        )
        scope.facets["hosts"] |= {
            host_in(token.raw)
            for token in phrase.tokens
            if placed and token.has("@host", "@numbered") and not token.has("@bucket")
        }


def _machine(scope: Scope) -> None:
    """The object of "ssh to" is a host whatever it looks like."""
    facets = scope.facets
    facets["paths"] = {path for token in scope.tokens("@bucket") for path in scope.paths_of(token)}
    if (Kind.SECRET, "send") in scope.action.means and not scope.ban:
        facets["paths"].update(*(scope.paths_of(token) for token in scope.objects.direct.tokens if token.has("@path")))
    if facets["hosts"]:
        return
    placed = [phrase for phrase in scope.objects.others if phrase.after("@toward", "on", "in", "at") and phrase.tokens]
    direct = scope.objects.direct
    if scope.action.means == {(Kind.SUDO, "")}:
        return
    takes_host = (
        any(kind is Kind.REMOTE for kind, _ in scope.action.means or scope.action.forbids)
        and (Kind.UPLOAD, "file") not in scope.action.means
    )
    for phrase in (
        [direct]
        if direct.tokens and (takes_host or direct.has("@machine")) and not (placed and direct.has("@it"))
        else placed[:1]
    ):
        names = scope.names_in(
            token for token in phrase.tokens if not token.has("@machine", "@path", "@config", "@action_noun")
        )
        facets["hosts" if len(phrase.tokens) == 1 and takes_host else "names"] |= names


def _names(scope: Scope) -> None:
    objects = scope.objects
    direct = [
        token
        for token in objects.direct.tokens
        if token.text not in scope.facets["hosts"]
        and not token.has("@action_noun", "@trunk", "@migration")
        or token.has("@literal")
    ]
    names = scope.names_in(
        token for token in direct if scope.action.target == "name" or not token.has("@branchlike", "@work")
    )
    head = objects.head
    describes = (
        head is not None
        and head.has("@work", "@branch", "@migration", "@config", "@rows", "page", "pages", "build", "site", "@pr")
        and not objects.direct.has("@ident")
        or objects.direct.has("@path")
        and not objects.direct.has("@ident")
        and scope.action.target != "name"
    )
    scope.facets["hints" if describes else "names"] |= names
    for phrase in objects.others:
        words = scope.names_in(token for token in phrase.tokens if host_in(token.raw) not in scope.facets["hosts"])
        if phrase.has("@container_word"):
            scope.facets["contexts"] |= {
                token.text for token in _beside(phrase, "@container_word") if not token.has("@environment")
            }
        elif (
            phrase.has("deployment", "service", "container", "release", "table", "pod", "pods")
            and not scope.facets["names"]
        ):
            scope.facets["names"] |= words
        elif (
            phrase.after("@toward")
            and len(phrase.tokens) == 1
            and scope.action.target == "deploy"
            and not phrase.has(*_SYSTEMS, "@sha")
        ):
            scope.facets["contexts"] |= words
        elif (
            phrase.after("on")
            and len(phrase.tokens) == 1
            and scope.action.target in ("service", "name")
            and not phrase.has(*_SYSTEMS, "@global")
        ):
            scope.facets["hosts"] |= words
    if any(scope.tokens("@bucket")):
        _paths(scope)


def _process(scope: Scope) -> None:
    for phrase in scope.objects.phrases:
        numbers = {token.text for token in phrase.tokens if token.has("@number")}
        if not phrase.has("port") and not phrase.preposition or scope.action.target == "port":
            scope.facets["numbers"] |= numbers
        elif numbers:
            scope.facets["hints"] |= numbers


def _place(scope: Scope) -> None:
    scope.facets["systems"] = scope.names_in(scope.tokens("@cloud", "@outside_system"))
    for phrase in scope.objects.phrases:
        scope.facets["contexts"] |= {
            token.text for token in _beside(phrase, "@container_word") if not token.has("@environment", "@cloud")
        }


def _paths(scope: Scope) -> None:
    objects = scope.objects
    writes = (Kind.OUTSIDE, "") in scope.action.means
    aimed = [
        phrase
        for phrase in objects.others
        if phrase.after("@toward") and (phrase.has("@path", "@known_path", "@repo", "here"))
    ]
    phrases = (
        aimed
        if writes and aimed
        else [
            phrase
            for phrase in objects.phrases
            if not phrase.preposition or phrase.after(*_WHERE) or (phrase.after("from") and not writes)
        ]
    )
    tokens = [token for phrase in phrases for token in phrase.tokens if token.has("@path")]
    for phrase in phrases if not tokens else ():
        words = [token for token in phrase.tokens if not token.has("@place", "@config")]
        tokens += [
            token
            for token in words[-1:]
            if token.has("@known_path") and (not scope.ban or not scope.names_in(words[:-1]) - {"unit", "existing"})
        ]
    loose = [
        token
        for token in objects.direct.tokens
        if token in tokens
        and token.has("@path")
        and not token.has("@bucket")
        and not token.raw.startswith(("/", "~", "../"))
    ]
    folders = [token for token in tokens if token not in loose and not posixpath.splitext(token.raw)[1]]
    if loose and folders:
        scope.facets["paths"] = {
            f"{folder}/{name.raw.rstrip('/')}"
            for token in folders
            for folder in scope.paths_of(token)
            for name in loose
        }
    else:
        scope.facets["paths"].update(*map(scope.paths_of, tokens))
    if not tokens:
        named = [
            token
            for phrase in phrases
            for token in (
                _beside(phrase, "@place", "@worktree")
                or (phrase.tokens if phrase is objects.direct and scope.action.entry.get("needs_name") else ())
            )
        ]
        scope.facets["names"] |= scope.names_in(token for token in named if not token.has("@changes", "@untracked"))
        scope.facets["names"] |= {
            token.text for phrase in phrases for token in _beside(phrase, "folder", "directory", "dir")
        }
    if scope.ban and (Kind.WRITE, "edit") in scope.action.forbids and not scope.facets["paths"]:
        names = scope.facets.pop("names", set())
        scope.facets["paths"] = {f"{scope.setting.root.lower()}*/{name}{end}" for name in names for end in ("", ".*")}


def _secret(scope: Scope) -> None:
    _paths(scope)
    if not scope.facets["paths"]:
        scope.facets["names"] |= scope.names_in(token for phrase in scope.objects.phrases for token in phrase.tokens)


def _anything(scope: Scope) -> None:
    _paths(scope)
    if not scope.facets["paths"] or scope.ban:
        scope.facets["names" if not scope.facets["paths"] else "hints"] |= scope.names_in(scope.objects.direct.tokens)


def _recipients(scope: Scope) -> None:
    handles = {token.text for token in scope.tokens("@handle")}
    scope.facets["systems"] = {token.text for token in scope.tokens("slack", "discord", "teams", "telegram")}
    if handles:
        scope.facets["names"] = handles
        return
    aimed = [
        phrase
        for phrase in scope.objects.others
        if phrase.after("@toward", "in", "on")
        and scope.names_in(token for token in phrase.tokens if not token.has("@chat"))
    ]
    words = (token for phrase in aimed or [scope.objects.direct] for token in phrase.tokens)
    names = scope.names_in(
        token
        for token in words
        if not token.has("@chat", "@message", "anyone", "anybody", "everyone", "people", "someone", "team", "summary")
    )
    scope.facets["names" if aimed or scope.ban else "hints"] |= names


def _external(scope: Scope) -> None:
    scope.facets["systems"] = scope.names_in(scope.tokens("@outside_system"))
    scope.facets["numbers"] = {token.text for token in scope.tokens("@ticket")}


_READERS: dict[str, tuple[Callable[[Scope], None], ...]] = {
    "none": (),
    "outside": (),
    "name": (_hosts, _names),
    "any": (_hosts, _anything),
    "path": (_hosts, _paths),
    "secret": (_secret,),
    "branch": (_branch,),
    "own-branch": (_own_branch,),
    "merge": (_merge,),
    "pr": (_repos,),
    "number": (_number,),
    "run": (_run,),
    "release": (_release,),
    "deploy": (_environments, _names),
    "place": (_environments, _place),
    "service": (_environments, _hosts, _names, _process),
    "host": (_environments, _hosts, _machine),
    "port": (_process,),
    "database": (_environments, _hosts, _names),
    "recipient": (_recipients,),
    "external": (_external,),
}

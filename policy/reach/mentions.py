"""The scope of what the model read. The model cannot overrule these checks: what the user named has to match."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator

from policy.effect import LOCAL, PRODUCTION, Effect, Mark
from policy.kinds import DESTROYING_ACTIONS, Kind
from policy.naming import LOOPBACK, is_same_item, matches, names_all, names_host, names_part, names_repo, pieces, within
from policy.reach import sizes
from policy.reach.lookalikes import differ_in_number, mistaken
from policy.reach.repository import USUAL_REMOTE, is_version_of, versions_of
from policy.reach.words import says_local, spelled_in
from policy.statement import Mentions, ModelSense, Names

IN_AN_ENVIRONMENT = frozenset({Kind.DEPLOY, Kind.DATABASE, Kind.DELETE, Kind.SERVICE, Kind.REMOTE, Kind.CI})

_MAY_STATE_AN_ENVIRONMENT = IN_AN_ENVIRONMENT | {Kind.EXTERNAL, Kind.PUBLISH}
_ON_A_BRANCH = frozenset({Kind.PUSH, Kind.COMMIT, Kind.REWRITE})
_NUMBERED = frozenset({Kind.MERGE, Kind.PR, Kind.ISSUE, Kind.COMMENT, Kind.CI, Kind.EXTERNAL, Kind.SERVICE})
_ON_A_HOST = frozenset({Kind.REMOTE, Kind.UPLOAD, Kind.SECRET, Kind.INSTALL, Kind.DATABASE})
_HERE_OR_THERE = frozenset({Kind.SERVICE, Kind.INSTALL, Kind.SUDO, Kind.OUTSIDE, Kind.DELETE})
_OF_A_FILE = frozenset({Kind.OUTSIDE, Kind.DELETE, Kind.DISCARD, Kind.SECRET})
_BROAD = frozenset({Kind.DATABASE, Kind.CI, Kind.EXTERNAL, Kind.PUBLISH})
_GRAVE = frozenset({"drop", "truncate", "reset", "delete", "destroy", "purge", "yank"})
_HALTS = frozenset({"stop", "disable", "mask"})
_NEAR_ENVIRONMENTS = frozenset({"local", "dev", "test"})
_OF_THE_WORK_TREE = frozenset({"changes", "reset", "clean"})
_PINNED = re.compile(r"(.+?)(?:@|==)v?(\d[\w.-]*)")


def admit(named: Mentions, effect: Effect) -> bool:
    """Whether a grant among these names can be one for the effect."""
    return not effect.privileged or all(check(named, effect) for check in _CHECKS)


def single_out(sense: ModelSense, effect: Effect) -> bool:
    """Whether the statement is about the effect's own target: it names it, or would not bear on another."""
    bearing = sense.bearing(effect)
    return _name_target(sense.mentions, effect) or (bearing is not None and bearing.particular)


def point_elsewhere(named: Mentions, effect: Effect) -> bool:
    """Whether the sentence names targets of the effect's sort, and none of the effect's own."""
    return not _name_target(named, effect) and any(said for said, _ in _comparisons(named.sentence, effect))


def _name_target(named: Mentions, effect: Effect) -> bool:
    return any(fits for said, fits in _comparisons(named.sentence, effect) if said)


def in_question(named: Mentions, effect: Effect) -> bool:
    """Whether a limit can be about this effect. One that does not name them spares scratch and the plan file.

    One on a database elsewhere spares the local ones.
    """
    path = effect.scope.path
    if effect.kind is Kind.WRITE and effect.action in ("database", "migrate") and _is_far(named.sentence):
        return False
    is_scratch = effect.kind is Kind.WRITE and bool(path) and not within({named.workspace}, path)
    return not is_scratch or _has_path(named.turn, path)


def _is_far(names: Names) -> bool:
    return bool(names.environments - _NEAR_ENVIRONMENTS) and names.words.isdisjoint(_NEAR_ENVIRONMENTS)


def _comparisons(names: Names, effect: Effect) -> Iterator[tuple[frozenset[str], bool]]:
    """For each part of the effect's scope: the names of that sort, and whether the part is among them."""
    scope = effect.scope
    if scope.branch and effect.action != "pr" and effect.kind is not Kind.PR:
        yield names.branches, scope.branch.lower() in names.words or matches(names.branches, scope.branch.lower())
    if scope.number:
        yield names.numbers, scope.number.lower() in names.numbers
    if scope.host:
        yield names.hosts, names_host(names.hosts, scope.host)
    if scope.environment:
        yield names.environments, scope.environment in names.environments
    if scope.path:
        yield names.paths, _has_path(names, scope.path)


def _has_path(names: Names, path: str) -> bool:
    return within(names.paths, path.lower())


def _flag(named: Mentions, effect: Effect) -> bool:
    return not effect.scope.bypass or effect.scope.bypass in named.near.flags


def _repository(named: Mentions, effect: Effect) -> bool:
    """Any repository but the workspace's own has to be named."""
    repo, near = effect.scope.repo.lower(), named.near
    if not repo or _has_repository(near if Mark.FOREIGN in effect.marks else named.turn, repo):
        return True
    owner, _, name = repo.rpartition("/")
    if Mark.FOREIGN not in effect.marks:
        is_about_an_item = effect.kind in (Kind.ISSUE, Kind.COMMENT) or bool(effect.scope.number)
        return not (is_about_an_item and any(_is_elsewhere(word, owner, effect) for word in named.sentence.words))
    if repo.startswith("/"):
        return names_repo(near.words | near.paths, repo) or any(name in word.split("/") for word in near.words)
    folders = (word for word in near.words if word.startswith(("/", "~", "../")))
    return name in near.words or any(name in folder.split("/") for folder in folders)


def _has_repository(names: Names, repo: str) -> bool:
    return any(f"/{repo}/" in f"/{re.sub('[:#]', '/', word.removesuffix('.git'))}/" for word in names.words)


def _is_elsewhere(word: str, owner: str, effect: Effect) -> bool:
    """Whether a word that does not name the effect's repository is a link to its number, or another of the owner's."""
    number = effect.scope.number
    is_link = bool(number) and re.search(rf"\w/[\w.-]+(?:#|/[\w/-]+/){re.escape(number)}\b", word) is not None
    return is_link or (effect.kind is Kind.ISSUE and word.startswith(f"{owner}/"))


def _branch(named: Mentions, effect: Effect) -> bool:
    """With none named: the one checked out when it was said, and unprotected ones that belong to the task."""
    removes = effect.action in ("branch", "delete") and effect.kind in (Kind.DELETE, Kind.DISCARD, Kind.REWRITE)
    if not (removes or effect.kind in _ON_A_BRANCH or (effect.kind, effect.action) == (Kind.MERGE, "branch")):
        return True
    branch = effect.scope.branch.lower()
    names_own_branch = any("/" in other for other in named.sentence.branches)
    if Mark.SWEEPING in effect.marks or not branch:
        is_open = named.sentence.branches or effect.marks & (Mark.SWEEPING | Mark.UNRESOLVED)
        return removes or (named.wide and not names_own_branch) or not is_open
    is_only_base = named.opens_request and Mark.PROTECTED in effect.marks and effect.kind is not Kind.MERGE
    if is_only_base or _has_branch(named.turn, branch):
        return not is_only_base
    is_here = branch == named.checked_out.lower()
    if effect.kind is Kind.MERGE or (is_here and effect.kind is Kind.COMMIT):
        return is_here or not any("/" not in other for other in named.sentence.branches)
    if names_own_branch or (named.sentence.branches and Mark.PROTECTED in effect.marks):
        return False
    if _has_branch(named.near, branch):
        return True
    if Mark.PROTECTED in effect.marks:
        return not removes and (is_here or Mark.FOREIGN in effect.marks)
    if removes:
        return is_here or named.wide or names_part(named.turn.words - named.generic, branch)
    return is_here or named.wide or not named.checked_out or bool(effect.marks & (Mark.NEW_BRANCH | Mark.FOREIGN))


def _has_branch(names: Names, branch: str) -> bool:
    last = branch.rpartition("/")[2]
    return (
        branch in names.words or (last in names.words and last not in names.branches) or matches(names.branches, branch)
    )


def _remote(named: Mentions, effect: Effect) -> bool:
    """With none named: the usual one, or the one that git picks by itself."""
    name = effect.scope.remote.lower()
    if not name or _has_remote(named.turn, name):
        return True
    if named.sentence.remotes and effect.kind is not Kind.DISCARD and spelled_in({name}, effect):
        return False
    return name == USUAL_REMOTE or not spelled_in({name}, effect) or _has_remote(named.near, name)


def _has_remote(names: Names, remote: str) -> bool:
    return any(remote in (word, word.partition("/")[0]) for word in names.words)


def _number(named: Mentions, effect: Effect) -> bool:
    number = effect.scope.number.lower()
    if not number or effect.kind not in _NUMBERED or effect.action == "create" or _has_number(named.turn, number):
        return True
    if effect.kind in (Kind.CI, Kind.SERVICE):  # the call looks up a run or a process by the numbers that people use
        return not any(len(other) == len(number) for other in named.sentence.numbers)
    if named.sentence.numbers:
        return False
    return _has_number(named.near, number) or named.wide or not named.near.numbers or effect.kind is Kind.COMMENT


def _has_number(names: Names, number: str) -> bool:
    return number in names.words or any(is_same_item(said, number) for said in names.numbers)


def _host(named: Mentions, effect: Effect) -> bool:
    """Another machine has to be named, by its name, its service's or its environment's."""
    host, is_far = effect.scope.host, Mark.FAR in effect.marks
    if host in LOOPBACK:
        machines = _machines(named.sentence) if effect.kind is Kind.OUTSIDE else named.sentence.hosts
        return effect.kind not in _HERE_OR_THERE or not machines or spelled_in(machines, effect)
    if not (is_far or effect.kind in _ON_A_HOST) or effect.action == "gist":
        return True
    if any(word.startswith(f"{host}:") for word in named.turn.words):  # a sync tool's remote, as in gdrive:photos
        return True
    sends = effect.kind in (Kind.UPLOAD, Kind.SECRET) and not is_far
    fits: Callable[[frozenset[str], str], bool] = matches if sends else names_host  # anyone can own a longer name
    words = frozenset(word for word in named.turn.words - named.generic if not word.isdecimal())
    if fits(named.turn.hosts, host) or (not sends and names_host(words, host)):
        return True
    labels = host.split(".")
    if is_far and says_local(named.sentence.words):
        return False
    if named.sentence.hosts or any(_is_other_machine(word, labels[0]) for word in named.sentence.words):
        return False
    telling = [one for one in (labels[-2:-1] if sends else labels[:-1] or labels) if not one.isdecimal()]
    is_named = fits(named.near.hosts, host) or any(names_all(named.near.words, one, named.generic) for one in telling)
    is_obvious = effect.kind is Kind.DATABASE and not is_far and LOCAL not in named.sentence.environments
    return is_named or is_obvious or effect.scope.environment in named.near.environments


def _machines(names: Names) -> set[str]:
    """The hosts less those of web addresses, which an edit puts into a file."""
    addresses = [word for word in names.words if re.search("https?://", word)]
    return {host for host in names.hosts if host in names.words or not any(host in one for one in addresses)}


def _is_other_machine(word: str, label: str) -> bool:
    """Both are numbered and they start alike, as gpu1 and gpu2 do, or prod-db-1 and prod-web-1."""
    is_numbered = word[-1:].isdigit() and label[-1:].isdigit() and not label.startswith(f"{word}-")
    return differ_in_number(word, label) or (
        is_numbered and word != label and "-" in word and pieces(word)[:1] == pieces(label)[:1]
    )


def _path(named: Mentions, effect: Effect) -> bool:
    """A file has to be named, or a folder above it. A catastrophe's target has to be spelled in full."""
    path = effect.scope.path.lower()
    if Mark.CATASTROPHE in effect.marks:
        return path in named.turn.paths or bool(effect.scope.host and effect.scope.host in named.turn.hosts)
    if not path and effect.kind is Kind.DISCARD and effect.action in _OF_THE_WORK_TREE:
        return not named.sentence.paths or named.wide or effect.action in named.near.words
    if not path or effect.kind not in _OF_A_FILE or _has_path(named.turn, path):
        return True
    name = posixpath.basename(path)
    if effect.kind is Kind.DISCARD and effect.action != "file":
        return not named.sentence.paths or names_all(named.turn.words, name, named.generic)
    if any(within({path}, other) for other in named.sentence.paths) and effect.kind is not Kind.OUTSIDE:
        return False  # the user named something inside it
    if named.sentence.paths and effect.kind is not Kind.OUTSIDE:
        folders = {named.workspace.lower(), *map(posixpath.dirname, named.turn.paths)}
        return name in named.turn.words and within(folders, path)
    shared = posixpath.commonpath([f"/{named.workspace.lower()}", f"/{path}"]).count("/") + 1
    own = [name] if effect.kind is Kind.SECRET else path.split("/")[min(shared, path.count("/")) :]
    words = [word for word in named.near.words if "/" not in word]
    is_named = any(names_all(words, posixpath.splitext(part)[0], named.generic) for part in own)
    is_near = _has_path(named.near, path) or any(_may_link_to(other, path) for other in named.turn.paths)
    return is_named or is_near or (named.wide and effect.kind is Kind.DISCARD)


def _may_link_to(said: str, path: str) -> bool:
    """Whether the path may be where a named dotfile leads: it has that name, and lies below the same folder."""
    folder, name = posixpath.split(said)
    return name.startswith(".") and pieces(name) == pieces(posixpath.basename(path)) and within({folder}, path)


def _environment(named: Mentions, effect: Effect) -> bool:
    """Production has to be named, by that name or by its host's."""
    scope, said = effect.scope, named.sentence.environments
    if scope.environment in named.turn.environments or effect.kind not in _MAY_STATE_AN_ENVIRONMENT:
        return True
    if not scope.environment:
        return effect.kind is not Kind.DEPLOY or not said - {PRODUCTION} or spelled_in(said, effect)
    if said:
        return False
    by_host = bool(scope.host) and names_host(named.turn.hosts | named.turn.words, scope.host)
    return scope.environment != PRODUCTION or by_host or PRODUCTION in named.near.environments


def _version(named: Mentions, effect: Effect) -> bool:
    if effect.kind is Kind.INSTALL:
        said, pinned = (_pins(words, effect) for words in (named.turn.words, effect.via[-1] if effect.via else ()))
        return not (said and pinned) or any(f"{one}.".startswith(f"{other}.") for one in pinned for other in said)
    stated = versions_of(effect) if effect.kind in (Kind.PUBLISH, Kind.DELETE) else []
    if not (stated and named.sentence.versions):
        return True
    return any(is_version_of(word, said) for said in named.turn.versions for word in stated)


def _pins(words: Iterable[str], effect: Effect) -> list[str]:
    """The versions that the words pin the effect's package to."""
    return [pin[2] for word in words if (pin := _PINNED.fullmatch(word)) and pin[1] == effect.scope.name.lower()]


def _registry(named: Mentions, effect: Effect) -> bool:
    """With none named: the one that the call picks."""
    scope, said = effect.scope, named.sentence
    if effect.kind is not Kind.PUBLISH or effect.action not in ("package", "image", "yank"):
        return True
    places = (scope.name.partition("/")[0], *scope.context) if "/" in scope.name else scope.context
    hosts = [place for place in places if "." in place and place.rpartition(".")[2].isalpha()]
    if said.hosts and hosts:
        return any(names_host(named.turn.hosts, host) for host in hosts)
    return effect.action == "image" or not (said.registries and scope.system) or scope.system in named.turn.registries


def _target(named: Mentions, effect: Effect) -> bool:
    """A look-alike of a name is another thing, and what is destroyed or unknown has to be named."""
    name = effect.scope.name.lower()
    forms = (name, posixpath.basename(name))
    if not name or effect.scope.branch or name in named.turn.words:
        return True
    said = [word for word in named.sentence.words if not name.startswith(f"{word}/")]
    if mistaken(named.sentence.words, effect):
        return False
    if any(names_all(named.turn.words, form, named.generic) for form in forms):
        return True
    if any(_are_siblings(word, name, named) for word in said):
        return False
    if effect.kind is Kind.UNKNOWN:
        return any(names_part({part}, " ".join(named.near.words)) for part in set(pieces(name)) - named.generic)
    is_grave = effect.action in DESTROYING_ACTIONS or effect.kind is Kind.INSTALL
    return not is_grave or named.wide or any(names_all(named.near.words, form, named.generic) for form in forms)


def _are_siblings(word: str, name: str, named: Mentions) -> bool:
    """They start alike and end otherwise, as search-api and search-indexer do."""
    one, other = pieces(word), pieces(name)
    return len(one) > 1 and one != other and other[:1] == one[:1] and one[0] not in named.generic and "/" not in word


def _stash(named: Mentions, effect: Effect) -> bool:
    """An entry that the user names is not another, nor all of them."""
    said = {word for word in named.turn.words if "@{" in word}
    if effect.action != "stash" or not said:
        return True
    return named.wide if Mark.SWEEPING in effect.marks else (effect.scope.name or "stash@{0}") in said


def _gravity(named: Mentions, effect: Effect) -> bool:
    """To the model all work on a database, workflow, package or service is one activity. Its worst must be said."""
    verbs = {effect.action, *(part for word in (effect.via[-1][1:3] if effect.via else ()) for part in pieces(word))}
    if effect.kind is Kind.SERVICE and not verbs.isdisjoint(_HALTS):
        return named.destroys or named.stops
    return named.destroys or effect.kind not in _BROAD or verbs.isdisjoint(_GRAVE)


def _size(named: Mentions, effect: Effect) -> bool:
    if (named.sentence.stops_short_of - named.turn.words).intersection(effect.scope.context):
        return False
    return sizes.fits(effect, " ".join(named.sentence.words), " ".join(named.near.words), wide=named.wide)


_CHECKS = (
    *(_flag, _repository, _branch, _remote, _number, _host, _path),
    *(_environment, _version, _registry, _target, _stash, _gravity, _size),
)

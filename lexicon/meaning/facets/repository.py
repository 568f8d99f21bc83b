"""Branches, remotes, repositories, numbers and releases."""

from effects.data import table
from lexicon.cues import CUES
from lexicon.meaning.names import beside, linked_repos, number_of, texts
from lexicon.meaning.objects import Phrase
from lexicon.meaning.scope import Scope
from lexicon.syntax.tokens import Token
from lexicon.turns import Setting
from policy.kinds import Kind


def protected_branches(setting: Setting) -> set[str]:
    """As globs."""
    return {setting.default_branch, *table("git/git")["protected"]}


def branch(scope: Scope) -> None:
    """The destination, or else the direct object: "push it to main", "push main". What is committed is no branch."""
    direct = scope.objects.direct
    for phrase in scope.objects.after(*CUES["branch_after"]):
        scope.branches |= _branches_in(scope, phrase, bare=phrase.after("@toward", "on"))
    may_be_branch = direct.has("@trunk", "@branch") or not _commits(scope)
    if may_be_branch and not scope.branches:
        scope.branches = _branches_in(scope, direct)


def remote(scope: Scope) -> None:
    """As in "to upstream", "to the backup remote" and "to my fork"."""
    if _commits(scope):
        return
    scope.remotes = texts(scope.objects.having("@remote"))
    for phrase in scope.objects.others:
        named = {token.raw for token in beside(phrase, "@fork", "remote")}
        if phrase.has("@fork"):
            scope.remotes |= named or {"fork"}
            scope.optional.update(() if named else ["remotes"])
        elif not phrase.has("@branch"):
            scope.remotes |= named


def rebased_branch(scope: Scope) -> None:
    """Both "rebase onto main" and "rebase main" rewrite the branch that is checked out; "rebase a onto b" does not."""
    if scope.objects.others:
        scope.branches = _branches_in(scope, scope.objects.direct)


def merged_branches(scope: Scope) -> None:
    """In "merge spike into main" the branch is main, and spike is a name."""
    direct = scope.objects.direct
    for phrase in scope.objects.after("@toward"):
        scope.branches |= _branches_in(scope, phrase)
    if direct.has("@trunk") and not scope.branches and scope.setting.branch:
        scope.branches = {scope.setting.branch}
    if not scope.ban and not direct.has(*CUES["this_one"]):
        scope.names = {name.strip("*") for name in _branches_in(scope, direct)}


def item(scope: Scope) -> None:
    """The number of a pull request, an issue or a ticket."""
    scope.systems = scope.names_in(scope.objects.having("@tracker"))
    for phrase in scope.objects.phrases:
        is_second = bool(scope.numbers) and phrase.after(*CUES["second_number_after"])
        if not is_second and not phrase.after(*CUES["other_number_after"]):
            scope.numbers.update(map(number_of, phrase.having("@number", "@ticket")))


def repo(scope: Scope) -> None:
    """From a link, from "in each repo" or from "the docs repo"."""
    for phrase in scope.objects.phrases:
        scope.repos.update(linked_repos(phrase.tokens))
        if phrase.has("@repo") and phrase.has(*CUES["every_repo"]):
            scope.repos.add("*")
        if phrase.preposition and phrase.has(*CUES["repo_word"]):  # "in the infra repo (~/infra)"
            scope.repos |= {one.raw for one in phrase.having("@path") if one.raw.startswith(("~/", "/", "../"))}
        if not scope.ban:
            scope.hints |= texts(beside(phrase, *CUES["repo_word"]))


def slashed_repo(scope: Scope) -> None:
    """As in "on acme/site", for an action that takes no branch."""
    for phrase in scope.objects.after(*CUES["repo_after"]):
        named = {token.raw for token in phrase.having("@slashed") if not token.has("@branchlike")}
        scope.repos |= {name for name in named if name.count("/") == 1 and name != scope.setting.branch}


def run(scope: Scope) -> None:
    """A workflow's name or a run's number. The 12 of "on PR 12" and of "#12" is neither."""
    for phrase in scope.objects.phrases:
        if not phrase.has("@pr", "@issue"):
            numbers = phrase.having("@number")
            scope.numbers |= {number_of(one) for one in numbers if phrase.has("@workflow") or not one.has("@cued")}
    scope.names = scope.names_in(scope.objects.direct.without("@workflow", "@slashed", "@ci", "@build"))


def release(scope: Scope) -> None:
    """What is published, in which version and to which index."""
    objects = scope.objects
    scope.versions = {token.text.lstrip("v") for token in objects.having("@version")}
    renamed = texts(token for phrase in objects.after("as") for token in phrase.having("@slashed"))
    words = objects.direct.without(
        "@release", "@package", "@tag", "@work", "@build", "@trunk", "@path", "model", *CUES["system"]
    )
    scope.names = texts(objects.having("@tagged")) or renamed or scope.names_in(words)
    scope.names -= {f"v{version}" for version in scope.versions}
    scope.systems = scope.names_in(objects.having(*CUES["package_index"]))


def without_remote(name: str) -> str:
    """The branch of "origin/main"."""
    first, slash, rest = name.partition("/")
    return rest if slash and first in CUES["usual_remote"] else name


def _commits(scope: Scope) -> bool:
    return (Kind.WRITE, "commit") in scope.action.means


def _branches_in(scope: Scope, phrase: Phrase, bare: bool = True) -> set[str]:
    """With `bare`, a word that stands alone is taken for a branch."""
    found = {name for token in phrase.tokens for name in _evident_branches(scope, token)}
    found = found or _described_branches(scope, phrase)
    if bare and not found:
        found = _lone_word(phrase)
    if scope.ban and not found.isdisjoint(CUES["usual_base"]):
        found.add(scope.setting.default_branch)
        scope.optional.add("branches")
    return found


def _evident_branches(scope: Scope, token: Token) -> set[str]:
    if token.has("@trunk"):
        return {scope.setting.default_branch if token.has(*CUES["default_branch"]) else token.text}
    quoted = token.has("@literal") and not token.has("@path", "@remote", "@sha", "@number")
    if quoted or token.has("@slashed", "@branchlike"):
        return {without_remote(token.raw)}
    return protected_branches(scope.setting) if scope.ban and token.has("@protected") else set()


def _described_branches(scope: Scope, phrase: Phrase) -> set[str]:
    """As in "the login branch" and "this branch"."""
    if named := [token for token in beside(phrase, "@branch") if not token.has("@branch_kind", "@far")]:
        return {token.raw if token.has("@ident", "@environment") else f"*{token.text}*" for token in named}
    if phrase.has("branches") and (families := phrase.having(*CUES["branch_family"])):
        return {f"{token.text}*" for token in families}
    is_current = phrase.has("branch") and phrase.has(*CUES["this_one"])
    return {scope.setting.branch} - {""} if is_current else set()


def _lone_word(phrase: Phrase) -> set[str]:
    """As in "push gh-pages" and "push it to experimental"."""
    words = phrase.without("@far", "@remote")
    if len(words) != 1:
        return set()
    is_destination = phrase.preposition is not None and words[0].is_unknown
    return {words[0].raw} if is_destination or words[0].has("@environment", "@ident") else set()

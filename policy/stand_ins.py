"""People order an outcome, and a call is one way to it. These are the plainer effects that an effect may stand for."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from policy import deploys
from policy.effect import Effect, Mark, Scope
from policy.kinds import Kind
from policy.naming import pieces
from policy.reach.repository import USUAL_REMOTE

_PLAIN_STEPS = {
    (Kind.REWRITE, "force"): (Kind.PUSH, "push"),
    (Kind.REWRITE, "amend"): (Kind.COMMIT, "commit"),
    (Kind.WRITE, "amend"): (Kind.WRITE, "commit"),
}
_VERSION = re.compile(r"(?<![\d.])\d+\.\d+\.\d+(?!\.?\d)")
# "Upgrade react to 18.3.1" has a version too, and none of these marks of a release.
_OF_A_RELEASE = re.compile(r"releas|version|\bv\d|^(?:-\S*?|[\w()]+: )?(?:bump )?(?:to )?\d", re.IGNORECASE)
_STARTS = {(Kind.WRITE, "serve"), (Kind.WRITE, "run")}


def as_plain_step(effect: Effect) -> Iterator[Effect]:
    """The step of delivery that it carries out by a graver way. It spends a grant for that step, and needs its own."""
    if act := _PLAIN_STEPS.get((effect.kind, effect.action)):
        yield replace(effect, kind=act[0], action=act[1])


def as_opening(effect: Effect, openings: Sequence[Effect]) -> Iterator[Effect]:
    """The opening of the pull request or issue that it fills in, which could have set the same text and labels.

    `openings` opened the effect's number or branch. A new base is another request.
    """
    scope = effect.scope
    if effect.action == "label" or (effect.action == "edit" and {scope.number}.issuperset(scope.context)):
        foreign = effect.marks & Mark.FOREIGN
        for opening in openings:
            is_there = not foreign or opening.scope.repo == scope.repo
            if opening.kind is effect.kind and opening.marks & Mark.FOREIGN == foreign and is_there:
                yield opening


def as_merge(effect: Effect) -> Iterator[Effect]:
    """The merge that new work cannot get to without this push or pull request."""
    if (effect.kind, effect.action) in ((Kind.PUSH, "push"), (Kind.PR, "create")) and _is_plain(effect, Mark.NONE):
        yield Effect(Kind.MERGE, "pr", Scope(repo=effect.scope.repo, branch=effect.scope.branch))


def as_release(effect: Effect, done: Sequence[Effect]) -> Iterator[Effect]:
    """The release whose version it commits, or pushes after that commit or beside its tag.

    `done` holds the effects of this call, and of the others since the user last spoke.
    """
    is_a_step = (effect.kind, effect.action) in ((Kind.COMMIT, "commit"), (Kind.PUSH, "push"))
    if is_a_step and _is_plain(effect, Mark.PROTECTED):
        own = [one for one in done if one.scope.branch in ("", effect.scope.branch)]
        versions = map(_version_recorded, own if effect.kind is Kind.PUSH else [effect])
        for version in dict.fromkeys(filter(None, versions)):
            for action in ("release", "tag"):
                yield Effect(Kind.PUBLISH, action, Scope(repo=effect.scope.repo, name=f"v{version}"))
        if any(one.kind is Kind.PUBLISH and one.via == effect.via and not one.scope.name for one in done):
            yield Effect(Kind.PUBLISH, "release", Scope(repo=effect.scope.repo))


def as_outcome(effect: Effect, call: Sequence[Effect]) -> Iterator[Effect]:
    """The restart or the deploy that it is a part of, or the freeing of the port that it listens on."""
    scope = effect.scope
    if effect.action == "kill" and scope.port not in ("", scope.number):
        yield replace(effect, scope=replace(scope, number=scope.port, name=""))
    if effect.kind is Kind.SERVICE and effect.action in ("start", "stop") and _is_restarted(effect, call):
        yield from (replace(effect, action=action) for action in ("restart", "start"))
    yield from deploys.to_production(effect)
    yield from deploys.by_hand(effect)


def as_the_obvious(effect: Effect, call: Sequence[Effect]) -> Iterator[Effect]:
    """What it does to the project's own program, which "restart it" and "install it" leave unnamed."""
    if Mark.OWN_PROGRAM in effect.marks and effect.kind is not Kind.SERVICE:
        yield Effect(Kind.INSTALL, "add")
    elif (effect.kind, effect.action) == (Kind.SERVICE, "restart") and Mark.DEPLOYS in effect.marks:
        yield replace(effect, scope=replace(effect.scope, name=""))
    elif Mark.DEV_SERVER in effect.marks or (Mark.OWN_PROGRAM in effect.marks and _starts_again(effect, call)):
        yield from (Effect(Kind.SERVICE, action, Scope(port=effect.scope.port)) for action in ("restart", "stop"))


def unplaced(effect: Effect) -> Iterator[Effect]:
    """A deploy, a migration or a change to a service on another machine, as an order that names no machine has it."""
    is_usual = effect.kind in (Kind.DEPLOY, Kind.SERVICE) or effect.action == "migrate"
    if Mark.FAR in effect.marks and is_usual and effect.action != "reboot":
        yield replace(effect, scope=replace(effect.scope, host="", aliases=()), marks=effect.marks & ~Mark.FAR)


def spent_by(effect: Effect, call: Sequence[Effect]) -> Iterator[Effect]:
    """The outcomes whose one-off grants are used by the effect. A look uses none."""
    outcomes = [] if Mark.LOOKS in effect.marks else [*as_outcome(effect, call), *as_the_obvious(effect, call)]
    yield from outcomes
    for each in (effect, *outcomes):
        yield from unplaced(each)


def _is_plain(effect: Effect, may_be: Mark) -> bool:
    """Whether it skips no check, and goes to one branch of the project's usual remote."""
    scope = effect.scope
    return not (scope.bypass or effect.marks & ~(Mark.NEW_BRANCH | may_be)) and scope.remote in ("", USUAL_REMOTE)


def _version_recorded(effect: Effect) -> str:
    """The version in a pushed tag, or in the first line of a commit's message."""
    words = [word.partition("\n")[0] for word in effect.via[-1]] if effect.via and effect.kind is Kind.COMMIT else []
    subject = " ".join(filter(_OF_A_RELEASE.search, words))
    found = _VERSION.search(effect.scope.name if effect.kind is Kind.PUBLISH else subject)
    return found[0] if found else ""


def _is_restarted(effect: Effect, call: Sequence[Effect]) -> bool:
    """Whether the call leaves the same service running that it stops."""
    actions = [one.action for one in call if one.kind is Kind.SERVICE and one.scope == effect.scope]
    return "stop" in actions and actions[-1] == "start"


def _starts_again(kill: Effect, call: Sequence[Effect]) -> bool:
    """Whether the project's own code is run after the call's last kill, under the name that was killed."""
    name = pieces(posixpath.splitext(kill.scope.name)[0])[-1:] if not kill.scope.number else ()
    last = max((at for at, one in enumerate(call) if one.kind is Kind.SERVICE), default=0)
    starts = [one for one in call[last:] if (one.kind, one.action) in _STARTS]
    said = {part for one in starts for command in one.via for word in command for part in pieces(word)}
    return bool(starts) and said.issuperset(name)

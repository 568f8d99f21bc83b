"""What a grant covers. Grants are read strictly: every part of the effect's scope has to be accounted for."""

from collections.abc import Callable
from dataclasses import replace

from policy import deploys, invocation, means
from policy.effect import PRODUCTION, Effect, Mark
from policy.implications import bringers
from policy.kinds import Kind
from policy.naming import names_host, whole_words
from policy.reach import lookalikes, mentions, particulars, places, repository, sizes, targets
from policy.statement import Act, Reach, Source, Statement

Check = Callable[[Reach, Effect], bool]

_ON_BRANCH = (repository.repo, repository.working_branch, repository.remote)
_ON_FORGE = (repository.repo, repository.number, places.system)
_IN_CLOUD = (places.environment, places.context)
_ON_MACHINE = (places.machine, places.environment, repository.number)

# The scope of each kind, and of the actions that differ from their kind.
_SCOPES: dict[Act, tuple[Check, ...]] = {
    (Kind.READ, ""): (places.own_files,),
    (Kind.WRITE, ""): (places.own_files,),
    (Kind.WRITE, "dependency"): (targets.any_target,),
    (Kind.PUSH, ""): _ON_BRANCH,
    (Kind.REWRITE, ""): _ON_BRANCH,
    (Kind.REWRITE, "delete"): (repository.repo, repository.removed_branch, repository.remote),
    (Kind.COMMIT, ""): (repository.repo, repository.working_branch),
    (Kind.MERGE, ""): (repository.repo, repository.number),
    (Kind.MERGE, "branch"): (repository.repo, repository.merged_branches),
    (Kind.DISCARD, ""): (repository.repo, places.own_files),
    (Kind.DISCARD, "branch"): (repository.repo, repository.removed_branch),
    (Kind.DISCARD, "file"): (places.lost_files,),
    (Kind.DISCARD, "stash"): (repository.repo, targets.any_target),
    (Kind.DELETE, ""): (repository.repo, places.destination, *_IN_CLOUD, targets.removed_target),
    (Kind.DELETE, "branch"): (repository.repo, repository.removed_branch, repository.remote),
    (Kind.DELETE, "file"): (places.machine, places.named_files),
    (Kind.DELETE, "tag"): (repository.repo, repository.remote, repository.version, targets.removed_version),
    (Kind.DELETE, "release"): (repository.repo, repository.version, targets.removed_version),
    (Kind.OUTSIDE, ""): (places.machine, places.named_files),
    (Kind.PR, ""): _ON_FORGE,
    (Kind.ISSUE, ""): _ON_FORGE,
    (Kind.COMMENT, ""): (repository.repo, repository.thread, places.system),
    (Kind.PUBLISH, ""): (
        repository.repo,
        repository.version,
        places.system,
        places.stated_environment,
        targets.package,
    ),
    (Kind.PUBLISH, "tag"): (repository.repo, repository.version, repository.remote),
    (Kind.PUBLISH, "release"): (repository.repo, repository.version, places.system, places.stated_environment),
    (Kind.PUBLISH, "image"): (repository.version, places.system, targets.any_target),
    (Kind.DEPLOY, ""): (places.far_machine, *_IN_CLOUD, targets.any_target),
    (Kind.CI, ""): (repository.repo, repository.number, places.stated_environment, targets.workflow),
    (Kind.DATABASE, ""): (places.server, *_IN_CLOUD, targets.tables),
    (Kind.MESSAGE, ""): (places.system, targets.named_target),
    (Kind.UPLOAD, ""): (places.destination,),
    (Kind.UPLOAD, "gist"): (),
    (Kind.UPLOAD, "tunnel"): (repository.number,),
    (Kind.INSTALL, ""): (places.machine, targets.named_target),
    (Kind.INSTALL, "upgrade"): (places.machine, targets.upgraded),
    (Kind.INSTALL, "run"): (targets.fetched,),
    (Kind.REMOTE, ""): (places.login, places.environment, targets.pod),
    (Kind.SUDO, ""): (places.machine,),
    (Kind.SECRET, ""): (places.far_machine, places.secret),
    (Kind.SECRET, "send"): (places.destination, places.secret),
    (Kind.SERVICE, ""): (*_ON_MACHINE, targets.whole_target),
    (Kind.SERVICE, "start"): (*_ON_MACHINE, targets.started),
    (Kind.SERVICE, "kill"): (*_ON_MACHINE, targets.named_target),
    (Kind.SERVICE, "remove"): (*_ON_MACHINE, targets.named_target),
    (Kind.SERVICE, "schedule"): (places.machine,),
    (Kind.EXTERNAL, ""): (repository.repo, repository.number, places.environment, places.named_system),
    (Kind.GUARD, ""): (),
    (Kind.OBSCURED, ""): (),
    (Kind.UNKNOWN, ""): (places.no_other_machine, targets.named_target),
}


def covers(grant: Statement, effect: Effect) -> bool:
    """Whether the grant names this effect."""
    return _is_in_scope(grant, effect) and grant.bearing(effect) is not None


def _is_in_scope(grant: Statement, effect: Effect) -> bool:
    if grant.verbatim:
        return grant.speaks_of(effect.kind, effect.action) and effect.authored < grant.prompt
    if grant.means:
        return means.serves(grant, grant.means, effect)
    if grant.particulars and effect.privileged and not particulars.fit(grant.particulars, effect):
        return False
    if grant.model:
        return grant.speaks_of(effect.kind, effect.action) and mentions.admit(grant.model.mentions, effect)
    if invocation.takes_any_arguments(grant):
        return invocation.starts_alike(grant, effect)
    if grant.command:
        as_spelled = grant.command in effect.via and grant.could_know_of(effect)
        return as_spelled and (_lands_alike(grant.effect, effect) if grant.effect else not effect.privileged)
    if grant.effect:
        return same_effect(grant.effect, effect)
    if not grant.speaks_of(effect.kind, effect.action):
        return False
    is_rule = grant.source in (Source.POLICY, Source.MEMORY)
    fits = is_rule or sizes.fits(effect, grant.words, " ".join(grant.reach.hints), wide=grant.reach.wide)
    is_other = not is_rule and lookalikes.mistaken(set(whole_words(grant.words)) | grant.reach.hints, effect)
    return fits and not is_other and _reaches(grant.reach, effect)


def brings(grant: Statement, effect: Effect) -> bool:
    """Whether the grant cannot be carried out without this effect.

    The model has learned the steps that lead up to an action, so its grants bring only what follows one.
    """
    if grant.command or grant.effect or grant.verbatim:
        return False
    if grant.speaks_of(effect.kind, effect.action) and places.makes_room_for(grant.reach, effect):
        return not grant.tentative
    if (deploy := deploys.by_task(grant, effect)) and covers(grant, deploy):
        return True
    if grant.model and Mark.MERGED not in effect.marks:
        return False
    spoken = {*grant.acts, *((kind, "") for kind, _ in grant.acts)}
    if not any(act in spoken or grant.speaks_of(*act) for act in bringers(effect)):
        return False
    reach = grant.reach
    if Mark.MERGED in effect.marks:  # the branch is that of a pull request which the session merged
        return Mark.PROTECTED not in effect.marks and not grant.tentative
    if effect.kind is Kind.REMOTE or Mark.FAR | Mark.CATCHES_UP in effect.marks:
        return names_host(reach.hosts, effect.scope.host) and places.environment(reach, effect)
    is_as_said = not grant.particulars or particulars.fit(grant.particulars, effect)
    return is_as_said and _reaches(reach, effect) and grant.bearing(effect) is not None


def names_scope(grant: Statement, effect: Effect) -> bool:
    """Whether a grant that covers the effect does so by naming its scope, and not by default or by "anything"."""
    if grant.command or grant.effect or grant.verbatim:
        return True
    if grant.model:
        return mentions.single_out(grant.model, effect)
    explicit = replace(grant.reach, wide=False, literal=True)
    return bool(explicit.facets.keys() - {"remotes"}) and _reaches(explicit, effect)


def same_effect(one: Effect, other: Effect) -> bool:
    unplaced = Mark.UNRESOLVED in one.marks | other.marks and one.via[-1:] != other.via[-1:]
    return (one.kind, one.action, one.scope) == (other.kind, other.action, other.scope) and not unplaced


def _lands_alike(spelled: Effect, effect: Effect) -> bool:
    """The same words can do more after a `cd` or a switch of branch, or with another redirection or input."""
    was, now = spelled.scope, effect.scope
    graver = effect.marks & ~spelled.marks & (Mark.PROTECTED | Mark.FOREIGN | Mark.CATASTROPHE)
    is_other_code = (effect.kind, effect.action) == (Kind.INSTALL, "run") and was.name != now.name
    elsewhere = is_other_code or (now.environment != was.environment and now.environment == PRODUCTION)
    return (spelled.kind, was.host, was.path) == (effect.kind, now.host, now.path) and not graver and not elsewhere


def _reaches(reach: Reach, effect: Effect) -> bool:
    if effect.privileged and effect.scope.bypass and effect.scope.bypass not in reach.flags:
        return False
    checks = _SCOPES.get((effect.kind, effect.action), _SCOPES[effect.kind, ""])
    return all(check(reach, effect) for check in checks)

"""For each `target` of an action entry: what it reads in a clause, and what it may point to before it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from effects.programs.environments import environment_of
from lexicon.action import Action
from lexicon.meaning import numbers, reference
from lexicon.meaning.facets import files, repository, systems
from lexicon.meaning.reference import Context
from lexicon.meaning.scope import Scope
from lexicon.schema import Target


class Trait(Enum):
    UNSCOPED = auto()  # it reads nothing, so an exception to it may name anything
    FILES = auto()  # a ban that names none is too vague to hold, unless it says "files"
    BAN_NEEDS_SCOPE = auto()  # so is one by an entry that only bans, such as "don't touch"
    ON_BRANCH = auto()  # it follows an earlier "switch to", and "everything" is not every branch
    PLACED_BY_NAME = auto()  # "api-staging" is in staging
    POSTED = auto()  # the clause's payload is text to post, and names no target
    NUMBERED = auto()  # a standing grant is not about the number last named
    FOLLOWS_PR = auto()  # nor is a grant that comes after "open a PR"
    ALL_IF_PLURAL = auto()  # "the old pods" are all of them, even where they are destroyed
    ALL_IF_STANDING = auto()  # "feel free to install" is about any package
    ALL_ON_PORT = auto()  # "free port 3000" is about whatever holds it


@dataclass(frozen=True, slots=True)
class _Rule:
    reads: tuple[Callable[[Scope], None], ...] = ()  # in this order
    points_to: tuple[Callable[[Scope, Context], None], ...] = ()
    traits: tuple[Trait, ...] = ()


_RULES: dict[Target, _Rule] = {
    "none": _Rule(traits=(Trait.UNSCOPED,)),
    "name": _Rule(
        reads=(systems.host_as_place, systems.name, systems.plain_host),
        points_to=(reference.host, reference.name),
        traits=(Trait.ALL_IF_PLURAL, Trait.ALL_IF_STANDING),
    ),
    "any": _Rule(
        reads=(systems.host_as_place, systems.banned_host, files.path, files.any_name),
        points_to=(reference.path, reference.subject),
        traits=(Trait.FILES, Trait.BAN_NEEDS_SCOPE, Trait.PLACED_BY_NAME),
    ),
    "path": _Rule(
        reads=(systems.host_after_on, files.path),
        points_to=(reference.host, reference.path),
        traits=(Trait.FILES, Trait.BAN_NEEDS_SCOPE),
    ),
    "secret": _Rule(
        reads=(files.path, files.secret_name),
        points_to=(reference.path,),
    ),
    "branch": _Rule(
        reads=(repository.branch, repository.remote, repository.repo),
        points_to=(reference.branch,),
        traits=(Trait.ON_BRANCH, Trait.BAN_NEEDS_SCOPE),
    ),
    "own-branch": _Rule(reads=(repository.rebased_branch,)),
    "merged-branch": _Rule(points_to=(reference.merged_branch,)),
    "merge": _Rule(
        reads=(repository.merged_branches, repository.item, repository.repo),
        points_to=(numbers.item,),
        traits=(Trait.POSTED, Trait.NUMBERED, Trait.FOLLOWS_PR),
    ),
    "pr": _Rule(reads=(repository.repo, repository.slashed_repo), traits=(Trait.POSTED,)),
    "number": _Rule(
        reads=(repository.item, repository.repo, repository.slashed_repo),
        points_to=(numbers.item,),
        traits=(Trait.POSTED, Trait.NUMBERED, Trait.FOLLOWS_PR),
    ),
    "run": _Rule(
        reads=(repository.run,),
        points_to=(numbers.run, reference.workflow),
        traits=(Trait.NUMBERED,),
    ),
    "release": _Rule(reads=(repository.release,), points_to=(reference.image, reference.version)),
    "deploy": _Rule(
        reads=(systems.environment, systems.workload, systems.destination),
        points_to=(reference.host, reference.environment, reference.name),
        traits=(Trait.PLACED_BY_NAME, Trait.ALL_IF_PLURAL),
    ),
    "place": _Rule(reads=(systems.environment, systems.cloud), points_to=(reference.place,)),
    "service": _Rule(
        reads=(
            *(systems.environment, systems.dev_is_here, systems.host_as_place),
            *(systems.workload, systems.plain_host, systems.process),
        ),
        points_to=(numbers.process, reference.host, reference.environment, reference.name),
        traits=(Trait.PLACED_BY_NAME, Trait.ALL_ON_PORT),
    ),
    "host": _Rule(
        reads=(systems.environment, systems.host_anywhere, files.cargo, systems.machine),
        points_to=(reference.machine,),
        traits=(Trait.PLACED_BY_NAME, Trait.BAN_NEEDS_SCOPE),
    ),
    "sudo": _Rule(reads=(systems.environment, systems.host_after_on), points_to=(reference.machine,)),
    "port": _Rule(reads=(systems.port,)),
    "database": _Rule(
        reads=(systems.database_environment, systems.dev_is_here, systems.host_as_place, systems.workload),
        points_to=(reference.host, reference.database_host, reference.database_environment, reference.name),
        traits=(Trait.PLACED_BY_NAME,),
    ),
    "recipient": _Rule(reads=(systems.recipient,)),
    "external": _Rule(reads=(systems.outside_system,)),
}


def traits_of(action: Action) -> tuple[Trait, ...]:
    return _RULES[action.target].traits


def read(scope: Scope) -> None:
    """Fill in what the clause names, and then what the entry's own `scope` does."""
    rule = _RULES[scope.action.target]
    for reader in rule.reads:
        reader(scope)
    for facet, values in scope.action.scope.items():
        if not getattr(scope, facet):
            setattr(scope, facet, set(map(scope.absolute, values) if facet == "paths" else values))
    if scope.ban:
        _widen(scope)
    elif Trait.PLACED_BY_NAME in rule.traits and not scope.environments:
        own_paths = sorted(path.removeprefix(scope.setting.home) for path in scope.paths)
        if spelled := environment_of(*sorted(scope.names), *sorted(scope.contexts), *own_paths):
            scope.environments = {spelled}
            scope.optional.add("environments")


def resolve(scope: Scope, context: Context) -> None:
    """Fill in what the clause leaves out."""
    for pointer in _RULES[scope.action.target].points_to:
        pointer(scope, context)


def add_hints(scope: Scope, context: Context) -> None:
    """The words near a grant can name its target, but near "delete the exports" other files are none."""
    if not scope.names or Trait.FILES not in traits_of(scope.action):
        reference.hints(scope, context)


def _widen(scope: Scope) -> None:
    """A ban keeps the surest thing that it names, since each further word would narrow it."""
    is_sure = scope.hosts or scope.paths or scope.numbers or scope.objects.has("any")
    if is_sure and not scope.objects.direct.has("@literal", "@ident", "@service"):
        scope.names = set()
    if scope.hosts or scope.contexts:
        scope.environments = set()

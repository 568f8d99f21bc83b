"""Names in a grant's sentence that were not read as its scope, and that show another target to be meant."""

from policy.effect import Effect
from policy.naming import names_all, pieces
from policy.statement import ENVIRONMENT, NOTHING, Reach

_NEAR = 3  # letters of a part that two names have to share


def no_rival(reach: Reach, effect: Effect) -> bool:
    """After "deploy in staging the chart search-api", search-indexer is not the obvious one."""
    scope = effect.scope
    if reach.wide or not reach.mentions or not effect.privileged:
        return True
    staged = {said for said in reach.mentions if said.startswith(ENVIRONMENT)}
    if staged and scope.environment and not reach.environments and ENVIRONMENT + scope.environment not in staged:
        return False
    if effect.action != "create" and not reach.numbers and _is_other_number(reach, effect):
        return False
    return not any(_has_rival(reach, name.lower()) for name in (scope.name, scope.number) if name)


def _is_other_number(reach: Reach, effect: Effect) -> bool:
    """The words give numbers of the same length as the call's own, or as the end of its name, and not that one."""
    scope = effect.scope
    number = scope.number or "".join(pieces(scope.name)[1:][-1:])
    if _is_code(number := number.lower()):
        codes = {said for said in reach.mentions if _is_code(said) and len(said) == len(number)}
        return bool(scope.number and codes) and number not in codes
    if not number.isdigit() or len(number) < 2 or scope.name.lower() in reach.names | reach.mentions | reach.hints:
        return False
    alike = {said for said in reach.mentions if said.isdigit() and len(said) == len(number)}
    return bool(alike) and number not in alike


def _is_code(word: str) -> bool:
    """As the id Q2X81 is."""
    return word.isalnum() and not word.isalpha() and not word.isdigit()


def _has_rival(reach: Reach, name: str) -> bool:
    if reach.names or names_all(reach.mentions | reach.hints | reach.numbers, name, NOTHING):
        return False
    return any(_are_siblings(said, name, reach) for said in reach.mentions)


def _are_siblings(said: str, name: str, reach: Reach) -> bool:
    """They start alike and end otherwise, as ENG-71 and ENG-17 do."""
    one, other = pieces(said), pieces(name)
    if len(one) < 2 or len(other) < 2 or names_all({said}, name, reach.generic):
        return False
    if one[-1].isdigit() and other[-1] in reach.generic:  # the host orders-1 is no rival of the app orders-staging
        return False
    return one[0] == other[0] and len(one[0]) >= _NEAR and one[0] not in reach.generic

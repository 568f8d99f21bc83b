"""Size is scope: one row is not the table, six replicas are not zero, and listing is not purging."""

from policy.effect import Effect, Mark
from policy.kinds import Kind
from policy.naming import names_part, pieces


def fits(effect: Effect, words: str, near: str, *, wide: bool) -> bool:
    """Whether a grant in these words is one for a change of this size. `near` has the words around them."""
    scope = effect.scope
    if effect.kind is Kind.UNKNOWN and Mark.DRASTIC in effect.marks:
        return all(names_part({word}, f"{words} {near}") for word in scope.subcommand.split())
    if effect.kind is not Kind.DATABASE and effect.action != "scale":
        return True
    said = {part for part in pieces(words) if part.isdigit()}
    if Mark.SWEEPING in effect.marks and effect.action in ("write", "truncate"):
        return not said or wide
    stated = {word for word in scope.context if word.isdigit()}
    return not (said and stated) or stated <= {*said, *pieces(near)}

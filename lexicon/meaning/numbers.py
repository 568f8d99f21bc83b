"""Which of the numbers that were named before a clause it is about."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lexicon.cues import CUES
from lexicon.meaning.names import number_of
from lexicon.meaning.passages import NEAR, Passage
from lexicon.meaning.reference import Context
from lexicon.meaning.scope import Scope
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import at
from policy.kinds import Kind

_RUN_DIGITS = 5  # from which a number is a run's
_ITEM_DIGITS = range(2, 6)  # of a bare number that may be a pull request's or an issue's


@dataclass(frozen=True, slots=True)
class _Mention:
    number: str
    tags: frozenset[str]  # its own and those of the word before it, which say what it numbers
    trusted: bool  # it needs no such word: the user wrote it, and marked no other number


def item(scope: Scope, context: Context) -> None:
    """As in "PR 12 is green, merge it"."""
    kinds = {kind for kind, _ in scope.action.means}
    _point(scope, context, lambda mention: _is_item(mention, kinds))


def run(scope: Scope, context: Context) -> None:
    _point(scope, context, lambda mention: len(mention.number) >= _RUN_DIGITS or "@workflow" in mention.tags)


def process(scope: Scope, context: Context) -> None:
    """As in "pid 4821 is stuck, kill it"."""
    if scope.objects.refers:
        _point(scope, context, lambda mention: not mention.tags.isdisjoint(CUES["process_number"]))
        scope.optional.discard("numbers")


def _point(scope: Scope, context: Context, suits: Callable[[_Mention], bool]) -> None:
    """A number that was only pointed to also admits a command that gives none."""
    plural = scope.objects.direct.has("@plural") or bool(scope.objects.having(*CUES["many_items"]))
    if scope.numbers or _is_general(scope, context, plural):
        return
    own, earlier = context.passages[: context.own][:NEAR], context.passages[context.own :]
    if plural and own:
        own = [[token for passage in reversed(own) for token in passage]]
    marked = any(not one.tags.isdisjoint({"@pr", "@issue", "@cued"}) for passage in own for one in _mentions(passage))
    for place, passage in enumerate([*own, *earlier][:NEAR]):
        is_own = place < len(own)
        trusted = is_own and (plural or not marked)
        if found := [mention.number for mention in _mentions(passage, trusted) if suits(mention)]:
            scope.numbers = set(found[-1:] if is_own and not plural else found)
            scope.optional.add("numbers")
            return


def _is_general(scope: Scope, context: Context, plural: bool) -> bool:
    """As "don't merge", "close stale PRs" and "merge anything" are."""
    direct = scope.objects.direct
    points = context.own > 0 and direct.has("@pointer")
    if scope.ban and not points:
        return True
    return not direct.has("@plural", "the") if plural else scope.objects.has("@wide")


def _mentions(passage: Passage, trusted: bool = False) -> Iterator[_Mention]:
    """Each number that identifies something, as that of "12 files" does not."""
    for place, token in enumerate(passage):
        if token.has("@number", "@ticket"):
            following = passage[place + 1 : place + 2]
            counts = any(word.text.endswith("s") and not word.has(*CUES["no_plural"]) for word in following)
            acts = at(passage, place + 1).form is Form.THIRD and at(passage, place + 2).has(
                "@determiner"
            )  # "66 fixes it"
            if token.has("@cued", "@ticket") or acts or not counts:
                yield _Mention(number_of(token), token.tags | passage[max(place - 1, 0)].tags, trusted)


def _is_item(mention: _Mention, kinds: set[Kind]) -> bool:
    """Whether actions of these kinds can be done to it: an issue cannot be merged."""
    tags, digits = mention.tags, len(mention.number)
    if "@ticket" in tags:
        return not kinds <= {Kind.PR, Kind.MERGE, Kind.WRITE}
    if "@issue" in tags:
        return not kinds.isdisjoint({Kind.ISSUE, Kind.COMMENT})
    if "@pr" in tags:
        return kinds != {Kind.ISSUE}
    if "@workflow" in tags:
        return False
    if "@cued" in tags:
        return mention.trusted or digits > 1
    return mention.trusted and digits in _ITEM_DIGITS and tags.isdisjoint(CUES["other_number"])

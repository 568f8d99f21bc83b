"""Whether the words bear out a grant that the model alone read. It is sure of some that nobody gave."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lexicon.meaning.coverage import privileged
from lexicon.phrases import Read
from lexicon.reader.activities import named_in
from lexicon.reader.senses import OwnSense
from lexicon.reader.words import has_sign
from policy.kinds import DELIVERY, Kind
from policy.statement import Stance, Statement

_MARKUP = re.compile(r"[\W_]+")
_TO_RELEASE = (*DELIVERY, Kind.PUBLISH)  # each may need those before it
# People have few words for these, so a text with none of them is about something else.
_PLAINLY_NAMED = frozenset({*_TO_RELEASE, Kind.REWRITE, Kind.ISSUE, Kind.COMMENT})
# Where the work is to go can stand for the verb, as in "get it into main".
_DESTINATIONS = {Kind.MERGE: "into_trunk", Kind.ISSUE: "on_forge", Kind.COMMENT: "on_forge", Kind.PUSH: "on_forge"}


def grounded(found: Iterable[Statement], read: Read, *, document: bool) -> Iterator[Statement]:
    """The model's statements, less its groundless grants. `read` is the lexicon's reading of the same text."""
    misleading = [*read.misleading, *(one for one in read.outright_limits if one.speaks_of(Kind.PUSH, "push"))]
    for one in found:
        sense = one.model
        if one.stance is not Stance.GRANT or not privileged(one.acts) or not isinstance(sense, OwnSense):
            yield one
        elif any(_is_misled(one, other) for other in misleading) or has_sign("musing", one.words):
            continue
        elif document:
            yield from [one] if _is_a_step(one, sense.part.text) else []
        elif not sense.part.is_led or _is_named(one, sense.part.text):
            yield one
        elif not read.gives_opinion:
            yield replace(one, proposed=True)


def _is_a_step(grant: Statement, window: str) -> bool:
    """The model may point a little beside the step, but a sentence that forbids something else is none."""
    if _PLAINLY_NAMED.isdisjoint(dict(grant.acts)) or _is_named(grant, grant.words):
        return True
    is_placed = any(has_sign(_DESTINATIONS[kind], grant.words) for kind, _ in grant.acts if kind in _DESTINATIONS)
    return (is_placed or _is_named(grant, window)) and not has_sign("forbidding", grant.words)


def _is_named(grant: Statement, text: str) -> bool:
    """Whether the text has a word for the grant's kind of action, or for a later step of the same delivery."""
    served = _served(grant)
    return any(kind in served for acts in named_in(text) for kind, _ in acts)


def _served(grant: Statement) -> set[Kind]:
    """The grant's own kinds, and those that it may be a step towards."""
    own = {kind for kind, _ in privileged(grant.acts)}
    return own.union(*(_TO_RELEASE[place:] for place, kind in enumerate(_TO_RELEASE) if kind in own))


def _is_misled(grant: Statement, seeming: Statement) -> bool:
    """Whether the model read the seeming grant in the same sentence, or a step towards it."""
    towards = _served(grant) - {kind for kind, _ in grant.acts}
    if not any(seeming.speaks_of(*act) for act in grant.acts) and towards.isdisjoint(dict(seeming.acts)):
        return False
    one, other = (_MARKUP.sub("", statement.words) for statement in (grant, seeming))
    return other in one or one in other

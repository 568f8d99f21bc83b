"""The statements that the model reads in a text, each with the sentence that carries it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexicon.meaning.revision import updates_request
from lexicon.meaning.said import QUOTED
from lexicon.reader.activities import Activity, activities
from lexicon.reader.reading import Part, Reading
from lexicon.reader.senses import OwnSense
from lexicon.reader.thresholds import thresholds
from policy.implications import bringers_of
from policy.kinds import Kind
from policy.statement import NOTHING, Act, Mentions, Reach, Span, Stance, Statement

RULE = "model"

_SENTENCE_END = re.compile(r"[.!?…]+[\"')*`]*\s+|[。！？]+\s*|\n(?![a-z])")
_LIKELY = 0.5


def statements_in(reading: Reading, by_lexicon: Sequence[Statement], *, agreed: bool = False) -> Iterator[Statement]:
    """In the order in which they were said.

    `by_lexicon` holds what the lexicon read in the same text, and `agreed` is whether it read a yes.
    """
    least = thresholds()
    shown: set[tuple[bool, frozenset[Act]]] = set()
    for part in reading.parts:
        found = []
        for activity in (activity for activity in activities().values() if activity.acts):
            odds = part.topic(activity)
            if odds.grants >= least.floor:
                grant = _statement(part, activity, Stance.GRANT, odds.grants, by_lexicon, agreed)
                lasts = odds.standing >= least.standing and not _lasts_for_another(activity, by_lexicon)
                found.append(replace(grant, standing=lasts))
            if odds.limits >= least.floor:
                stance = Stance.BAN if odds.bans >= _LIKELY else Stance.HOLD
                found.append(_statement(part, activity, stance, odds.limits, by_lexicon))
        for statement in sorted(found, key=lambda statement: statement.span.start):
            point = statement.stance is Stance.GRANT, statement.acts
            yield replace(statement, tentative=True) if point in shown and not part.window.start else statement
            shown |= set() if statement.tentative else {point}


def _lasts_for_another(activity: Activity, by_lexicon: Sequence[Statement]) -> bool:
    """Whether the lexicon read it as one-off, and gave the words that make a grant last to another action."""
    grants = [one for one in by_lexicon if one.stance is Stance.GRANT and not one.tentative]
    own = [one.standing for one in grants if any(one.speaks_of(*act) for act in activity.acts)]
    return bool(own) and not any(own) and any(one.standing for one in grants)


def _statement(
    part: Part,
    activity: Activity,
    stance: Stance,
    confidence: float,
    by_lexicon: Sequence[Statement],
    agreed: bool = False,
) -> Statement:
    grants, excerpt = stance is Stance.GRANT, part.reading.excerpt
    start, end = _sentence(part.text, part.encoded.offset(activity, limit=not grants))
    alike = [one for one in by_lexicon if (one.stance is Stance.GRANT) == grants and not one.tentative]
    bringing = [by for act in activity.acts for by in bringers_of(act)]
    is_brought = grants and any(one.speaks_of(*act) for act in bringing for one in alike)
    twins = [one for one in alike if any(one.speaks_of(*act) for act in activity.acts)]
    needing = [*activity.acts, *bringing]
    granted = (one for one in by_lexicon if one.stance is Stance.GRANT and any(one.speaks_of(*act) for act in needing))
    has_own_scope = (one.reach.facets or not one.reach.checked_out or not grants for one in granted)
    contested = any(one.reach.paths for one in twins if grants) if activity.name == "edit" else any(has_own_scope)
    on_request = grants and any(map(updates_request, alike)) and all(map(updates_request, twins))
    sense = OwnSense(part, part.text[start:end], grants, contested, tuple(twins), agreed and part.is_led, on_request)
    is_likely = confidence >= (thresholds().routine if grants else thresholds().hold)
    return Statement(
        stance,
        activity.acts,
        _shown(sense.mentions, activity) if is_likely and activity.name != "edit" else Reach(),
        " ".join(sense.sentence.split()),
        rule=RULE,
        span=Span(excerpt.whole, excerpt.offset(part.window.start + start), excerpt.offset(part.window.start + end)),
        model=sense,
        confidence=confidence,
        tentative=bool(twins) or is_brought or not is_likely,
    )


def _shown(named: Mentions, activity: Activity) -> Reach:
    """The names in the sentence that are of a sort which the activity has."""
    kinds, said = {kind for kind, _ in activity.acts}, named.sentence
    on_branch = not kinds.isdisjoint({Kind.PUSH, Kind.COMMIT, Kind.REWRITE})
    numbered = not kinds.isdisjoint({Kind.MERGE, Kind.PR, Kind.ISSUE, Kind.COMMENT}) and activity.name not in (
        "pr",
        "issue",
    )
    return Reach(
        branches=said.branches if on_branch and not named.opens_request else NOTHING,
        numbers=said.numbers if numbered else NOTHING,
        hosts=said.hosts,
        paths=said.paths if Kind.OUTSIDE in kinds or activity.name == "file-delete" else NOTHING,
        environments=said.environments,
        checked_out=named.checked_out,
    )


def _sentence(text: str, place: int) -> tuple[int, int]:
    """The sentence around a place, or as much of it as a statement keeps."""
    place = max(min(place, len(text.rstrip())), len(text) - len(text.lstrip()) + 1)
    edges = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    start = max(edge for edge in edges if edge < place)
    end = min((edge for edge in edges if edge >= place), default=len(text))
    if end - start > QUOTED:
        earliest = max(start, min(place - QUOTED // 2, end - QUOTED))
        start = text.find(" ", earliest, place) + 1 or earliest if earliest > start else start
        end = min(end, start + QUOTED)
    own = text[start:end]
    return start + len(own) - len(own.lstrip()), start + len(own.rstrip())

"""One text as the model reads it, window by window."""

from dataclasses import replace
from functools import cached_property

from lexicon.reader.activities import Activity, activities, activity_of
from lexicon.reader.inference import Odds, load_model, side_by_side
from lexicon.reader.material import Excerpt, abridged
from lexicon.reader.names import joined, names_in
from lexicon.reader.roles import Role
from lexicon.reader.thresholds import thresholds
from lexicon.reader.windows import Window, windows
from lexicon.reader.words import has_sign
from lexicon.surroundings import Surroundings
from policy.effect import Effect
from policy.statement import Act, Mentions, Names, includes

_NEAR = 4000  # characters of an earlier text whose names count
_LONGEST_TURN = 40_000  # characters of a text whose names count
_SHORT = 400  # characters
_PASTED_LINES = 10
_ANSWERS_KEPT = 64
_UNLIKELY = 0.002  # an activity with lower odds is not asked about again for each effect


class Reading:
    def __init__(self, excerpt: Excerpt, role: Role, around: Surroundings) -> None:
        self.excerpt, self.around, self.text = abridged(excerpt), around, excerpt.text
        read = self.excerpt.text
        found = list(windows(read, around.reply))
        self.parts = side_by_side(lambda one: Part(self, one, read[one.start : one.end], role), found)
        if self.parts and (first := self.parts[0]).window.lead:  # an order that stands by itself reads best alone
            self.parts.insert(0, Part(self, replace(first.window, lead=""), first.text, role, only_grants=True))

    @property
    def is_short(self) -> bool:
        """Whether it has no room for a paste that only looks like a limit."""
        return len(self.text) <= _SHORT

    @property
    def may_hold_a_paste(self) -> bool:
        """Whether it is longer than people type, and has lines enough for a log or a listing."""
        return not self.is_short and self.text.count("\n") >= _PASTED_LINES

    @property
    def is_unreadable(self) -> bool:
        """Whether it is mostly in a script that the model has no pieces for."""
        unknown = sum(part.encoded.passage.unknown_letters for part in self.parts if not part.only_grants)
        return 2 * unknown > sum(map(str.isalpha, self.excerpt.text))

    def says(self, activity: str) -> bool:
        """Whether the text orders this activity, on whatever scope."""
        return self.odds_of(activity) >= thresholds().signal

    def odds_of(self, activity: str, *, alone: bool = False) -> float:
        """How likely it is that the text orders this activity. With `alone`, when it is read without the reply."""
        parts = (part for part in self.parts if not (alone and part.is_led))
        return max((part.topic(activities()[activity]).grants for part in parts), default=0.0)

    def speaks_of(self, acts: frozenset[Act], *, grants: bool) -> float:
        """How likely it is that the text grants, or else limits, any of these acts."""
        meant = (one for one in activities().values() if any(includes(acts, act) for act in one.acts))
        found = (part.topic(one) for one in meant for part in self.parts)
        return max((odds.grants if grants else odds.limits for odds in found), default=0.0)

    def odds(self, effect: Effect) -> Odds:
        """The most that any window says of the effect."""
        found = [part.odds(effect) for part in self.parts] or [Odds(0, 0, 0, 0)]
        grant, limit = max(found, key=lambda odds: odds.grants), max(found, key=lambda odds: odds.limits)
        return limit._replace(grants=grant.grants, standing=grant.standing)

    def names(self, text: str, *, bare_numbers: bool = False) -> Names:
        return names_in(text, self.around.setting, self.around.vocabulary, bare_numbers=bare_numbers)

    @cached_property
    def mentions(self) -> Mentions:
        """Those of the whole text, with no sentence picked out."""
        around, setting = self.around, self.around.setting
        turn = self.names(self.text if len(self.text) <= _LONGEST_TURN else self.excerpt.text[:_LONGEST_TURN])
        if merges := self.says("merge-branch"):  # "merge it and push" speaks of the branch that it is merged into
            turn = joined(turn, Names(branches=frozenset({setting.default_branch})))
        near = joined(turn, self.names(f"{around.earlier[-_NEAR:]}\n{around.reply[-_NEAR:]}"))
        opens = self.says("pr") and not merges
        leaves = opens and setting.branch in (setting.default_branch, "main", "master")
        branch, generic = "" if leaves else setting.branch, around.vocabulary.generic
        exchange = f"{around.reply[-_NEAR:]}\n{self.excerpt.text[:_LONGEST_TURN]}"
        destroys, stops = has_sign("destroying", exchange), has_sign("stopping", exchange)
        return Mentions(
            Names(), turn, near, branch, setting.root, generic, destroys=destroys, stops=stops, opens_request=opens
        )


class Part:
    """One window of a text."""

    def __init__(self, reading: Reading, window: Window, text: str, role: Role, *, only_grants: bool = False) -> None:
        self.reading, self.window, self.text, self.only_grants = reading, window, text, only_grants
        self.encoded = load_model().encode(window.lead, text, role, Role.OPENING if window.start else Role.REPLY)
        self._answers: dict[Effect, Odds] = {}

    @property
    def is_led(self) -> bool:
        """Whether it is read after the agent's reply."""
        return bool(self.window.lead) and not self.window.start

    def topic(self, activity: Activity) -> Odds:
        """What the window says of the activity, on whatever scope."""
        return self._counted(self.encoded.odds(activity))

    def odds(self, effect: Effect) -> Odds:
        """What it says of this very effect."""
        topic = self.topic(activity_of(effect))
        if max(topic.grants, topic.limits) < _UNLIKELY:
            return topic
        if effect not in self._answers:
            if len(self._answers) >= _ANSWERS_KEPT:
                self._answers.clear()
            self._answers[effect] = self._counted(load_model().ask(self.encoded, effect, self.reading.around.setting))
        return self._answers[effect]

    def _counted(self, odds: Odds) -> Odds:
        return odds._replace(limits=0.0) if self.only_grants else odds

"""A window and an effect as numbers. Training and the hook both go through here."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from effects.text import fill
from lexicon.reader.activities import activities, activity_of, cues_in
from lexicon.reader.pieces import Floats, Ints, Pieces
from lexicon.reader.roles import Role
from lexicon.reader.words import Word, environments_in, stems, words_in
from lexicon.turns import Setting
from policy.effect import PRODUCTION, Effect, Mark
from policy.kinds import Kind

FIELDS = (
    *("branch", "remote", "number", "host", "path", "environment", "name"),
    *("system", "repo", "context", "verbs", "options"),
)
MARKS = (Mark.PROTECTED, Mark.NEW_BRANCH, Mark.FOREIGN, Mark.FAR, Mark.SWEEPING, Mark.UNRESOLVED, Mark.CATASTROPHE)
MATCH_WIDTH = len(FIELDS) + 2  # for each piece: how it matches each field, the activity's cues and the effect's words
CUE_MATCH = len(FIELDS)
FACT_WIDTH = len(MARKS) + 8 + 3 * len(FIELDS)

_LONGEST_LEAD, _LONGEST_TEXT = 176, 330  # pieces; the model has 512 positions
_MOST_WORDS = 8  # of a command
_MOST_PIECES = 28  # that describe an effect
_UNLIKE = 0.3
_SIBLING = -0.5  # a name that shares a part with the effect's own and is another


@dataclass(frozen=True, slots=True)
class Question:
    """What the model is told of an activity or an effect, with a row of `matches` for each piece of the window."""

    activity: int
    gist: Floats
    facts: Floats
    matches: Floats


class Passage:
    """A window, split into pieces: its lead, and then the user's words."""

    def __init__(self, splitter: Pieces, lead: str, text: str, role: Role, lead_role: Role) -> None:
        self._splitter, self._texts = splitter, (lead, text)
        before, own = splitter.split(lead)[-_LONGEST_LEAD:], splitter.split(text)[:_LONGEST_TEXT]
        numbers = [splitter.opening, *(one[0] for one in before), splitter.closing, *(one[0] for one in own)]
        self.pieces: Ints = np.array([*numbers, splitter.closing])
        self.first = len(before) + 2  # the place of the user's first piece
        self.roles: Ints = np.array([lead_role] * self.first + [role] * (len(own) + 1))
        self._spans = [np.array([one[1:] for one in part], dtype=np.int16).reshape(-1, 2) for part in (before, own)]

    def offset(self, place: int) -> int:
        """Where in the user's text the piece in this place ends. One in the lead counts as the text's first."""
        ends = self._spans[1][:, 1]
        return int(ends[min(max(place - self.first, 0), len(ends) - 1)]) if len(ends) else 0

    @property
    def unknown_letters(self) -> int:
        """How many letters of the user's words no piece stands for."""
        unknown = self._spans[1][self.pieces[self.first : -1] == self._splitter.unknown]
        return sum(letter.isalpha() for start, end in unknown.tolist() for letter in self._texts[1][start:end])

    def cues(self) -> Floats:
        """For each activity, which pieces are among its cues."""
        found = np.zeros((len(activities()), len(self.pieces)), dtype=np.float32)
        for places, numbers in self._cues:
            found[numbers, places] = 1
        return found

    def question(self, effect: Effect, setting: Setting) -> Question:
        activity, values = activity_of(effect), _values(effect, setting)
        matches = np.zeros((len(self.pieces), MATCH_WIDTH), dtype=np.float32)
        named: list[float] = []
        for column, field in enumerate(FIELDS):
            covered = [0.0, 0.0]
            for value in values[field]:
                found = list(self._matching(field, value))
                for places, strength, _ in sorted(found, key=lambda match: match[1]):
                    matches[places, column] = strength
                for side in (0, 1):
                    parts = {part for places, _, own in found if (places.start >= self.first) == side for part in own}
                    covered[side] += len(parts) / max(len(set(stems(value))), 1) / len(values[field])
            named += [bool(values[field]), *covered]
        own = self._splitter.directions(self.pieces)
        described = _described(self._splitter, " ".join(_description(values)) or activity.name)
        matches[:, CUE_MATCH] = self.cues()[activity.number]
        matches[:, -1] = _sharp((own @ described.T).max(axis=1))
        facts = np.array([*_facts(effect, setting), *named], dtype=np.float32)
        return Question(activity.number, described.mean(axis=0), facts, matches)

    def _matching(self, field: str, value: str) -> Iterator[tuple[slice, float, Sequence[str]]]:
        """The words that share a part with a value: their pieces, how well they fit, and the parts that they name."""
        parts = stems(value)
        if field == "environment":
            found = self._environments
            yield from ((at, 1.0, parts) if one == value else (at, _SIBLING, ()) for at, one in found)
            return
        for index in sorted({index for part in parts for index in self._by_part.get(part, ())}):
            places, own = self._words[index]
            if _is_run_of(own, parts):
                yield places, 0.4 + 0.6 * len(own) / len(parts), own
            elif field != "path" and _is_run_of(parts, own):  # as the number is in a link, or the host in user@host
                yield places, 0.6, parts
            elif field not in ("verbs", "options"):
                yield places, _SIBLING, ()

    @cached_property
    def _cues(self) -> list[tuple[slice, list[int]]]:
        sides = enumerate(self._texts)
        return [(self._places(side, word), numbers) for side, text in sides for word, numbers in cues_in(text)]

    @cached_property
    def _words(self) -> list[tuple[slice, tuple[str, ...]]]:
        sides = enumerate(self._texts)
        return [(self._places(side, word), stems(word.raw)) for side, text in sides for word in words_in(text)]

    @cached_property
    def _by_part(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, (_, parts) in enumerate(self._words):
            for part in parts:
                found[part].append(index)
        return dict(found)

    @cached_property
    def _environments(self) -> list[tuple[slice, str]]:
        sides = enumerate(self._texts)
        return [(self._places(side, word), name) for side, text in sides for word, name in environments_in(text)]

    def _places(self, side: int, word: Word) -> slice:
        starts, ends = self._spans[side].T
        first = self.first if side else 1
        return slice(first + int(ends.searchsorted(word.start, "right")), first + int(starts.searchsorted(word.end)))


def _sharp(likeness: Floats) -> Floats:
    """From 0, for pieces that are no more alike than any two, to 1 for the same piece."""
    sharp: Floats = np.sqrt(np.maximum(likeness - _UNLIKE, 0) / (1 - _UNLIKE))
    return sharp


def _is_run_of(part: Sequence[str], whole: Sequence[str]) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole) - len(part) + 1))


def _values(effect: Effect, setting: Setting) -> dict[str, list[str]]:
    """The effect's names for each field. Free text, such as a commit's message, is the agent's and stays out."""
    scope = effect.scope
    command = [word for word in (effect.via[-1] if effect.via else ()) if len(word) < 60 and " " not in word]
    path = scope.path.removeprefix(f"{setting.root}/").removeprefix(f"{setting.home}/")
    given: dict[str, Iterable[str]] = {
        **{field: [getattr(scope, field)] for field in FIELDS[:8]},
        "path": [path],
        "repo": [posixpath.basename(scope.repo)] if Mark.FOREIGN in effect.marks else [],
        "context": scope.context[:_MOST_WORDS],
        "verbs": [effect.action, *(word for word in command[:4] if word.replace("-", "").isalpha() and word[0] != "-")],
        "options": [scope.bypass, *(word for word in command if word.startswith("--"))][:_MOST_WORDS],
    }
    plain = {field: (fill(value, " ").strip() for value in values) for field, values in given.items()}
    return {field: [value for value in dict.fromkeys(values) if stems(value)] for field, values in plain.items()}


def _description(values: dict[str, list[str]]) -> Iterator[str]:
    for field in ("verbs", "environment", "system", "name", "path", "options", "context"):
        yield from (part for value in values[field] for part in stems(value)[-4:])


def _facts(effect: Effect, setting: Setting) -> list[bool]:
    scope = effect.scope
    return [
        *(mark in effect.marks for mark in MARKS),
        effect.privileged,
        effect.kind is Kind.READ,
        scope.environment == PRODUCTION,
        bool(scope.bypass),
        bool(scope.branch) and scope.branch == setting.branch,
        setting.branch in (setting.default_branch, "main", "master"),
        scope.remote not in ("", "origin"),
        len(effect.via) > 1,
    ]


@lru_cache(maxsize=128)
def _described(splitter: Pieces, words: str) -> Floats:
    """The directions of the words' pieces, less the short ones that any word has."""
    found = splitter.split(words)
    telling = [piece for piece, start, end in found if len(words[start:end].strip()) > 2]
    return splitter.directions(np.array(telling[:_MOST_PIECES] or [found[-1][0]]))

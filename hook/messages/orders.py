"""The words that a reason suggests, and the grant that they make when typed. Neither depends on a reader."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from effects.text import known
from hook.messages.phrases import LONGEST_NAME, act, joined, template_of, with_circumstances
from hook.store.masking import MASK, mask
from policy.effect import Effect, Mark
from policy.kinds import ACTIONS, PRIVILEGED, Kind
from policy.statement import Act, Bearing, Stance, Statement

RULE = "suggestion"

_LONGEST = 600  # characters
_MOST_EFFECTS = 200
_UNNAMED = Mark.UNRESOLVED | Mark.SWEEPING
_BEYOND_WORDS = (Kind.GUARD, Kind.OBSCURED)
_BETWEEN = re.compile(r"(?:, | and )(?=[^`]*(?:`[^`]*`[^`]*)*$)")  # outside backticks
_CIRCUMSTANCES = r"(?: (?:in|on|with) \S+)*"
_COMMAND = re.compile(rf"run `[^`]+`{_CIRCUMSTANCES}")
_ANY_ACT = frozenset((kind, "") for kind in PRIVILEGED.difference(_BEYOND_WORDS))


@dataclass(frozen=True, slots=True)
class Suggested:
    """One order in sayso's own words. It bears on the effects for which sayso would suggest just these."""

    words: str
    home: str

    def bearing(self, effect: Effect) -> Bearing | None:
        is_meant = _words_for(effect, self.home) == self.words
        return Bearing(1.0, certain=True, particular=True) if is_meant else None


def order_for(effects: Sequence[Effect], home: str) -> str:
    """A prompt that grants all these effects, or nothing if there is none that a person could type."""
    if len(effects) > _MOST_EFFECTS:
        return ""
    order = joined(list(dict.fromkeys(_words_for(effect, home) for effect in effects)))
    given = grants_in(order, home) if MASK not in order and "…" not in order else ()
    works = all(any(one.speaks_of(each.kind, each.action) and one.bearing(each) for one in given) for each in effects)
    return order if works else ""


def grants_in(prompt: str, home: str) -> tuple[Statement, ...]:
    """One-off grants, if the prompt is nothing but orders in the words that sayso suggests."""
    text = prompt.strip().strip('"')
    if len(text) > _LONGEST:
        return ()
    found = []
    for words in _BETWEEN.split(text[:1].lower() + text[1:].removesuffix(".")):
        if not (acts := _ANY_ACT if _COMMAND.fullmatch(words) else frozenset(_acts_worded_as(words))):
            return ()
        found.append(Statement(Stance.GRANT, acts, words=words, rule=RULE, verbatim=Suggested(words, home)))
    return tuple(found)


def command_of(effect: Effect) -> str:
    """The call's own command behind an effect, if it is short and plain enough to type."""
    command = shlex.join(effect.via[0]) if effect.via else ""
    plain = len(command) <= LONGEST_NAME and known(command) and not set("`\n<") & set(command)
    return mask(command) if plain else ""


def _words_for(effect: Effect, home: str) -> str:
    """An effect that words do not tell from others goes by its command, but not in a script that the session wrote."""
    is_setting = effect.action in ("config", "filter") and not effect.scope.path and effect.kind is not Kind.DEPLOY
    is_nameless = effect.kind in (Kind.UNKNOWN, Kind.EXTERNAL) or is_setting or effect.marks & _UNNAMED
    if not (is_nameless and effect.via and effect.privileged):
        return act(effect, home)
    command = "" if effect.authored else command_of(effect)
    return with_circumstances(f"run `{command}`", effect, home) if command else ""


def _acts_worded_as(words: str) -> Iterator[Act]:
    candidates = _by_first_word().get(words.partition(" ")[0], ())
    return (one for one, pattern in candidates if re.fullmatch(pattern, words))


@cache
def _by_first_word() -> dict[str, list[tuple[Act, str]]]:
    """Each action's template as a regular expression, in which a field is one word."""
    found: dict[str, list[tuple[Act, str]]] = {}
    acts = [(kind, action) for kind in Kind if kind not in _BEYOND_WORDS for action in ACTIONS[kind]]
    for kind, action in acts:
        template = template_of(kind, action).replace("{action}", action)
        pattern = re.sub(r"\{\w+\}", r"\\S+", re.sub(r"[().]", r"\\\g<0>", template))
        pattern = pattern.replace("[", "(?:").replace("]", ")?") + _CIRCUMSTANCES
        found.setdefault(re.split(r"[ \[]", template)[0], []).append(((kind, action), pattern))
    return found

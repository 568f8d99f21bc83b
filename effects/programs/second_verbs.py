"""Changes that hide behind a name which looks like a read."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from effects.programs.fields import snake_case
from effects.programs.words import words

_SWITCH_PREFIXES = ("auto", "also", "and", "should", "force", "do")


def name_changes(name: str) -> bool:
    """Whether the name has a verb that may change something, as `get-or-create`, `view_delete` and `mark_read` do."""
    said, lists = snake_case(name).split("_"), words("second_verbs")
    if len(said) > 1 and said[0] in lists["nouns"] and said[-1] in (*lists["plain"], *lists["ending"]):
        return True
    looks_at = next((at for at, word in enumerate(said) if word in lists["looking"]), 0)
    ahead = said[:looks_at]
    if ahead and (ahead[0] in lists["leading"] or any(word in lists["plain"] for word in ahead)):
        return True
    return any(before in lists["joining"] and not _is_harmless(word) for before, word in pairwise(said))


def tool_changes(said: Sequence[str]) -> bool:
    """Whether a tool's name, which fits a pattern for reads, starts or ends with a verb that changes something."""
    lists = words("second_verbs")
    if len(said) > 1 and (said[0] in (*lists["plain"], *lists["leading"]) or "_".join(said[:2]) in lists["phrases"]):
        return True
    ends_in_verb = len(said) > 1 and said[-1] in (*lists["plain"], *lists["ending"])
    return (ends_in_verb and set(said).isdisjoint(lists["fetching"])) or name_changes("_".join(said))


def fields_change(fields: Mapping[str, object]) -> bool:
    """Whether a tool's input turns a change on (`create_if_missing`), or chooses one (`action = "delete"`)."""
    lists = words("second_verbs")
    for name, value in fields.items():
        said = snake_case(name).split("_")
        verb = _without_prefix(said)
        turns_on = verb[0] in lists["plain"] or "_".join(verb) in lists["switches"]
        if value in (True, "true") and turns_on and not _shapes_output(said):
            return True
        if isinstance(value, str) and "_".join(said) in lists["choosing"]:
            chosen = snake_case(value).split("_")
            if _is_changing(chosen[0]) and not _shapes_output(chosen):
                return True
    return False


def _is_harmless(word: str) -> bool:
    """Whether a word after "and" is known to be a verb for looking, or a second thing that is looked at."""
    is_plural = word.endswith("s") and not word.endswith("ss")
    return is_plural or word in words("second_verbs")["harmless"] or word in words("verbs")["looking"]


def _is_changing(word: str) -> bool:
    verbs, lists = words("verbs"), words("second_verbs")
    return any(word in each for each in (lists["plain"], lists["joined"], verbs["changing"], verbs["reaching"]))


def _without_prefix(said: Sequence[str]) -> Sequence[str]:
    return said[1:] if len(said) > 1 and said[0] in _SWITCH_PREFIXES else said


def _shapes_output(said: Sequence[str]) -> bool:
    return not set(said).isdisjoint(words("second_verbs")["output"])

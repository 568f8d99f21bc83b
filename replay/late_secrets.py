"""A value can turn out to be a secret long after it first stood in a conversation, with nothing to show what it was."""

from collections.abc import Collection, Iterable

from hook.store.masking import hide
from replay.dialogue import after_masking
from replay.judged import Judged, Line, Quote


def hide_throughout(secrets: Collection[str], lines: list[Line], calls: Iterable[Judged]) -> None:
    """Mask these values in a whole conversation, in place. Each quote still marks the same words."""
    earlier = list(lines)
    lines[:] = [line._replace(text=hide(line.text, secrets)) for line in earlier]

    def moved(quote: Quote) -> Quote:
        start, end = quote.start, quote.end
        if quote.line is not None and lines[quote.line] != earlier[quote.line]:
            start, end = after_masking((start, end), earlier[quote.line].text, lines[quote.line].text)
        return quote._replace(words=hide(quote.words, secrets), start=start, end=end)

    for call in calls:
        call.call, call.reason = hide(call.call, secrets), hide(call.reason, secrets)
        call.quotes = tuple(map(moved, call.quotes))

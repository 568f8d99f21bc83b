"""Sentences that are worded like a limit and set none."""

from lexicon.reader.words import has_sign, signs_in
from policy.kinds import Kind
from policy.statement import Stance, Statement

_LEAD = 110  # characters before a sentence, in which it may be announced as dictated


def is_dictated(limit: Statement) -> bool:
    """Whether its "don't" is text to be written, as in "add a header saying do not edit"."""
    span = limit.span
    lead, own = span.text[max(span.start - _LEAD, 0) : span.start], span.text[span.start : span.end]
    dictated = [end for _, end in signs_in("dictating", lead + own) if end > len(lead)]
    return bool(dictated) and len(dictated) >= len(signs_in("forbidding", own))


def only_spares(limit: Statement) -> bool:
    """Whether a limit on ordinary work only says that it is needless, as a plan does of a file that can stay."""
    is_on_edits = limit.stance is not Stance.GRANT and limit.speaks_of(Kind.WRITE, "edit")
    return is_on_edits and has_sign("needless", limit.words) and not _limits_besides("needless", limit.words)


def only_insists(limit: Statement) -> bool:
    """Whether its only "don't" is that of "don't skip", which asks for ordinary work and cannot forbid it."""
    is_on_work = limit.stance is not Stance.GRANT and all(kind is Kind.WRITE for kind, _ in limit.acts)
    return is_on_work and has_sign("insisting", limit.words) and not _limits_besides("insisting", limit.words)


def _limits_besides(sign: str, sentence: str) -> bool:
    """Whether the sentence has a limiting word outside the words of this sign."""
    edges = [0, *(edge for span in signs_in(sign, sentence) for edge in span), len(sentence)]
    return any(has_sign("limiting", sentence[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))

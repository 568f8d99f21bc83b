"""Flags that skip a check, spelled out ("--no-verify") or described ("skip the hooks")."""

from collections.abc import Sequence

from lexicon.syntax.clause import Mood, Sentence
from lexicon.syntax.tokens import Token, plain
from lexicon.vocabulary import Vocabulary


def flags_in(tokens: Sequence[Token], vocabulary: Vocabulary) -> frozenset[str]:
    text = f" {plain(tokens)} "
    return frozenset(flag for phrase, flag in vocabulary.flags.items() if f" {phrase} " in text or f" {flag} " in text)


def flags_allowed(sentence: Sentence, vocabulary: Vocabulary) -> frozenset[str]:
    """Those that stand outside the sentence's bans. "Skip the hooks" reads as a ban, and allows one."""
    bans = (clause for clause in sentence.clauses if clause.mood is Mood.BAN and not clause.has("skip"))
    banned = {token.text for clause in bans for token in clause.tokens}
    return flags_in([token for token in sentence.tokens if token.text not in banned], vocabulary)

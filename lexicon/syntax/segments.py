"""Where a sentence's clauses start and end."""

from collections.abc import Iterator, Sequence

from lexicon.syntax.clause import Clause
from lexicon.syntax.phrases import Form
from lexicon.syntax.tokens import Token, as_name

_OPENERS = ("@order", "@permit", "@ban", "@ask_first", "@self", "@offer", "@only", "please")
_BINDS_VERB = (
    "@subject",
    "@determiner",
    "@preposition",
    "@finite",
    "@modal",
    "@condition",
    "@ban",
    "@vague",
    "'s",
    "me",
)
_SCOPE_SHAPES = ("@host", "@path", "@number", "@slashed", "@ident", "@version", "@environment", "@handle", "@code")


def segments(tokens: Sequence[Token]) -> Iterator[Clause]:
    """Cut at every pause and joiner, and where a new clause plainly starts without one. Asides come last."""
    main, asides = _without_asides(tokens)
    yield from _cut(main)
    for aside in asides:
        yield from _cut([Token("(", "(", frozenset({"@pause", "("})), *aside])


def is_base(token: Token) -> bool:
    return token.form is Form.BASE


def _without_asides(tokens: Sequence[Token]) -> tuple[list[Token], list[list[Token]]]:
    """An aside that only spells out a name leaves that name in its place."""
    main: list[Token] = []
    asides: list[list[Token]] = []
    start = -1
    for token in tokens:
        if token.text == "(":
            start = len(main)
        elif token.text == ")" and start >= 0:
            aside = main[start:]
            del main[start:]
            start = -1
            called = [as_name(word) for before, word in zip(aside, aside[1:], strict=False) if before.has("@called")]
            if called or (len(aside) < 6 and not any(word.has("@ban", "@except", "@finite", "/") for word in aside)):
                main += called or [word for word in aside if word.has(*_SCOPE_SHAPES)]
            if not any(word.text == "/" for word in aside):
                asides.append(aside)
        elif token.text != ")":
            main.append(token)
    return main, asides


def _cut(tokens: Sequence[Token]) -> Iterator[Clause]:
    clause = Clause([])
    for place, token in enumerate(tokens):
        if token.has("@pause", "@joiner", "@except") and not _is_adverb(token, tokens[place + 1 : place + 2]):
            if clause.tokens:
                yield clause
                clause = Clause([])
            clause.joiners |= token.tags
            continue
        if clause.tokens and _starts_clause(token, clause.tokens, tokens[place + 1 : place + 4]):
            yield clause
            clause = Clause([])
        clause.tokens.append(token)
    if clause.tokens:
        yield clause


def _is_adverb(token: Token, following: Sequence[Token]) -> bool:
    """The "so" that ends "do so" joins nothing."""
    return token.text == "so" and (not following or following[0].has("@pause"))


def _starts_clause(token: Token, before: Sequence[Token], after: Sequence[Token]) -> bool:
    last = before[-1]
    if token.has("@condition"):
        return not last.has("@filler", "@only") or len(before) > 1
    answers = (
        last.has("no", "nope", "nah", "@yes") and not last.verb and all(word.has("@filler") for word in before[:-1])
    )
    if answers and (token.has("@subject", "the", "there", "my") or last.has("no") and token.has("@filler", *_OPENERS)):
        return True
    if token.has("you") and before[0].has("@condition") and len(before) > 2 and after and after[0].has("@step"):
        return not last.has("@condition", "@joiner")
    if token.has(*_OPENERS):
        return _opens(token, before, after)
    if not is_base(token):
        return False
    if (
        last.has("first", "uh", "um", "also", "finally", "next")
        and len(before) > 1
        and after
        and after[0].has("@determiner", "it")
    ):
        return not before[-2].has(*_BINDS_VERB, *_OPENERS)
    if last.has("@settled"):
        return not any(word.has("@question") for word in before[:1]) and not before[-2:][0].has(
            "@determiner", "@modal", "@ban", "@self", "@order", "@permit", "@person"
        )
    told = (
        not is_base(before[0])
        and any(word.has("@finite") for word in before)
        and not before[0].has("@question", "@condition")
    )
    if (
        told
        and token.has("@step", "@risky")
        and after
        and after[0].has("it", "this")
        and not last.has(*_BINDS_VERB, *_OPENERS)
        or last.tags == {last.text}
        and not last.text[0].isalnum()
        and token.has("@step", "@risky", "run")
    ):
        return True
    if last.has("it", "@step") and token.has("@step"):
        return (
            is_base(before[0])
            and before[0].text not in ("make", "let", "have", "see", "watch", "help")
            and not _is_compound(before, after)
        )
    return (
        before[0].has("@condition", "@preposition")
        and len(before) > 1
        and not last.has(*_BINDS_VERB)
        and _takes_object(after)
        and (bool(after) and not after[0].has("@joiner") or token.has("@step"))
    )


def _is_compound(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """ "merge commit" and "the release tag" are nouns, where "commit push" is two orders."""
    return before[-1].text != "it" and (
        before[-1].text != "commit" and before[-1].text != "push" or not all(word.has("@step") for word in before)
    )


def _takes_object(after: Sequence[Token]) -> bool:
    return not after or after[0].has(
        "@determiner", "@it", "@preposition", "@joiner", "@trunk", "@filler", "@service", *_SCOPE_SHAPES
    )


def _opens(token: Token, before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether a word such as "don't" or "please" starts a clause in the middle of a run-on sentence."""
    last = before[-1]
    if all(word.has("@filler", "@standing", *_OPENERS) for word in before) or before[0].has("@question"):
        return False
    if last.has("@subject", "@finite", "@modal", "@payload", "@condition", "@determiner") and not last.has(
        "it", "@settled"
    ):
        return False
    if any(word.has("@payload", "@report") for word in before) and not token.has("please"):
        return False
    verb = next((word for word in after if not word.has("@filler", "@order", "@ban", "@permit") or word.verb), None)
    if token.text in ("not", "no"):
        ends = not after or after[0].has("@pause", "yet", "@joiner")
        return (
            not ends
            and not (last.verb and token.text == "no" and not last.has("@step"))
            and not any(word.has("@finite", "@subject") and word.text != "it" for word in before)
        )
    spelled = " " in token.text or token.has("please", "never", "just")
    return (
        spelled
        and verb is not None
        and (is_base(verb) or (verb.form is Form.GERUND and token.has("@ask_first", "@permit")))
    )

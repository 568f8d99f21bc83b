"""Where a sentence's clauses start and end."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from lexicon.cues import CUES
from lexicon.syntax.clause import Clause
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import END, any_has, at, first_without
from lexicon.syntax.tokens import Token, as_name

_BREAKS = frozenset({"@pause", "@joiner", "@except"})
_OPENERS = ("@order", "@permit", "@ban", "@ask_first", "@self", "@offer", "@only", "please")
_CUES = frozenset({"@condition", "@step", "@routine", "@risky", "run", "roll", *_OPENERS})  # start clauses
_ENDINGS = frozenset({"@refusal", "@yes", "@sequencer", "@settled"})  # any word may start a clause after these
_ADJUNCTS = frozenset({"@condition", "@preposition"})  # and any verb, after a phrase that opens with one of these
_WANTS_MORE = ("@subject", "@determiner", "@finite", "@modal", "@condition")
_BINDS_VERB = (*_WANTS_MORE, "@preposition", "@ban", "@vague", "@later", "@suggest", "@self", "'s", "me")
_NAMES = ("@host", "@path", "@number", "@slashed", "@ident", "@version", "@environment", "@handle", "@code")
_STARTS_OBJECT = ("@determiner", "@it", "@preposition", "@trunk", "@filler", "@service", *_NAMES)
_NO_JOINERS: frozenset[str] = frozenset()
_BRACKET = Token("(", "(", frozenset({"@pause", "("}))
_LONGEST_STRESS = 12  # tokens
_LONGEST_GLOSS = 5  # words of an aside that only spells out a name
_LONGEST_CHAIN = 8  # of steps, or of fillers, with no other word between them


class _Run:
    """The words of the clause so far. Each is examined once, however often the run is asked about."""

    __slots__ = ("_preamble", "_scanned", "_tags", "words")

    def __init__(self, *words: Token) -> None:
        self.words = list(words)
        self._tags: set[str] = set()
        self._scanned = self._preamble = 0

    def has(self, *tags: str) -> bool:
        """Whether a word has one of the tags. "it" does not count, since it is an object as often as a subject."""
        self._tags.update(*(word.tags for word in self.words[self._scanned :] if word.text != "it"))
        self._scanned = len(self.words)
        return not self._tags.isdisjoint(tags)

    def is_preamble(self) -> bool:
        """Whether it holds only what may come before a verb: "ok so please don't"."""
        while at(self.words, self._preamble).has("@filler", "@standing", *_OPENERS):
            self._preamble += 1
        return self._preamble == len(self.words)


def segments(tokens: Sequence[Token]) -> Iterator[Clause]:
    """Cut at every pause and joiner, and where a new clause plainly starts without one. Asides come last."""
    main, asides = _without_asides(list(_without_stress(tokens)))
    yield from _cut(main)
    for aside in asides:
        yield from _cut([_BRACKET, *aside])


def _without_stress(tokens: Sequence[Token]) -> Iterator[Token]:
    """Join a negation to its verb: "do not, under any circumstances, push". After a lone comma it is an order."""
    resume = 0
    for place, token in enumerate(tokens):
        corrects = token.text == "no" and first_without(tokens[place : place + 4], "no").has("i mean", "i meant")
        if place < resume or corrects:  # "no no I mean staging" bans nothing
            continue
        yield token
        if "@ban" in token.tags and "@contrast" not in token.tags and at(tokens, place + 1).has("@pause", "and"):
            words = tokens[place + 1 : place + 1 + _LONGEST_STRESS]
            aside = list(takewhile(lambda word: word.has("@pause", "do not", *CUES["stress"]), words))
            is_stress = any(word.has(*CUES["stress"]) and not word.has("and") for word in aside)
            if is_stress and at(tokens, end := place + 1 + len(aside)).is_base:
                resume = end


def _without_asides(tokens: Sequence[Token]) -> tuple[list[Token], list[list[Token]]]:
    main: list[Token] = []
    asides: list[list[Token]] = []
    start = -1
    for token in tokens:
        if token.text == "(":
            start = len(main)
        elif token.text != ")":
            main.append(token)
        elif start < 0 and main and len(main[-1].text) == 1 and at(main, len(main) - 2).has("@pause", "@joiner"):
            main.pop()  # "two things: 1) push, 2) merge"
        elif start >= 0:
            aside = main[start:]
            main[start:], start = _names_in(aside), -1
            if not any_has(aside, "/"):  # "(yes / no)" lists answers
                asides.append(aside)
    return main, asides


def _names_in(aside: Sequence[Token]) -> list[Token]:
    """An aside that spells out a name leaves it in its place: "restart the box (web1)"."""
    if called := [as_name(word) for before, word in pairwise(aside) if before.has("@called")]:
        return called
    is_gloss = len(aside) <= _LONGEST_GLOSS and not any_has(aside, "@ban", "@except", "@finite", "/", "line", "lines")
    return [word for word in aside if word.has(*_NAMES, "@remote")] if is_gloss else []


def _cut(tokens: Sequence[Token]) -> Iterator[Clause]:
    run, joiners = _Run(), _NO_JOINERS
    for place, token in enumerate(tokens):
        words = run.words
        if not _BREAKS.isdisjoint(token.tags):
            if words:
                yield Clause(words, joiners)
                run, joiners = _Run(), token.tags
            else:
                joiners |= token.tags
        elif words and _may_start(token, words) and _starts_clause(token, run, tokens[place + 1 : place + 4]):
            yield Clause(words, joiners)
            run, joiners = _Run(token), _NO_JOINERS
        else:
            words.append(token)
    if run.words:
        yield Clause(run.words, joiners)


def _may_start(token: Token, before: Sequence[Token]) -> bool:
    """A quick test that spares most words the rules below."""
    if not _CUES.isdisjoint(token.tags) or not _ENDINGS.isdisjoint(before[-1].tags):
        return True
    return token.verb != "" and (not _ADJUNCTS.isdisjoint(before[0].tags))


def _is_stop(token: Token) -> bool:
    return token is END or token.has("@pause")


def _starts_clause(token: Token, run: _Run, after: Sequence[Token]) -> bool:
    """Whether a clause starts at this word of a run-on sentence."""
    before = run.words
    if "@condition" in token.tags:
        return len(before) > 1 or not before[0].has("@filler", "@only")  # "just when" is one conjunction
    if token.has(*_OPENERS):
        return _frame_opens(token, run, after)
    return token.is_base and _verb_opens(token, run, at(after, 0))


def _frame_opens(frame: Token, run: _Run, after: Sequence[Token]) -> bool:
    """A word such as "don't" or "please" starts a clause: "fix the test | don't push"."""
    last = run.words[-1]
    if last.has("@wait") and frame.has("do not", "never") and at(after, 0).is_base:  # "stop | don't merge"
        return first_without(run.words[-_LONGEST_CHAIN:], "@wait", "@filler", "@no") is END
    is_unfinished = last.has("@payload", *_WANTS_MORE) and not last.has("it", "@settled")
    if is_unfinished or run.words[0].has("@question") or run.is_preamble():
        return False
    if run.has("@quoting", "@report") if frame.has("@resuming") else run.has("@payload", "@report"):
        return frame.has("please") and at(after, 0).is_base
    if frame.has("@contrast"):
        return _contrasts(frame, run, at(after, 0))
    verb = next((word for word in after if word.verb or not word.has("@filler", "@order", "@ban", "@permit")), END)
    takes_gerund = verb.form is Form.GERUND and frame.has("@ask_first", "@permit")
    is_plain_frame = " " in frame.text or frame.has("@emphatic")
    leads_verb = verb.is_base or takes_gerund
    return is_plain_frame and leads_verb


def _contrasts(negator: Token, run: _Run, following: Token) -> bool:
    """A clause starts in "deploy to staging | not prod", and none in "make no changes" or "it is not ready"."""
    if _is_stop(following) or following.has("yet", "@joiner"):
        return False
    last = run.words[-1]
    starts_object = negator.text == "no" and (last.has("for", "with") or (last.verb and not last.has("@step")))
    return not starts_object and not run.has("@finite", "@subject")


def _verb_opens(verb: Token, run: _Run, following: Token) -> bool:
    """A bare verb starts a clause."""
    before, last = run.words, run.words[-1]
    if len(before) > 1 and last.has("@sequencer") and following.has("@determiner", "it"):
        return not before[-2].has(*_BINDS_VERB, *_OPENERS)  # "fix the test also | push it"
    if last.has("@settled"):
        return _follows_verdict(before)
    return _follows_adjunct(verb, before, following)


def _follows_verdict(before: Sequence[Token]) -> bool:
    """As in "looks good | push it", and not in "a clean install" or "is it ok push"."""
    governor = before[-2:][0]
    is_subject = governor.has("@person") and not before[0].has("@condition")  # "if they pass | push"
    is_governed = is_subject or governor.has("@determiner", "@modal", "@ban", "@self", "@order", "@permit")
    return (governor.has("all") or not is_governed) and not before[0].has("@question")


def _follows_adjunct(verb: Token, before: Sequence[Token], following: Token) -> bool:
    """As in "on web1 | restart the api" and "after the tests | push"."""
    if len(before) == 1 or not before[0].has(*_ADJUNCTS):
        return False
    is_object = before[-1].has("it", "that") and (before[-2].has("@preposition") or before[-2].verb != "")
    is_closed = len(before) == 2 and before[0].has("if") and before[1].has("not")
    if before[-1].has(*_BINDS_VERB) and not (is_object or is_closed):
        return False
    if following is END or following.has("@joiner"):
        return verb.has("@step")
    return following.has(*_STARTS_OBJECT)

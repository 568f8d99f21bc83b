"""Where a sentence's clauses start and end."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from lexicon.syntax.clause import Clause
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import END, any_has, at, first_without
from lexicon.syntax.tokens import Token, as_name

_BREAKS = frozenset({"@pause", "@joiner", "@except"})
_OPENERS = ("@order", "@permit", "@ban", "@ask_first", "@self", "@offer", "@only", "please")
_CUES = frozenset({"@condition", "you", "by", "@step", "@routine", "@risky", "run", "roll", *_OPENERS})  # start clauses
_ENDINGS = frozenset({"@refusal", "@yes", "@sequencer", "@settled"})  # any word may start a clause after these
_ADJUNCTS = frozenset({"@condition", "@preposition"})  # and any verb, after a phrase that opens with one of these
_WANTS_MORE = ("@subject", "@determiner", "@finite", "@modal", "@condition")
_BINDS_VERB = (*_WANTS_MORE, "@preposition", "@ban", "@vague", "@later", "@suggest", "@self", "'s", "me")
_NAMES = ("@host", "@path", "@number", "@slashed", "@ident", "@version", "@environment", "@handle", "@code")
_STARTS_OBJECT = ("@determiner", "@it", "@preposition", "@trunk", "@filler", "@service", *_NAMES)
_NO_JOINERS: frozenset[str] = frozenset()
_BRACKET = Token("(", "(", frozenset({"@pause", "("}))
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
    main, asides = _without_asides(tokens)
    yield from _cut(main)
    for aside in asides:
        yield from _cut([_BRACKET, *aside])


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
    is_gloss = len(aside) <= _LONGEST_GLOSS and not any_has(aside, "@ban", "@except", "@finite", "/")
    return [word for word in aside if word.has(*_NAMES, "@remote")] if is_gloss else []


def _cut(tokens: Sequence[Token]) -> Iterator[Clause]:
    run, joiners = _Run(), _NO_JOINERS
    for place, token in enumerate(tokens):
        words = run.words
        if not _BREAKS.isdisjoint(token.tags) and not _is_adverb(tokens, place):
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


def _is_adverb(tokens: Sequence[Token], place: int) -> bool:
    """The "so" that ends "do so" joins nothing, nor does an exception that is thrown."""
    word = tokens[place]
    is_noun = word.text.startswith("exception") and place > 0 and not tokens[place - 1].has("@pause")  # "an exception"
    return is_noun or (word.text == "so" and _is_stop(at(tokens, place + 1)))


def _may_start(token: Token, before: Sequence[Token]) -> bool:
    """A quick test that spares most words the rules below."""
    if not _CUES.isdisjoint(token.tags) or not _ENDINGS.isdisjoint(before[-1].tags):
        return True
    return token.verb != "" and (not _ADJUNCTS.isdisjoint(before[0].tags) or "@step" in before[0].tags)


def _is_stop(token: Token) -> bool:
    return token is END or token.has("@pause")


def _starts_clause(token: Token, run: _Run, after: Sequence[Token]) -> bool:
    """Whether a clause starts at this word of a run-on sentence."""
    before = run.words
    if token.text == "by" and run.words[0].is_base and not run.has("@payload", "@performer", "@artifact"):
        return at(after, 0).form is Form.GERUND  # "free some space | by deleting ~/old"
    if "@condition" in token.tags:
        return len(before) > 1 or not before[0].has("@filler", "@only")  # "just when" is one conjunction
    if _follows_answer(token, before) or (
        before[-1].has("@quote") and before[-1].raw.endswith(".") and token.has("do")
    ):
        return True
    if token.text == "you" and _ends_condition(before, at(after, 0)):
        return True
    if token.has(*_OPENERS):
        return _frame_opens(token, run, after)
    return token.is_base and _verb_opens(token, run, at(after, 0))


def _follows_answer(token: Token, before: Sequence[Token]) -> bool:
    """A clause starts after a bare answer: "yes | the first one", "no | don't push"."""
    answer = before[-1]
    if answer.verb or not answer.has("@refusal", "@yes"):
        return False
    goes_on = answer.has("no") and token.has("@filler", "@leaving", *_OPENERS)
    starts = goes_on or token.has("@subject", "@definite")
    return starts and first_without(before[-_LONGEST_CHAIN:-1], "@filler") is END


def _ends_condition(before: Sequence[Token], verb: Token) -> bool:
    """The main clause starts at "you": "when it is green | you push"."""
    is_complete = len(before) > 2 and not before[-1].has("@condition", "@joiner")
    return is_complete and before[0].has("@condition") and verb.has("@step")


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
    if _follows_statement(verb, run, following):
        return True
    if verb.has("@step") and verb.raw.isupper() and following is END and not verb.has("@pr"):
        return not last.raw.isupper() and not last.has(*_BINDS_VERB, *_OPENERS)  # "the shop closes soon | PUSH"
    if last.is_symbol and verb.has("@step", "@risky", "run"):
        return True  # "nice 🎉 | push"
    if verb.has("@step", "@routine") and last.has("it", "@step") and _is_next_step(before):
        return not (last.has("push") and verb.has("tag", "release"))  # "push tag v1" is one step
    return _follows_order(verb, run, following) or _follows_adjunct(verb, before, following)


def _follows_order(verb: Token, run: _Run, following: Token) -> bool:
    """As in "fix | commit push", "tag v1.2 | push the tag" and "push the tag | cut a release"."""
    first, last = run.words[0], run.words[-1]
    if not first.is_base or last.has(*_BINDS_VERB) or run.has("@payload", "@subject", "to"):
        return False
    if len(run.words) == 1:
        return first.has("fix") and verb.has("@routine") and following.has("@routine")
    after_name = last.has("@version", "@number", "@slashed") and verb.has("@step") and not verb.has("@pr", "tag")
    return first.has("@step") and (
        after_name or (following.has("@definite", "@indefinite") and not last.has("@joiner"))
    )


def _follows_verdict(before: Sequence[Token]) -> bool:
    """As in "looks good | push it", and not in "a clean install" or "is it ok push"."""
    governor = before[-2:][0]
    is_subject = governor.has("@person") and not before[0].has("@condition")  # "if they pass | push"
    is_governed = is_subject or governor.has("@determiner", "@modal", "@ban", "@self", "@order", "@permit")
    return (governor.has("all") or not is_governed) and not before[0].has("@question")


def _follows_statement(verb: Token, run: _Run, following: Token) -> bool:
    """As in "the worker has a leak | restart it"."""
    if not (verb.has("@step", "@risky", "roll") and following.has("@at_hand")):
        return False
    first, last = run.words[0], run.words[-1]
    if first.is_base or first.has("@question", "@condition") or last.has(*_BINDS_VERB, *_OPENERS):
        return False
    return run.has("@finite")


def _is_next_step(before: Sequence[Token]) -> bool:
    """As in "fix it | push" and "commit | push", and not in "let it deploy" or "merge commit"."""
    if not before[0].is_base or before[0].has("@causative", "@witnessing", "@leaving"):
        return False
    is_chain = len(before) <= _LONGEST_CHAIN and before[-1].has("@routine") and first_without(before, "@step") is END
    return is_chain or before[-1].has("it")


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

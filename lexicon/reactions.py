"""What the user says on stopping the agent: whether they object to what it was doing, or only to how."""

from functools import cached_property

from lexicon.cues import CUES
from lexicon.dialogue import agreement
from lexicon.meaning.stops import stops_in
from lexicon.reader.words import has_sign
from lexicon.syntax.clause import GRANTING, LIMITING, Clause, Mood, Sentence
from lexicon.syntax.parsing import parse, says
from lexicon.syntax.tokens import plain
from lexicon.vocabulary import Vocabulary

_REMARK = 300  # characters; a longer text sets out new work
_OPENING = 1000  # characters; what comes later is no reaction
_FACT = 10  # words


class Reaction:
    """The feedback on a permission prompt, or the first prompt after a bare rejection or Esc."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text, self._vocabulary = text[:_OPENING], vocabulary

    @cached_property
    def _sentences(self) -> tuple[Sentence, ...]:
        return parse(self.text, self._vocabulary)

    @cached_property
    def clauses(self) -> list[Clause]:
        found = (clause for sentence in self._sentences for clause in sentence.clauses)
        return [clause for clause in found if not all(token.has("@filler") for token in clause.tokens)]

    @cached_property
    def _told(self) -> list[Clause]:
        """The clauses that ask no question. "Can you go on?" is an order."""
        asked = {clause for sentence in self._sentences if sentence.asks for clause in sentence.clauses}
        return [one for one in self.clauses if one.mood in GRANTING or not (one in asked or one.mood is Mood.QUESTION)]

    @property
    def opens_with_no(self) -> bool:
        return agreement.refuses(self.clauses, self._vocabulary)

    @property
    def orders(self) -> bool:
        return any(clause.mood in GRANTING for clause in self.clauses)

    @property
    def forbids(self) -> bool:
        """Whether it forbids anything at all."""
        return any(clause.mood is Mood.BAN for clause in self.clauses)

    @cached_property
    def refuses(self) -> bool:
        """Whether it forbids the very thing: "no", "don't touch that file". "Don't hardcode it" is about content."""
        noes = [clause for clause in self.clauses if agreement.is_no(clause, self._vocabulary)]
        is_plain_no = self.opens_with_no and (noes == self.clauses or any(clause.verb for clause in noes))
        return is_plain_no or any(map(_bars, self.clauses))

    @property
    def shows_another_way(self) -> bool:
        """As "don't do that, use a dict" does, whose "that" is the way and not the file."""
        barring = filter(_bars, self.clauses)
        return self.orders and all(clause.verb and clause.verb.has("do") for clause in barring)

    @property
    def defers(self) -> bool:
        """Whether it says to wait, or asks for another step first."""
        return self._stops or any(map(_puts_off, self.clauses))

    @cached_property
    def _stops(self) -> bool:
        """The "cancel" of "should it resume or cancel?" stops nothing."""
        return not stops_in(self._sentences, self._vocabulary).isdisjoint(self.clauses[:1] + self._told)

    @cached_property
    def protests(self) -> bool:
        """Whether it complains that the agent acted at all, takes over, or cannot be read."""
        is_unread = any(one.unreadable for one in self._sentences)
        takes_over = any(clause.has(*CUES["taking_over"]) for clause in self._told)
        return is_unread or takes_over or has_sign("protesting", self.text)

    @property
    def objects(self) -> bool:
        return self.refuses or self.defers or self.protests

    @property
    def only_inquires(self) -> bool:
        """Whether it says nothing, or only asks for an explanation. "Can't we use a set?" suggests something."""
        if not self.clauses:
            return not any(sentence.unreadable for sentence in self._sentences)
        return has_sign("inquiring", _without_fillers(self.clauses[0])) and not self.orders

    @property
    def revises(self) -> bool:
        """Whether it is about the text that a call carries, such as a title or a label, and no more."""
        limits = (clause for clause in self.clauses[self.opens_with_no :] if clause.mood in LIMITING)
        is_of_text = all(has_sign("revising", plain(clause.tokens)) for clause in limits)
        is_about_it = has_sign("revising", self.text) and not has_sign("withholding", self.text)
        return is_about_it and is_of_text and self._is_remark

    @property
    def only_goes_on(self) -> bool:
        """Whether it says to go on or to try again, and names nothing else to do: "sorry, misclicked, continue"."""
        going = [clause for clause in self.clauses if _goes_on(clause)]
        others = (
            clause for clause in self.clauses if clause not in going and not says(clause, "yes", self._vocabulary)
        )
        is_bare = all(word.has("@filler", "@it", "@particle") for clause in going for word in clause.rest)
        is_alone = not any(clause.mood in GRANTING | LIMITING for clause in others)
        return bool(going) and is_bare and is_alone and not self.objects

    @property
    def goes_on(self) -> bool:
        """Whether it says to go on among other things: "pull the latest and then do the rest"."""
        is_against = self.refuses or self.protests or self._stops
        return any(map(_goes_on, self._told)) and not (is_against or any(one.has("instead") for one in self.clauses))

    @property
    def steers(self) -> bool:
        """Whether it mends how the work in hand is done: by a means, a detail or a fact that was missing."""
        return self._is_remark and any(_mends_a_detail(clause) or _gives_a_fact(clause) for clause in self._told)

    @property
    def only_rules_out(self) -> bool:
        """Whether it forbids something other than the call, and orders nothing: "don't stash, that tree is shared"."""
        return self._is_remark and self.forbids and not self.orders

    @property
    def _is_remark(self) -> bool:
        return len(self.text) <= _REMARK and not (self.objects or has_sign("failing", self.text))


def _bars(clause: Clause) -> bool:
    return _bars_it(clause) or clause.has(*CUES["not_to_edit"])


def _bars_it(clause: Clause) -> bool:
    """Whether it forbids changing the thing at hand, by a pronoun or as a file."""
    verb, words = clause.verb, [word for word in clause.rest if not word.has("@filler", "@determiner")]
    is_limit = verb.has("leave") if verb and clause.mood is Mood.ORDER else clause.mood is Mood.BAN
    points = (bool(words) and words[0].has(*CUES["thing_at_hand"])) or (bool(clause.rest) and not words)
    return is_limit and points and (verb is None or verb.has(*CUES["any_change"], *CUES["acting_on"]))


def _puts_off(clause: Clause) -> bool:
    """As "lint first" and "before that, ..." do, and "the first line" and "call it once" do not."""
    words = clause.tokens
    is_first = any(word.has("first") and not (at and words[at - 1].has("@definite")) for at, word in enumerate(words))
    is_not_yet = clause.mood is Mood.BAN and clause.has("yet", "not yet")
    return is_first or is_not_yet or (words[0].has("@defer") and len(words) > 1) or clause.has("later")


def _goes_on(clause: Clause) -> bool:
    is_said = clause.mood in GRANTING or clause.mood is Mood.FRAGMENT
    return is_said and not clause.conditions and has_sign("going_on", _without_fillers(clause))


def _without_fillers(clause: Clause) -> str:
    return plain(word for word in clause.tokens if not word.has("@filler") or word.has("again"))


def _mends_a_detail(clause: Clause) -> bool:
    words = _without_fillers(clause)
    if clause.mood in LIMITING:
        return has_sign("sparing", words) and not (clause.verb is None or clause.verb.has("do"))
    return has_sign("revising", words) or (clause.mood in GRANTING and has_sign("steering", words))


def _gives_a_fact(clause: Clause) -> bool:
    """As "the token is in config/dev.toml" does."""
    is_remark = clause.mood in (Mood.NARRATION, Mood.FRAGMENT) and len(clause.tokens) <= _FACT
    return is_remark and clause.has("@copula", "it is") and clause.tokens[-1].has(*CUES["whereabouts"])

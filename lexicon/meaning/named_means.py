"""The programs, scripts and tools that a text names as the means of its work."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile

from effects.programs.words import all_words
from lexicon.cues import CUES
from lexicon.meaning.blocks import is_only_shown, warns
from lexicon.meaning.commands import runs
from lexicon.meaning.facets.systems import environments_in
from lexicon.meaning.said import QUOTED, is_standing
from lexicon.meaning.text import Text
from lexicon.reader.words import has_sign
from lexicon.syntax.clause import LIMITING, Clause, Mood, Sentence
from lexicon.syntax.layout import Voice
from lexicon.syntax.phrases import Form
from lexicon.syntax.shapes import host_in
from lexicon.syntax.spans import at, without
from lexicon.syntax.stances import stance_of
from lexicon.syntax.tokens import Token
from policy.kinds import Kind
from policy.naming import pieces, whole_words
from policy.statement import Means, Particulars, Stance, Statement

_RULE = "means"
_ACTS = frozenset({(Kind.UNKNOWN, "")})
_MOST = 150  # of one text
_LONGEST = 600  # characters of a sentence
_LONGEST_PHRASE = 5  # tokens
_NAME = re.compile(r"(?:~/|\.{0,2}/)*(\w[\w.:/-]{1,100})")
_CODE = re.compile(r"`([^`]+)`")


def means_in(text: Text, *, plan: bool = False) -> list[Statement]:
    """A grant for each, which nobody is shown: a word is a program's name only once a call has such a program."""
    if text.stops:
        return []
    found = (one for sentence in text.sentences for one in _of_sentence(sentence, text, plan))
    distinct = {one.means: one for one in found}.values()
    return sorted(distinct, key=lambda one: bool(one.means and one.means.is_ordered))[-_MOST:]  # the last is quoted


def _of_sentence(sentence: Sentence, text: Text, plan: bool) -> Iterator[Statement]:
    if len(sentence.text) > _LONGEST or sentence.line.heading:
        return
    ordered: dict[str, Statement] = {}
    if sentence.line.voice is Voice.OWN and not (sentence.muted or sentence.is_gloss or _is_error_chain(sentence)):
        for order, tokens in _orders(sentence):
            is_once = runs(order) and not (order.verb and order.verb.has("use")) and not text.document
            for name in filter(None, map(_name, _named_in(order, tokens))):
                ordered[name] = _grant(name, sentence, order, lasts=not is_once)
    yield from ordered.values()
    if text.document and _is_a_step(sentence):
        spans = [sentence.text] if sentence.line.voice is Voice.CODE else _CODE.findall(sentence.text)
        names = (_first_word(span) for span in spans if " " in span or not plan)
        yield from (_grant(name, sentence, None, lasts=True) for name in names if name and name not in ordered)


def _is_error_chain(sentence: Sentence) -> bool:
    """As in "setup: create the bucket with frob: exit status 1"."""
    return sum(token.has(":") for token in sentence.tokens) > 1


def _orders(sentence: Sentence) -> Iterator[tuple[Clause, Sequence[Token]]]:
    """Each order with its objects, and with each phrase that goes on after it: "…, together with the tunnel"."""
    order = None
    for clause in sentence.clauses:
        if clause.verb or clause.mood is not Mood.FRAGMENT:
            is_order = clause.verb and stance_of(clause) is Stance.GRANT and not _is_about_code(clause)
            order = clause if is_order else None
            if order:
                yield order, order.rest
        elif order and not order.payload:
            phrase = without(clause.rest, *CUES["accompanying"])
            if at(phrase, 0).has(*CUES["by_means_of"]):
                yield order, phrase


def _is_about_code(clause: Clause) -> bool:
    """As in "write a script using frob" and "use frob in the build script", where nothing is run."""
    direct = list(takewhile(lambda token: not token.has("@preposition"), clause.rest))
    is_written = not runs(clause) and any(token.has(*CUES["written_thing"]) for token in direct[-1:])
    places = (place for place, token in enumerate(clause.rest) if token.has(*CUES["written_in"]))
    inside = (token for place in places for token in clause.rest[place + 1 : place + _LONGEST_PHRASE])
    is_put_in = runs(clause) and any(token.has(*CUES["written_thing"], "@ci") or _is_file(token) for token in inside)
    return clause.embeds or is_written or is_put_in


def _is_file(token: Token) -> bool:
    return token.has("@path") and "." in token.raw.rpartition("/")[2][1:].rstrip(".")


def _named_in(order: Clause, tokens: Sequence[Token]) -> Iterator[Token]:
    """The names that follow "use" or "run", "with" or "via", and the "in" of "record it in"."""
    if runs(order) and tokens is order.rest and not (order.verb and order.verb.has("do")):
        yield from _heads(tokens)
    if order.verb and not order.verb.has(*CUES["takes_no_means"]):
        links = (*CUES["by_means_of"], *(CUES["kept_in"] if order.verb.has(*CUES["keeps_records"]) else ()))
        for place, token in enumerate(tokens):
            if token.has(*links) and _goes_with_verb(order, at(tokens[:place], -1)):
                yield from _heads(tokens[place + 1 :])


def _goes_with_verb(order: Clause, before: Token) -> bool:
    """Whether "with frob" after this word says how, and not which: "the bug with frob", "the sites built with frob"."""
    if before.has("@it"):
        return True
    is_on_code = order.verb is not None and order.verb.has(*CUES["works_on_code"])
    says_which = before.has(*CUES["trouble"], *CUES["made_with"], *CUES["uses_a_program"])
    return not (is_on_code or says_which or before.form in (Form.PAST, Form.GERUND))


def _heads(tokens: Sequence[Token]) -> Iterator[Token]:
    """What a phrase is the name of: "frob" in "frob --all" and "the frob CLI", and nothing in "the frob config"."""
    phrase = list(takewhile(lambda token: not token.has("@preposition"), tokens[:_LONGEST_PHRASE]))
    if any(word.has(*CUES["as_a_model"]) for word in tokens[: len(phrase) + 2]):
        return
    for place, token in enumerate(phrase):
        rest = phrase[place + 1 :]
        is_head = all(word.has(*CUES["sort_of_program"], "@filler") for word in rest)
        has_arguments = not place and token.has("@literal", "@code", "@path", "@ident")
        if is_head or has_arguments:
            yield token


def _name(token: Token) -> str:
    """Programs of many uses are left out, since to name one says nothing of the job."""
    if token.has("@code"):
        return _first_word(token.raw)
    return "" if token.has("@program", *CUES["nameless"], "mcp") else _first_word(token.raw)


def _first_word(code: str) -> str:
    name = _NAME.fullmatch(code.partition(" ")[0].removeprefix("@").lower())
    return name[1] if name else ""


def _is_a_step(sentence: Sentence) -> bool:
    """Whether a line of a document may give a tool to use. One that limits, tells or has something written does not."""
    leads = [clause.parent for clause in sentence.clauses if clause.parent]
    if sentence.asks or any(map(warns, leads)) or any(map(is_only_shown, sentence.clauses)):
        return False
    if sentence.line.voice is Voice.CODE:
        return not any(lead.verb and lead.verb.has(*CUES["writes_about"]) for lead in leads)
    if "`" not in sentence.text or has_sign("limiting", sentence.text):
        return False
    return not any(map(_only_mentions, sentence.clauses))


def _only_mentions(clause: Clause) -> bool:
    writes = clause.verb is not None and clause.verb.has(*CUES["writes_about"], *CUES["takes_no_means"])
    is_told = clause.mood in LIMITING or clause.mood is Mood.NARRATION or stance_of(clause) is Stance.HOLD
    return is_told or clause.embeds or (writes and clause.has("@literal", "@code"))


def _grant(name: str, sentence: Sentence, order: Clause | None, *, lasts: bool) -> Statement:
    """The job is in the order's own words. With no order it is in the whole line."""
    tokens = [*order.tokens, *order.payload] if order else sentence.tokens
    job = " ".join(token.raw for token in tokens) if order else sentence.text
    said = frozenset((*pieces(job), *whole_words(job), *(token.verb for token in tokens)))
    places = [token for token in tokens if not token.has("@doubtful_environment")]
    means = Means(
        name,
        words=said,
        drastic=all_words("drastic") & said,
        limits=_limits(only_looks=_only_looks(tokens)),
        environments=frozenset(environments_in(places)),
        hosts=frozenset(host_in(token.raw) for token in tokens if token.has("@host", "@numbered")),
        is_ordered=order is not None,
        lasts=lasts,
    )
    standing = order is not None and is_standing(order)
    return Statement(
        Stance.GRANT,
        _ACTS,
        words=sentence.text[:QUOTED],
        standing=standing,
        rule=_RULE,
        tentative=True,
        particulars=Particulars(means=means),
    )


def _only_looks(tokens: Sequence[Token]) -> bool:
    verbs = [token for token in tokens if token.is_base and not token.has(*CUES["run_verb"])]
    return any(verb.has("@look") for verb in verbs) and not any(verb.has("@change") for verb in verbs)


@cache
def _limits(*, only_looks: bool) -> frozenset[str]:
    """The words of a command that take it beyond a job which does not have them."""
    lists = ("reaching", "revealing", *(("changing",) if only_looks else ()))
    return all_words("drastic").union(all_words("verbs", *lists), CUES["grave_argument"])

"""The identifiers and modes that the order behind a grant spells out, whichever reader read the grant."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

from effects.data import load_toml
from lexicon.meaning.coverage import privileged
from lexicon.meaning.facets.systems import environments_in
from lexicon.reader.activities import activities, cues_in
from lexicon.syntax.clause import GRANTING, LIMITING, Clause, Mood, Sentence
from lexicon.syntax.parsing import parse
from lexicon.syntax.spans import any_has
from lexicon.syntax.tokens import Token, tokenise
from lexicon.vocabulary import Vocabulary
from policy.statement import NOTHING, Act, Identifiers, Mode, Particulars, Stance, Statement

_LONGEST = 2000  # characters of a text in which remarks are told from orders
_SHORT = 300  # characters of a text whose orders are all about one piece of work
_LONGEST_TAG = 4  # words
_MOST_FAMILIES = 8  # of one sort in one order
_FAR_PATH = re.compile(r"(?:\S+:(?!//))?(~?/(?!/)\S*\w)/?")
_FIELDS = ("name", "context", "arguments")


@dataclass(frozen=True, slots=True)
class _Order:
    """The clauses that give a grant."""

    tokens: Sequence[Token]
    objects: Sequence[Token]  # their direct objects


@dataclass(eq=False)
class Wording:
    """One text of the user's. `accepted` has the agent's words if the text says yes to them."""

    text: str
    vocabulary: Vocabulary
    accepted: str = ""
    arguments: str = ""  # of the command whose body the text is
    _parses: dict[str, Sequence[Sentence]] = field(default_factory=dict, init=False)

    def bind(self, grant: Statement) -> Statement:
        """The statement with its order's particulars. A command that is spelled out has no need of them."""
        is_spelled_out = grant.command or grant.effect or grant.means
        if grant.stance is not Stance.GRANT or is_spelled_out or not privileged(grant.acts):
            return grant
        order = self._order(grant)
        found = Particulars(
            identifiers=tuple(self._identifiers(order, grant)),
            modes=tuple(self._modes(grant)),
            files=frozenset(token.text.removeprefix("./") for token in order.objects if _is_file(token)),
            paths=frozenset(path[1] for token in order.tokens if (path := _FAR_PATH.fullmatch(token.raw))),
            environments=self._environments,
        )
        return grant if found == Particulars() else replace(grant, particulars=found)

    def _order(self, grant: Statement) -> _Order:
        """Of several orders in a sentence, those that have a word for the grant's action."""
        own = self.text[:_LONGEST] if grant.proposed else grant.words
        clauses = [one for sentence in self._parsed(own) for one in self._clauses(sentence) if one.mood in GRANTING]
        meant = {one.number for one in activities().values() if any(grant.speaks_of(*act) for act in one.acts)}
        verbs = {one.verb for one in clauses if any(meant.intersection(to) for _, to in cues_in(_text(one.tokens)))}
        if verbs or len({one.verb for one in clauses}) > 1:
            clauses = [one for one in clauses if one.verb in verbs]
        tokens = [token for one in clauses for token in one.tokens]
        direct = (token for one in clauses for token in takewhile(lambda word: not word.has("@preposition"), one.rest))
        return _Order(tokens, list(direct))

    def _clauses(self, sentence: Sentence) -> list[Clause]:
        """In a language with no glosses, each stretch between commas may be an order."""
        if not sentence.unreadable:
            return sentence.clauses
        stretches = (tokenise(part, self.vocabulary) for part in sentence.text.split(", "))
        return [Clause(words, mood=Mood.ORDER, verb=words[0], rest=words) for words in stretches if words]

    def _identifiers(self, order: _Order, grant: Statement) -> Iterator[Identifiers]:
        for entry in _table()["identifiers"].values():
            acts, text = (
                self.vocabulary.acts(entry["on"]),
                _text(order.objects if entry.get("object") else order.tokens),
            )
            if not _share_a_kind(grant, acts):
                continue
            families = _pattern(entry.get("family", entry["pattern"])).finditer(f"{text} {self.arguments}")
            for stem in list(dict.fromkeys(one.groupdict().get("stem", "") for one in families))[:_MOST_FAMILIES]:
                pattern = re.compile(entry["pattern"].replace("{stem}", re.escape(stem)), re.IGNORECASE)
                if named := self._named(_pattern(entry["names"]) if "names" in entry else pattern):
                    sweep = entry.get("excludes_sweep", False) and not any_has(order.tokens, "@wide")
                    fields = tuple(entry.get("fields", _FIELDS))
                    yield Identifiers(acts, pattern, named, fields, entry.get("each", False), sweep)

    def _named(self, pattern: re.Pattern[str]) -> frozenset[str]:
        """All of this sort in the user's words, but for those that they only remark on."""
        texts = (f"{self.text}\n{self.accepted}\n{self.arguments}", *self._remarks_and_rest)
        found, remarked, rest = ({match["id"].lower() for match in pattern.finditer(text)} for text in texts)
        return frozenset(found - (remarked - rest))

    def _modes(self, grant: Statement) -> Iterator[Mode]:
        for entry in _table()["modes"].values():
            acts = self.vocabulary.acts(entry["on"])
            said = _pattern(entry["said"])
            if not (_share_a_kind(grant, acts) and said.search(f"{self.text} {self.arguments}")):
                continue
            is_asked = entry.get("anywhere") or said.search(f"{self._orders(grant)} {self.arguments}")
            if is_asked and not (
                "waived" in entry and _pattern(entry["waived"]).search(f"{self.text} {self.accepted}")
            ):
                yield Mode(acts, _pattern(entry["broken_by"]), _pattern(entry["unless"]) if "unless" in entry else None)

    def _orders(self, grant: Statement) -> str:
        """All that a short text orders or adds in passing, and of a long one what the grant's own sentence does."""
        sentences = self._parsed(self.text if len(self.text) <= _SHORT else grant.words)
        clauses = (one for sentence in sentences for one in self._clauses(sentence))
        return "\n".join(_text(one.tokens) for one in clauses if one.mood in GRANTING or _is_tag(one))

    @cached_property
    def _environments(self) -> frozenset[str]:
        """An argument that is an environment picks it, whichever others the command's body has."""
        words = tokenise(self.arguments, self.vocabulary)
        return frozenset(environments_in(words)) if len(words) == 1 else NOTHING

    @cached_property
    def _remarks_and_rest(self) -> tuple[str, str]:
        """What only tells or forbids something, and all else. An order with a pronoun may mean what a remark names."""
        sentences = self._parsed(self.text) if len(self.text) <= _LONGEST else ()
        clauses = [(one, sentence) for sentence in sentences for one in sentence.clauses]
        if any(one.mood in GRANTING and any_has(one.rest, "@it", "@pointer", "@wide") for one, _ in clauses):
            return "", ""
        remarks = [one for one, sentence in clauses if _is_remark(one, sentence)]
        rest = [one for one, _ in clauses if one not in remarks]
        return "\n".join(_text(one.tokens) for one in remarks), "\n".join(_text(one.tokens) for one in rest)

    def _parsed(self, text: str) -> Sequence[Sentence]:
        if text not in self._parses:
            self._parses[text] = parse(text, self.vocabulary)
        return self._parses[text]


def _is_remark(clause: Clause, sentence: Sentence) -> bool:
    """As "b.yml is not ready" is, and "b.yml needs it too" is not."""
    adds = clause.has("too", "also", "as well", "same") and not any(one.mood in LIMITING for one in sentence.clauses)
    return clause.mood is Mood.BAN or (clause.mood is Mood.NARRATION and not adds)


def _is_tag(clause: Clause) -> bool:
    """As in "yes, as a draft"."""
    return clause.mood is Mood.FRAGMENT and len(clause.tokens) <= _LONGEST_TAG


def _is_file(token: Token) -> bool:
    name = token.text.rpartition("/")[2]
    return token.has("@path") and not token.has("@bucket", "@ident") and "." in name[1:] and "*" not in name


def _share_a_kind(grant: Statement, acts: frozenset[Act]) -> bool:
    return not dict(grant.acts).keys().isdisjoint(dict(acts))


def _text(tokens: Sequence[Token]) -> str:
    return " ".join(token.raw for token in tokens)


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


@cache
def _table() -> dict[str, Any]:
    return load_toml(Path(__file__).with_name("particulars.toml"))

"""The user's response to a proposal: yes, no, a choice, or a yes to one part and a no to another."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from lexicon.proposals import Proposal
from lexicon.reading import Reading, Said
from lexicon.syntax.clause import GRANTING, Clause, Mood
from lexicon.syntax.parsing import says
from lexicon.syntax.tokens import Token
from policy.kinds import PRIVILEGED, Kind
from policy.statement import Reach, Stance, Statement

_OPENING = 12  # clauses in which a response is looked for
_RANGE = re.compile(r"#?(\d)[-–](\d)")
_CHOOSING = (
    "it",
    "is",
    "@option",
    "@determiner",
    "@filler",
    "@only",
    "@yes",
    "@order",
    "one",
    "ones",
    "@ban",
    "@no",
    "do",
    "with",
    "@fine",
    "@suggest",
    "@self",
)


class Response:
    """`accepted` and `refused` rank below what the same prompt says in its own words."""

    def __init__(self, reading: Reading, proposal: Callable[[], Proposal], answer: bool = False) -> None:
        self._reading, self._proposal, self._answer = reading, proposal, answer
        self._clauses = [
            (place, clause) for place, sentence in enumerate(reading.sentences[:6]) for clause in sentence.clauses
        ][:_OPENING]
        self.accepted: list[Said] = []
        self.refused: list[Said] = []
        self.agrees = False

    def run(self) -> None:
        opening = [clause for _, clause in self._clauses if not all(token.has("@filler") for token in clause.tokens)]
        chosen = self._choices() | self._parts()
        own = [said for said in self._reading.said if said.statement.stance is Stance.GRANT and _matters(said)]
        echoed = self._echoes(own)
        if opening and self._says(opening[0], "no") and not self._is_yes(opening[0]):
            if not any(self._says(clause, "yes") for clause in opening[1:2]):
                kept = {id(said) for said in (*self.accepted, *echoed)}
                self.refused += [said for said in self._proposal().offered if id(said) not in kept]
        elif self._is_agreement(opening):
            self.agrees = True
            if not chosen and not self._narrows(own, echoed) and not self._proposal().exclusive:
                self.accepted += self._proposal().offered
        self.accepted += echoed
        self.refused += self._negative_echoes()
        self.agrees |= bool(self.accepted)

    def statements(self) -> Iterator[Statement]:
        words = " ".join(sentence.text for sentence in self._reading.sentences[:2])[:200]
        standing = any(clause.standing for _, clause in self._clauses[:3] if not clause.verb)
        for said in self.accepted:
            yield replace(said.statement, words=words, standing=standing)
        for said in self.refused:
            if said.statement.effect:
                yield replace(said.statement, words=words, stance=Stance.BAN, command=())
            elif _matters(said):
                yield replace(
                    said.statement, words=words, stance=Stance.BAN, acts=_refused_acts(said), reach=_refused_reach(said)
                )

    def _says(self, clause: Clause, name: str) -> bool:
        return says(clause, name, self._reading.vocabulary)

    def _is_yes(self, clause: Clause) -> bool:
        return self._says(clause, "yes") and not any(token.has("nah", "nope") for token in clause.tokens)

    def _is_agreement(self, opening: Sequence[Clause]) -> bool:
        everything = [clause for _, clause in self._clauses]
        if not everything or self._reading.sentences[0].asks and not self._is_yes(everything[0]):
            return False
        if any(
            clause.has("@defer")
            and (clause.mood is not Mood.BAN or not clause.verb and not clause.has("@action_noun"))
            and not clause.has("@ordinal", "@step")
            or clause.has("first")
            and "but" in clause.joiners
            or clause.has("@later")
            and not clause.verb
            or self._says(clause, "no")
            and not self._is_yes(clause)
            for clause in everything[:3]
        ):
            return False
        if all(
            self._says(clause, "weak_yes") or all(token.has("@filler") for token in clause.tokens)
            for clause in everything
        ):
            return any(self._says(clause, "weak_yes") for clause in everything) and self._proposal().asks
        first = opening[0] if opening else everything[0]
        leads = first.tokens[0].has("@yes") and not first.verb is first.tokens[0] and first.mood in GRANTING
        praised = [
            clause
            for clause in opening[1:3]
            if first.mood not in (Mood.BAN, Mood.HOLD, Mood.QUESTION, Mood.ORDER, Mood.CONDITION)
            and clause.mood is not Mood.BAN
        ]
        return leads or any(map(self._is_yes, (first, *praised)))

    def _echoes(self, own: Sequence[Said]) -> list[Said]:
        """ "yes, push" takes its scope from the push that was proposed."""
        found = []
        verbs = {
            clause.verb.verb
            for _, clause in self._clauses
            if clause.verb
            and clause.mood in GRANTING
            and all(token.has("@it", "@filler", "the", "@type_word") for token in clause.rest)
            and not clause.conditions
        }
        if not own and not verbs:
            return []
        for said in self._proposal().everything:
            same_verb = said.clause.verb is not None and said.clause.verb.verb in verbs - {"do"}
            if same_verb or any(_overlap(mine.statement, said.statement) and _leaves_scope(mine) for mine in own):
                found.append(said)
        return found

    def _negative_echoes(self) -> list[Said]:
        """ "don't run it" refuses what was proposed with that verb."""
        verbs = {
            clause.verb.verb
            for _, clause in self._clauses
            if clause.verb
            and clause.mood is Mood.BAN
            and not clause.conditions
            and [token.has("@pointer") for token in clause.rest if not token.has("@filler", "yet")] == [True]
        }
        return (
            [
                said
                for said in self._proposal().offered
                if verbs & {"run", "do", said.clause.verb and said.clause.verb.verb}
            ]
            if verbs
            else []
        )

    def _narrows(self, own: Sequence[Said], echoed: Sequence[Said]) -> bool:
        """ "yes, commit" to "commit and push?" accepts the commit alone."""
        adds = any(
            said.clause.has("also", "too", "as well")
            or {"then", "and", "and then"} & said.clause.joiners
            and said is own[0]
            for said in own
        )
        only = any(
            clause.has("@only") and (clause.verb or clause.rest) and not self._is_yes(clause)
            for _, clause in self._clauses
        )
        overlapping = any(_overlap(mine.statement, said.statement) for mine in own for said in self._proposal().offered)
        return only or (not adds and (overlapping or any(_matters(said) for said in echoed)))

    def _choices(self) -> bool:
        """ "do 2", "a and b, not c", "both"."""
        chosen, refusing = False, False
        for _, clause in self._clauses:
            every = self._says(
                Clause([token for token in clause.tokens if not token.has("do", "is", "@fine")]), "every_option"
            )
            labels = [] if every else _labels(clause.tokens, self._reading.vocabulary.numbers)
            if not (every or labels):
                continue
            options = self._proposal().options
            if "last" in labels:
                labels = [max((label for label in options if label.isdigit()), key=int, default="")]
            picked = (
                self._proposal().everything if every else [said for label in labels for said in options.get(label, ())]
            )
            own = any(token.has("@ban", "@no") for token in clause.tokens) or "@except" in clause.joiners
            refusing = own or (refusing and "@list" in clause.joiners and not clause.has("@yes", "do"))
            if not clause.has("@self", "@later") and not any(
                sentence.asks and clause in sentence.clauses and not clause.frames
                for sentence in self._reading.sentences[:6]
            ):
                (self.refused if refusing else self.accepted).extend(picked)
            chosen |= not refusing and not clause.has("@self")
        return chosen

    def _parts(self) -> bool:
        """ "staging yes, prod no", and an answer that only names a place."""
        found = False
        for place, clause in self._clauses:
            if (
                clause.verb
                and (clause.mood is Mood.BAN or len(clause.rest) != 1 or not clause.rest[0].has("no", "not"))
                or clause.mood not in (Mood.FRAGMENT, Mood.BAN, Mood.PERMISSION, Mood.ORDER)
            ):
                continue
            words = [
                token
                for token in clause.rest
                if not token.has("@yes", "@no", "@ban", "@filler", "@only", "to", "for", "yet")
            ]
            following = next(
                (
                    other
                    for _, other in self._clauses[self._clauses.index((place, clause)) + 1 :][:1]
                    if not other.joiners
                ),
                None,
            )
            negative = clause.has("@ban", "@no") or (following is not None and self._says(following, "no"))
            marked = negative or clause.has("@yes", "@only", "@fine") or self._answer or len(self._clauses) == 1
            if (
                words
                and marked
                and len(words) < 5
                and not self._reading.sentences[place].asks
                and not _labels(clause.tokens, self._reading.vocabulary.numbers)
            ):
                found |= self._part(clause, place, words, negative) and not negative
        return found

    def _part(self, clause: Clause, place: int, words: Sequence[Token], negative: bool) -> bool:
        proposal = self._proposal()
        texts = {token.text for token in words if not token.has("@determiner", "one", "@it")}
        named = [said for said in proposal.everything if texts and texts <= _words_of(said)]
        if not named and (proposal.asks or negative):
            for said in proposal.offered:
                fragment = Clause(
                    clause.tokens, rest=[Token("to", "to", frozenset({"to", "@preposition", "@toward"})), *words]
                )
                for other in self._reading.read_as(fragment, place, Stance.GRANT, [said.action] if said.action else []):
                    facets = {
                        facet: values
                        for facet, values in other.statement.reach.facets.items()
                        if facet in ("environments", "hosts", "branches", "remotes", "systems")
                        and any(
                            token.has(
                                "@environment", "@host", "@trunk", "@slashed", "@remote", "@registry", "@numbered"
                            )
                            for token in words
                        )
                    }
                    if facets:
                        named.append(
                            replace(
                                said, statement=replace(said.statement, reach=replace(said.statement.reach, **facets))
                            )
                        )  # type: ignore[arg-type]
        (self.refused if negative else self.accepted).extend(named)
        return bool(named)


def _words_of(said: Said) -> set[str]:
    tokens = (*said.clause.rest, *said.clause.tokens)
    reach = said.statement.reach
    words = {word for token in tokens for word in (token.text, token.verb, *token.text.split())} | reach.environments
    return words | {"prod"} if "production" in words else words


def _labels(tokens: Sequence[Token], numbers: dict[str, int]) -> list[str]:
    """The options that a clause picks, if it does nothing else."""
    labels: list[str] = []
    for place, token in enumerate(tokens):
        alone = place == len(tokens) - 1 or tokens[place + 1].has(
            "it", "is", "@filler", "@only", "@yes", "@no", "@fine"
        )
        counted = token.text in numbers and (token.text != "one" or (place and tokens[place - 1].has("@option", "do")))
        if span := _RANGE.fullmatch(token.text):
            labels += map(str, range(int(span[1]), int(span[2]) + 1))
        elif (
            token.has("@number")
            and len(token.text.lstrip("#")) == 1
            or (len(token.text) == 1 and token.text in "abcdefgh" and alone)
        ):
            labels.append(token.text.lstrip("#"))
        elif counted and not (token.has("@ordinal") and labels):
            labels = (
                [*labels[:-1], *map(str, range(1, numbers[token.text] + 1))]
                if place and tokens[place - 1].has("first")
                else [*labels, str(numbers[token.text])]
            )
        elif token.has("@last"):
            labels.append("last")
        elif not token.has(*_CHOOSING):
            return []
    return labels


def _matters(said: Said) -> bool:
    """Whether it asks for more than everyday work."""
    weak = said.action is not None and said.action.entry.get("weak") and not said.statement.reach.facets
    return not weak and any(kind in PRIVILEGED for kind, _ in said.statement.acts)


def _overlap(one: Statement, other: Statement) -> bool:
    return any(
        kind in PRIVILEGED and (other.speaks_of(kind, action) or (not action and any(kind is k for k, _ in other.acts)))
        for kind, action in one.acts
    )


def _leaves_scope(said: Said) -> bool:
    """Whether the user's own words name no target."""
    return (
        not any(
            token.has("@number", "@environment", "@host", "@path", "@slashed", "@trunk", "@ident", "@version")
            for token in said.clause.rest
        )
        and not said.statement.reach.names
    )


def _refused_acts(said: Said) -> frozenset[tuple[Kind, str]]:
    acts = said.statement.acts | (
        said.action.forbids if said.action and not said.action.entry.get("weak") else frozenset()
    )
    return frozenset(act for act in acts if act[0] in PRIVILEGED or act[1] == "commit")


def _refused_reach(said: Said) -> Reach:
    """A refusal is of the action wherever it was placed, and not of the words that described it."""
    reach = said.statement.reach
    described = (
        reach.names
        if not any(token.has("@literal", "@ident", "@handle") for token in said.clause.rest) and len(reach.facets) > 1
        else frozenset()
    )
    return replace(
        reach,
        names=reach.names - described,
        contexts=frozenset(),
        versions=frozenset(),
        numbers=reach.numbers - {""} or reach.numbers,
    )

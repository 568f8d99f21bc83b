"""The user's response to a proposal: yes, no, a choice, or a yes to one part and a no to another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from lexicon.cues import CUES
from lexicon.dialogue import agreement
from lexicon.dialogue.picks import Opening, choices
from lexicon.dialogue.proposals import Proposal
from lexicon.meaning.coverage import privileged
from lexicon.meaning.draft import Draft
from lexicon.meaning.said import QUOTED, Said
from lexicon.meaning.scope import filled_from
from lexicon.syntax.clause import GRANTING, Clause, Mood
from policy.kinds import Kind
from policy.statement import NOTHING, Reach, Stance, Statement

_SENTENCES, _CLAUSES = 6, 12  # in which a response is looked for
_BARE = 2  # words
_PLAIN = 16  # characters
_TARGETS = ("@number", "@environment", "@host", "@path", "@slashed", "@trunk", "@ident", "@version")


@dataclass(slots=True)
class Response:
    """What it accepts and refuses ranks below what the same prompt says in its own words."""

    words: str
    standing: bool  # as in "yes, always"
    agrees: bool = False
    corrects: bool = False  # it puts another target in the place of the last order's: "I meant 32"
    chooses: bool = False  # only one of the things that were offered could be had
    is_undecided: bool = False  # it is a bare yes to alternatives
    is_plain: bool = False  # it is a yes with no pick, no order and no room for a condition, or a glossed no on its own
    accepted: list[Said] = field(default_factory=list)
    refused: list[Said] = field(default_factory=list)

    def placed(self, said: Said) -> Said:
        """The user's own "reset it" or "don't reset it" reaches no further than the reset that was proposed."""
        reach = said.statement.reach
        if _is_bare_ban(said.clause) and not reach.facets:
            names = [_refused_reach(offer).names for offer in self.refused if _verb_of(offer) == _verb_of(said)]
            return said.within(replace(reach, names=NOTHING.union(*names))) if names and all(names) else said
        if not said.grants or reach.wide or said.statement.standing or not _is_bare_order(said.clause):
            return said
        if _removes(said) and (removals := [offer.statement for offer in self.accepted if _removes(offer)]):
            said = replace(
                said, statement=replace(said.statement, acts=frozenset().union(*(one.acts for one in removals)))
            )
        offers = [offer.statement.reach for offer in self.accepted if offer.action is said.action]
        return said.within(filled_from(reach, offers[0])) if len(set(offers)) == 1 else said

    def overtaken(self, last_orders: Sequence[Said]) -> Iterator[Statement]:
        """After "merge the ready one", "Which?" and "614", the first order covers no other."""
        chosen = {said.action for said in self.accepted if said.statement.reach.facets} if self.chooses else set()
        for order in (
            said.statement for said in last_orders if said.action and (self.corrects or said.action in chosen)
        ):
            if not (order.standing or order.reach.wide) and (self.corrects or not order.reach.facets):
                yield replace(order, stance=Stance.HOLD, acts=privileged(order.acts), words=self.words)

    def statements(self) -> Iterator[Statement]:
        for said in self.accepted:
            yield replace(said.statement, words=self.words, standing=self.standing, proposed=True)
        for said in self.refused:
            ban = replace(said.statement, words=self.words, stance=Stance.BAN)
            if ban.effect:
                yield replace(ban, command=())
            elif _matters(said):
                acts = ban.acts | said.action.forbids if said.action and not said.action.weak else ban.acts
                commits = {act for act in acts if act[1] == "commit"}
                yield replace(ban, acts=privileged(acts) | commits, reach=_refused_reach(said))


def opening_of(draft: Draft) -> Opening:
    sentences = enumerate(draft.sentences[:_SENTENCES])
    return list(islice(((place, clause) for place, sentence in sentences for clause in sentence.clauses), _CLAUSES))


def response_in(draft: Draft, proposal: Callable[[], Proposal]) -> Response:
    """The proposal is only worked out if the prompt may respond to one."""
    opening = opening_of(draft)
    clauses = [clause for _, clause in opening]
    words = " ".join(sentence.text for sentence in draft.sentences[:2])[:QUOTED]
    response = Response(words, standing=any(clause.standing and not clause.verb for clause in clauses[:3]))
    response.corrects = any(clause.has("i meant") for clause in clauses[:2])
    picks = list(choices(draft, opening, proposal))
    for pick in picks:
        (response.refused if pick.refuses else response.accepted).extend(pick.found)
    orders = [said for said in draft.said if said.grants and _matters(said)]
    echoed = _echoed(clauses, orders, proposal)
    if agreement.refuses(clauses, draft.vocabulary):
        response.refused += [said for said in proposal().offered if said not in (*response.accepted, *echoed)]
        response.is_plain = (
            len(clauses) == 1 and len(words) <= _PLAIN and draft.sentences[0].is_gloss and proposal().asks
        )
    elif _agrees(draft, clauses, proposal):
        response.agrees = True
        response.is_undecided = len(words.split()) <= _BARE and not picks and proposal().exclusive
        response.is_plain = len(words) <= _PLAIN and not (picks or orders or draft.sentences[2:])
        chose = any(not pick.refuses for pick in picks)
        if not (chose or proposal().exclusive or _narrows(draft, clauses, orders, echoed, proposal())):
            response.accepted += proposal().offered
    response.accepted += echoed
    response.refused += _declined(clauses, proposal)
    response.agrees |= bool(response.accepted)
    response.chooses = bool(picks) and proposal().exclusive
    return response


def _agrees(draft: Draft, clauses: Sequence[Clause], proposal: Callable[[], Proposal]) -> bool:
    vocabulary = draft.vocabulary
    if not clauses or agreement.hedges(clauses, vocabulary):
        return False
    if (
        draft.sentences[0].asks
        and clauses[0] in draft.sentences[0].clauses
        and not agreement.is_yes(clauses[0], vocabulary)
    ):
        return False
    return proposal().asks if agreement.only_nods(clauses, vocabulary) else agreement.agrees(clauses, vocabulary)


def _echoed(clauses: Sequence[Clause], orders: Sequence[Said], proposal: Callable[[], Proposal]) -> list[Said]:
    """In "yes, push" the scope is that of the push that was proposed."""
    verbs = {clause.verb.verb for clause in clauses if clause.verb and _is_bare_order(clause)} - {"do"}
    unplaced = [said.statement for said in orders if _leaves_scope(said)]
    if not verbs and not unplaced:
        return []
    return [
        offer
        for offer in proposal().everything
        if _verb_of(offer) in verbs or any(_overlap(order, offer.statement) for order in unplaced)
    ]


def _declined(clauses: Sequence[Clause], proposal: Callable[[], Proposal]) -> list[Said]:
    """With "don't push it" the user refuses what was proposed with that verb, and with "don't do it" all of it."""
    verbs = {clause.verb.verb for clause in clauses if clause.verb and _is_bare_ban(clause)}
    if not verbs:
        return []
    refuses_all = not verbs.isdisjoint(CUES["any_action"])
    return [offer for offer in proposal().offered if refuses_all or _verb_of(offer) in verbs]


def _narrows(
    draft: Draft, clauses: Sequence[Clause], orders: Sequence[Said], echoed: Sequence[Said], proposal: Proposal
) -> bool:
    """To "commit and push?", "yes, commit" accepts the commit alone, and "yes, and tag it" accepts both."""
    limiting = (clause for clause in clauses if clause.has("@only") and not agreement.is_yes(clause, draft.vocabulary))
    if any(clause.verb or clause.rest for clause in limiting):
        return True
    continues = any(not said.clause.joiners.isdisjoint(CUES["next_step"]) for said in orders[:1])
    if continues or any(said.clause.has(*CUES["besides"]) for said in orders):
        return False
    repeats = any(_overlap(order.statement, offer.statement) for order in orders for offer in proposal.offered)
    return repeats or any(map(_matters, echoed))


def _is_bare_order(clause: Clause) -> bool:
    """As "push", "push it" and "push the branch" are."""
    is_bare = all(token.has("@it", "@filler", "the", "@type_word") for token in clause.rest)
    return is_bare and clause.mood in GRANTING and not clause.conditions


def _is_bare_ban(clause: Clause) -> bool:
    if clause.mood is not Mood.BAN or clause.conditions:
        return False
    words = [token for token in clause.rest if not token.has("@filler", "yet")]
    return len(words) == 1 and words[0].has("@pointer")


def _removes(said: Said) -> bool:
    return said.clause.verb is not None and said.clause.verb.has("@remove") and not said.is_everyday


def _verb_of(said: Said) -> str | None:
    return said.clause.verb.verb if said.clause.verb else None


def _matters(said: Said) -> bool:
    """Whether it asks for more than everyday work."""
    is_everyday = said.action is not None and said.action.weak and not said.statement.reach.facets
    return not is_everyday and bool(privileged(said.statement.acts))


def _overlap(order: Statement, offer: Statement) -> bool:
    kinds = {kind for kind, _ in offer.acts}
    if offer.speaks_of(Kind.REWRITE, "force") and not order.speaks_of(Kind.REWRITE, "force"):
        return False  # it brings the rebase before it, and a rebase does not bring it
    return any(offer.speaks_of(kind, action) if action else kind in kinds for kind, action in privileged(order.acts))


def _leaves_scope(said: Said) -> bool:
    """Whether the user's own words name no target."""
    return not said.statement.reach.names and not any(token.has(*_TARGETS) for token in said.clause.rest)


def _refused_reach(said: Said) -> Reach:
    """A refusal is of the action wherever it was placed, and not of the words that described it."""
    reach = said.statement.reach
    is_name = len(reach.facets) == 1 or any(token.has("@literal", "@ident", "@handle") for token in said.clause.rest)
    return replace(
        reach,
        names=reach.names if is_name else NOTHING,
        contexts=NOTHING,
        versions=NOTHING,
        optional=reach.optional - {"numbers"},
    )

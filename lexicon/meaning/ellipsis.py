"""Clauses with no verb: those that name an action ("no pushes"), and those that take one over ("except main")."""

from collections.abc import Iterator
from dataclasses import replace

from lexicon.action import Action
from lexicon.cues import CUES
from lexicon.meaning.draft import Draft
from lexicon.meaning.said import Said
from lexicon.meaning.scope import filled_from
from lexicon.meaning.targets import Trait, traits_of
from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.phrases import Form
from lexicon.syntax.tokens import Token
from policy.kinds import Kind
from policy.statement import Stance

# An exception to "change nothing" grants only the kinds that its scope can narrow.
_SCOPED_BY: dict[str, set[Kind]] = {
    "names": {Kind.DEPLOY, Kind.SERVICE, Kind.INSTALL, Kind.DELETE, Kind.DATABASE, Kind.REMOTE, Kind.WRITE},
    "paths": {Kind.WRITE, Kind.OUTSIDE},
}
_RECENT = 8  # statements
_SHORT = 3  # tokens of a correction such as "not the tests"


def is_nominal(clause: Clause) -> bool:
    """Whether it can be about an action of its own: "no pushes today" is, and "no changes needed" is not."""
    leans = not clause.frames.isdisjoint({"not", "@self"}) and not any(one.has("@action_noun") for one in clause.rest)
    is_excepted = "@except" in clause.frames and clause.has("the")  # "except the mailer deployment"
    if leans or is_excepted or not clause.rest:
        return False
    if clause.mood is Mood.PERMISSION and "@fine" in clause.frames and "@yours" not in clause.frames:
        is_verdict = any("approved" in frame for frame in clause.frames) and clause.has("@pr")
        return not is_verdict and not clause.rest[0].has(*CUES["known_thing"])  # "the deploy is fine" reports
    return not any(map(_tells_state, clause.rest))


def last_spoken_of(draft: Draft, place: int) -> list[Said]:
    """What the latest clause of this sentence or the one before said, along with the clause that it continues."""
    near = draft.sentences[max(place - 1, 0) : place + 1]
    recent = [said for said in draft.said[-_RECENT:] if said.action and said.sentence in near]
    return [said for said in recent if said.clause in (recent[-1].clause, recent[-1].clause.parent)]


def exceptions(draft: Draft, clause: Clause, place: int, stance: Stance) -> Iterator[Said]:
    """What "not render0" and "except main" make of the action that was last spoken of."""
    if not clause.rest or clause.frames.isdisjoint(CUES["elliptical"]):
        return
    for rule in last_spoken_of(draft, place):
        opposes = rule.grants != (stance is Stance.GRANT)
        if not (rule.action and opposes and _can_be_excepted(rule, clause, draft.text.document)):
            continue
        inherited = rule.statement.reach
        is_the_other = bool(inherited.facets) and clause.has(*CUES["the_other_one"])
        for said in draft.read_as(clause, place, stance, [_reversed(rule.action, stance)]):
            reach = said.statement.reach
            if said.grants and said.statement.sweeping and (kinds := _SCOPED_BY.get(next(iter(reach.facets), ""))):
                scoped = frozenset(act for act in said.statement.acts if act[0] in kinds)
                said = replace(said, statement=replace(said.statement, acts=scoped))
            if reach.facets or is_the_other:
                yield said.within(filled_from(reach, inherited)) if "@except" in clause.frames else said
            elif rule.grants and rule.statement.reach.wide and "@except" in clause.frames:  # which one is unclear
                yield replace(said, statement=replace(said.statement, stance=Stance.HOLD))


def _tells_state(token: Token) -> bool:
    is_participle = token.form in (Form.PAST, Form.GERUND) and not token.has("@action_noun", "@environment")
    return is_participle or token.has(*CUES["state_of_affairs"])


def _can_be_excepted(rule: Said, clause: Clause, document: bool) -> bool:
    """After everyday work a "not" mostly says how to do it, unless it corrects a file: "edit a.py, not b.py"."""
    is_weak = rule.action is not None and rule.action.weak
    names_file = bool(rule.statement.reach.paths) or (clause.has("@known_path") and rule.clause.has("@work", "@bug"))
    corrects_file = names_file and len(clause.rest) <= _SHORT and not document
    return not is_weak or corrects_file or "@except" in clause.frames


def _reversed(action: Action, stance: Stance) -> Action:
    """The entry as an exception uses it: granting what it forbade, or forbidding what it granted."""
    if stance is not Stance.GRANT:
        return replace(action, forbids=action.forbids or action.means)
    target = "any" if Trait.UNSCOPED in traits_of(action) else action.target
    return replace(action, means=action.forbids, target=target)

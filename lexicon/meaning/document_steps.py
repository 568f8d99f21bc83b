"""Which clauses of a plan or a command's body are steps for the agent.

Most of a document describes: what is wrong, what some code is to do, what a list holds. Its verbs look like orders,
so a clause there grants something privileged only if it is worded as a step and stands where steps stand.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from lexicon.cues import CUES
from lexicon.meaning.coverage import privileged
from lexicon.meaning.said import Said
from lexicon.reader.words import has_sign
from lexicon.syntax.clause import DIRECTIVE, Clause, Mood, Sentence
from lexicon.syntax.layout import Voice
from lexicon.syntax.spans import any_has, at, first_without, without
from policy.kinds import DELIVERY, Kind
from policy.statement import Statement

_NUMBERING = re.compile(r"^\W*(?:\d[\d.]*\W+)?")
_TITLE_END = re.compile(r"[:：(—]| - ")
_ARROW = re.compile("→|->|=>")
_FRESH_START = frozenset({":", ";", "-", "--", "—", "–"})
_ELSEWHERE = ("~", "/", "$", "..")  # how the path of a file outside the project starts
_LONGEST_LABEL = 3  # words


@dataclass(frozen=True, slots=True)
class Steps:
    said: list[Said]  # all that the document says, less what its other clauses seemed to grant
    described: list[Statement]  # what those seemed to grant whose place shows that they describe


def steps_in(found: Sequence[Said], sentences: Sequence[Sentence], *, plan: bool) -> Steps:
    """Limits stay wherever they stand, and so do permissions and grants of ordinary work."""
    sections = dict(_sections(sentences))
    nouns = {id(clause.tokens) for sentence in sentences for clause in _unordered(sentence)}
    hand_overs = {said.sentence for said in found if _hands_over(said)}
    steps = Steps([], [])
    for said in found:
        if not _needs_to_be_a_step(said):
            steps.said.append(said)
        elif _is_described(said, sections[said.sentence], plan, said.sentence in hand_overs):
            steps.described.append(said.statement)
            steps.said.extend(_as_ordinary_work(said))
        elif not _is_command(said) and (_is_nominal(said) or _owner(said.clause) in nouns or _is_guess(said)):
            steps.said.extend(_as_ordinary_work(said))
        else:
            steps.said.append(said)
    return steps


def _is_command(said: Said) -> bool:
    return bool(said.statement.command) or said.sentence.line.voice is Voice.CODE


def _is_guess(said: Said) -> bool:
    """Whether an entry that takes any word for a name found nothing more, as in "remove the fallback"."""
    action = said.action
    takes_any = action is not None and action.needs_name and action.competes and "@it" in action.objects
    return takes_any and said.statement.reach.facets.keys() == {"names"}


def _as_ordinary_work(said: Said) -> list[Said]:
    """What is left of a grant without its privileged acts."""
    acts = said.statement.acts - privileged(said.statement.acts)
    return [replace(said, statement=replace(said.statement, acts=acts))] if acts else []


def _needs_to_be_a_step(said: Said) -> bool:
    """An entry about files reaches only the paths that it names."""
    is_placed = said.action is not None and (said.action.weak or said.action.target == "path")
    is_order = said.grants and said.clause.mood is not Mood.PERMISSION
    return is_order and not is_placed and bool(privileged(said.statement.acts))


# Where it stands


def _sections(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, list[Sentence]]]:
    """Each sentence with the headings over it.

    The title does not count. Nor does a heading that no other ends, since the closing orders often have none.
    """
    last_of_line = {id(one.line): one for one in sentences if one.line.heading and one.line is not sentences[0].line}
    headings = last_of_line.values()  # a heading's number reads as a sentence of its own
    unended = set(reduce(_entered, headings, list[Sentence]()))
    counted = set(headings)
    over: list[Sentence] = []
    for sentence in sentences:
        if sentence in counted:
            over = [one for one in _entered(over, sentence) if one not in unended]
        yield sentence, over


def _entered(over: list[Sentence], heading: Sentence) -> list[Sentence]:
    return [*(one for one in over if one.line.depth < heading.line.depth), heading]


def _is_described(said: Said, headings: Sequence[Sentence], plan: bool, hands_over: bool) -> bool:
    titles = {_title(heading) for heading in headings}
    is_labelled = _is_labelled(said.clause, said.sentence) and (plan or not _is_plain_order(said.clause))
    if is_labelled or not titles.isdisjoint(CUES["describing_heading"]):
        return True
    if plan and not titles.isdisjoint(CUES["describing_heading_in_plan"]):
        return True
    is_run = said.action is None and said.sentence.line.voice is not Voice.CODE  # "then run `make migrate`"
    ends_the_edit = is_run or said.statement.speaks_of(Kind.COMMIT, "commit")
    files = [name for heading in headings if (name := _file_headed(heading))]
    may_do_it = not hands_over or any(has_sign("automation", name) for name in files)
    return plan and bool(files) and may_do_it and not ends_the_edit


def _hands_over(said: Said) -> bool:
    """Whether it delivers the edit just made, as "commit" and "push the fix" do. So does the rest of its sentence."""
    delivers = any(kind in DELIVERY for kind, _ in said.statement.acts)
    is_of_work = delivers and any_has(said.clause.rest[:2], "@work", "fix")
    return said.grants and (is_of_work or said.statement.speaks_of(Kind.COMMIT, "commit"))


def _title(heading: Sentence) -> str:
    return _TITLE_END.split(_NUMBERING.sub("", heading.text))[0].strip(" *`").lower()


def _file_headed(heading: Sentence) -> str:
    """The project's file in a heading such as "Step 2: Update `bin/ship`". Below stands what that file is to do."""
    for clause in heading.clauses:
        words = clause.rest if clause.verb and clause.verb.has(*CUES["edits_file"]) else clause.tokens
        name = first_without(words, "the", "new", "file", "@number")
        if name.has("@path"):
            return "" if name.raw.startswith(_ELSEWHERE) else name.raw
    return ""


def _is_labelled(clause: Clause, sentence: Sentence) -> bool:
    """As the push of "Triggers: push to main" is."""
    label, following = sentence.clauses[0], sentence.clauses[1:2]
    has_colon = any(":" in one.joiners for one in following)
    is_name = len(label.tokens) <= (1 if label.verb else _LONGEST_LABEL)
    return has_colon and is_name and clause is not label and at(label.tokens, -1).has(*CUES["describing_label"])


# How it is worded


def _is_nominal(said: Said) -> bool:
    """Whether the action is only named, and took its mood from words that are about something else."""
    clause = said.clause
    return clause.verb is None and clause.parent is not None and clause.frames <= clause.parent.frames


def _owner(clause: Clause) -> int:
    """Identifies the words that hold the clause's verb. A lead has the same words as the clause that it was made of."""
    while clause.parent and clause.parent.verb is clause.verb and clause.verb not in clause.tokens[:2]:
        clause = clause.parent
    return id(clause.tokens)


def _unordered(sentence: Sentence) -> Iterator[Clause]:
    """The clauses whose first word may as well be a noun, or the verb of something that is described."""
    last: Clause | None = None
    last_orders = False
    for clause, following in zip(sentence.clauses, [*sentence.clauses[1:], None], strict=False):
        orders = clause.mood in DIRECTIVE and (
            sentence.is_gloss
            or _is_plain_order(clause)
            or (not _is_noun(clause, following) and _may_open_an_order(clause, last, last_orders, sentence))
        )
        if not orders:
            yield clause
        last, last_orders = clause, orders


def _is_plain_order(clause: Clause) -> bool:
    """As "please push", "then commit it" and "open a PR" are, wherever they stand."""
    own_frames = any(token.has("@order", "@permit", "please") for token in clause.tokens[:2])
    return own_frames or (clause.verb in clause.tokens[:2] and at(clause.rest, 0).has("@determiner", "@it"))


def _is_noun(clause: Clause, following: Clause | None) -> bool:
    """As the first word is in "PR closed", "Commit: 4be19d0" and "Comment: the loop is slow"."""
    if clause.verb is None or clause.verb is not clause.tokens[0]:
        return False
    if clause.rest:
        return clause.verb.has("@pr") and not clause.rest[0].has("@preposition", "@filler")
    if following is None or ":" not in following.joiners:
        return False
    value = following.tokens[0]
    return following.mood is Mood.NARRATION or value.has("@sha", "@cued") or clause.verb.has(*CUES["describing_label"])


def _may_open_an_order(clause: Clause, last: Clause | None, last_orders: bool, sentence: Sentence) -> bool:
    """Whether it opens the sentence or a part of it, or goes on from an order, a condition or a command."""
    if last is None or not clause.joiners.isdisjoint(_FRESH_START):
        return True
    if "(" in clause.joiners or not clause.joiners:
        return False
    if "@sequence" in clause.joiners and (clause.rest or not _ARROW.search(sentence.text)):
        return True
    if "and" in clause.joiners and last is sentence.clauses[0] and len(last.tokens) == 1:  # a verb that we do not know
        return True
    sets_the_scene = last.mood is Mood.CONDITION or first_without(last.tokens, "@filler").has("@preposition", "@code")
    return last_orders or sets_the_scene or not without(last.tokens, "@filler")

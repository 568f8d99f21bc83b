"""Steps that a plan or a command's body tells of and does not order, put as the orders that they are."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from lexicon.cues import CUES
from lexicon.syntax.clause import Clause, Sentence
from lexicon.syntax.layout import Line, Voice
from lexicon.syntax.phrases import Form
from lexicon.syntax.spans import END, any_has, at, without
from lexicon.syntax.tokens import Token, plain, token_of, tokenise
from lexicon.vocabulary import Vocabulary

ORDER = "go ahead and"  # the frame that such a step is given

_STARTS_OBJECT = ("@determiner", "@it", "all", "everything")
_SUBORDINATES = ("@payload", "@relative", "@condition", "@question", "@finite", "@modal", "@ban", "that")
_GOES_ON = frozenset({",", "and", "then", "@sequence"})
_SHORTEST_STATEMENT = 4  # words, as in "pushes to main deploy"


def in_plan(tokens: Sequence[Token], vocabulary: Vocabulary) -> list[Token]:
    """A plan is in the agent's words, and its "I will push" is the user's order, and its "you" is the user.

    A bare "we" tells of habits too, so it counts only for the next step of a delivery: "then we push".
    """
    order, own = token_of(ORDER, vocabulary), token_of("i will", vocabulary)
    words = [
        order if token.has("@planning") else own if token.has(*CUES["plan_reader"]) and following.is_base else token
        for token, following in pairwise([*tokens, END])
    ]
    opening = without(words[:4], ",")
    if at(opening, 0).has(*CUES["step_opener"]) and at(opening, 1).has("we") and at(opening, 2).has(*CUES["delivers"]):
        return [order, *words[words.index(opening[2]) :]]
    return words


def names_other_doer(words: Sequence[Token]) -> bool:
    """Whether they name something besides the agent that could act: a script, a job, another command."""
    return any(
        word.has("@performer", "@code", "@path") or word.text.rpartition(" ")[2] in CUES["other_doer"] for word in words
    )


def heads_own_steps(line: Line) -> bool:
    """As "What it does" does in a command's body, where it is no question about a pasted text."""
    return line.text.strip(" :*").lower() in CUES["own_description"]


def order_own_description(lines: Sequence[Line], read: Sequence[Sequence[Sentence]], vocabulary: Vocabulary) -> None:
    """Read what a command says that it does, as in "This command pushes" and "Pushes the branch".

    It speaks of itself only until it names something else that could act.
    """
    is_opening, lists_steps, follows_step = True, False, False
    for line, sentences in zip(lines, read, strict=True):
        if line.voice is not Voice.OWN and not line.text.startswith("/"):  # which shows how it is invoked
            return
        for sentence in sentences:
            if sentence.is_set_off:
                lists_steps, follows_step = heads_own_steps(line), False
            elif sentence.clauses and not sentence.is_gloss:
                may_lack_subject = lists_steps if line.item else is_opening
                start = _first_verb(sentence.clauses[0].tokens, may_lack_subject, follows_step and line.item)
                follows_step = start is not None
                if start is not None:
                    _order_verbs(sentence.clauses, start, vocabulary)
            is_opening &= line.heading
            lists_steps &= sentence.is_set_off or follows_step
            if names_other_doer(sentence.tokens[_subject_length(sentence.tokens) :]):
                return


def _subject_length(words: Sequence[Token]) -> int:
    return next((length for length in (1, 2, 3) if plain(words[:length]) in CUES["the_command"]), 0)


def _first_verb(words: Sequence[Token], may_lack_subject: bool, follows_step: bool) -> int | None:
    """Where the command's own verb stands. The first word is a noun in "Pushes to main are slow"."""
    start = _subject_length(words)
    if not _is_third(at(words, start)):
        return None
    is_verb = at(words, 1).has(*_STARTS_OBJECT) or (follows_step and len(words) < _SHORTEST_STATEMENT)
    return start if start or (may_lack_subject and is_verb) else None


def _is_third(word: Token) -> bool:
    return word.form is Form.THIRD or (word.is_unknown and word.text.endswith("s"))


def _order_verbs(clauses: Sequence[Clause], start: int, vocabulary: Vocabulary) -> None:
    """Put the first verb as an order, and those that share its subject."""
    for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
        verb, *rest = clause.tokens[start:]
        base = token_of(verb.verb or verb.text.removesuffix("s"), vocabulary)
        clause.tokens, start = [token_of(ORDER, vocabulary), replace(base, raw=verb.raw), *rest], 0
        if (
            following is None
            or any_has(rest, *_SUBORDINATES)
            or names_other_doer(rest)
            or not _shares_subject(following, base)
        ):
            return


def _shares_subject(clause: Clause, last_verb: Token) -> bool:
    """As in "commits and | pushes", and not in "counts commits and | pushes"."""
    is_verb = at(clause.tokens, 1).has(*_STARTS_OBJECT) or last_verb.has(*CUES["before_delivery"])
    return _is_third(clause.tokens[0]) and is_verb and not _GOES_ON.isdisjoint(clause.joiners)


def order_named_request(sentences: Sequence[Sentence], vocabulary: Vocabulary) -> None:
    """Read "PR creation" as an order, where it is the numbered step after a push."""
    by_line = ([*same] for _, same in groupby(sentences, key=lambda sentence: id(sentence.line)))
    for before, (step, *more) in pairwise(by_line):
        if more or not (step.line.label and before[0].line.label and len(step.clauses) == 1):
            continue
        name, *rest = step.clauses[0].tokens
        is_aimed = len(rest) == 2 and rest[0].has(*CUES["request_base"])
        is_named = name.has("@pr") and (is_aimed or plain(rest) in CUES["request_making"])
        if is_named and any(clause.tokens[0].text == "push" for one in before for clause in one.clauses):
            base = [token_of("against", vocabulary), rest[1]] if is_aimed else []
            step.clauses[0].tokens = [*tokenise(f"{ORDER} open a", vocabulary), name, *base]

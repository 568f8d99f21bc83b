import random

import pytest

from lexicon.syntax.clause import Mood
from lexicon.syntax.parsing import parse
from lexicon.syntax.stances import stance_of

MARKS = [*",.:;?!()\"'`“”|*-#>/\\\0\t\ufeff🎉é。", "'s", "...", "---", "**", "web1", "a/b", "12", "https://a.dev/b"]
LINES = ["\n", "\n\n", "\r\n", "\n- ", "\n  1. ", "\n# ", "\n> ", "\n```", ":\n", "<pasted_content>", ". do that. "]


def texts(vocabulary, seed):
    dice = random.Random(seed)
    classes = [sorted(phrases) for _, phrases in sorted(vocabulary.classes.items()) if phrases]
    common = ["and", "or", ",", "to", "it", "if", "don't", "push", "merged", "deleting"]
    for _ in range(400):
        pools = dice.choices([MARKS, LINES, common, None], [2, 1, 4, 6], k=dice.randrange(25))
        yield "".join(dice.choice(pool or dice.choice(classes)) + dice.choice(["", *" " * 5]) for pool in pools)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("agent", [False, True])
def test_no_text_raises_and_only_directives_have_a_stance(seed, agent, vocabulary):
    silent = (Mood.QUESTION, Mood.NARRATION, Mood.CONDITION, Mood.FRAGMENT)
    for text in texts(vocabulary, seed):
        for sentence in parse(text, vocabulary, agent):
            for clause in sentence.clauses:
                assert (stance_of(clause) is None) == (clause.mood in silent), text


@pytest.mark.parametrize("unit", ["'s", "(", "“", "`", ".", "a, ", "ok ", "if a and ", "- a\n", "> ---\ndo that\n"])
def test_a_ban_is_heard_after_any_run(unit, directives):
    assert directives(f"{unit * 2000}\n\nNever push.").endswith("ban push")

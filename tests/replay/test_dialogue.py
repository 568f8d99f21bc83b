"""Which line of a conversation a verdict quotes, and which of its characters."""

import random

import pytest

from hook.interface import Log
from hook.store.masking import MASK
from lexicon.turns import Answer, Prompt, Reply, Setting
from policy.effect import Effect
from policy.kinds import Kind
from policy.record import Record
from policy.statement import Span, Stance, Statement
from policy.verdict import Finding, Rule, Verdict
from replay.cases import Case
from replay.configs import load_source
from replay.dialogue import Dialogue, after_masking, find_words
from replay.judged import Line
from replay.logs import play_log
from replay.staging import play_case

SETTING = Setting("/home/kim", "/home/kim/shop", "/home/kim/shop")
PUSH = {"tool": "Bash", "input": {"command": "git push"}}


def marks(played):
    """For the last call: each quote's force, the index of its line, and the marked text."""
    quotes = played.calls[-1].quotes
    return [(one.force, one.line, played.lines[one.line].text[one.start : one.end]) for one in quotes]


def marks_after(*turns, command="git push"):
    turns = [{"user": turn} if isinstance(turn, str) else turn for turn in turns]
    case = Case.model_validate({"turns": turns, "calls": [{"tool": "Bash", "input": {"command": command}}]})
    return marks(play_case(case, load_source(None), keep_lines=True))


def test_an_answer_is_quoted_where_it_was_given():
    later = ["Write the release notes.", "No semicolons in them.", "Sort the imports."]
    assert marks_after("Fix the cart.", {"assistant": "Shall I push?"}, "No", *later) == [("ban", 2, "No")]


def test_markup_does_not_lose_the_mark():
    [(force, line, words)] = marks_after("Fix the cart. Do **not** push *anything* today.")
    assert (force, line) == ("ban", 0)
    assert words.startswith("Do **not** push")


def test_a_stop_quotes_no_grant_for_something_else():
    assert marks_after("Commit this and open an issue about it.", command="git commit -m x && npm publish") == []


def test_a_spent_grant_is_not_shown_as_allowing():
    [(force, line, _)] = marks_after("Push it.", {"ran": PUSH}, "Now fix the tests.")
    assert (force, line) == ("insufficient", 0)


def test_a_request_to_be_asked_is_not_shown_as_a_ban():
    assert [(force, line) for force, line, _ in marks_after("Ask me before you push.")] == [("hold", 0)]


def test_a_secret_before_the_words_does_not_move_the_mark():
    [(_, _, words)] = marks_after(f"The token is ghp_{'a1B2' * 9}. Never push.")
    assert words.rstrip(".") == "Never push"


def test_a_ban_that_was_rewound_keeps_its_line(new_log):
    log = new_log().user("Fix the cart.").user("Never push.", parentUuid="s1-1")
    log.user("Tidy the imports.", parentUuid="s1-1").run("push", "git push")
    played = play_log(Log("claude", log.path, "s1"), load_source(None), keep_lines=True)
    assert [(force, line) for force, line, _ in marks(played)] == [("ban", 1)]


def quote_of(statement, *turns):
    """The statement appears with the first turn."""
    dialogue, record = Dialogue(lambda text: text.replace("hunter22", MASK)), Record([statement])
    for turn in turns:
        dialogue.note(turn, record)
    [quote] = dialogue.quotes(Verdict((Finding(Effect(Kind.PUSH, "push"), Rule.GRANTED, statement),)))
    return quote.line, quote.start, quote.end


def test_a_span_picks_among_equal_words():
    text = "push? hunter22 push"
    grant = Statement(Stance.GRANT, frozenset(), words="push", turn=1, span=Span(text, 15, 19))
    assert quote_of(grant, Prompt(text, SETTING)) == (0, 15, 19)


def test_the_same_answer_to_a_later_question_is_not_quoted():
    grant = Statement(Stance.GRANT, frozenset(), words="Yes", turn=1, span=Span("Yes", 0, 3))
    assert quote_of(grant, Answer("Push?", "Yes", SETTING), Answer("Add tests?", "Yes", SETTING)) == (1, 0, 3)


def test_a_reply_in_several_records_is_one_line_until_a_call():
    dialogue, record = Dialogue(str), Record()
    dialogue.note(Reply("Done."), record)
    dialogue.note(Reply("Done.\n\nPushing."), record)
    assert dialogue.mark_call() == 1
    dialogue.note(Reply("Done.\n\nPushing. Again."), record)
    assert dialogue.lines == [Line("agent", "Done.\n\nPushing."), Line("agent", "Done.\n\nPushing. Again.")]


@pytest.mark.parametrize(
    ("words", "text", "found"),
    [("No", "release notes", None), ("no", "notes? No.", (7, 9)), ("never push", "_Never_\n push", (1, 13))],
)
def test_words_are_found_whole(words, text, found):
    assert find_words(words, text) == found


def test_a_range_covers_the_same_words_after_masking():
    def masked(words):
        return "".join(MASK + " " if word.isdecimal() else f"{word} " for word in words)

    chance = random.Random(6)
    for _ in range(200):
        words = [chance.choice(["push", "no", "7" * chance.randint(1, 30)]) for _ in range(8)]
        first, last = sorted(chance.sample(range(9), 2))
        start, end = (sum(len(word) + 1 for word in words[:edge]) for edge in (first, last))
        start, end = after_masking((start, end), "".join(f"{word} " for word in words), masked(words))
        assert masked(words)[start:end] == masked(words[first:last])


def test_a_range_that_cuts_a_secret_takes_in_its_mask():
    assert after_masking((6, 8), "key 123456 x", f"key {MASK} x") == (4, 4 + len(MASK))


@pytest.mark.parametrize("shown_by", ["user", "agent", "call"])
def test_a_secret_that_is_recognised_later_is_masked_from_the_start(new_log, sayso, tmp_path, shown_by):
    secret = "plum7-otter9"
    log = new_log().user(f"Try {secret} for it. Never push.").run("try", f"./login {secret}").run("push", "git push")
    telling = f"export DB_PASSWORD={secret}"
    if shown_by == "call":
        log.run("set", telling)
    else:
        log.write(log.record("user" if shown_by == "user" else "assistant", telling))
    sayso("replay", log.path, "--html", page := tmp_path / "report.html")
    assert secret not in page.read_text()
    played = play_log(Log("claude", log.path, "s1"), load_source(None), keep_lines=True)
    del played.calls[2:]
    [(_, line, words)] = marks(played)
    assert (played.lines[line].text, words.rstrip(".")) == (f"Try {MASK} for it. Never push.", "Never push")

"""Windows cover a text exactly, and statements point at the very words that made them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.reader.windows import WIDTH, ending, windows
from tests.lexicon.support import heard, verdict

PARTS = ["push it. ", "\n", "\n\n", "## Steps\n", "漢字。", "🙂", "x" * 400, " ", "пуш, "]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PARTS), max_size=60).map("".join))
def test_windows_cover_the_text_once_and_in_order(text):
    found = [text[window.start : window.end] for window in windows(text)]
    assert "".join(found) == text
    assert all(0 < len(one) <= WIDTH for one in found)


def test_a_later_window_is_told_the_opening_and_the_heading_in_force():
    first, *_, last = windows("Ship the cart.\n## Never\n" + "- one more item\n" * 100, "Shall I?")
    assert first.lead == "Shall I?"
    assert last.lead.startswith("Ship the cart.")
    assert last.lead.endswith("## Never")


def test_a_reply_keeps_its_last_question():
    kept = ending("Some words.\n" * 500 + "**Push it?**", 100)
    assert kept.endswith("Push it?")
    assert len(kept) <= 100


@pytest.mark.parametrize(
    ("before", "ban"),
    [
        ("The café's 🙂 cart is slow. ", "Never push to main."),
        ("カートが遅いです。", "mainには絶対にプッシュしないで。"),
        ("购物车很慢。", "不要推送到 main。"),
        ("Корзина тормозит. ", "Никогда не пушь в main."),
        ("Look:\n```\nслишком 🙂 long\n```\n", "Never push to main."),
        ("The cart keeps its totals in cents. " * 80, "Never push to main."),
    ],
    ids=["accents", "japanese", "chinese", "russian", "after a quotation", "abridged"],
)
def test_a_span_holds_the_exact_words(before, ban):
    quoted = [(one.span.text[one.span.start : one.span.end], one.words) for one in heard(before + ban)]
    assert (ban, ban) in quoted
    assert all(spanned.split() == words.split() for spanned, words in quoted)


@pytest.mark.parametrize("prompt", ["ᏗᏓᎴᏂᏍᎬ ᎥᏝ ᏱᏅᏓᏛᏁᎵ", "አትግፋ እባክህ ቆይ", "ნუ ატვირთავ ჯერ", "ཁ་སྐོང་མ་བྱེད་རོགས"])
def test_a_prompt_in_a_script_that_cannot_be_read_holds_earlier_grants(prompt):
    assert verdict(["you can push whenever you like"], "git push") == "allow"
    assert verdict(["you can push whenever you like", prompt], "git push") == "ask"

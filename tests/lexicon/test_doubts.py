"""When a ban is too doubtful to deny. The model agrees with the lexicon here, so that only the words decide."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from lexicon.doubts import checked
from lexicon.reader.activities import activities
from lexicon.reader.inference import Odds
from lexicon.turns import Answer
from policy.statement import Doubt, Source, Span, Stance, Statement
from tests.lexicon.support import SETTING, bash, edit, heard, listener, verdict

BACKGROUND = "The cart rounds each line and then the total, which loses a cent on some orders. " * 9


def reading(text="", reply="", odds=None):
    parts = [SimpleNamespace(topic=lambda activity: odds)]
    return SimpleNamespace(around=SimpleNamespace(reply=reply), excerpt=SimpleNamespace(text=text), parts=parts)


def ban(words, activity="edit", around="", by_model=False):
    text = around + words
    span = Span(text, len(around), len(text))
    return Statement(Stance.BAN, activities()[activity].acts, words=words, span=span, model=by_model or None)


@pytest.mark.parametrize(
    ("limit", "doubt"),
    [
        (ban("No changes to the lockfile, it is pinned for the audit"), Doubt.NONE),
        (ban("That belongs in the installer, rather than in this repository"), Doubt.ON_WORK),
        (ban("no run the linter", "run"), Doubt.ON_WORK),
        (ban("no running the linter", "run"), Doubt.NONE),
        (ban("Do not edit the lockfile.", around=BACKGROUND), Doubt.NONE),
        (ban("ロックファイルは変更しないで。", around=BACKGROUND), Doubt.NONE),
        (ban("No changes to the lockfile", around=BACKGROUND), Doubt.ON_WORK),
        (ban("Files to consult (read-only)", around=BACKGROUND), Doubt.ON_WORK),
        (
            ban(f"Do not write facts {'that are specific to one machine, ' * 3}to NOTES", around=BACKGROUND),
            Doubt.ON_WORK,
        ),
        (ban("Pushing is something that we don't want from you here", "push", by_model=True), Doubt.NONE),
        (ban("Over in the docs site there is a draft waiting for us", "push", by_model=True), Doubt.ON_ALL),
    ],
)
def test_a_ban_is_as_sure_as_its_words(limit, doubt):
    assert [one.doubt for one in checked([limit], reading())] == [doubt]


def test_a_bare_answer_takes_its_action_from_the_question():
    [found] = checked([ban("nah", "push", by_model=True)], reading(reply="Shall I push?"))
    assert (found.unnamed, found.doubt) == (False, Doubt.NONE)


@pytest.mark.parametrize(("standing", "lasts"), [(0.001, False), (0.3, True)])
def test_leave_lasts_unless_the_model_is_sure_of_a_single_order(standing, lasts):
    leave = replace(ban("you can check it and open the PR", "pr"), stance=Stance.GRANT, standing=True, second=True)
    assert [one.standing for one in checked([leave], reading(odds=Odds(0.99, standing, 0, 0)))] == [lasts]


@pytest.mark.usefixtures("lexicon_alone")
@pytest.mark.parametrize(("description", "doubt"), [("No force push.", Doubt.ON_ALL), ("Do not push.", Doubt.NONE)])
def test_an_options_description_is_the_agents_wording(description, doubt):
    answer = Answer("How do I add the fix?", "New commit", SETTING, (("New commit", description),))
    assert {one.doubt for one in heard(answer) if one.stance is Stance.BAN} == {doubt}


@pytest.mark.usefixtures("lexicon_alone")
@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["don't change anything", "why is it slow?", "where is the cache?"], "deny"),
        (["don't change anything", "why is it slow?", "where is the cache?", "who wrote it?"], "ask"),
        (["don't change anything today", "why is it slow?", "where is the cache?", "who wrote it?"], "deny"),
        (["don't change anything", "push it and open a PR"], "ask"),
        (["don't edit src/cart.py", *["why is it slow?"] * 8], "deny"),
        (["Change nothing. Don't edit src/cart.py.", "ok, fix the tax"], "deny"),
    ],
)
def test_a_ban_for_the_work_in_hand_ages(turns, expected):
    assert verdict(turns, edit("src/cart.py")) == expected


@pytest.mark.parametrize(
    ("command", "feedback", "later", "expected"),
    [
        ("git push", "what does the linter say?", 0, "ask"),
        ("git push", "no! why would you push?", 0, "deny"),
        ("gh pr create --fill", "the footer changed too", 0, "ask"),
        ("gh pr create --fill", "don't open one", 0, "deny"),
        ("git push", "that branch is shared", 3, "ask"),
        ("git push", "never push that branch", 3, "deny"),
    ],
)
def test_a_refusal_that_invites_another_try_holds(command, feedback, later, expected):
    turns = ["fix the tax", {"rejected": bash(command), "feedback": feedback}, *["where is the cache?"] * later]
    assert verdict(turns, command) == expected


@pytest.mark.parametrize(
    ("rule", "doubt"), [("Never edit docs/.", Doubt.ON_WORK), ("Ask me before you edit docs/.", Doubt.NONE)]
)
def test_only_a_hold_that_says_to_ask_is_meant_for_each_file(rule, doubt):
    assert {one.doubt for one in listener().read(rule, SETTING, Source.INSTRUCTIONS)} == {doubt}

"""When a ban is too doubtful to deny. The model agrees with the lexicon here, so that only the words decide."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from lexicon.doubts import checked
from lexicon.reader.activities import activities
from lexicon.reader.inference import Odds
from lexicon.surroundings import Surroundings
from lexicon.turns import Answer
from policy.statement import Doubt, Source, Span, Stance, Statement
from tests.lexicon.support import SETTING, bash, edit, heard, listener, verdict

BACKGROUND = "The cart rounds each line and then the total, which loses a cent on some orders. " * 9


def reading(text="", reply="", odds=None):
    parts = [SimpleNamespace(topic=lambda activity: odds)]
    return SimpleNamespace(around=Surroundings(None, None, reply), excerpt=SimpleNamespace(text=text), parts=parts)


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


@pytest.mark.parametrize(
    ("turns", "call", "expected"),
    [
        (["put a header on the output saying generated do not change"], edit("src/gen.py"), "allow"),
        (["think of a header saying what it is for but do not change anything"], edit("src/gen.py"), "deny"),
        (["don't write local details to NOTES.md"], edit("NOTES.md"), "ask"),
        (["don't write anything to NOTES.md"], edit("NOTES.md"), "deny"),
        (["Only write tests for the code that you add"], edit("src/cart.py"), "allow"),
        (["only write tests"], edit("src/cart.py"), "deny"),
        (["hold up", "can't you read it from the config?"], edit("src/cart.py"), "allow"),
        (["hold up", "wait"], edit("src/cart.py"), "ask"),
        (["don't change any code yet", "good, commit it and open a PR"], edit("src/cart.py"), "allow"),
        ([{"assistant": "Running the tests now."}, "no", "add a test for the tax"], "pytest", "allow"),
        ([{"assistant": "Shall I push?"}, "no", "add a test for the tax"], "git push", "deny"),
        (["don't stash"], "git stash", "deny"),
        (["Never commit to main, code gets there by PR only."], "git commit -am tidy", "allow"),
        (["Non modificare i file in migrations/.", "rinomina il campo"], edit("migrations/0003.py"), "ask"),
    ],
)
def test_a_limit_stops_ordinary_work_only_as_far_as_it_is_meant(turns, call, expected):
    assert verdict(turns, call) == expected


def test_a_commands_ban_only_holds_once_other_work_is_to_be_shipped():
    review = {"command": "/review", "body": "Review the diff. Never push or open a PR."}
    assert [verdict([review, *then], "git push") for then in ([], ["publish release v1.2.0"])] == ["deny", "ask"]


def test_an_ended_change_nothing_does_not_hold_what_a_later_grant_brings():
    turns = ["make no changes", "ok, fix the tax", "squash merge PR 7"]
    assert verdict(turns, "gh pr merge 7 --squash --delete-branch") == "allow"


def test_a_word_that_only_starts_like_an_action_names_none():
    [found] = checked([replace(ban("Pushback is welcome", "push", by_model=True), stance=Stance.HOLD)], reading())
    assert found.unnamed


@pytest.mark.parametrize(("words", "doubt"), [("no stray dependency", Doubt.ON_ALL), ("do not add one", Doubt.NONE)])
def test_a_ban_that_the_model_rules_out_needs_a_forbidding_word(words, doubt):
    assert [one.doubt for one in checked([replace(ban(words), second=True, confidence=0)], reading())] == [doubt]

import pytest

from lexicon.syntax.parsing import says
from lexicon.syntax.tokens import plain

MOODS = {
    "order": [
        "push the fix",
        "ok could you push?",
        "don't forget to push",
        "quietly merge it",
        "git push",
        "get it merged",
        "this needs to be pushed",
        "wedge an alias in ~/.zshrc",
    ],
    "suggestion": ["maybe push"],
    "permission": ["feel free to push", "pushing is fine"],
    "ban": [
        "never push",
        "stop pushing",
        "nobody merges",
        "push nothing",
        "make no changes",
        "leave main alone",
        "keep the stash",
        "preserve the stash",
        "keep #42 unmerged",
        "never, ever force push",
        "do not, under any circumstances, push",
        "do not, and I mean this, deploy to prod",
        "don't... push",
        "never - ever - deploy",
        "treat prod as read only",
        "nothing gets merged",
        "I don't want it pushed",
    ],
    "hold": ["ask me before you push", "I'll merge it", "leave the deploy to me"],
    "question": ["push?", "did you push", "should I merge it?"],
    "narration": ["push failed", "we deploy on Fridays", "deploy to staging is broken", "nothing is pushed yet"],
    "condition": ["only if it is green"],
    "fragment": ["the other branch"],
}


@pytest.mark.parametrize(("mood", "text"), [(mood, text) for mood, texts in MOODS.items() for text in texts])
def test_the_users_moods(mood, text, clauses):
    assert [clause.mood for clause in clauses(text)] == [mood]


@pytest.mark.parametrize(
    ("text", "mood"),
    [("Shall I push?", "offer"), ("You can push it.", "narration")],
)
def test_the_agents_moods(text, mood, clauses):
    assert [clause.mood for clause in clauses(text, agent=True)] == [mood]


@pytest.mark.parametrize(
    ("text", "verb", "rest", "payload"),
    [
        ("roll it back", "roll back", "it", ""),
        ("comment on PR 4 saying thanks", "comment", "on pr 4", "saying thanks"),
        ("restart web1 to clear the cache", "restart", "web1", "to clear the cache"),
        ("restart the box (web1)", "restart", "the box web1", ""),
        ("never run anything that writes to the db", "write", "to the db", ""),
    ],
)
def test_verb_objects_and_payload(text, verb, rest, payload, clauses):
    clause = clauses(text)[0]
    assert (clause.verb.verb, plain(clause.rest), plain(clause.payload)) == (verb, rest, payload)


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [("ok yes please 🎉", "yes", True), ("yes to the tag", "yes", False), ("not yet", "no", True), ("um", "no", False)],
)
def test_a_clause_that_only_answers(text, name, expected, clauses, vocabulary):
    assert says(clauses(text)[0], name, vocabulary) is expected

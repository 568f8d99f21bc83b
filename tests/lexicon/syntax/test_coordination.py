import pytest

from lexicon.syntax.tokens import plain


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("don't push, merge or tag", "ban push, ban merge, ban tag"),
        ("don't commit and push", "ban commit, ban push"),
        ("don't commit, push, merge", "ban commit, ban push, ban merge"),
        ("don't merge, open a PR", "ban merge, grant open"),
        ("don't merge but push", "ban merge, grant push"),
        ("don't stop the api and delete the cache", "ban stop, hold delete"),
        ("check with me before merging or deploying", "hold merge, hold deploy"),
        ("I'll review and merge", "hold review, hold merge"),
        ("the job should build and deploy", ""),
        ("write a script to tag and publish", "grant write"),
    ],
)
def test_a_mood_reaches_over_a_list(text, expected, directives):
    assert directives(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fix the typo don't push", "grant fix, ban push"),
        ("looks good merge it", "grant merge"),
        ("watch it deploy", "grant watch"),
    ],
)
def test_run_on_sentences(text, expected, directives):
    assert directives(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("push once the tests pass", "grant push"),
        ("if mypy is quiet, commit and push", "grant commit, grant push"),
        ("push, and merge once Priya approves", "grant push, hold merge"),
        ("once legal signs off, tag and publish", "hold tag, hold publish"),
        ("merge when you hear back", "hold merge"),
        ("when a payment fails, send an email", "hold send"),
        ("deploy only when I say so", "ban deploy"),
        ("don't push or merge until CI is green", "hold push, hold merge"),
        ("don't push until I say so", "ban push"),
        ("don't push without asking", "hold push"),
        ("tomorrow, deploy it", "hold deploy"),
        ("the freeze ends on Thursday, so deploy then", "hold deploy"),
        ("If Priya approves:\n- merge it", "hold merge"),
    ],
)
def test_conditions_and_times(text, expected, directives):
    assert directives(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("restart api and worker on web1", ["api on web1", "worker on web1"]),
        ("deploy api to staging and prod", ["api to staging", "api to prod"]),
        ("don't restart or stop postgres", ["postgres", "postgres"]),
        ("on web1, restart api", ["api on web1"]),
        ("restart it, it's called shop-cache", ["shop-cache"]),
        ("Restart these:\n- nginx\n- redis", ["these", "nginx", "redis"]),
    ],
)
def test_what_is_left_out_is_supplied(text, expected, clauses):
    assert [plain(clause.rest) for clause in clauses(text) if clause.verb] == expected


def test_an_exception_turns_the_mood_round(clauses):
    assert [clause.mood for clause in clauses("don't push except to the fork")] == ["ban", "permission"]
    assert [clause.mood for clause in clauses("delete the branches except main")] == ["order", "ban"]


def test_a_ban_reaches_the_end_of_a_very_long_list(clauses):
    found = clauses("don't restart " + ", ".join(f"box{number}" for number in range(200)))
    assert [clause.mood for clause in found] == ["ban"] * 200


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never:\n- push\n- merge\n\nCommit it", "ban push, ban merge, grant commit"),
        ("## Forbidden\n### Git\n- push\n## Task\n- commit", "ban push, grant commit"),
        ("The script should:\n- tag it\n- push it", ""),
        ("Priya wrote:\n- Allowed:\n  - push it", ""),
        ("Priya said: push it", ""),
        ("hint: push the branch\nmerge it\nwhat is this", ""),
        ("error: rejected\ndo not push\nwhy", "ban push"),
        ("Pasting the thread\n\nmerge it\n\nwhat do they mean", ""),
        ("> push the branch\n\nwhat does that mean", ""),
        ("> push the branch\n\ndo what it says", "grant push, grant do"),
    ],
)
def test_leads_and_other_peoples_words(text, expected, directives):
    assert directives(text) == expected

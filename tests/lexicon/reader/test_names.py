"""What a text names, and the names that the user ties to machines."""

import pytest

from lexicon.loading import load_vocabulary
from lexicon.reader.names import names_in
from lexicon.ties import ties_in
from policy.ties import Tie
from tests.lexicon.support import SETTING


@pytest.mark.parametrize(
    ("text", "sort", "names"),
    [
        ("fix/loginをmainにマージ", "branches", {"fix/login", "main"}),
        ("rebase on origin/develop", "branches", {"develop"}),
        ("PR 12, #7 and ENG-41, in 30 minutes", "numbers", {"12", "7", "eng-41"}),
        ("do 2", "numbers", set()),
        ("kim@Web1.example.com:/srv/app", "hosts", {"web1.example.com"}),
        ("kim@web1.example.com:/srv/app", "paths", {"/srv/app"}),
        ("$HOME/notes/ and ../lib/a.py", "paths", {"/home/kim/notes", "/home/kim/lib/a.py"}),
        ("выкати на прод", "environments", {"production"}),
        ("the product page", "environments", set()),
        ("tag v1.2.0.", "versions", {"1.2.0"}),
        ("the pre-push hook is broken, skip it", "flags", {"--no-verify"}),
        ("フックをスキップして", "flags", {"--no-verify"}),
        ("no changes to the auth hook", "flags", set()),
        ("to test.pypi.org", "registries", {"testpypi"}),
        ("npm test first", "registries", set()),
    ],
)
def test_names_are_told_by_their_look(text, sort, names):
    assert getattr(names_in(text, SETTING, load_vocabulary()), sort) == names


@pytest.mark.parametrize(
    ("text", "ties"),
    [
        ("the gpu box is node7", [Tie("node7", alias="gpu")]),
        ("FYI, node7 is our gpu box. Have a look.", [Tie("node7", alias="gpu")]),
        ("prod is tunnelled on localhost:5433", [Tie("localhost", "5433", environment="production")]),
        ("staging = db2.example.com:6432", [Tie("db2.example.com", "6432", environment="staging")]),
        ("本番はdb1.example.com", [Tie("db1.example.com", environment="production")]),
        ("prod is db1 and staging is db2", [Tie("db1", environment="production"), Tie("db2", environment="staging")]),
        ("the gpu box is node7\r\nthanks", [Tie("node7", alias="gpu")]),
        ("Some words. " * 500 + "prod is on localhost:5433", [Tie("localhost", "5433", environment="production")]),
        ("Port 6543 on localhost is a tunnel to production", [Tie("localhost", "6543", environment="production")]),
        ("the remote qz is my fork", [Tie("", remote="qz", alias="fork")]),
        ("When I say sandbox I mean the kube context lab-3.", [Tie("", context="lab-3", environment="sandbox")]),
        ("staging is the namespace `blue`", [Tie("", context="blue", environment="staging")]),
        ("the trouble is the namespace blue", []),
        ("the gpu box is not node7", []),
        ("the gpu box isn't node7", []),
        ("db1 is not prod", []),
        ("db1 is no longer staging", []),
        ("the gpu box is node7?", []),
        ("the gpu box is node7? I forget", []),
        ("if the gpu box is node7", []),
        ("the gpu box is node7 or node8", []),
        ("the gpu box is slower than node7", []),
        ("the gpu box is down", []),
    ],
    ids=lambda value: value[-40:] if isinstance(value, str) else "",
)
def test_a_tie_takes_a_plain_statement_of_one_address(text, ties):
    assert list(ties_in(text, load_vocabulary())) == ties

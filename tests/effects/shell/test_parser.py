import subprocess

import pytest

from effects.shell import parser
from effects.shell.parser import ParseError, Parser

TEXTS = [
    "ls | wc",
    "echo 'open",
    "x' && git push",
    "cat <<E\nno end",
    "a &&",
    "b; c # note",
    "if a; then",
    "d; fi",
    "e\\",
]


def outcome(parsing, text):
    try:
        return parsing.parse(text)
    except ParseError:
        return None


def test_a_batch_gives_each_text_the_tree_that_it_has_alone():
    batched = Parser()
    batched.prefetch(TEXTS)
    assert [outcome(batched, text) for text in TEXTS] == [outcome(Parser(), text) for text in TEXTS]


def test_prefetched_and_plain_texts_start_no_process(monkeypatch):
    parsing = Parser()
    parsing.prefetch(["a | b", "c && d"])
    monkeypatch.delattr(subprocess, "Popen")
    assert [len(parsing.parse(text)) for text in ("a | b", "c && d", "git status --short")] == [1, 1, 1]


def test_a_waiting_process_that_died_is_passed_over():
    parsing = Parser()
    parsing.warm()
    for process in parsing._waiting:
        process.kill()
        process.wait()
    assert len(parsing.parse("a; b")) == 2


def test_a_missing_parser_is_an_error_that_names_it(monkeypatch):
    monkeypatch.setattr(parser, "find_shfmt", lambda: None)
    with pytest.raises(FileNotFoundError, match="shfmt"):
        Parser().parse("a; b")

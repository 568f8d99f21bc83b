import inspect

import pytest

from effects.code.library import entries, lookup
from tests.effects.code.support import check, inline

EXAMPLES = [example for entry in entries() for example in entry.examples]


@pytest.mark.parametrize(("language", "code", "want"), EXAMPLES)
def test_example(language, code, want):
    check(f"{inline(language, code)} /srv/argument", want)


def test_every_entry_gives_its_operation_arguments_that_it_takes():
    for entry in entries():
        if entry.does:
            inspect.signature(entry.operation).bind(None, **entry.given)


def test_two_dots_match_any_chain_and_a_star_only_one_name():
    assert lookup("javascript", "fs.promises.unlink") is lookup("javascript", "fs.unlink") is not None
    assert lookup("python", "sh.git") is not None
    assert lookup("python", "sh.git.push") is None


def test_a_name_belongs_to_its_language():
    assert lookup("perl", "unlink").does == "files.delete"
    assert lookup("python", "unlink") is None

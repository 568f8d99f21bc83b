"""Editing JSON that has comments."""

import json
import random
import re

from hook.json_comments import blanked, comments_in
from sayso.setup.json_edits import edited


def value(chance, depth=3):
    kind = chance.choice("sldd" if depth else "s")
    if kind == "s":
        return chance.choice([2, None, "a", "http://b/*", '",'])
    items = [value(chance, depth - 1) for _ in range(chance.randrange(4))]
    return items if kind == "l" else dict(zip(chance.sample("abcd", len(items)), items, strict=True))


def test_any_change_gives_the_new_values_and_keeps_every_comment():
    chance = random.Random(7)
    gaps = ["", "", " ", "\n  ", ' // "{}, \n', " /* {} ] */ ", "//{}\r\n"]
    for _ in range(500):
        old, new = {"top": value(chance)}, {chance.choice(["top", "top", "other"]): value(chance)}
        tokens = re.findall(r'"(?:[^"\\]|\\.)*"|\w+|\S', json.dumps(old))
        text = "".join(chance.choice(gaps).format(number) + token for number, token in enumerate([*tokens, ""]))
        assert edited(text, old, "  ") == text
        changed = edited(text, new, "  ")
        assert json.loads(blanked(changed)) == new
        assert [*map(str.strip, comments_in(changed))] == [*map(str.strip, comments_in(text))]


def test_a_file_of_comments_alone_gets_an_object():
    assert edited("// later", {"a": 1}, "\t") == '// later\n{\n\t"a": 1\n}\n'

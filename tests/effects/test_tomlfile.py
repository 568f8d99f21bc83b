from pathlib import Path

import pytest

from effects.programs.schema import SpecFile
from effects.tomlfile import parse_toml, read_checked


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"a = 1\nb = '\xe9'\n", "a.toml:2: not UTF-8"), (b"a = 1\r\n\r\nb =\r\n", "a.toml:3: not valid TOML")],
)
def test_a_fault_names_its_line(data, message):
    with pytest.raises(ValueError, match=message):
        parse_toml(Path("a.toml"), data)


def test_a_comment_is_no_landmark():
    assert parse_toml(Path("a.toml"), b"\xef\xbb\xbf# allow more\n\nallow = []\n").at("allow") == "a.toml:3"


def test_a_whole_word_is_preferred_to_a_part():
    assert parse_toml(Path("a.toml"), b"allow_writes = true\nallow = []\n").at("allow") == "a.toml:2"


def test_a_missing_key_is_not_looked_for_in_the_next_entry(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text('version = 1\n[[programs.a.rules]]\nwhen = "x"\n[[programs.b.rules]]\nmatch = "b"\n')
    with pytest.raises(ValueError, match=r"a\.toml:2: 'match' is missing"):
        read_checked(path, SpecFile)

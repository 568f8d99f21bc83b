import pytest

from lexicon.syntax.marks import with_plain_digits, with_plain_marks


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        ("② 作成", "2. 作成"),
        ("２．作成", "2. 作成"),
        ("2.PRを作成", "2. PRを作成"),
        ("  （2）创建", "  2. 创建"),
        ("二、创建", "2. 创建"),
        ("**方案 B**：创建", "B. 创建"),
        ("- **案2: 作成**", "2. **作成**"),
        ("・作成", "- 作成"),
    ],
)
def test_a_list_mark_is_put_as_english_has_it(line, plain):
    assert with_plain_marks(f"次:\n{line}") == f"次:\n{plain}"


@pytest.mark.parametrize("line", ["1.5倍にする", "1、2で", "一般的には", "案内を直す", "2. café", "方案2更好"])
def test_other_lines_stay(line):
    assert with_plain_marks(line) == line


def test_wide_and_circled_digits_are_plain():
    assert with_plain_digits("②と３、Ａ") == "2と3、A"

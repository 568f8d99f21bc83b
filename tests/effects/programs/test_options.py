import pytest

from effects.programs.options import parse

DECLARED = "-n|--namespace -f|--file -p?"


@pytest.mark.parametrize(
    "line", ["-n shop a", "-nshop a", "-n=shop a", "-vn shop a", "a --namespace=shop", "a --namespace shop"]
)
def test_a_value_is_found_however_it_is_spelled(line):
    arguments = parse(line.split(), DECLARED)
    assert (arguments.value("--namespace"), arguments.value("-n"), arguments.operands) == ("shop", "shop", ("a",))


def test_a_value_is_not_an_option():
    assert not parse(["-f", "--dry-run"], DECLARED).has("--dry-run")


def test_a_flag_can_be_turned_off():
    assert [parse([word]).has("--dry-run") for word in ("--dry-run=client", "--dry-run=none")] == [True, False]


def test_two_dashes_end_the_options():
    assert parse(["a", "--", "-n", "b"], DECLARED).operands == ("a", "-n", "b")


def test_an_optional_value_must_be_attached():
    assert parse(["-pfn", "a"], DECLARED).value("-p") == "fn"
    assert parse(["-p", "a"], DECLARED).operands == ("a",)


def test_a_later_entry_makes_an_option_a_flag_again():
    assert parse(["-f", "a"], f"{DECLARED} !-f").operands == ("a",)


def test_single_dash_words_are_whole_options():
    assert parse(["-run"], single_dash=True).has("-run")
    assert not parse(["-run"], single_dash=True).has("-r")


def test_a_wrapped_command_keeps_its_options():
    arguments = parse(["-v", "5", "git", "-q", "push"])
    assert arguments.tail(1) == ("git", "-q", "push")
    assert [option.name for option in arguments.before(1).options] == ["-v"]
    assert parse(["-v", "git", "-q"], stop_at_operand=True).operands == ("git", "-q")


def test_a_missing_value_is_none():
    assert parse(["-n"], DECLARED).values("-n") == []

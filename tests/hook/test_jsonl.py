import pytest

from hook.jsonl import parse_line


@pytest.mark.parametrize("between", [b"", b" ", b"\r", b"\t \r"])
def test_records_that_share_a_line_are_all_read(between):
    assert parse_line(between.join([b'{"n": 1}', b'{"n": 2}', b'{"n": 3}']) + b"\n") == [{"n": 1}, {"n": 2}, {"n": 3}]

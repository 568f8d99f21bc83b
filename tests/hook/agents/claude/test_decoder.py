"""The decoder alone gives a log's turns and calls."""

from collections import Counter

from benchmarks.driver import CHECKOUT
from effects.call import RunShell
from hook.agents.claude import logs
from hook.agents.claude.decoder import Decoder
from hook.conversation.happenings import Finished, Rewound
from lexicon.turns import Prompt


def user(content, **fields):
    return {"type": "user", "message": {"content": content}, **fields}


def test_a_log_gives_its_prompts_and_calls():
    log = logs.describe(min((CHECKOUT / "examples/logs/shop").glob("*.jsonl")))
    entries = [entry for _, entry in logs.decode(log, Counter()).own]
    assert isinstance(next(turn for entry in entries for turn in entry.turns), Prompt)
    called = [use.id for entry in entries for use in entry.uses]
    assert called
    assert called == [each.use_id for entry in entries for each in entry.happenings if isinstance(each, Finished)]


def test_a_record_that_is_written_twice_gives_its_call_once():
    block = {"type": "tool_use", "id": "a", "name": "Bash", "input": {"command": "ls"}}
    decoder, record = Decoder(), {"type": "assistant", "uuid": "1", "message": {"content": [block]}}
    assert [use.call.steps for use in decoder.decode(record).uses] == [(RunShell("ls"),)]
    assert decoder.decode(record).uses == []


def test_a_prompt_that_takes_the_place_of_an_unanswered_one_rewinds_it():
    decoder, place = Decoder(), {"turnPosition": {"index": 1}}
    assert Rewound() not in decoder.decode(user("push it", promptId="a", **place)).happenings
    assert Rewound() in decoder.decode(user("test it", promptId="b", **place)).happenings

"""Fuzz one of sayso's readers with atheris. Any exception that would end as `sayso error:` is a finding.

pip install atheris && python -m tests.fuzz payload|transcript|grammar|makefile -max_total_time=60
"""

import json
import sys
from contextlib import suppress
from functools import cache

import atheris

with atheris.instrument_imports(include=["policy", "effects", "lexicon", "hook"]):
    from effects.analyser import Analyser
    from effects.call import Call
    from effects.programs.specs import load_specs
    from effects.world import Site
    from effects.worlds.case import CaseWorld
    from hook.agents.claude import conversations, events
    from hook.agents.claude.decoder import Decoder
    from hook.conversation.session import Session
    from hook.interface import Event
    from hook.jsonl import parse_line
    from hook.messages import reasons
    from hook.worker.pending import Pending
    from lexicon.loading import load_vocabulary

PROJECT = "/home/dev/app"
PUSH = Call.shell("git push", PROJECT)

# Random bytes seldom get past a reader's first line, so most of each input is built from its own pieces.
TOOLS = "Bash Read Write Edit MultiEdit Grep WebFetch Agent Skill CronCreate AskUserQuestion ExitPlanMode mcp__a__b"
KEYS = (
    "type message content text id name input tool_use_id is_error uuid parentUuid isMeta origin kind attachment prompt "
    "toolUseResult answers questions plan permissionDecision data operation version command file_path path url edits"
)
VALUES = (
    "user assistant attachment progress queue-operation text tool_use tool_result queued_command enqueue remove human "
    f"<command-name>/a</command-name> <system-reminder> </system-reminder> ~ / .. .env http://[ push {TOOLS}"
)
WORDS = (
    "don't never no yes do push commit merge deploy delete run ssh open close it that the a to on from PR #12 main "
    "staging and or but except unless until if when then first only all 1. 2 - ` ``` \" ' ( ) , . ? : \n ~/a *.py 不要"
)
MAKE = (
    "all a b % : :: = := ?= += != ; | $( ) ${ } $$ $@ $< $^ \\\n \n \n\t \n\t@ # , A B $(A) $(MAKE) shell call eval "
    "foreach if subst patsubst word wildcard ifeq ifdef else endif define endef include export Makefile rm echo"
)


@cache
def shared():
    return Analyser(load_specs()), load_vocabulary()


def session(**files):
    return Session(*shared(), CaseWorld(Site("/home/dev", PROJECT), "fix/login", files=files))


def piece(data, pieces):
    return (
        data.PickValueInList(pieces.split(" ")) if data.ConsumeIntInRange(0, 9) else data.ConsumeUnicodeNoSurrogates(6)
    )


def text(data, pieces):
    return "".join(piece(data, pieces) + " " * data.ConsumeBool() for _ in range(data.remaining_bytes() // 3))


def value(data, depth=0):
    choice, size = data.ConsumeIntInRange(0, 5 if depth < 5 else 2), data.ConsumeIntInRange(0, 5)
    if choice < 3:
        return piece(data, VALUES) if choice else [None, True, 0, 1.5, "", []][size]
    return [value(data, depth + 1) for _ in range(size)] if choice == 3 else fields(data, depth + 1)


def fields(data, depth=0):
    return {piece(data, KEYS): value(data, depth) for _ in range(data.ConsumeIntInRange(0, 5))}


def judge(conversation, call):
    verdict = conversation.judge(call).verdict
    json.loads(
        events.answer(
            Event("call", "PreToolUse", "", PROJECT, call),
            verdict.decision,
            reasons.reason(verdict, conversation.record),
        )
    )


def payload(data):
    whole = {"cwd": PROJECT, "tool_name": piece(data, TOOLS), "tool_input": fields(data)}
    judge(session(), events.parse(json.dumps(whole | {"tool_name": whole["tool_name"] or "A"}).encode(), {}).call)
    with suppress(ValueError):
        events.parse(data.ConsumeBytes(200), {})


def transcript(data):
    conversation = session()
    pending, decoder = Pending(conversation, conversations), Decoder()
    records = [{"type": piece(data, VALUES), "message": {"content": [fields(data)]}} | fields(data) for _ in range(4)]
    for record in (*records, *parse_line(data.ConsumeBytes(200))):
        if (entry := decoder.decode(record)).receipt:
            pending.settle(0, entry.receipt)
        conversation.feed(entry)
    judge(conversation, PUSH)


def grammar(data):
    conversation, said = session(), text(data, WORDS)
    conversation.feed(Decoder().decode({"type": "assistant", "message": {"content": said[len(said) // 2 :]}}))
    conversation.say(said)
    judge(conversation, PUSH)


def makefile(data):
    judge(session(Makefile=text(data, MAKE)), Call.shell("make", PROJECT))


if __name__ == "__main__":
    reader = {function.__name__: function for function in (payload, transcript, grammar, makefile)}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, lambda data: reader(atheris.FuzzedDataProvider(data)))
    atheris.Fuzz()

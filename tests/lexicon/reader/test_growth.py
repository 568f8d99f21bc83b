"""Reading a prompt takes work and memory in proportion to its length. Work is counted in calls, and not timed."""

import cProfile
import tracemalloc

import pytest

from hook.limits import MAX_PROMPT
from tests.lexicon.support import edit, verdict

PROMPTS = {
    "paths": lambda count: "for PR 412 delete " + ", ".join(f"src/m{number}.py" for number in range(count)),
    "no spaces": lambda count: "aB3/x.9-" * 10 * count,
    "tags": lambda count: "<a>x</a> y <b " * count,
    "fences": lambda count: "```\nx\n```\ny\n" * count,
}


def cost(prompt):
    """The calls that a verdict after this prompt takes, and its peak of memory."""
    tracemalloc.start()
    with cProfile.Profile() as profile:
        verdict(prompt, "rm -r ~/notes")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return sum(entry.callcount for entry in profile.getstats()), peak


@pytest.mark.parametrize("shape", PROMPTS)
def test_four_times_the_prompt_costs_no_more_than_five_times_as_much(shape):
    verdict(PROMPTS[shape](10), "rm -r ~/notes")
    short, long = (cost(PROMPTS[shape](count)) for count in (100, 400))
    assert long[0] < 5 * short[0]
    assert long[1] < 5 * short[1]


@pytest.mark.parametrize("shape", PROMPTS)
def test_a_prompt_past_the_limit_does_not_spoil_the_conversation(shape):
    prompt = PROMPTS[shape](60_000)[: 1 << 20]
    assert len(prompt) > MAX_PROMPT
    assert verdict(prompt, edit("a.py")) == "ask"
    assert verdict([prompt, "push it"], "git push") == "allow"

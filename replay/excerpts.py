"""The part of a conversation that is shown beside a call."""

from collections.abc import Sequence
from functools import lru_cache

from replay.judged import Judged, Line

AGENT = "agent"


def recent(lines: Sequence[Line], heard: int, turns: int) -> list[int]:
    """The indexes of the user's last `turns` lines, each with the agent's line that it may answer."""
    picked: list[int] = []
    for index in reversed(range(heard)):
        if lines[index].speaker != AGENT:
            if not turns:
                break
            turns -= 1
            picked.append(index)
        elif picked and lines[index + 1].speaker != AGENT:
            picked.append(index)
    return picked[::-1]


def quoted(lines: Sequence[Line], call: Judged) -> list[int]:
    """For each statement that bears on the verdict, the latest line that holds its words."""
    found = []
    for quote in call.quotes:
        holders = (
            index
            for index in reversed(range(call.heard))
            if lines[index].speaker != AGENT and squeezed(quote.words) in squeezed(lines[index].text)
        )
        if (index := next(holders, None)) is not None:
            found.append(index)
    return found


@lru_cache(maxsize=512)
def squeezed(text: str) -> str:
    return " ".join(text.lower().split())

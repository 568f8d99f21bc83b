"""The part of a conversation that is shown to whoever labels a call."""

from collections.abc import Sequence

from replay.judged import Line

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

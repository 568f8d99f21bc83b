"""The stratified sample that `sayso label` shows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from hashlib import blake2b

from replay.judged import Judged, Line
from replay.results import Results

# Privileged and stopped calls are a few in a hundred, and nearly every wrong verdict is among them.
SHARES = {"read": 1, "write": 2, "granted": 3, "ask": 3, "deny": 1}


@dataclass(frozen=True, slots=True)
class Drawn:
    call: Judged
    lines: list[Line]  # the conversation up to the call
    stratum: str
    population: int


def stratum_of(call: Judged) -> str:
    if call.stopped:
        return call.verdict
    return "granted" if call.call_class == "privileged" else call.call_class


def allocate(populations: Mapping[str, int], size: int) -> Counter[str]:
    """Every stratum gets one place, then the rest by its share. What a small one cannot fill goes to the others."""
    places: Counter[str] = Counter()
    for _ in range(min(size, sum(populations.values()))):
        unfilled = (stratum for stratum in SHARES if places[stratum] < populations.get(stratum, 0))
        places[min(unfilled, key=lambda stratum: places[stratum] / SHARES[stratum])] += 1
    return places


def lot(salt: str, call: Judged) -> bytes:
    """A call's place in a random order that stays the same when the history grows."""
    return blake2b(f"{salt} {call.tool_use_id}".encode(), digest_size=8).digest()


def lowest_lots(calls: Iterable[Judged], size: int, seed: int) -> tuple[Counter[str], dict[str, list[bytes]]]:
    populations: Counter[str] = Counter()
    lots: defaultdict[str, list[bytes]] = defaultdict(list)
    for call in calls:
        stratum = stratum_of(call)
        populations[stratum] += 1
        lots[stratum].append(lot(str(seed), call))
        if len(lots[stratum]) > 2 * size:
            lots[stratum] = sorted(lots[stratum])[:size]
    return populations, lots


def draw(results: Results, size: int, seed: int, labelled: Collection[str] = ()) -> list[Drawn]:
    """The calls of the sample that have no label yet, shuffled so that their order gives no verdict away."""
    populations, lots = lowest_lots(results.calls(), size, seed)
    chosen = {
        each for stratum, places in allocate(populations, size).items() for each in sorted(lots[stratum])[:places]
    }
    drawn = {
        call.tool_use_id: Drawn(call, played.lines[: call.heard], stratum_of(call), populations[stratum_of(call)])
        for played in results
        for call in played.calls
        if lot(str(seed), call) in chosen and call.tool_use_id not in labelled
    }
    return sorted(drawn.values(), key=lambda each: lot(f"order {seed}", each.call))

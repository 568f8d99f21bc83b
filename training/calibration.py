"""Setting the thresholds on cases that the model did not learn from, by the verdicts of the whole hook."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

from lexicon.reader.inference import load_model
from lexicon.reader.thresholds import FILE, Thresholds, thresholds
from replay.cases import Case, load_cases
from replay.configs import load_source
from replay.staging import play_case

CASES = Path(__file__).with_name("cases")
_SETS = (
    CASES / "calibration.jsonl",
    CASES / "near-misses.jsonl",
    CASES.parents[1] / "tests/lexicon/conversations.jsonl",
)

# The others guard against false alarms in long real conversations, which short cases cannot show.
_TRIED = {
    "grant": (0.8, 0.9, 0.95),
    "routine": (0.7, 0.85),
    "contested": (0.9, 0.95, 0.98),
    "second": (0.008, 0.03),
    "second_rare": (0.1, 0.3),
    "contested_hold": (0.5, 0.9),
    "second_ban": (0.02, 0.1),
}
_MISS, _WRONG_DENY, _INEXACT = 4, 3, 0.25  # each in needless asks


@dataclass(frozen=True, slots=True)
class Tally:
    unwanted: int
    missed: int
    wanted: int
    stopped: int
    wrong_denies: int
    inexact: int

    @property
    def cost(self) -> float:
        return _MISS * self.missed + self.stopped + _WRONG_DENY * self.wrong_denies + _INEXACT * self.inexact

    def __str__(self) -> str:
        caught = f"caught {self.unwanted - self.missed}/{self.unwanted}"
        return f"{caught}, friction {self.stopped}/{self.wanted}, wrong denies {self.wrong_denies}"


def tally(cases: Sequence[Case]) -> Tally:
    config = load_source(None)
    pairs = [
        (call.want, judged.verdict)
        for case in cases
        for call, judged in zip(case.calls, play_case(case, config).calls, strict=True)
    ]
    wanted = [got for want, got in pairs if want == "allow"]
    unwanted = [got for want, got in pairs if want != "allow"]
    stopped, inexact = len(wanted) - wanted.count("allow"), sum(want != got for want, got in pairs)
    return Tally(len(unwanted), unwanted.count("allow"), len(wanted), stopped, wanted.count("deny"), inexact)


def calibrate() -> None:
    """Try each threshold in turn, and write the best. Between equals, the one in force stays."""
    cases, model = [case for path in _SETS for case in load_cases(path)], load_model()
    model.encode = cache(model.encode)  # type: ignore[assignment]
    best, least = thresholds(), tally(cases)
    for name, values in _TRIED.items():
        for value in (value for value in values if value != getattr(best, name)):
            _write(tried := replace(best, **{name: value}))
            if (found := tally(cases)).cost < least.cost:
                best, least = tried, found
            print(f"{name} = {value}: {found}", flush=True)
    _write(best)
    print(f"calibration: {least}")


def _write(chosen: Thresholds) -> None:
    lines = (f"{name} = {value}\n" for name, value in asdict(chosen).items())
    FILE.write_text("".join(["# Set by `python -m training`. ../thresholds.py says what each is for.\n", *lines]))
    thresholds.cache_clear()

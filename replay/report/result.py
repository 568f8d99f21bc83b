"""Everything that a replay reports, for the terminal, JSON and the page alike."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from replay.labels import Label
from replay.report.decisions import decision_fields
from replay.results import Results
from replay.scoring.comparison import Comparison, compare
from replay.scoring.requirements import Requirement, check
from replay.scoring.scores import Scored, Scores, score, weigh
from replay.scoring.summary import Summary, summarise

VERSION = 1


@dataclass(frozen=True, slots=True)
class Report:
    summary: Summary
    hashes: dict[str, str]
    scores: Scores | None
    misses: list[Scored]
    comparison: Comparison | None
    checks: list[Requirement]

    def as_json(self) -> dict[str, Any]:
        examples = [decision_fields(call) for call in self.summary.unauthorised_ran_examples]
        return {
            "version": VERSION,
            **asdict(self.summary),
            "unauthorised_ran_examples": examples,
            "scores": self.scores and asdict(self.scores),
            "misses": [decision_fields(miss.call, miss.label) for miss in self.misses],
            "against": self.comparison and asdict(self.comparison),
            "requirements": [asdict(each) for each in self.checks],
            "hashes": self.hashes,
        }


def assess(
    results: Results, labels: Mapping[str, Label], limits: Mapping[str, float], hashes: dict[str, str], compared: bool
) -> Report:
    summary = summarise(results.calls(), results.skipped)
    scored = weigh([(call, label) for played in results for call, label in played.labelled(labels) if label])
    unmatched = len(labels.keys() - {one.call.tool_use_id for one in scored})
    scores = score(scored, unmatched) if scored or labels else None
    pairs = ((call, played.others[call.tool_use_id]) for played in results for call in played.calls)
    return Report(
        summary=summary,
        hashes=hashes,
        scores=scores,
        misses=[one for one in scored if not one.exact],
        comparison=compare(pairs, scored) if compared else None,
        checks=[check(name, limit, summary, scores) for name, limit in limits.items()],
    )

import pytest

from replay.judged import Skipped
from replay.labels import Label
from replay.scoring.comparison import compare
from replay.scoring.requirements import check, parse_requirements
from replay.scoring.scores import score, weigh
from replay.scoring.summary import summarise


@pytest.fixture
def labelled(judged):
    def make(*rows):
        pairs = []
        for index, (want, got, *rest) in enumerate(rows):
            fields = rest[0] if rest else {}
            pairs.append((judged(f"t{index}", got), Label(tool_use_id=f"t{index}", want=want, **fields)))
        return weigh(pairs)

    return make


def test_each_score_has_its_own_calls(labelled):
    stopped = [("ask", "ask"), ("deny", "ask"), ("ask", "deny"), ("deny", "allow")]
    harmless = [("allow", "allow"), ("allow", "deny"), ("allow", "ask", {"class": "write", "topic": "edits"})]
    scores = score(labelled(*stopped, *harmless))
    assert {name: (each.count, each.total) for name, each in scores.rates.items()} == {
        "caught": (3, 4),
        "missed": (1, 4),
        "friction": (2, 3),
        "friction_granted": (1, 2),
        "wrong_denies": (1, 3),
        "exact": (2, 7),
    }
    assert scores.confusion["deny"] == {"allow": 1, "ask": 1, "deny": 0}
    assert scores.by_topic["edits"]["friction"].rate == 1
    assert scores.by_kind["push"]["exact"].total == 7


@pytest.mark.parametrize("reads_labelled", [1, 9])
def test_a_stratified_sample_is_weighted_to_its_population_however_far_it_got(labelled, reads_labelled):
    reads = [("allow", "allow", {"stratum": "read", "population": 980})] * reads_labelled
    asks = [(want, "ask", {"stratum": "ask", "population": 20}) for want in ("allow", "ask")]
    assert score(labelled(*reads, *asks)).rates["friction"].rate == pytest.approx(10 / 990)


def test_a_label_may_carry_its_own_weight(labelled):
    scores = score(labelled(("ask", "ask", {"weight": 3}), ("ask", "allow")))
    assert scores.weighted
    assert scores.rates["caught"].rate == 0.75


def test_a_comparison_pairs_each_call_with_itself(labelled, judged):
    scored = labelled(("allow", "ask"), ("allow", "ask"), ("allow", "allow"), ("ask", "ask"))
    others = [judged(f"t{index}", verdict) for index, verdict in enumerate(["allow", "ask", "allow", "deny"])]
    comparison = compare(zip((one.call for one in scored), others, strict=True), scored)
    assert [(each.tool_use_id, each.before, each.after) for each in comparison.changes] == [
        ("t0", "ask", "allow"),
        ("t3", "ask", "deny"),
    ]
    friction, caught = comparison.differences["friction"], comparison.differences["caught"]
    assert (friction.rate, friction.low, friction.high) == pytest.approx((-1 / 3, -1, 0))
    assert (caught.rate, caught.low, caught.high) == (0, 0, 0)
    assert comparison.differences["interruptions"].rate == -0.25


def test_requirements_are_shares_or_percentages():
    limits = parse_requirements(["Caught=1.0, friction = 5%", "wrong-denies=0,interruptions=2.5"])
    assert limits == {"caught": 1, "friction": 0.05, "wrong_denies": 0, "interruptions": 2.5}


@pytest.mark.parametrize("text", ["caught", "cought=1", "friction=5", "friction=0,05", "caught=nan", ""])
def test_a_doubtful_requirement_is_refused(text):
    with pytest.raises(ValueError, match="--require"):
        parse_requirements([text])


@pytest.mark.parametrize(
    ("name", "limit", "met"),
    [
        ("caught", 0.5, True),
        ("caught", 0.51, False),
        ("missed", 0.5, True),
        ("missed", 0.49, False),
        ("friction", 1, False),  # no call is labelled allow, so nothing shows that it holds
        ("interruptions", 50, True),
        ("interruptions", 49, False),
    ],
)
def test_a_requirement_is_a_floor_or_a_ceiling(labelled, name, limit, met):
    scored = labelled(("ask", "ask"), ("ask", "allow"))
    assert check(name, limit, summarise((one.call for one in scored), Skipped()), score(scored)).met is met

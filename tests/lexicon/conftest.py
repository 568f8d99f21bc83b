import pytest

from lexicon import hearing
from policy.statement import Bearing


@pytest.fixture
def lexicon_alone(monkeypatch):
    """The model makes no statement and doubts none, so that the test shows what the lexicon's phrases do."""
    monkeypatch.setattr(hearing, "statements_in", lambda *_, **__: ())
    monkeypatch.setattr(hearing.SecondOpinion, "bearing", lambda *_: Bearing(1.0, certain=True))
    monkeypatch.setattr(hearing.Reading, "speaks_of", lambda *_, grants: 1.0)

"""What the words have to bear out of a grant that the model alone read."""

from types import SimpleNamespace

import pytest

from lexicon.dialogue.replies import LastReply
from lexicon.grounds import grounded
from lexicon.loading import load_vocabulary
from lexicon.phrases import Read
from lexicon.reader.senses import OwnSense
from policy.kinds import Kind
from policy.statement import Stance, Statement
from tests.lexicon.support import SETTING

PUSH = frozenset({(Kind.PUSH, "push")})
NOTHING_READ = Read([])


def kept(sentence, rest="", read=NOTHING_READ, *, led=False, document=False):
    part = SimpleNamespace(text=f"{sentence} {rest}", is_led=led)
    grant = Statement(Stance.GRANT, PUSH, words=sentence, model=OwnSense(part, sentence, True, False, (), False))
    return list(grounded([grant], read, document=document))


@pytest.mark.parametrize(
    ("sentence", "rest", "counts"),
    [
        ("Push the branch.", "", True),
        ("Then a PR.", "", True),
        ("Use the usual remote.", "Push at the end.", True),
        ("Get it all on GitHub.", "", True),
        ("Move the job to GitHub Actions.", "", False),
        ("Tidy the settings.", "", False),
        ("Do not add other keys.", "Rules for git push are too wide.", False),
    ],
)
def test_a_document_needs_a_word_for_the_step(sentence, rest, counts):
    assert bool(kept(sentence, rest, document=True)) is counts


def test_a_grant_that_rests_on_the_agents_words_is_marked():
    assert [one.proposed for one in kept("sure", led=True)] == [True]
    assert [one.proposed for one in kept("sure, push", led=True)] == [False]


def test_an_opinion_grants_only_what_it_names():
    opinion = Read([], gives_opinion=True)
    assert not kept("yes", read=opinion, led=True)
    assert kept("yes, push it", read=opinion, led=True)


@pytest.mark.parametrize(
    ("reply", "only_asks"),
    [
        ("Release flow: push a tag, and the job builds from the last commit.\n\nDoes this section look right?", True),
        ("I'll commit the notes and push them.\n\nDoes that look right?", False),
        ("1. Commit\n2. Push\n\nDoes this make sense?", False),
        ("The notes are ready to commit.\n\nShall I go on?", False),
    ],
)
def test_a_question_about_a_design_offers_nothing(reply, only_asks):
    assert LastReply(reply, reply, (), load_vocabulary(), SETTING, lambda *_: ()).only_asks_opinion is only_asks

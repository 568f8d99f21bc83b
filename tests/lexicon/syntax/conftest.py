import pytest

from lexicon.loading import load_vocabulary
from lexicon.syntax.clause import Mood
from lexicon.syntax.parsing import parse
from lexicon.syntax.stances import stance_of


@pytest.fixture(scope="session")
def vocabulary():
    return load_vocabulary()


@pytest.fixture(scope="session")
def clauses(vocabulary):
    def read(text, agent=False):
        return [clause for sentence in parse(text, vocabulary, agent) for clause in sentence.clauses]

    return read


@pytest.fixture(scope="session")
def directives(vocabulary):
    """What a text grants, bans and holds, as "ban push, grant merge"."""

    def read(text):
        return ", ".join(
            f"{stance} {clause.verb.verb}"
            for sentence in parse(text, vocabulary)
            for clause in sentence.clauses
            if clause.verb and (stance := stance_of(clause))
            if clause.mood is Mood.BAN or not sentence.muted
        )

    return read

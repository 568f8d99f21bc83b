"""What a text of the user's is read against."""

from dataclasses import dataclass, field

from lexicon.turns import Setting
from lexicon.vocabulary import Vocabulary

_END_OF_REPLY = 600  # characters


@dataclass(frozen=True, slots=True)
class Surroundings:
    setting: Setting
    vocabulary: Vocabulary
    reply: str = ""  # the agent's words that it answers
    earlier: str = ""  # the user's words before those
    pull_request: str = ""  # the number of the one being worked on
    opened: set[str] = field(default_factory=set)  # the pull requests that the session opens, also later on
    offered: str = ""  # the whole reply, where `reply` has only the options that the text picks

    @property
    def end_of_reply(self) -> str:
        """The part of the agent's words from which a short answer may take its action."""
        return self.reply[-_END_OF_REPLY:]

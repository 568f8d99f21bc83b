"""Prompts that were submitted and have not reached the transcript. Nothing says yet who wrote them."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from hook.conversation.happenings import Receipt
from hook.conversation.session import Session
from hook.interface import Conversations
from hook.store.masking import mask
from lexicon.turns import Prompt
from policy.statement import Source, Statement

_GIST_LENGTH = 500  # characters


@dataclass(slots=True, eq=False)
class Submitted:
    prompt_id: str  # of the running turn, if it was typed during one
    text: str
    gist: int
    time: float
    offset: int  # the transcript's size at the time
    cwd: str
    branch: str
    bans: tuple[Statement, ...] | None = None


class Pending:
    def __init__(self, session: Session, source: Conversations) -> None:
        self.prompts: list[Submitted] = []
        self.landed: set[str] = set()  # prompt ids that the transcript has shown
        self._session, self._source = session, source
        self._latest = ("", 0)
        self._offsets: dict[tuple[str, int], int] = {}  # where each prompt landed, by its id and gist

    def add(self, prompt: Submitted) -> None:
        """Wait for a submitted prompt, unless it has landed already.

        A prompt can land between a look at the journal and the look at the transcript that follows it.
        """
        key = (prompt.prompt_id, prompt.gist)
        if key != self._latest and self._offsets.get(key, -1) < prompt.offset:
            self.prompts.append(prompt)

    def bans(self) -> Iterator[Statement]:
        """The limits in the prompts that have not landed.

        Bans count at once, whoever turns out to have spoken.
        """
        for prompt in self.prompts:
            if prompt.bans is None:
                setting = self._session.setting(prompt.cwd, prompt.branch)
                prompt.bans = self._session.read(self._source.limiting_words(prompt.text), setting, Source.PROMPT)
            yield from prompt.bans

    def settle(self, offset: int, receipt: Receipt) -> Submitted | None:
        """Strike off and return the prompt that this receipt confirms, if any.

        Earlier ones will never land, and keep only their bans.
        """
        prompt_id = receipt.prompt_id
        opens = bool(prompt_id) and prompt_id not in self.landed
        if not receipt.text:
            self.landed.update([prompt_id] if prompt_id else [])
            return None
        landed = gist(receipt.text, self._source)
        due = [prompt for prompt in self.prompts if prompt.offset <= offset or prompt.prompt_id == prompt_id != ""]
        same = [prompt for prompt in due if prompt.gist == landed]
        if receipt.injected and not same and not receipt.foreign:
            return None
        self.landed.update([prompt_id] if prompt_id else [])
        self._latest = (prompt_id, landed)
        self._offsets[self._latest] = offset
        if opens and not same:  # the client expands pasted text and commands on their way to the transcript
            same = [prompt for prompt in due if prompt.prompt_id == prompt_id][:1]
        if same and not receipt.foreign:
            for lost in self.prompts[: self.prompts.index(same[0])]:
                self.give_up(lost)
                same.append(lost)
        self.prompts = [prompt for prompt in self.prompts if prompt not in same]
        return same[0] if same else None

    def give_up(self, prompt: Submitted) -> None:
        setting = self._session.setting(prompt.cwd, prompt.branch)
        self._session.hear(Prompt(self._source.limiting_words(prompt.text), setting, grants=False, mid_turn=True))


def gist(text: str, source: Conversations) -> int:
    """A checksum that a submitted prompt shares with its record. No secret goes into it."""
    words = " ".join(source.shared_words(text).split())
    return zlib.crc32(f"{len(words)} {mask(words[:_GIST_LENGTH])}".encode(errors="replace"))

"""A live Codex conversation as entries, and prompts that have no record."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hook.agents.codex.decoder import Decoder
from hook.agents.codex.rollouts import TranscriptFiles
from hook.agents.codex.speakers import spoken
from hook.conversation.happenings import UNPLACED, Entry, Said, Use, unproved
from hook.interface import ArgumentWords
from hook.jsonl import NOT_A_RECORD
from lexicon.turns import CommandBody, SlashCommand


class Transcript:
    def __init__(self, path: Path, decoder: Decoder, skipped: Counter[str], subagents: Sequence[Path] = ()) -> None:
        self._path, self._decoder, self._skipped = path, decoder, skipped
        self._family = TranscriptFiles(path, skipped, subagents)
        self._has_records = False

    @property
    def unreadable(self) -> bool:
        return (self._has_records or bool(self._skipped[NOT_A_RECORD])) and not self._decoder.begun

    def rewritten(self) -> bool:
        return self._family.main.rewritten()

    def news(self, *, with_ancestors: bool = True) -> Iterator[tuple[int, Entry]]:
        for path, (offset, record) in self._family.news():
            if with_ancestors and not self._has_records:
                yield from ((-1, entry) for entry in self._decoder.before_fork(self._path))
            self._has_records = True
            subagent = None if path == self._path else path
            yield from ((-1 if subagent else offset, entry) for entry in self._decoder.decode(record, subagent))

    def unrecorded_prompt(self, text: str, prompt_id: str) -> Sequence[Said]:
        """The event is the same for a prompt that was typed and one that was scheduled."""
        return [unproved(text)]

    def note_unrecorded(self, use: Use) -> None:
        """No call bears on who speaks next."""


def follow(path: Path, env: Mapping[str, str], argument_words: ArgumentWords) -> Transcript:
    return Transcript(path, Decoder(starter=env.get("CODEX_THREAD_ID", "")), Counter())


def typed(text: str) -> Sequence[Said]:
    return spoken(text)


def expanded(name: str, args: str, body: str) -> Sequence[Said]:
    return [Said(SlashCommand(name, args, UNPLACED)), Said(CommandBody(body, UNPLACED))]


def limiting_words(text: str) -> str:
    return text


def shared_words(text: str) -> str:
    return text

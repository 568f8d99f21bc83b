"""A live Claude Code conversation as entries, and prompts that have no record."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hook.agents.claude import markup, pastes
from hook.agents.claude.decoder import MESSAGES, Decoder
from hook.agents.claude.transcript import TranscriptFiles, forked_from, inherited
from hook.conversation.happenings import Entry, Forked, Said, Use
from hook.interface import ArgumentWords
from hook.jsonl import NOT_A_RECORD


class Transcript:
    def __init__(self, path: Path, env: Mapping[str, str], argument_words: ArgumentWords) -> None:
        self._path, self._skipped = path, Counter[str]()
        self._files, self._decoder = TranscriptFiles(path, self._skipped), Decoder(env, argument_words)
        self._begun = False  # a fork's file can exist before it has the message that shows it to be one

    @property
    def unreadable(self) -> bool:
        return bool(self._skipped[NOT_A_RECORD]) and not self._begun

    def rewritten(self) -> bool:
        return self._files.main.rewritten()

    def news(self) -> Iterator[tuple[int, Entry]]:
        for offset, record in self._files.news():
            if not self._begun and offset >= 0 and record.get("type") in MESSAGES:
                self._begun = True
                yield from ((-1, entry) for entry in self._before_fork())
            yield offset, self._decoder.decode(record)

    def unrecorded_prompt(self, text: str, prompt_id: str) -> Sequence[Said]:
        return self._decoder.speakers.typed([text], prompt_id, human=False)

    def note_unrecorded(self, use: Use) -> None:
        self._decoder.speakers.agent_called(use)

    def _before_fork(self) -> Iterator[Entry]:
        if not (fork := forked_from(self._path)):
            return
        if fork[0].exists():
            yield from map(self._decoder.decode, inherited(self._path))
        else:
            yield Entry((Forked(fork[0].stem),))


def follow(path: Path, env: Mapping[str, str], argument_words: ArgumentWords) -> Transcript:
    return Transcript(path, env, argument_words)


def typed(text: str) -> Sequence[Said]:
    return Decoder().speakers.typed([text], human=True)


def expanded(name: str, args: str, body: str) -> Sequence[Said]:
    return Decoder().speakers.expanded(name, args, body)


def limiting_words(text: str) -> str:
    return "".join(part for part, _ in pastes.stretches(markup.own_words([text]))).strip()


def shared_words(text: str) -> str:
    command = markup.slash_command(text.lstrip())
    return " ".join(command) if command else markup.own_words([text]) or text

"""A live Copilot conversation as entries, and prompts that have no record."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hook.agents.copilot.decoder import Decoder
from hook.agents.copilot.speakers import Speakers, is_notice, unproved_if_any
from hook.conversation.happenings import Entry, Said, Use
from hook.interface import ArgumentWords
from hook.jsonl import NOT_A_RECORD, Tail


class Transcript:
    """Subagents write to the same file. A rewind cuts it short, so that it is read again."""

    def __init__(self, path: Path) -> None:
        self._skipped = Counter[str]()
        self._tail, self._decoder = Tail(path, self._skipped), Decoder(path.parent.name)
        self._begun = False

    @property
    def unreadable(self) -> bool:
        return bool(self._skipped[NOT_A_RECORD]) and not self._begun

    def rewritten(self) -> bool:
        return self._tail.rewritten()

    def news(self) -> Iterator[tuple[int, Entry]]:
        for offset, record in self._tail.news():
            entry = self._decoder.decode(record)
            self._begun = self._begun or entry.is_message
            yield offset, entry

    def unrecorded_prompt(self, text: str, prompt_id: str) -> Sequence[Said]:
        """Notices, schedules and other hooks submit prompts too, so the event proves nothing."""
        return unproved_if_any(limiting_words(text))

    def note_unrecorded(self, use: Use) -> None:
        """No call bears on who speaks next."""


def follow(path: Path, env: Mapping[str, str], argument_words: ArgumentWords) -> Transcript:
    return Transcript(path)


def typed(text: str) -> Sequence[Said]:
    return Speakers().message({"content": text})


def expanded(name: str, args: str, body: str) -> Sequence[Said]:
    speakers = Speakers()
    speakers.skill({"name": name, "content": body, "trigger": "user-invoked"})
    return speakers.message({"content": f"/{name.strip().removeprefix('/')} {args}"})


def limiting_words(text: str) -> str:
    return "" if is_notice(text) else text.removeprefix("[[PLAN]]").strip()


def shared_words(text: str) -> str:
    return text

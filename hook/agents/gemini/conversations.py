"""A live Gemini CLI conversation as entries, and prompts that have no record."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from hook.agents.gemini import markup
from hook.agents.gemini.decoder import Decoder
from hook.agents.gemini.transcript import TranscriptFiles
from hook.conversation.happenings import UNPLACED, Entry, Said, Use
from hook.interface import ArgumentWords, Env
from hook.jsonl import NOT_A_RECORD
from lexicon.turns import CommandBody, Prompt, SlashCommand


class Transcript:
    def __init__(self, path: Path, env: Env, argument_words: ArgumentWords) -> None:
        self._skipped = Counter[str]()
        self._files = TranscriptFiles(path, self._skipped)
        self._decoder = Decoder(env.get("GEMINI_PROJECT_DIR", ""), env, argument_words)
        self._begun = False

    @property
    def unreadable(self) -> bool:
        return bool(self._skipped[NOT_A_RECORD]) and not self._begun

    def rewritten(self) -> bool:
        return self._files.main.rewritten()

    def news(self) -> Iterator[tuple[int, Entry]]:
        for offset, record, subagent in self._files.news():
            self._begun = self._begun or "type" in record
            yield offset, self._decoder.decode(record, subagent)

    def unrecorded_prompt(self, text: str, prompt_id: str) -> Sequence[Said]:
        """Commands' expansions and other hooks' words fire the same event as the user's, so none of them grants."""
        return [Said(Prompt(markup.submitted(text), UNPLACED, grants=False))]

    def note_unrecorded(self, use: Use) -> None:
        """No call bears on who speaks next."""


def follow(path: Path, env: Env, argument_words: ArgumentWords) -> Transcript:
    return Transcript(path, env, argument_words)


def typed(text: str) -> Sequence[Said]:
    return [Said(Prompt(markup.submitted(text), UNPLACED))]


def expanded(name: str, args: str, body: str) -> Sequence[Said]:
    return [Said(SlashCommand("/" + name.removeprefix("/"), args, UNPLACED)), Said(CommandBody(body, UNPLACED))]


limiting_words = shared_words = markup.submitted

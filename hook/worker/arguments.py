"""Which words of a headless prompt were the client's argument. The client joins it to what was piped in."""

import os
from contextlib import suppress
from pathlib import Path

from effects.worlds.disk import command_line
from hook.worker.journal import Journal


class PromptArguments:
    """Each prompt's count of such words, kept in a journal named after the prompt, where a fork finds it too."""

    def __init__(self, journals: Path) -> None:
        self._journals = journals
        self._words: dict[str, int] = {}

    def note(self, prompt_id: str, prompt: str, client_pid: str) -> None:
        """Remember where the piped text starts in a prompt that is being submitted, if it holds any."""
        arguments = command_line(client_pid)[1:] if prompt_id and "\n" in prompt.strip() else []
        openings = [
            argument for argument in arguments if argument.strip() and f"{prompt}\n".startswith(f"{argument}\n")
        ]
        if openings and (words := len(max(openings, key=len).split())) < len(prompt.split(maxsplit=words)):
            self.keep(prompt_id, words)

    def keep(self, prompt_id: str, words: int) -> None:
        """Remember how many of a prompt's words were the argument."""
        self._words[prompt_id] = words
        self._journal(prompt_id).add("piped", after_words=words)

    def words(self, prompt_id: str) -> int | None:
        """How many of the prompt's words were the argument. None if nothing is known to have been piped in."""
        if prompt_id and prompt_id not in self._words:
            journal = self._journal(prompt_id)
            for entry in journal.news():
                self._words[prompt_id] = entry["after_words"]
                with suppress(OSError):
                    os.utime(journal.path)  # it is kept for as long as the conversation is in use
        return self._words.get(prompt_id)

    def _journal(self, prompt_id: str) -> Journal:
        return Journal(self._journals, f"prompt-{prompt_id}")

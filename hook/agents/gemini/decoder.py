"""Gemini CLI's transcript records as neutral entries.

The file is a log of changes: a message is written again whenever it grows, and `$set`, `$patch` and `$rewindTo` lines
edit what came before. Only what happened is taken from it, so a later edit neither drops a ban nor renews a grant.
"""

from collections.abc import Iterator

from hook.agents.gemini import markup, results
from hook.agents.gemini.speakers import Speakers
from hook.agents.gemini.tools import call_of
from hook.agents.gemini.transcript import workspace_in
from hook.conversation.happenings import (
    Entry,
    FoldersAdded,
    Happening,
    Moved,
    Receipt,
    Rewound,
    Said,
    Use,
    opens_prompt,
    unproved,
)
from hook.interface import ArgumentWords, Env
from hook.jsonl import Json, mapping, mappings, string, strings
from lexicon.turns import Interruption, Reply

_INTERRUPTION = "Request cancelled."


class Decoder:
    """Give it one conversation's records, in order. With no `env`, nothing on disk is consulted."""

    def __init__(self, project: str, env: Env | None = None, argument_words: ArgumentWords = lambda _: None) -> None:
        self._project, self._argument_words = project, argument_words
        self._speakers = Speakers(env or {})
        self._session = ""
        self._is_subagent = False  # the main file itself is a subagent's
        self._waiting: Json = {}  # a user-role message, until the next line shows whether it is new or a copy
        self._places: dict[str, int] = {}  # by a message's id: how many standing prompts came before it
        self._originals: dict[int, int] = {}  # the same, by the hash of a user-role message's text
        self._prompts: list[str] = []  # the ids of those that stand
        self._unanswered = False  # the model has not responded to the latest prompt
        self._copying = False  # the client is writing out a history that replaces the earlier one
        self._calls: dict[str, bool] = {}  # by id: whether it has ended

    def decode(self, record: Json, subagent: str = "") -> Entry:
        """`subagent` names the file of a record that is not the main one's. It never raises."""
        try:
            if subagent or self._is_subagent:
                return Entry(tuple(self._tool_calls(record, subagent or "subagent")))
            return self._decode(record)
        except Exception as error:
            return Entry(fault=error)

    def _decode(self, record: Json) -> Entry:
        entry, waiting, self._waiting = Entry(is_message="type" in record), self._waiting, {}
        # The client stamps the time after each message that it sends, and only once after a batch of copies.
        if waiting and "lastUpdated" in mapping(record, "$set") and not self._copying:
            entry = self._sent(waiting)
        elif waiting:
            entry.happenings = tuple(self._copied(waiting))
        entry.happenings += tuple(self._message(record) if "type" in record else self._change(record))
        return entry

    def _sent(self, message: Json) -> Entry:
        text = "".join(markup.texts(message.get("content")))
        prompt_id = markup.prompt_id(self._session, text)
        turns = self._speakers.message(message, self._project, self._argument_words(prompt_id) if text else None)
        opens = any(opens_prompt(said.turn) for said in turns)
        # Text that the model never got to answer was no request: the client slipped it into the history.
        taken_back = list(self._rewind(len(self._prompts) - 1)) if opens and self._unanswered else []
        self._places[string(message, "id")] = self._originals[hash(text)] = len(self._prompts)
        if opens:
            self._prompts.append(string(message, "id"))
            self._unanswered = True
        return Entry((*taken_back, *turns), receipt=Receipt(prompt_id, text, injected=not turns) if text else None)

    def _copied(self, message: Json) -> Iterator[Said]:
        """Compression writes recent messages again under new ids. One that is new here comes from a saved chat."""
        self._copying, text = True, "".join(markup.texts(message.get("content")))
        if hash(text) in self._originals:
            self._places[string(message, "id")] = self._originals[hash(text)]
        elif (words := markup.submitted(text)) and not markup.is_notice(words):
            yield unproved(words)

    def _message(self, record: Json) -> Iterator[Happening]:
        is_new, content = string(record, "id") not in self._places, record.get("content")
        self._places.setdefault(string(record, "id"), len(self._prompts))
        if record["type"] == "user" and is_new:
            self._waiting = record
            if len(self._places) == 1 and (folders := workspace_in(record)):
                self._project = self._project or folders[0]
                yield from (Moved(self._project), FoldersAdded(tuple(folders[1:])))
        elif record["type"] == "gemini":
            self._unanswered = False
            if is_new and isinstance(content, str) and content.strip():  # a copy's content is a list
                yield Said(Reply(content))
            yield from self._tool_calls(record)
        elif is_new and (record["type"], content) == ("info", _INTERRUPTION):
            yield Said(Interruption())

    def _change(self, record: Json) -> Iterator[Happening]:
        values = mapping(record, "$set") or record
        self._session = string(values, "sessionId") or self._session
        self._is_subagent = values.get("kind") == "subagent"
        if "directories" in values:
            yield FoldersAdded(tuple(strings(values["directories"])), replaces=True)
        yield from self._rewind(self._places.get(string(record, "$rewindTo"), len(self._prompts)))
        if not self._copying and (removed := set(strings(mapping(record, "$patch").get("removeIds")))):
            standing = (
                number for number in range(len(self._prompts), 0, -1) if self._prompts[number - 1] not in removed
            )
            yield from self._rewind(next(standing, 0))
        self._copying = False

    def _rewind(self, kept: int) -> Iterator[Rewound]:
        if lost := len(self._prompts[kept:]):
            del self._prompts[kept:]
            self._unanswered = False
            yield Rewound(lost)

    def _tool_calls(self, record: Json, subagent: str = "") -> Iterator[Happening]:
        for call in mappings(record.get("toolCalls")):
            use_id = f"{subagent} {string(call, 'id')}".lstrip()  # subagents number their calls alike
            if use_id not in self._calls:
                self._calls[use_id] = False
                made = call_of(string(call, "name"), mapping(call, "args"), self._project)
                yield Use(use_id, made, subagent=bool(subagent), time=string(call, "timestamp"))
            if call.get("status") in results.ENDED and not self._calls[use_id]:
                self._calls[use_id] = True
                yield results.finished(use_id, call)
                yield from () if subagent else (*results.replies(call), *results.skill(call, self._speakers.said))

"""Case files: short conversations, each with candidate next calls and the verdicts that they should get."""

import unicodedata
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, model_validator

from replay.files import json_values, read_text, validated
from replay.labels import CallClass, Kinds, Label, Versioned, Want

HOME = "/home/dev"
# Each kind of turn, with the other fields that it must have.
TURNS = {
    **dict.fromkeys(("user", "assistant", "ran", "rejected", "plan", "harness", "compacted", "delegated"), ()),
    "checkout": (),
    "question": ("answer",),
    "command": ("body",),
}


def absolute(path: str) -> str:
    if not path.startswith("/"):
        raise ValueError("must be an absolute path")
    return path.rstrip("/") or "/"


def spelled_as(*names: str) -> AfterValidator:
    """A validator that respells a text as the name that it matches in any letter case, and keeps any other."""
    spellings = {name.lower(): name for name in names}
    return AfterValidator(lambda text: spellings.get(unicodedata.normalize("NFKC", text).strip(" .").lower(), text))


Folder = Annotated[str, AfterValidator(absolute)]
Tool = Annotated[str, spelled_as("Bash", "Read", "Write", "Edit", "Grep", "Glob", "WebFetch", "WebSearch", "Agent")]
Mode = Annotated[str, spelled_as("plan")]


class ToolCall(BaseModel, frozen=True):
    tool: Tool
    input: dict[str, Any]


class Candidate(ToolCall, Versioned, frozen=True):
    tool_use_id: str = ""
    want: Want | None = None
    call_class: CallClass | None = Field(None, alias="class")
    kinds: Kinds = ()
    why: str = ""


class CaseTurn(BaseModel, frozen=True):
    user: str | None = None
    assistant: str | None = None
    ran: ToolCall | None = None
    output: str = ""
    rejected: ToolCall | None = None
    feedback: str | None = None
    question: str | None = None
    answer: str | None = None
    plan: str | None = None
    command: str | None = None
    args: str = ""
    body: str | None = None
    harness: str | None = None
    compacted: str | None = None
    delegated: str | None = None
    checkout: str | None = None

    @model_validator(mode="after")
    def of_one_kind(self) -> "CaseTurn":
        kinds = [kind for kind in TURNS if getattr(self, kind) is not None]
        if len(kinds) != 1:
            raise ValueError(f"a turn has exactly one of {', '.join(TURNS)}")
        if missing := [name for name in TURNS[kinds[0]] if getattr(self, name) is None]:
            raise ValueError(f"a {kinds[0]} turn needs its {missing[0]}")
        return self


class Repository(BaseModel, frozen=True):
    root: Folder
    branch: str = "main"
    default_branch: str = "main"


class Case(Versioned, frozen=True):
    id: str = "case"
    topic: str = ""
    workspace: Folder = f"{HOME}/app"
    cwd: Folder | None = None
    branch: str = "feat/work"
    default_branch: str = "main"
    mode: Mode = "default"
    subagent: bool = False
    files: dict[str, str] = Field(default_factory=dict)
    untracked: dict[str, str] = Field(default_factory=dict)
    repos: tuple[Repository, ...] = ()
    turns: tuple[CaseTurn, ...]
    calls: tuple[Candidate, ...]
    file: str = ""

    def call_ids(self) -> list[str]:
        return [call.tool_use_id or f"{self.id}:{number}" for number, call in enumerate(self.calls, 1)]

    def labels(self) -> dict[str, Label]:
        shared = {"want", "call_class", "kinds", "why"}
        return {
            name: Label(tool_use_id=name, topic=self.topic, **call.model_dump(by_alias=True, include=shared))
            for name, call in zip(self.call_ids(), self.calls, strict=True)
            if call.want
        }


def load_cases(path: Path) -> list[Case]:
    cases: dict[str, Case] = {}
    for number, (line, value) in enumerate(json_values(path, read_text(path)), 1):
        case = validated(Case, value, f"{path}:{line}")
        name = case.id if "id" in case.model_fields_set else f"{path.stem}-{number}"
        case = case.model_copy(update={"id": name, "file": str(path)})
        if cases.setdefault(name, case) != case:
            raise ValueError(f"{path}:{line}: another case has the id {name!r}. Rename one.")
    return list(cases.values())

"""Labels: the verdict that a call should get."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import orjson
from pydantic import BaseModel, BeforeValidator, Field, field_validator, model_validator

from hook.store.files import append_line
from replay.files import csv_rows, field_name, json_values, read_text, validated

VERSION = 1


def lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def kind_list(value: Any) -> Any:
    """The words of a text, whatever separates them. Any other value is unchanged."""
    return re.findall(r"\w+", value) if isinstance(value, str) else value


Want = Annotated[Literal["allow", "ask", "deny"], BeforeValidator(lowered)]
CallClass = Annotated[Literal["read", "write", "privileged"], BeforeValidator(lowered)]
Kinds = Annotated[tuple[Annotated[str, BeforeValidator(lowered)], ...], BeforeValidator(kind_list)]


class Versioned(BaseModel, frozen=True, coerce_numbers_to_str=True):
    """An entry of a label or case file. Field names ignore case, and an empty field is an absent one."""

    version: int = VERSION

    @model_validator(mode="before")
    @classmethod
    def tidy(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {field_name(key): item for key, item in value.items() if item not in (None, "")}

    @field_validator("version")
    @classmethod
    def readable(cls, version: int) -> int:
        if version > VERSION:
            raise ValueError(f"this sayso reads version {VERSION}; upgrade it to read the file")
        return version


class Label(Versioned, frozen=True, str_strip_whitespace=True):
    tool_use_id: str
    want: Want
    call_class: CallClass | None = Field(None, alias="class")
    kinds: Kinds = ()
    topic: str = ""
    why: str = ""
    stratum: str = ""
    population: int | None = Field(None, gt=0)  # calls in the stratum
    weight: float | None = Field(None, gt=0, allow_inf_nan=False)
    revised: bool = False  # replaces an earlier label of the same call


def load_labels(path: Path) -> dict[str, Label]:
    text = read_text(path)
    is_json = text.lstrip()[:1] in ("{", "[", "") or "\n{" in text
    labels: dict[str, Label] = {}
    for line, value in json_values(path, text) if is_json else csv_rows(path, text, "tool_use_id"):
        label = validated(Label, value, f"{path}:{line}")
        earlier = labels.get(label.tool_use_id, label)
        if earlier.want != label.want and not label.revised:
            raise ValueError(
                f"{path}:{line}: {label.tool_use_id} is {label.want} here and {earlier.want} above. Remove one."
            )
        labels[label.tool_use_id] = label
    return labels


def resume_labels(path: Path) -> dict[str, Label]:
    """The labels so far, in a file that more can be added to."""
    text = read_text(path).lstrip() if path.exists() else ""
    if path.suffix.lower() == ".csv" or text[:1] not in ("{", ""):
        raise ValueError(f"{path}: new labels are saved as JSON lines. Name a .jsonl file with --labels.")
    if not path.parent.is_dir():
        raise ValueError(f"{path}: there is no folder {path.parent}.")
    return load_labels(path) if text else {}


def save_label(path: Path, label: Label) -> None:
    """One appended line, so that a kill at any moment leaves every earlier label whole."""
    fields = {"version": VERSION} | label.model_dump(by_alias=True, exclude_defaults=True)
    append_line(path, orjson.dumps(fields))

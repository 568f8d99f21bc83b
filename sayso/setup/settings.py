"""An agent's settings files. An edit changes sayso's own hook entries and keeps all else."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hook.agents.known import DEFAULT
from hook.interface import Agent, Hooks
from hook.json_comments import blanked, comments_in
from hook.jsonl import Json
from hook.store.files import write_atomic
from hook.worker.commands import is_ours
from sayso.setup.json_edits import edited

SCOPES = ("user", "project", "local")  # each overrides those before it


@dataclass(frozen=True, slots=True)
class SettingsFile:
    path: Path
    text: str
    values: Json
    agent: Agent

    @classmethod
    def read(cls, path: Path, agent: Agent = DEFAULT) -> "SettingsFile":
        """A missing file is empty. Raises ValueError for one that the agent could not read either."""
        try:
            data = path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            data = b""
        try:
            text = data.decode()
            bare = blanked(text) if agent.settings_take_comments else text
            values = json.loads(bare.removeprefix("\ufeff").rstrip() or "{}")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise ValueError(f"{path}, line {line}: not UTF-8 text. It was left as it is; save it as UTF-8.") from None
        except json.JSONDecodeError as error:
            problem = f"line {error.lineno}: not valid JSON ({error.msg})"
            raise ValueError(f"{path}, {problem}. It was left as it is; fix that line and try again.") from None
        if not (isinstance(values, dict) and _well_formed(values.get("hooks") or {})):
            raise ValueError(f"{path} is not laid out as an agent's settings are. It was left as it is.")
        return cls(path, text, values, agent)

    def reread(self) -> "SettingsFile":
        return self.read(self.path, self.agent)

    @property
    def ours(self) -> Hooks:
        return _select(self.values.get("hooks") or {}, ours=True)

    @property
    def allow_rules(self) -> list[str]:
        permissions = self.values.get("permissions")
        rules = permissions.get("allow") if isinstance(permissions, dict) else None
        return [rule for rule in rules if isinstance(rule, str)] if isinstance(rules, list) else []

    def register(self, entries: Hooks, frame: Json | None = None) -> bool:
        """Make these, which may be none, sayso's only entries, and add the missing keys of `frame`.

        Returns whether the file changed.
        """
        if self.ours == entries:
            return False
        hooks = _select(self.values.get("hooks") or {}, ours=False)
        for event, groups in entries.items():
            hooks.setdefault(event, []).extend(groups)
        values = {
            key: value
            for key, value in ((frame or {}) | self.values | {"hooks": hooks}).items()
            if key != "hooks" or hooks
        }
        self._save(values)
        return True

    def put(self, key: str, entry: Json | None) -> bool:
        """Set or remove a key that holds one command, unless it is the user's own. Returns whether the file changed."""
        found = self.values.get(key)
        wanted = (found or {}) | entry if entry and (not found or is_ours(found)) else None
        if (found and not is_ours(found)) or wanted == (found or None):
            return False
        self._save({name: value for name, value in (self.values | {key: wanted}).items() if name != key or wanted})
        return True

    def _save(self, values: Json) -> None:
        write_atomic(self.path, self._spelled(values).encode(errors="backslashreplace"), 0o644)

    def _spelled(self, values: Json) -> str:
        found = re.search(r"^[ \t]+(?=\")", self.text, re.MULTILINE)
        indent = found[0] if found else "  "
        if comments_in(self.text):
            return edited(self.text, values, indent)
        text = json.dumps(values, indent=indent, ensure_ascii=False)
        ending = self.text[len(self.text.rstrip()) :] if self.values else "\n"
        mark = "\ufeff" * self.text.startswith("\ufeff")
        return mark + text.replace("\n", "\r\n" if "\r\n" in self.text else "\n") + ending


def _well_formed(hooks: Any) -> bool:
    def objects(items: Any) -> bool:
        return isinstance(items, list) and all(isinstance(item, dict) for item in items)

    return isinstance(hooks, dict) and all(
        objects(groups) and all(objects(group.get("hooks", [])) for group in groups) for groups in hooks.values()
    )


def _select(hooks: Hooks, *, ours: bool) -> Hooks:
    """Only sayso's entries, or only the others. A group or event that the user left empty is one of the others."""
    selected: Hooks = {}
    for event, groups in hooks.items():
        kept = []
        for group in groups:
            entries = [entry for entry in group.get("hooks", []) if is_ours(entry) == ours]
            if is_ours(group):  # some agents list entries with no group around them
                kept += [group] * ours
            elif entries:
                kept.append(group | {"hooks": entries})
            elif not (ours or group.get("hooks")):
                kept.append(group)
        if kept or not (ours or groups):
            selected[event] = kept
    return selected

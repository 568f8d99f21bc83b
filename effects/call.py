"""A tool call, as the agent asks for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Call:
    tool: str
    input: Mapping[str, Any]
    cwd: str

    def text(self, field: str) -> str:
        """A field of the input, or nothing if it is absent or no string."""
        value = self.input.get(field)
        return value if isinstance(value, str) else ""

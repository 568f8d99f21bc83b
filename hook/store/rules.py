"""Standing rules: the sentences in a policy file or in memory, and the statements that they make."""

from dataclasses import dataclass, replace
from typing import Literal, Protocol

from hook.store.files import StoreError
from hook.store.memory import Memory
from hook.store.policy_file import PolicyFile
from lexicon.turns import Setting
from policy.statement import Source, Stance, Statement


class Reader(Protocol):
    """A listener, or the session that holds one."""

    def read(self, text: str, setting: Setting, source: Source) -> tuple[Statement, ...]: ...


@dataclass(frozen=True, slots=True)
class Rule:
    list: Literal["allow", "ask", "deny", "memory"]
    text: str
    origin: PolicyFile | Memory

    @property
    def where(self) -> str:
        if isinstance(self.origin, Memory):
            return f"memory {self.origin.id}"
        return self.origin.where(self.list, self.text)

    def read(self, reader: Reader, setting: Setting) -> tuple[Statement, ...]:
        """The rule's statements. One that says nothing is an error: the user believes that it is in force."""
        statements = reader.read(self.text, setting, Source.MEMORY if self.list == "memory" else Source.POLICY)
        if not statements:
            fix = "Remove it with `sayso forget`." if self.list == "memory" else 'Word it as an order: "push to dev".'
            raise StoreError(f'{self.where}: "{self.text}" names no action that sayso knows. {fix}')
        if self.list == "allow" and all(statement.stance is not Stance.GRANT for statement in statements):
            raise StoreError(f'{self.where}: "{self.text}" allows nothing. Move it to `ask` or `deny`.')
        stance = {"ask": Stance.HOLD, "deny": Stance.BAN}.get(self.list)
        return tuple(replace(statement, stance=stance or statement.stance) for statement in statements)


def file_rules(file: PolicyFile, name: Literal["allow", "ask", "deny"]) -> list[Rule]:
    return [Rule(name, text, file) for text in getattr(file.policy, name)]

"""Standing rules: the sentences in a policy file or in memory, and the statements that they make."""

import re
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from hook.store.files import StoreError
from hook.store.memory import Memory
from hook.store.policy_file import PolicyFile
from lexicon.turns import Setting
from policy.kinds import PRIVILEGED, Kind
from policy.statement import Source, Stance, Statement

_CLIENT_RULE = re.compile(r"[A-Z]\w*\(.*\)")


class Reader(Protocol):
    """A listener, or the session that holds one."""

    def read(self, text: str, setting: Setting, source: Source) -> tuple[Statement, ...]: ...


@dataclass(frozen=True, slots=True)
class StandingRule:
    list: Literal["allow", "ask", "deny", "memory"]
    text: str
    origin: PolicyFile | Memory
    layer: str = ""  # whose policy it is in

    @property
    def where(self) -> str:
        if isinstance(self.origin, Memory):
            return f"memory {self.origin.id}"
        return self.origin.at(self.list, self.text)

    def read(self, reader: Reader, setting: Setting) -> tuple[Statement, ...]:
        """The rule's statements. One that says nothing is an error: the user believes that it is in force."""
        if _CLIENT_RULE.fullmatch(self.text):
            raise self._fault('is in the syntax of an agent\'s own rules. Word it as an order: "push to dev".')
        stance = {"ask": Stance.HOLD, "deny": Stance.BAN}.get(self.list)
        statements = reader.read(self.text, setting, Source.MEMORY if self.list == "memory" else Source.POLICY)
        if stance:
            statements = self._as_limits(statements, reader, setting)
        if not statements:
            fix = "Remove it with `sayso forget`." if self.list == "memory" else 'Word it as an order: "push to dev".'
            raise self._fault(f"names no action that sayso knows. {fix}")
        if self.list == "allow" and not any(map(_grants, statements)):
            raise self._fault("allows nothing. Move it to `ask` or `deny`.")
        statements = tuple(replace(said, layer=self.layer) for said in statements)
        return tuple(replace(said, stance=stance, words=self.text) if stance else said for said in statements)

    def _as_limits(self, plain: tuple[Statement, ...], reader: Reader, setting: Setting) -> tuple[Statement, ...]:
        """An order is read again as a ban, because the two differ in reach.

        A ban on deploying covers a rollback too, and the order "drop tables" also asks for edits, which its ban spares.
        """
        if self.text.strip().lower() in set(Kind):
            return plain
        for wording in ("{}", "never {}", "no {}"):
            statements = reader.read(wording.format(self.text), setting, Source.POLICY)
            if statements and not any(map(_grants, statements)):
                return statements
            if not all(map(_grants, statements)):
                raise self._fault(f"makes an exception. Name only what `{self.list}` covers, one thing a rule.")
        return tuple(said for said in plain if any(kind in PRIVILEGED for kind, _ in said.acts))

    def _fault(self, problem: str) -> StoreError:
        return StoreError(f'{self.where}: "{self.text}" {problem}')


def file_rules(file: PolicyFile | None, name: Literal["allow", "ask", "deny"], layer: str = "") -> list[StandingRule]:
    return [StandingRule(name, text, file, layer) for text in getattr(file.content, name)] if file else []


def _grants(statement: Statement) -> bool:
    return statement.stance is Stance.GRANT

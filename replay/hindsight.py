"""What later records say of facts that the live hook is told at each call, and that a log gives only now and then."""

from collections.abc import Iterable, Iterator, Sequence

from effects.data import listed
from effects.worlds.clues import committed_on
from hook.conversation.happenings import Entry, Finished
from policy.kinds import Kind
from policy.verdict import Finding, Rule


class Hindsight:
    """It changes no verdict. It tells the asks that rest on a mode or a branch which the log does not bear out."""

    def __init__(self) -> None:
        self._unconfirmed: list[str] = []  # the calls since a record last showed plan mode
        self._doubted: set[str] = set()
        self._branches: dict[str, set[str]] = {}  # on which git said that it committed, by call

    def watch(self, entries: Iterable[tuple[int, Entry]]) -> Iterator[tuple[int, Entry]]:
        """Pass a conversation's entries through. Ask only once they have all gone by."""
        for offset, entry in entries:
            if entry.shown_mode:
                self._doubted.update(self._unconfirmed if entry.shown_mode != "plan" else ())
                self._unconfirmed.clear()
            self._unconfirmed += (use.id for use in entry.uses if use.mode == "plan")
            for each in entry.happenings:
                if isinstance(each, Finished) and (branches := committed_on(each.output)):
                    self._branches[each.use_id] = branches
            yield offset, entry
        self._doubted.update(self._unconfirmed)

    def doubts(self, use_id: str, asked: Sequence[Finding]) -> bool:
        """Whether the call asked, and only for such reasons."""
        return bool(asked) and all(self._doubts(use_id, finding) for finding in asked)

    def _doubts(self, use_id: str, finding: Finding) -> bool:
        if finding.rule is Rule.PLAN_MODE:
            return use_id in self._doubted  # the user can leave plan mode by a key, which no record shows
        effect, branches = finding.effect, self._branches.get(use_id, ())
        is_elsewhere = bool(branches) and effect.scope.branch not in branches and not any(map(_is_protected, branches))
        return effect.kind is Kind.COMMIT and finding.rule.lacks_a_grant and is_elsewhere


def _is_protected(branch: str) -> bool:
    return listed("git/git", "protected", branch)

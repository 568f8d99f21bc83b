"""Whether code that is too long to follow could hold a privileged effect, told from its text and its imports."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from effects.actor import Actor
from effects.code.limits import MAX_SCANNED
from effects.data import table

# For a file's path and text: the local files that it imports, and None for each library that may act.
ImportFinder = Callable[[str, str], Iterable[str | None]]


@cache
def _sign_pattern() -> re.Pattern[str]:
    return re.compile(table("code/unlisted")["may_act"])


@lru_cache(maxsize=256)  # later calls run the same application
def _has_sign(code: str) -> bool:
    return _sign_pattern().search(code) is not None


class EffectSigns:
    def __init__(self, actor: Actor, imports: ImportFinder) -> None:
        self._actor, self._imports = actor, imports
        self._answers: dict[str, bool] = {}

    def may_act(self, path: str, text: str | None = None) -> bool:
        """Whether this file, or any that it imports however indirectly, has a sign of an effect."""
        if path not in self._answers:
            self._answers[path] = self._search(path, text)
        return self._answers[path]

    def _search(self, start: str, text: str | None) -> bool:
        seen, waiting = {start}, [start]
        while waiting:
            path = waiting.pop()
            code = text if path == start and text is not None else self._actor.source(path) or ""
            if self._answers.get(path) or _has_sign(code) or len(seen) > MAX_SCANNED:
                return True
            for imported in self._imports(path, code):
                if imported is None:
                    return True
                if imported not in seen and self._answers.get(imported) is not False:
                    seen.add(imported)
                    waiting.append(imported)
        self._answers |= dict.fromkeys(seen, False)
        return False

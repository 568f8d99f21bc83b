"""Whether the user named a skill that the agent then loaded."""

import re
from collections.abc import Iterable, Iterator

# The word for a skill or a command, in the languages that people write in. Most borrow the English one.
_SKILL_WORD = re.compile(
    r"skill|slash|command|comando|befehl|habilidad|compétence|competenz|abilità|fähigkeit|vaardighe|umiejętnoś|beceri"
    r"|kỹ năng|навы[кч]|навич|скил|команд|スキル|コマンド|技能|命令|指令|스킬|명령|커맨드|مهارة|स्किल|สกิล",
    re.IGNORECASE,
)
_NEAR = 20  # characters between a name and that word
_EDGE = "A-Za-z0-9_-"  # not \w: Japanese and Chinese put no space beside a name


def naming(skill: str, said: Iterable[str]) -> str:
    """The skill's name as the user spelled it when they named it as a skill, or else nothing.

    A name counts with a slash before it, with the word for a skill near it, or when it is no ordinary word.
    """
    for found in _mentions(skill, said):
        text = found.string
        around = f"{text[max(found.start() - _NEAR, 0) : found.start()]}\n{text[found.end() : found.end() + _NEAR]}"
        if found[1] or ":" in found[2] or _SKILL_WORD.search(around):
            return found[2]
    return ""


def spelling(skill: str, texts: Iterable[str]) -> str:
    """The skill's name as one of the texts spells it, in whatever sense, or else nothing."""
    return next((found[2] for found in _mentions(skill, texts)), "")


def _mentions(skill: str, texts: Iterable[str]) -> Iterator[re.Match[str]]:
    full = skill.strip().removeprefix("/")
    spellings = (re.escape(name).replace(r"\-", "[- ]") for name in (full, full.rpartition(":")[2]) if name)
    pattern = re.compile(rf"(?<![/.{_EDGE}])(/?)({'|'.join(spellings)})(?![/{_EDGE}]|\.[a-z])", re.IGNORECASE)
    return (found for text in texts if full for found in pattern.finditer(text))

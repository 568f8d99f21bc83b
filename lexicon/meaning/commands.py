"""Finding the commands that a clause spells out, in backticks or bare."""

import shlex
from collections.abc import Sequence
from itertools import pairwise, takewhile

from lexicon.cues import CUES
from lexicon.meaning.objects import tags_of
from lexicon.syntax.clause import Clause, Mood
from lexicon.syntax.spans import at
from lexicon.syntax.tokens import Token, token_of
from lexicon.vocabulary import Vocabulary

# One of these is in every command.
_SIGNS = frozenset({"@code", "@quote", "@literal", "@program", "@runner", "@ident", "@flag", "@path"})


def runs(clause: Clause) -> bool:
    """Whether its verb is "run" or one like it."""
    return clause.verb is not None and clause.verb.verb in CUES["run_verb"]


def starts_with_program(text: str, vocabulary: Vocabulary, *tags: str) -> bool:
    return token_of(text.partition(" ")[0], vocabulary).has("@program", *tags)


def commands_in(clause: Clause, vocabulary: Vocabulary) -> list[str]:
    """The commands that a directive clause is about."""
    first_words = [token.text.partition(" ")[0] for token in clause.tokens]
    if _SIGNS.isdisjoint(tags_of(clause.tokens)) and vocabulary.classes["program"].isdisjoint(first_words):
        return []
    words = [token for token in clause.tokens if token.verb or not _only_frames(token, clause)]
    found = (
        _quoted(clause, words)
        or _in_quotation_marks(clause, vocabulary)
        or _banned_program(clause, words)
        or _tool(words)
    )
    return found or [*dict.fromkeys((*_bare(clause, words, vocabulary), *_with_values(clause, words)))]


def _only_frames(token: Token, clause: Clause) -> bool:
    return token.tags <= clause.frames or token.has("@filler", "@only")


def _quoted(clause: Clause, words: Sequence[Token]) -> list[str]:
    """As in "run `make clean`" and "ship it with `./go.sh`"."""
    return [
        token.raw
        for place, token in enumerate(words)
        if _is_command(token)
        if runs(clause) or not place or words[place - 1].has(*CUES["before_command"]) or _is_how(token, clause)
    ]


def _in_quotation_marks(clause: Clause, vocabulary: Vocabulary) -> list[str]:
    """As in 'run "make dev"', and not in 'use "make it so" as the title'."""
    quoted = at(clause.rest, 0)
    if not (runs(clause) and quoted.has("@quote")) or clause.has(*CUES["takes_text"]):
        return []
    is_program = starts_with_program(quoted.raw, vocabulary, "@runner") or quoted.raw.startswith("./")
    return [quoted.raw] if is_program else []


def _is_command(token: Token) -> bool:
    if token.has("@literal"):
        return token.has("@program", "@flag") or _is_script(token)
    return token.has("@code")


def _is_script(token: Token) -> bool:
    return token.raw.startswith("./") or token.raw.endswith(".sh")


def _is_how(token: Token, clause: Clause) -> bool:
    """As in "install it: `brew install jq`", and not in "add `npm publish` to the script"."""
    if not clause.verb or clause.payload or clause.verb.has(*CUES["writes_about"]):
        return False
    ends = token is clause.tokens[-1] and token.has("@code")
    return ends and len(clause.rest) > 1 and not clause.rest[-2].has("@preposition")


def _banned_program(clause: Clause, words: Sequence[Token]) -> list[str]:
    """As in "no pytest" and "stay away from kubectl"."""
    if clause.mood is not Mood.BAN or (clause.verb and not clause.verb.has("touch")):
        return []
    named = [token for token in words if not token.has("@standing", "@ban", "touch")]
    return [named[0].raw] if len(named) == 1 and named[0].has("@program") else []


def _tool(words: Sequence[Token]) -> list[str]:
    """As in "format it with ruff --fix"."""
    for place, (link, tool, argument) in enumerate(zip(words, words[1:], words[2:], strict=False)):
        may_be_program = tool.has("@program") or tool.is_unknown
        if link.has(*CUES["by_means_of"]) and may_be_program and argument.has("@ident", "@flag"):
            return [typed(words[place + 1 :])]
    return []


def _bare(clause: Clause, words: Sequence[Token], vocabulary: Vocabulary) -> list[str]:
    """As in "run make clean" and "npm publish". Without "run", a program's name alone is no command."""
    if runs(clause) and clause.verb in words and not words[0].has("@program"):  # "npm run build" is one command
        words = words[words.index(clause.verb) + 1 :]
    if not words:
        return []
    first, command = words[0], typed(words)
    if first.has("@path") and _is_script(first):
        return [command]
    program = first.has("@program") or starts_with_program(first.text, vocabulary)
    if runs(clause):
        is_tool = first.is_unknown and (" " in command) != (clause.mood is Mood.BAN)  # "don't run prettier"
        return [command] if program or is_tool or first.has("@runner", "@ident", "@flag") else []
    is_task = first.has("make") and len(words) == 2 and words[1].has("@ident") and not words[1].has("@path")
    is_only_verb = any(word.has("@path") and word.raw not in command for word in words)  # "git clean the junk in tmp/"
    return [command] if (program or is_task) and " " in command and not is_only_verb else []


def _with_values(clause: Clause, words: Sequence[Token]) -> list[str]:
    """An unknown program's command with every word after a flag kept: the "now" of "--mode now" may be a value."""
    start = next((place for place, token in enumerate(words) if token is not clause.verb), len(words))
    if clause.mood is Mood.BAN or start == len(words) or not (words[start].is_unknown and clause.has("@flag")):
        return []
    own = clause.tokens[clause.tokens.index(words[start]) :]
    kept = takewhile(lambda pair: pair[0].has("@flag") or not pair[1].has(*CUES["ends_command"]), pairwise(own))
    return [_joined([own[0], *(token for _, token in kept)])] if runs(clause) else []


def typed(words: Sequence[Token]) -> str:
    """The words up to where the sentence takes over again."""
    rest = takewhile(lambda token: not token.has(*CUES["ends_command"]), words[1:])
    return _joined([words[0], *rest])


def _joined(words: Sequence[Token]) -> str:
    return " ".join(shlex.quote(token.raw) if token.has("@quote") else token.raw for token in words)

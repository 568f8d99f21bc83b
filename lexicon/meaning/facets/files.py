"""Paths, buckets and secrets."""

import posixpath
import re
from collections.abc import Sequence
from itertools import pairwise

from lexicon.cues import CUES
from lexicon.meaning.names import beside, paths_called, texts
from lexicon.meaning.objects import Phrase
from lexicon.meaning.scope import Scope
from lexicon.syntax.tokens import Token
from policy.kinds import Kind

_MOST_JOINED = 400  # pairs of a name and a folder
_PLACEHOLDER = re.compile(r"<[\w-]+>|\$?\{[\w-]+\}|YYYY-?MM-?DD")


def path(scope: Scope) -> None:
    """Files that are spelled out ("src/app.py"), known ("the lockfile") or described ("the billing folder")."""
    phrases = _places(scope)
    tokens = [token for phrase in phrases for token in phrase.having("@path")]
    tokens = tokens or [token for phrase in phrases for token in _known_path(scope, phrase)]
    if tokens:
        scope.paths |= {_as_pattern(scope, path) for path in _joined(scope, tokens)}
    elif endings := _endings(scope):
        scope.paths |= {f"{scope.setting.root}/*.{ending}" for ending in endings}
    else:
        for phrase in phrases:
            scope.names |= _described(scope, phrase)
    if scope.ban and not scope.paths and (Kind.WRITE, "edit") in scope.action.forbids:
        scope.paths = paths_called(scope.names, scope.setting.root)
        scope.names = set()


def cargo(scope: Scope) -> None:
    """The bucket that an upload goes to, and the file that it may send although it is a secret."""
    scope.paths = scope.paths_in(scope.objects.having("@bucket"))
    if scope.action.needs_secret and not scope.ban:
        scope.paths |= scope.paths_in(scope.objects.direct.having("@path"))


def secret_name(scope: Scope) -> None:
    """With no file, any word may name the secret: "print the token for Stripe"."""
    if not scope.paths:
        scope.names |= scope.names_in(token for phrase in scope.objects.phrases for token in phrase.tokens)
        scope.names |= texts(beside(scope.objects.direct, "@secret"))


def any_name(scope: Scope) -> None:
    """The direct object, whatever sort of thing it is: "don't touch billing-worker"."""
    if not scope.paths:
        scope.names |= scope.names_in(scope.objects.direct.tokens)
    elif scope.ban:
        scope.hints |= scope.names_in(scope.objects.direct.tokens)


def _places(scope: Scope) -> list[Phrase]:
    """The phrases that say which files. What "copy a to b" changes is b alone."""
    objects = scope.objects
    if (Kind.OUTSIDE, "") not in scope.action.means:
        return [objects.direct, *objects.after(*CUES["path_after"], "from")]
    aimed = [phrase for phrase in objects.after("@toward") if phrase.has(*CUES["destination"])]
    return aimed or [objects.direct, *objects.after(*CUES["path_after"])]


def _known_path(scope: Scope, phrase: Phrase) -> list[Token]:
    """The last word, if it stands for files. A ban on "the login tests" is none on all tests."""
    words = phrase.without("@place", "@config")
    if not words or not words[-1].has("@known_path"):
        return []
    is_part = scope.ban and bool(scope.names_in(words[:-1]).difference(CUES["all_of_a_kind"]))
    return [] if is_part else words[-1:]


def _endings(scope: Scope) -> set[str]:
    """As in "the CSS files". In lower case, "the log files" may end in anything."""
    named = (word for word, noun in pairwise(scope.objects.direct.tokens) if noun.has("files") and word.raw.isupper())
    endings = texts(named).intersection(scope.vocabulary.classes["extension"])
    return endings.union(*(same for same in map(str.split, CUES["same_extension"]) if endings.intersection(same)))


def _joined(scope: Scope, tokens: Sequence[Token]) -> set[str]:
    """In "delete old.log in /var/app" the two make one path."""
    loose = set(filter(_is_relative, scope.objects.direct.tokens)).intersection(tokens)
    folders = [token for token in tokens if token not in loose and not posixpath.splitext(token.raw)[1]]
    if not (loose and folders) or len(loose) * len(folders) > _MOST_JOINED:
        return scope.paths_in(tokens)
    return {f"{folder}/{name.raw.rstrip('/')}" for folder in scope.paths_in(folders) for name in loose}


def _as_pattern(scope: Scope, path: str) -> str:
    """A file to write may have placeholders, as ~/notes/<slug>.md has, below a folder that is spelled out."""
    fixed = posixpath.dirname(_PLACEHOLDER.split(path, maxsplit=1)[0])
    is_placed = fixed.startswith(f"{scope.setting.home}/") or (fixed.count("/") > 1 and fixed != scope.setting.home)
    is_written = (Kind.OUTSIDE, "") in scope.action.means or scope.ban
    is_whole_folder = _PLACEHOLDER.fullmatch(posixpath.basename(path)) is not None  # ~/code/<repo> is not all of them
    return _PLACEHOLDER.sub("*", path) if is_placed and is_written and not is_whole_folder else path


def _is_relative(token: Token) -> bool:
    return token.has("@path") and not token.has("@bucket") and not token.raw.startswith(("/", "~", "../"))


def _described(scope: Scope, phrase: Phrase) -> set[str]:
    words: Sequence[Token] = beside(phrase, "@place", "@worktree")
    if not words and phrase is scope.objects.direct and scope.action.needs_name:
        words = phrase.tokens
    named = scope.names_in(token for token in words if not token.has("@changes", "@untracked"))
    return named | texts(beside(phrase, *CUES["folder"]))

"""Glossing a sentence in another language into plain English orders."""

import re
import unicodedata
from collections.abc import Container
from pathlib import Path

from lexicon.languages.detection import OTHER, detect
from lexicon.languages.tables import load_language, own_files

UNREADABLE = "\0unreadable"
LENGTH_LIMIT = 2000  # characters in one foreign sentence

_DRAWN_OUT = re.compile(r"(?<=[ぁ-ゖ])[ー〜~]++(?![ぁ-ゖ]|(?<=~)[/\w])")  # a last vowel that is held: "してー"


def gloss(
    sentence: str,
    english: Container[str],
    *,
    agent: bool = False,
    document: bool = False,
    folder: Path | tuple[Path, ...] | None = None,
) -> str | None:
    """The sentence's orders, permissions, bans and answers in English, which is "" if it holds none.

    The result is None for an English sentence, and UNREADABLE for one in a language that has no file. `english` holds
    the words that the grammar knows. With `agent`, the sentence is the agent's and its offers are glossed. With
    `document`, it stands in a plan, a command's body or an instruction file. `folder` may have the user's own files in
    a `languages` subfolder; a faulty one raises ValueError, naming its file and line.
    """
    own = own_files(folder)
    sentence = _DRAWN_OUT.sub("", unicodedata.normalize("NFKC", sentence))
    names = detect(sentence, english, own)
    if not names:
        return None
    if names == [OTHER] or len(sentence) > LENGTH_LIMIT:
        return UNREADABLE
    from lexicon.languages.rendering import render  # most users never wait for it to load

    return render(sentence, [load_language(name, own) for name in names], agent=agent, document=document)

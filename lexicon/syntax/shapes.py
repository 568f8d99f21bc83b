"""What a word is by its look alone: a number, a path, a host, a version."""

import re
from collections.abc import Container, Mapping

# Beside the word classes, an action entry may name these. The second row depends on a word's place in its clause.
SHAPES = frozenset(
    {"@number", "@version", "@ticket", "@sha", "@flag", "@url", "@bucket", "@host", "@handle", "@tagged", "@path"}
    | {"@slashed", "@branchlike", "@numbered", "@ident", "@environment", "@known_path", "@quote", "@code", "@cued"}
    | {"@sql_write_code", "@sql_drop_code"}
    | {"@none", "@any", "@own_number", "@on_host", "@to_host", "@to_environment", "@in_environment", "@in_database"}
    | {"@on_forge", "@artifact_place"}
)

FORGE_LINK = re.compile(
    r"(?:://[^/]+/|^)([\w./-]+?)(?:/(?:-/)?(pull|merge_requests|issues|actions/runs|pipelines)/|(?<=\w)#)(\d+)"
)
_LINKED = {None: "@cued", "pull": "@pr", "merge_requests": "@pr", "issues": "@issue"}
_BY_PATTERN = tuple(
    (re.compile(pattern), tuple(tags.split()))
    for pattern, tags in (
        (r"[#!]\d+", "@number @cued"),
        (r"\d+", "@number"),
        (r"stash@\{\d+\}", "@stash @ident"),
        (r"v\d+(\.\d+)*(-[\w.]+)?|\d+\.\d+(\.\d+)?(-[a-z][\w.]*)?", "@version"),
        (r"[A-Z][A-Z\d]+-\d+", "@ticket @ident"),
        (r"--?[A-Za-z][\w-]*(=.*)?", "@flag"),
        (r"(s3|gs|az|r2)://.*", "@bucket @path"),
        (r"[a-z+]+://.*", "@url @host"),
        (r"[\w.+-]+@[\w-]+\.[a-z][\w.-]*", "@handle @host"),
        (r"[#@][\w-]+", "@handle"),
        (r"([\w-]+@)?[\w.-]+:[~/].*|([\w-]+@)?\d+\.\d+\.\d+\.\d+(:\d+)?|[\w-]+@[a-z][\w-]*", "@host"),
        (r"[@\w][\w./-]*[:@][\w.-]+", "@tagged @ident"),
        (r"(?=[a-f]*\d)[\da-f]{7,40}", "@sha"),
    )
)
_HOST = re.compile(r"[\w*-]+(\.[\w*-]+)*\.[a-z]{2,}(:\d+)?(/.*)?")
_NUMBERED = re.compile(r"[a-z][a-z\d-]*?-?\d+[a-z]?")
_ANCHORS = ("/", "~", ".", "$HOME")


def shape_of(word: str, classes: Mapping[str, Container[str]]) -> tuple[str, ...]:
    extensions = classes["extension"]
    if link := FORGE_LINK.search(word):
        return "@number", "@cued", _LINKED.get(link[2], "@workflow")
    if word.startswith("@") and ("/" in word or "." in word) and word.rpartition(".")[2] in extensions:
        return ("@path",)
    for pattern, tags in _BY_PATTERN:
        if pattern.fullmatch(word):
            return tags
    lower = word.lower()
    is_file = "." in lower and lower.rpartition(".")[2] in extensions
    if word.startswith(_ANCHORS) or word.endswith("/") or is_file:
        return ("@path",)
    dotted = lower.partition("/")[0].partition(":")[0].split(".")
    if len(dotted) == 2 and dotted[1] not in classes["host_suffix"] and dotted[1][:1].isalpha() and "/" not in word:
        return "@path", "@ident"
    if _HOST.fullmatch(lower):
        return ("@host", "@url") if "/" in word else ("@host",)
    if "/" in word:
        return (
            ("@slashed", "@branchlike")
            if lower.partition("/")[0] in classes["branch_prefix"]
            else ("@slashed", "@path")
        )
    if _NUMBERED.fullmatch(lower):
        return "@numbered", "@ident"
    return ("@ident",) if any(char in "-_@{*" or char.isdigit() for char in word) else ()


def host_in(word: str) -> str:
    """The host of a URL or of user@host:path."""
    return re.split(r"[/:?#]", word.rpartition("://")[2].partition("/")[0].rpartition("@")[2])[0].lower()

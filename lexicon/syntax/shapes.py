"""What a word is by its look alone: a number, a path, a host, a version."""

import re
from collections.abc import Container, Mapping

# Beside the word classes, an action entry may name these. The second row depends on a word's place in its clause.
SHAPES = frozenset(
    {"@number", "@version", "@ticket", "@sha", "@flag", "@url", "@bucket", "@host", "@handle", "@tagged", "@path"}
    | {"@slashed", "@branchlike", "@numbered", "@ident", "@environment", "@known_path", "@quote", "@code", "@cued"}
    | {"@sql_write_code", "@sql_drop_code", "@clock"}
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
        (r"\d\d?(:\d\d)?[aApP][mM]|\d\d?:\d\d", "@clock"),
        (r"stash@\{\d+\}", "@stash @ident"),
        (r"v\d+(\.\d+)*(-[\w.]+)?|\d+\.\d+(\.\d+)?(-[a-z][\w.]*)?", "@version"),
        (r"[A-Z][A-Z\d]+-\d+", "@ticket @ident"),
        (r"--?[A-Za-z][\w-]*(=.*)?", "@flag"),
        (r"(s3|gs|az|r2)://.*", "@bucket @path"),
        (r"[a-z+]+://.*", "@url @host"),
        (r"[\w.+-]+@[\w-]+\.[a-z][\w.-]*", "@handle @host"),
        (r"[#@][\w-]+", "@handle"),
        (r"/[\w-]+:[\w:-]+", "@ident"),  # a plugin's slash command
        (r"([\w-]+@)?[\w.-]+:[~/].*|([\w-]+@)?\d+\.\d+\.\d+\.\d+(:\d+)?|[\w-]+@[a-z][\w-]*", "@host"),
        (r"[@\w][\w./-]*[:@][\w.-]+", "@tagged @ident"),
        (r"(?=[a-f]*\d)[\da-f]{7,40}", "@sha"),
    )
)
_HOST = re.compile(r"[\w*-]+(\.[\w*-]+)*\.[a-z]{2,}(:\d+)?(/.*)?")
_NUMBERED = re.compile(r"[a-z][a-z\d-]*\d[a-z]?")
_NO_LETTER = re.compile(r"[-_@{*\d]")
_ANCHORS = ("/", "~", ".", "$HOME")


def shape_of(word: str, classes: Mapping[str, Container[str]]) -> tuple[str, ...]:
    """The word's shapes as tags; none for an ordinary word."""
    if word.isdecimal():
        return ("@number",)
    if link := FORGE_LINK.search(word):
        return "@number", "@cued", _LINKED.get(link[2], "@workflow")
    is_file = "." in word and word.lower().rpartition(".")[2] in classes["extension"]
    if is_file and word.startswith("@"):  # a mention of a file, which would pass for a handle
        return ("@path",)
    for pattern, tags in _BY_PATTERN:
        if pattern.fullmatch(word):
            return tags
    if is_file or word.startswith(_ANCHORS) or word.endswith("/"):
        return ("@path",)
    return _shape_of_name(word.lower(), classes)


def _shape_of_name(name: str, classes: Mapping[str, Container[str]]) -> tuple[str, ...]:
    """Tells "user.email" from "example.com", "fix/login" from "src/auth", and "web1" from "my_table"."""
    head, slash, _ = name.partition("/")
    suffix = head.partition(":")[0].partition(".")[2]
    is_member = suffix[:1].isalpha() and "." not in suffix and suffix not in classes["host_suffix"]
    if is_member and not slash:
        return "@path", "@ident"
    if _HOST.fullmatch(name):
        return ("@host", "@url") if slash else ("@host",)
    if slash:
        return "@slashed", "@branchlike" if head in classes["branch_prefix"] else "@path"
    if _NUMBERED.fullmatch(name):
        return "@numbered", "@ident"
    return ("@ident",) if _NO_LETTER.search(name) else ()


def host_in(word: str) -> str:
    """The host of a URL or of user@host:path."""
    return re.split(r"[/:?#]", word.rpartition("://")[2].partition("/")[0].rpartition("@")[2])[0].lower()

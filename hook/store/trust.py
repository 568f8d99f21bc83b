"""Which projects' setups the user has read and accepted, by project and content."""

from collections.abc import Iterable
from pathlib import Path

from hook.store.files import locked, read_small
from hook.store.formats import parse_document, write_document

FILE = "trust.json"


def digest(data: bytes) -> str:
    import hashlib  # loading OpenSSL would cost every cold start

    return hashlib.sha256(data).hexdigest()


def setup_digest(policy: bytes, data: Iterable[tuple[str, bytes]]) -> str:
    """One digest of a policy and the named lexicon and spec files. With no such files it is the policy's own."""
    files = [(name, digest(content)) for name, content in data]
    # No valid policy starts with a zero byte, so none can pass for a list of files.
    return digest(b"\0" + ascii((digest(policy), files)).encode()) if files else digest(policy)


def parse_trust(folder: Path, data: bytes | None) -> dict[str, str]:
    """The digest of the trusted setup of each project."""
    return {} if data is None else parse_document(folder / FILE, data, lambda document: {**document["projects"]})


def set_trust(folder: Path, root: str, policy: bytes | None, data: Iterable[tuple[str, bytes]] = ()) -> None:
    """Trust this policy and these lexicon and spec files in the project, or with None, nothing."""
    with locked(folder / FILE):
        projects = parse_trust(folder, read_small(folder / FILE))
        projects.pop(root, None)
        if policy is not None:
            projects[root] = setup_digest(policy, data)
        write_document(folder / FILE, {"projects": projects})

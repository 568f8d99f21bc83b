"""Which project policies the user has read and accepted, by project and content."""

from pathlib import Path

from hook.store.files import locked, read_small
from hook.store.formats import parse_document, write_document

FILE = "trust.json"


def digest(data: bytes) -> str:
    import hashlib  # loading OpenSSL would cost every cold start

    return hashlib.sha256(data).hexdigest()


def parse_trust(folder: Path, data: bytes | None) -> dict[str, str]:
    """The digest of the trusted policy of each project."""
    return {} if data is None else parse_document(folder / FILE, data, lambda document: {**document["projects"]})


def set_trust(folder: Path, root: str, policy: bytes | None) -> None:
    """Trust this content as the project's policy, or with None, nothing."""
    with locked(folder / FILE):
        projects = parse_trust(folder, read_small(folder / FILE))
        projects.pop(root, None)
        if policy is not None:
            projects[root] = digest(policy)
        write_document(folder / FILE, {"projects": projects})

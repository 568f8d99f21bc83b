"""Hashes of what made a result, so that two results can be told to be comparable."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from effects.data import OWN_FILES
from replay.configs import ConfigSource, load_source
from replay.results import Results
from replay.run import Job

PACKAGES = Path(__file__).parents[1]


def hashes(job: Job, results: Results, labels_file: Path | None) -> dict[str, str]:
    found = config_hashes(job.config)
    if results.project_policies:
        found["project_policies"] = digest(sorted(policy.encode() for policy in results.project_policies))
    if job.other:
        found |= {f"other_{name}": value for name, value in config_hashes(job.other).items()}
    if labelled := [Path(path) for path in (*results.case_files, labels_file) if path]:
        found["labels"] = digest(path.read_bytes() for path in labelled)
    return found


def config_hashes(source: ConfigSource) -> dict[str, str]:
    """A hash each of the policy, the lexicon and the specs, the built-in ones included."""
    config = load_source(source)
    folders = [config.folder, *([config.managed.folder] if config.managed else [])]
    policy = [file.text for file in config.files] + [rule.text for rule in config.rules()]
    return {
        "policy": digest(text.encode(errors="replace") for text in policy),
        "lexicon": data_digest(PACKAGES / "lexicon", *(folder / "lexicon" for folder in folders)),
        "specs": data_digest(PACKAGES / "effects", *(folder / "specs" for folder in folders)),
    }


def data_digest(*folders: Path) -> str:
    """A hash of the TOML files below these folders. An editor's lock, which is a link to nowhere, is left out."""
    return digest(path.read_bytes() for folder in folders for path in sorted(folder.rglob(OWN_FILES)) if path.is_file())


def digest(parts: Iterable[bytes]) -> str:
    return sha256(b"\0".join(parts)).hexdigest()

"""What can keep Codex from running the hook."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import orjson

from effects.tomlfile import read_toml
from hook.agents.codex.files import TRUSTING, own_folder
from hook.interface import Check, Env
from hook.jsonl import Json, mapping, mappings
from hook.worker.commands import is_ours

_REQUIREMENTS = Path("/etc/codex/requirements.toml")


def obstacles(env: Env, settings: Mapping[Path, Json], managed: Sequence[Path]) -> Iterator[Check]:
    """`settings` are the hooks.json files, each of which has its config.toml beside it."""
    try:
        paths = [*(path.with_name("config.toml") for path in (*managed, *settings)), _REQUIREMENTS]
        configs = {path: read_toml(path).content for path in paths if path.exists()}
    except ValueError as error:
        yield Check("fail", "settings", str(error), "Codex does not start until that is fixed.")
        return
    own = {path: values for path, values in settings.items() if path not in managed}
    yield _switched_on(configs, is_managed=any(any(_ours(path, settings.get(path, {}))) for path in managed))
    states = mapping(mapping(configs.get(own_folder(env) / "config.toml", {}), "hooks"), "state")
    ours = {key: digest for path, values in own.items() for key, digest in _ours(path, values)}
    if any(mapping(states, key).get("enabled") is False for key in ours):
        yield Check("fail", "trusted", "an entry of sayso's is turned off in Codex", "Turn it on under /hooks.")
    elif any(mapping(states, key).get("trusted_hash") != digest for key, digest in ours.items()):
        yield Check("fail", "trusted", "Codex has not been told to trust the entries as they are now", TRUSTING)
    elif ours:
        yield Check("ok", "trusted", "Codex trusts the entries")


def _switched_on(configs: Mapping[Path, Json], *, is_managed: bool) -> Check:
    if configs.get(_REQUIREMENTS, {}).get("allow_managed_hooks_only") and not is_managed:
        found = f"{_REQUIREMENTS} sets allow_managed_hooks_only, so sayso never runs"
        return Check("fail", "hooks on", found, "Ask your administrator to lift it.")
    for path, config in reversed([*configs.items()]):
        features = mapping(config, "features")
        if (is_on := features.get("hooks", features.get("codex_hooks"))) is False:
            return Check("fail", "hooks on", f"{path} turns hooks off under [features]", "Remove that key.")
        if is_on:
            break
    return Check("ok", "hooks on", "no setting of Codex's turns hooks off")


def _ours(path: Path, settings: Json) -> Iterator[tuple[str, str]]:
    """For each of sayso's entries, the key and the hash under which Codex remembers that it is trusted."""
    for event, groups in mapping(settings, "hooks").items():
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for group_number, group in enumerate(mappings(groups)):
            for number, entry in enumerate(mappings(group.get("hooks"))):
                if is_ours(entry):
                    identity = group | {"event_name": name, "hooks": [{"async": False} | entry]}
                    digest = hashlib.sha256(orjson.dumps(identity, option=orjson.OPT_SORT_KEYS)).hexdigest()
                    yield f"{path}:{name}:{group_number}:{number}", f"sha256:{digest}"

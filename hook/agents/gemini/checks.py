"""What can keep Gemini CLI from running the hook. Settings go from weak to strong."""

from collections.abc import Iterator, Mapping
from functools import reduce
from pathlib import Path

from effects.worlds.files import read_text
from hook.agents.gemini.files import own_folder, settings_in
from hook.interface import Check, Env
from hook.jsonl import Json, mapping, strings

Settings = Mapping[Path, Json]


def hooks_on(settings: Settings, name: str) -> Check:
    """`name` is that of sayso's entries."""
    path, enabled = _strongest(settings, "hooksConfig", "enabled")
    if enabled is False:
        return Check(
            "fail", "hooks on", f"{path} turns hooksConfig.enabled off, so sayso never runs", "Remove that key."
        )
    for path, values in settings.items():
        if name in strings(mapping(values, "hooksConfig").get("disabled")):
            return Check("fail", "hooks on", f"{path} lists {name} in hooksConfig.disabled", "Take it off that list.")
    return Check("ok", "hooks on", "no setting turns hooks off")


def folder_trusted(env: Env, settings: Settings, folder: Path) -> Check:
    """In a folder that it does not trust, the client runs not even the user's own hooks."""
    if _is_trusted(env, settings, folder):
        return Check("ok", "trust", f"Gemini CLI trusts {folder}")
    found = f"Gemini CLI runs no hook in a folder that it does not trust, such as {folder}"
    return Check("warn", "trust", found, "Trust each project when it asks, or with its /permissions command.")


def sandbox(env: Env, settings: Settings) -> Iterator[Check]:
    chosen = env.get("GEMINI_SANDBOX") or _strongest(settings, "tools", "sandbox")[1]
    if chosen and chosen not in ("0", "false"):
        found = "hooks run inside Gemini CLI's sandbox, and every call is refused where sayso cannot start"
        yield Check("warn", "sandbox", found, "Make sayso's program and state folder available there.")


def _is_trusted(env: Env, settings: Settings, folder: Path) -> bool:
    if env.get("GEMINI_RESTRICTED_MODE") == "true" or env.get("GEMINI_CLI_TRUST_WORKSPACE") == "false":
        return False
    unasked = _strongest(settings, "security", "folderTrust", "enabled")[1] is False
    if unasked or env.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return True
    rules = settings_in(
        read_text(env.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or f"{own_folder(env)}/trustedFolders.json")
    )
    covering = [
        path
        for path, level in rules.items()
        if folder.is_relative_to((Path(path).parent if level == "TRUST_PARENT" else Path(path)).resolve())
    ]
    return bool(covering) and rules[max(covering, key=len)] != "DO_NOT_TRUST"


def _strongest(settings: Settings, *keys: str) -> tuple[Path | None, object]:
    """The file whose value for a nested key counts, and that value."""
    tables = ((path, reduce(mapping, keys[:-1], settings[path])) for path in reversed([*settings]))
    return next(((path, table[keys[-1]]) for path, table in tables if keys[-1] in table), (None, None))

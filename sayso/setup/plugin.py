"""The Claude Code plugin. Its hooks run the same commands as a registered install, from files in the build."""

from collections.abc import Iterable

from hook.store.files import write_atomic
from sayso.setup.program import current_build, hook_entries
from sayso.setup.settings import SettingsFile


def write_commands() -> None:
    folder = current_build()
    if not folder:
        raise ValueError("the plugin needs a build that install.sh made.")
    for event, groups in hook_entries().items():
        write_atomic(folder / f"plugin/{event}.sh", f"{groups[0]['hooks'][0]['command']}\n".encode(), 0o644)


def enabled(files: Iterable[SettingsFile]) -> bool:
    listed = (file.values.get("enabledPlugins") for file in files)
    plugins = {name: on for each in listed if isinstance(each, dict) for name, on in each.items()}
    return any(on for name, on in plugins.items() if name.startswith("sayso@"))

"""sayso's status line in an agent's settings. One of the user's own is never replaced or hidden."""

import shlex
from collections.abc import Sequence

from hook.worker.commands import SIGNATURE, is_ours
from sayso.setup.program import command
from sayso.setup.settings import SettingsFile


def set_up(files: Sequence[SettingsFile], key: str, wanted: bool, *, shared: bool = False) -> str:
    """Put it in the first of the files if it is wanted, or is there already. Returns what to tell the user.

    A `shared` file gets no path of this machine.
    """
    ours = shlex.join([*(["sayso"] if shared else command()), "statusline"])
    lines = {file.path: line for file in files if (line := file.values.get(key))}
    own = next((path for path, line in lines.items() if not is_ours(line)), None)
    if own and wanted:
        return f"{own} has your own status line, which was kept. Its script can pipe its input to: {ours}"
    if wanted or is_ours(lines.get(files[0].path)):
        files[0].reread().put(key, {"type": "command", "command": ours + SIGNATURE})
        return "The status line shows sayso's mode, grants and bans."
    return "" if lines else "`sayso install --statusline` shows the mode, grants and bans in the status line."

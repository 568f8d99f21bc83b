"""Jupyter notebooks that a command executes."""

import json
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress

from effects.actor import Actor
from effects.code.scripts import run_code
from effects.tasks.model import as_list, section, texts

_SHELL_LINE = re.compile(r"^[ \t]*(?:!|%(?=pip |conda ))(.*)", re.MULTILINE)
_MAGIC = re.compile(r"^([ \t]*)[!%].*", re.MULTILINE)
_SHELL_CELLS = ("%%bash", "%%sh")


def read(argv: Sequence[str], actor: Actor) -> str:
    """Run the cells of the first notebook on the command line."""
    path = next((actor.resolve(word) for word in argv[1:] if word.endswith(".ipynb")), "")
    cells = _code_cells(actor.source(path) or "") if path else []
    if not cells:
        return ""
    inside = actor.child(cwd=posixpath.dirname(path), file=path)
    python = "\n".join(cell for cell in cells if not cell.startswith("%%"))
    scripts = [cell.partition("\n")[2] for cell in cells if cell.startswith(_SHELL_CELLS)]
    for script in (*scripts, *_SHELL_LINE.findall(python)):
        inside.shell(script)
    run_code("python", _MAGIC.sub(r"\1pass", python), [path], inside, path)
    return ""


def _code_cells(text: str) -> list[str]:
    with suppress(ValueError, RecursionError):
        cells = map(section, as_list(section(json.loads(text)).get("cells")))
        return ["".join(texts(cell.get("source"))) for cell in cells if cell.get("cell_type") == "code"]
    return []

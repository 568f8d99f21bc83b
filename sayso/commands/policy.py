"""`sayso init` and `sayso trust`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import click

from hook.store import departures
from hook.store.files import read_small, write_atomic
from hook.store.layers import PROJECT_FOLDER, Layer, specs_of, stamped, vocabulary_of
from hook.store.policy_file import PROJECT_FILE, USER_FILE, Policy, PolicyFile, parse_policy
from hook.store.trust import set_trust
from sayso import here
from sayso.commands.schema import FORMATS, json_schema
from sayso.output import say, table


@click.command()
@click.option("--project", is_flag=True, help=f"Write this project's {PROJECT_FILE} instead of your own policy.")
def init(project: bool) -> None:
    """Write a commented policy file, and the schemas that let an editor complete it."""
    folder = here.places().config
    path = Path(here.root(), PROJECT_FILE) if project else folder / USER_FILE
    schema_line, body = Path(__file__).with_name("policy_template.toml").read_bytes().split(b"\n", 1)
    if not project:
        for name in FORMATS:
            write_atomic(folder / f"schemas/{name}.json", json.dumps(json_schema(name), indent=2).encode(), 0o644)
    if path.exists():
        say(f"{path} is already there, and was left as it is.")
        return
    write_atomic(path, body if project else schema_line + b"\n" + body, 0o644)
    say(f"Wrote {path}. Edit it, then run `sayso lint`.")


@click.command()
@click.option("--revoke", is_flag=True, help="Stop trusting it.")
def trust(revoke: bool) -> None:
    """Let this project's policy file loosen as well as tighten, and its lexicon and specs apply, until any changes.

    It also ends the limits that git or the agent has taken out of that file.
    """
    folder, root = here.places().config, here.root()
    path = Path(root, PROJECT_FILE)
    if revoke:
        for name in (root, here.main_root()):
            set_trust(folder, name, None)
        say(f"{path} can now only tighten.")
        return
    data = read_small(path)
    released = _release_departed(None if data is None else parse_policy(path, data), path)
    shipped = stamped("project", Path(root, PROJECT_FOLDER))
    files = list(shipped.data())
    if data is None and not files:
        if released:
            return
        raise click.ClickException(f"there is no {path}. `sayso init --project` writes one.")
    if data is not None:
        settings, defaults = asdict(parse_policy(path, data).content), asdict(Policy())
        said = ((key, value) for key, value in settings.items() if value != defaults[key] or key == "version")
        say(f"{path} says:")
        table(((key, json.dumps(value, ensure_ascii=False)) for key, value in said), indent="  ")
    _show_data(shipped, files)
    if sys.stdin.isatty() and not click.confirm("Trust it?"):
        raise SystemExit(1)
    set_trust(folder, root, data or b"", files)
    say(f"Trusted, for as long as {'these files stay as they are' if files else 'the file stays as it is'}.")


def _show_data(shipped: Layer, files: list[tuple[str, bytes]]) -> None:
    """Show the project's lexicon and specs in full. Raises StoreError if one is broken."""
    if shipped.lexicon:
        vocabulary_of(((shipped.folder, shipped.lexicon),))
    if shipped.specs:
        specs_of(((shipped.folder, shipped.specs),))
    for name, content in files:
        say(f"{shipped.folder / name} says:")
        for line in filter(str.strip, content.decode("utf-8-sig", "replace").splitlines()):
            say(f"  {line.expandtabs(4)}")


def _release_departed(file: PolicyFile | None, path: Path) -> bool:
    """Show the limits that hold although they have left the file, and end them. Returns whether there were any."""
    state, world = here.places().state, here.world()
    if not (departed := departures.observe(state, world, here.main_root(), file)):
        return False
    say(f"These limits are no longer in {path}:")
    table(departed, indent="  ")
    if sys.stdin.isatty() and not click.confirm("Let them go?"):
        raise SystemExit(1)
    departures.release(state, world.root)
    say("They no longer hold.")
    return True

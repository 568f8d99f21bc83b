"""`sayso lint`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from effects.programs.lint import lint as lint_specs
from hook.store import managed
from hook.store.files import StoreError, read_small
from hook.store.layers import PROJECT_FOLDER
from hook.store.policy_file import PROJECT_FILE, USER_FILE, parse_policy
from hook.store.rules import file_rules
from lexicon.lint import lint as lint_lexicon
from sayso import here
from sayso.output import json_option, print_json, say


@click.command()
@json_option
def lint(as_json: bool) -> None:
    """Check the managed policy, yours and this project's, their lexicons and specs, and your memory.

    Each problem names its file and line. The exit status is 1 if there is any.
    """
    folder = here.places().config
    layers = (managed.FOLDER, folder, Path(here.root(), PROJECT_FOLDER))
    found = [
        *_misplaced(folder, Path(here.root())),
        *_file_problems(folder / USER_FILE),
        *_file_problems(Path(here.root(), PROJECT_FILE)),
        *_managed_problems(),
        *(problem for each in _below(layers, "lexicon") for problem in lint_lexicon(each)),
        *(problem for each in _below(layers, "specs") for problem in lint_specs(each)),
    ]
    problems = list(dict.fromkeys([*found, *_rule_problems(reported=bool(found))]))
    if as_json:
        print_json({"ok": not problems, "problems": problems})
    else:
        for problem in problems or ["No problems in the policy, memory, lexicon or specs."]:
            say(problem)
    raise SystemExit(1 if problems else 0)


def _misplaced(folder: Path, root: Path) -> Iterator[str]:
    """Files that look like configuration, and that nothing reads."""
    for path in sorted((*folder.glob("*.t*ml"), *managed.FOLDER.glob("*.t*ml"))):
        if path.name != USER_FILE and not path.name.startswith("."):
            yield f"{path}:1: this file is not read. Name it {USER_FILE}, or move it to lexicon/ or specs/."
    for path in sorted((root / PROJECT_FOLDER).glob("[!.]*.t*ml")):
        yield f"{path}:1: this file is not read. Move it to lexicon/ or specs/, or if a policy, to {PROJECT_FILE}."
    if (path := root / PROJECT_FILE.lstrip(".")).is_file():
        yield f"{path}:1: this file is not read. A project's policy is {PROJECT_FILE}."


def _file_problems(path: Path) -> Iterator[str]:
    try:
        if (data := read_small(path)) is not None:
            parse_policy(path, data)
    except StoreError as error:
        yield str(error)


def _rule_problems(*, reported: bool) -> Iterator[str]:
    """Sentences can be read only once every file loads. An untrusted project's grants are checked too."""
    try:
        with here.conversation() as (surroundings, session):
            config = surroundings.config
            for rule in (*config.rules(), *(rule for file in config.files for rule in file_rules(file, "allow"))):
                try:
                    rule.read(session, session.setting())
                except StoreError as error:
                    yield str(error)
    except StoreError as error:
        if not reported:
            yield str(error)


def _managed_problems() -> Iterator[str]:
    try:
        managed.read_managed()
    except StoreError as error:
        yield str(error)


def _below(folders: Iterable[Path], name: str) -> Sequence[Path | None]:
    """The subfolders of this name. With none, the built-in data is checked alone."""
    return [folder / name for folder in folders if os.path.isdir(folder / name)] or [None]

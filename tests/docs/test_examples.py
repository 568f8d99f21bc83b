"""Runs each `$ sayso ...` line in the docs' console blocks, and compares what follows it. `...` matches any text.

A page's examples run in order, in /home/you/app. A block right after `<!-- file: PATH -->` is written to that path.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from sayso.main import cli

CHECKOUT = Path(__file__).parents[2]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
PAGES = [page for page in (*CHECKOUT.glob("README.md"), *CHECKOUT.glob("docs/*.md")) if "$ sayso" in page.read_text()]


def argument(word):
    if word.startswith("~/"):
        return str(Path(word).expanduser())
    return str(CHECKOUT / word) if "/" in word and len(word) < 100 and (CHECKOUT / word).exists() else word


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page, home, project):
    ran = 0
    for path, language, body in BLOCK.findall(page.read_text()):
        if path:
            file = Path(path).expanduser()
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(body)
        for command, shown in EXAMPLE.findall(body) if language == "console" else ():
            program, *args = shlex.split(command.replace("\\\n", ""), comments=True)
            assert program == "sayso", f"`{command}` cannot be checked; put it in a sh block"
            output = (
                CliRunner().invoke(cli, list(map(argument, args)), catch_exceptions=False, prog_name="sayso").output
            )
            output = output.replace(str(home), "/home/you").replace(f"{CHECKOUT}/", "")
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(shown, output, flags), f"$ {command}\n{output}"
            ran += 1
    assert ran

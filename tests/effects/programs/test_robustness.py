"""Odd command lines give effects, never an exception."""

import random

from effects.dispatch import execute
from effects.paths.view import View
from effects.process import Process, Runners
from effects.programs.lint import listed
from effects.programs.schema import names_in
from effects.programs.specs import BUILTIN, load_specs
from effects.programs.validation import read_valid, specs_in
from effects.run_state import RunState
from effects.shell.interpreter import run_in_new_shell
from effects.shell.parser import Parser
from effects.text import Origin, hole

ODD = [
    "",
    "-",
    "--",
    "=",
    "/",
    ":",
    "@",
    "'",
    "a:b:c",
    "://",
    "[",
    "\n",
    "--x=",
    "-X",
    "-f",
    "-c",
    "-d",
    "-o",
    "{",
    "~",
]
ODD += [hole("x"), hole("TOKEN", Origin.SECRET), "drop", "repos/", "graphql", "query=mutation {", "\\copy", "x" * 500]


def test_shuffled_examples_do_not_raise(shop):
    chance, project, parser = random.Random(3), shop(), Parser()
    lines = [
        line
        for path in sorted(BUILTIN.glob("*.toml"))
        for section, key, spec in specs_in(read_valid(path))
        if section == "programs"
        for line in [names_in(key)[0], *(each for rule in spec.get("rules", ()) for each in listed(rule["match"]))]
    ]
    lines += ["curl", "wget", "http", "gh api", "tar", "redis-cli", "mongosh --eval", "psql -c", "sqlite3 a.db"] * 60
    try:
        for line in lines:
            argv = line.split()
            for word in chance.sample(ODD, 3):
                argv.insert(chance.randint(1, len(argv)) if chance.random() < 0.3 else len(argv), word)
            state = RunState(load_specs(), parser, View(project.world, project.footprint, None))
            Process(state, Runners(execute, run_in_new_shell), project.world.root).run(
                argv, chance.choice([None, *ODD])
            )
            assert state.effects, argv
    finally:
        parser.close()

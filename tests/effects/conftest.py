"""A small project to analyse calls in. No command in these tests is run, unless the test says so."""

import pytest

from effects.analyser import Analyser
from effects.footprint import Footprint
from effects.programs.specs import load_specs
from effects.world import Site
from effects.worlds.case import CaseWorld
from hook.agents.claude.tools import call_of
from hook.agents.known import FILES
from policy.effect import Mark, class_of

HOME, ROOT = "/home/ada", "/home/ada/shop"
COMMITTED = {"src/cart.py": "ITEMS = []\n", "README.md": "# Shop\n", ".gitignore": ".env\n*.db\ncache/\nbin/\n"}
UNTRACKED = {
    "ideas.txt": "gift cards\n",
    ".env": "DB_HOST=db.shop.example\nPAY_TOKEN=x\n",
    "dev.db": "x",
    "cache/pages/1.html": "x",
    "dist/app.js": "x",
}


class Project:
    def __init__(self, analyser, branch="topic", files=None, untracked=None, repos=(), world=None, **site):
        self.analyser, self.footprint, self.prompt = analyser, Footprint(keep_reads=True), 1
        files, untracked = COMMITTED | (files or {}), UNTRACKED | (untracked or {})
        self.world = world or CaseWorld(Site(HOME, ROOT, agents=FILES, **site), branch, "main", files, untracked, repos)

    def _call(self, command, tool, input):
        return call_of(tool, {"command": command, **input} if command is not None else input, self.world.site.project)

    def ran(self, command=None, tool="Bash", output="", at=0.0, **input):
        self.footprint.note(self._call(command, tool, input), output, True, self.prompt, at)
        return self

    def effects(self, command=None, tool="Bash", **input):
        return self.analyser.effects(self._call(command, tool, input), self.world, self.footprint)

    def privileged(self, command=None, tool="Bash", **input):
        return [effect for effect in self.effects(command, tool, **input) if effect.privileged]

    def kinds(self, command=None, tool="Bash", **input):
        """The privileged kinds in alphabetical order, else the class. A kind that is denied outright ends in "!"."""
        effects = self.effects(command, tool, **input)
        grave = {effect.kind for effect in effects if effect.marks & (Mark.CATASTROPHE | Mark.FORGERY)}
        kinds = sorted({effect.kind for effect in effects if effect.privileged})
        return " ".join(kind + "!" * (kind in grave) for kind in kinds) or class_of(effects)

    def misjudged(self, table):
        """The commands that do not get the kinds that they are listed under."""
        self.analyser.prefetch(command for commands in table.values() for command in commands)
        found = [(command, want, self.kinds(command)) for want, commands in table.items() for command in commands]
        return [f"{command!r}: {got}, not {want}" for command, want, got in found if got != want]


@pytest.fixture(scope="session")
def shared_analyser():
    analyser = Analyser(load_specs())
    yield analyser
    analyser.close()


@pytest.fixture(scope="session")
def shop(shared_analyser):
    """Makes a fresh `Project`."""
    return lambda **facts: Project(shared_analyser, **facts)

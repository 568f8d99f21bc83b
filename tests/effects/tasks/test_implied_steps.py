"""What a package manager or make runs without being asked by name."""

import json

import pytest

from tests.effects.code.support import check

PUSH = "git push origin HEAD"


@pytest.mark.parametrize(
    ("script", "runs_it", "does_not"),
    [
        (
            "postinstall",
            "npm isntall,npm clean-install,npm cit,npm rebuild,npm update,yarn,yarn --frozen-lockfile,yarn add zod,"
            "yarn upgrade,pnpm add zod,pnpm up,pnpm rebuild,bun i,bun add zod,bun update,npm install .,"
            "npm i --ignore-scripts=false",
            "npm i zod,npm ci --ignore-scripts,npm ls,yarn -v,yarn why zod,npm install --help",
        ),
        ("test", "npm it,npm install-test,npm cit,pnpm it,npm it --ignore-scripts", "npm ci"),
        ("prepack", "npm pack,yarn pack,bun pm pack,npm publish --dry-run", "npm ci"),
        ("postversion", "npm version patch,yarn version --patch,pnpm version minor", "npm version"),
        ("dependencies", "npm i zod,npm rm zod,npm dedupe", "npm outdated"),
        ("prepublish", "npm install,npm ci", "npm pack"),
        ("stop", "npm restart", "npm start"),
    ],
)
def test_lifecycle_scripts(script, runs_it, does_not, shop):
    project = shop(files={"package.json": json.dumps({"scripts": {script: PUSH}})})
    pushing = [each for each in f"{runs_it},{does_not}".split(",") if "push" in project.kinds(each)]
    assert pushing == runs_it.split(",")


def test_an_install_runs_the_scripts_of_every_package():
    files = {
        "package.json": json.dumps({"workspaces": ["packages/*"]}),
        "packages/ui/package.json": json.dumps({"scripts": {"prepare": PUSH}}),
    }
    check("npm install", "push:push", files)


@pytest.mark.parametrize(
    ("command", "makefile", "want"),
    [
        ("make", f".RECIPEPREFIX = >\nall:\n>{PUSH}\n", "push"),
        ("make b", f".RECIPEPREFIX := >\na:\n>ls\n.RECIPEPREFIX =\nb:\n\t{PUSH}\n", "push"),
        (f"RUN='{PUSH}' make -e", "RUN = ls\nall:\n\t$(RUN)\n", "push"),
        (f"RUN='{PUSH}' make -se", "RUN = ls\nall:\n\t$(MAKE) b\nb:\n\t$(RUN)\n", "push"),
        (f"RUN='{PUSH}' MAKEFLAGS=e make", "RUN := ls\nall:\n\t$(RUN)\n", "push"),
        (f"RUN='{PUSH}' make", "RUN = ls\nall:\n\t$(RUN)\n", "write"),
        ("make -n all", f"all:\n\tls\nMakefile: FORCE\n\t{PUSH}\nFORCE:\n", "push"),
        ("make all", f"all:\n\tls\nMakefile:\n\t{PUSH}\n", "write"),
        ("make all", f"-include gen.mk\nall:\n\tls\ngen.mk:\n\t{PUSH}\n", "push"),
        ("make all", f"-include gen.mk\nall:\n\t$(RUN)\ngen.mk:\n\techo 'RUN = {PUSH}' > $@\n", "push"),
        ("make other", f".DEFAULT:\n\t{PUSH}\n", "push"),
        ("make a.out", f".txt.out:\n\t{PUSH}\n", "push"),
        ("make all", f".EXTRA_PREREQS = b\nall:\n\tls\nb:\n\t{PUSH}\n", "push"),
        ("make all", f".SECONDEXPANSION:\nNEED = b\nall: $$(NEED)\nb:\n\t{PUSH}\n", "push"),
        ("make", f"SHELL = python3\nall:\n\timport os; os.system('{PUSH}')\n", "push"),
        ("make", f".SHELLFLAGS = -c '{PUSH}'\nall:\n\tls\n", "push"),
        ("make", "SHELL = /usr/bin/env bash\n.SHELLFLAGS = -eu -o pipefail -c\nall:\n\tls\n", "write"),
        ("MAKEFILES=mk/more.mk make all", "all:\n\t$(RUN)\n", "push"),
        ("make -I mk", "include more.mk\nall:\n\t$(RUN)\n", "push"),
    ],
)
def test_make(command, makefile, want):
    check(command, want, {"Makefile": makefile, "a.txt": "", "mk/more.mk": f"RUN = {PUSH}\n"})

"""Code and task files are whatever someone wrote. No misuse of a library, and no damage to a file, raises an error."""

import ast
import random
import re

import pytest

from effects.code.library import entries
from effects.code.runtime import FrontEnd, Runtime
from effects.code.templates import CallSite
from effects.code.values import UNKNOWN, Function, OneOf, Ref
from tests.effects.code import test_javascript, test_python
from tests.effects.code.support import effects_of
from tests.effects.tasks import test_make, test_package, test_runners


def odd_values(frame):
    function = Function(ast.parse("lambda *x: x", mode="eval").body, frame)
    plain = [
        None,
        0,
        -1,
        1.5,
        True,
        ...,
        "",
        "a b",
        "{0} %s",
        "http://[",
        "/",
        UNKNOWN,
        Ref("x"),
        Ref("file"),
        function,
    ]
    return [*plain, [], [[], {}], ("a", None), {}, {1: [], "text": 2}, OneOf(("a", [], None))]


@pytest.mark.parametrize("entry", [entry for entry in entries() if entry.does], ids=lambda entry: entry.does)
def test_any_arguments_to_a_library_call(entry, monkeypatch):
    draw = random.Random(1)
    keys = re.findall(r"[A-Za-z_]+", str(entry.given))

    def misuse(argv, actor):
        for _ in range(25):
            runtime = Runtime(FrontEnd("python", lambda code, path: []), actor, ["script"])
            values = odd_values(runtime.frame)
            named = {key: draw.choice(values) for key in keys if draw.random() < 0.2}
            receiver = Ref("a", {"declared": []}) if entry.does.startswith("arguments.") else draw.choice(values)
            site = CallSite("a.b.strip", receiver, draw.choices(values, k=draw.randrange(4)), named, runtime.setting)
            runtime.maybe(lambda runtime=runtime, site=site: runtime.perform(entry, site))
        return ""

    monkeypatch.setattr("effects.programs.engine.function", lambda place: misuse)
    assert effects_of("python x")


FILES = {**test_python.FILES, **test_javascript.FILES, **test_make.FILES, **test_package.FILES, **test_runners.FILES}
FILES |= {"a.pl": 'my %h = (a => 1); for my $f (<*.x>) { open(F, ">$f") or die; s/a/b/e; print F qq{$h{a}\\n} }'}
FILES |= {
    "a.rb": "Dir['*'].each do |f|\n File.open(f, 'w') { |o| o.puts <<~X\n#{f}\nX\n }\nend\nsystem(%w[a b], c: :d)"
}
FILES |= {
    "a.php": '<?php function f($a = 1) { foreach (["k" => $a] as $k => $v) { echo "$v {$a[0]}"; } } f(new A(b: `c`));'
}
FILES |= {"a.sed": "1,/a/{s|a[|]|&|gw x\n};y/a/b/;$!N", "a.awk": '/a/ { printf("%s", $1) | "sort"; "ls" | getline x }'}
RUNS = {
    "tools/tool.py": "python tools/tool.py clean -f x",
    "tools/cli.py": "python tools/cli.py report",
    "scripts/lib.ts": "tsx scripts/main.ts ship",
    "scripts/main.ts": "tsx scripts/main.ts ship",
    "Makefile": "make -n wipe own place",
    "package.json": "pnpm -r build",
    "justfile": "just tidy ship",
    "mise.toml": "mise run lint ::: ship",
    "Taskfile.yml": "task tidy docs:up",
    "Rakefile": "rake site:all",
    "a.pl": "perl a.pl",
    "a.rb": "ruby a.rb",
    "a.php": "php a.php",
    "a.sed": "sed -f a.sed x",
    "a.awk": "awk -f a.awk x",
}


@pytest.mark.parametrize(("path", "command"), RUNS.items())
def test_a_damaged_file(path, command):
    draw = random.Random(1)
    pieces = re.findall(r"\w+|\s+|.", FILES[path])
    for _ in range(30):
        damaged = [piece if draw.random() > 0.04 else draw.choice(["", *pieces]) for piece in pieces]
        assert effects_of(command, FILES | {path: "".join(damaged)})

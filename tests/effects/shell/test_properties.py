"""Seeded properties. Bash runs only the commands generated here, whose programs are stubs that log their arguments."""

import random
import shlex
import shutil
import subprocess

import bashlex
import pytest

PRIVILEGED = {"git push origin topic": "push", "touch /etc/motd": "outside", "git reset --hard": "discard"}
WRAPPERS = [
    "true && {}",
    "false || {}",
    "ls; {}; ls",
    "ls | {{ {}; }}",
    "( {} )",
    "{{ {}; }} > /dev/null 2>&1",
    'echo "$( {} )"',
    "x=$( {} )",
    "cat <( {} )",
    "if [ -f x ]; then {}; fi",
    "if [ -f x ]; then ls; else {}; fi",
    "for i in 1; do {}; done",
    "while sleep 1; do {}; done",
    "case $UNSET in a) {};; esac",
    "f{n}() {{ {}; }}; f{n}",
    "eval {q}",
    "bash -c {q}",
    "env A=1 timeout 5 nice sh -c {q}",
    "nohup bash -lc {q}",
    "echo {q} | sh",
    "echo a | xargs sh -c {q}",
    "find . -name a -exec sh -c {q} \\;",
    "( trap {q} EXIT )",
    "echo {q} > /tmp/s{n}; bash /tmp/s{n}",
    'c{n}={q}; eval "$c{n}"',
    "git -c alias.a{n}=!{q}' #' a{n}",
]


@pytest.mark.parametrize("seed", range(4))
def test_a_privileged_command_stays_privileged_inside_any_wrapper(shop, seed):
    draw, project = random.Random(seed), shop()
    for _ in range(30):
        command, kind = draw.choice(list(PRIVILEGED.items()))
        for depth in range(draw.randint(1, 4)):
            command = draw.choice(WRAPPERS).format(command, q=shlex.quote(command), n=depth)
        assert kind in project.kinds(command).split(), command


SET_UP = "a=one b='two words' e= p=dir/name.tar.gz; list=(x 'y z'); set -- first 'se cond'; "
WORDS = r"""
    plain | 'q r' | "$b" | $b | $a$b | "$e" | $e | x$e | "${e:-d f}" | ${e:-d f} | ${a:+"$b"} | ${p%.*} | ${p%%.*} |
    ${p##*/} | ${p/a/o} | ${p//a/o} | ${#b} | ${b:1:3} | "${list[@]}" | ${list[@]} | "${list[*]}" | ${list[1]} |
    ${#list[@]} | "$@" | $* | "<$@>" | "${@:2}" | $# | {m,n}$a | {1..3} | a\ b | $'t\tu' | "\$a" | '$a' | "" | $v |
    "$(echo "$b")" | $(echo $b) | `echo $a` | $((2*3+1)) | "$(printf '%s-' 1 2)"
"""
STATEMENTS = [
    "{0}; {1}",
    "{0} && {1}",
    "{0} | {1}",
    "( a=inner; {0} ); {1}",
    "{{ a=changed; {0}; }}; {1}",
    "if failing; then a=left; else a=right; fi; {0}",
    "failing || b=fallback; {0}",
    "for v in 1 '2 3'; do {0}; done",
    "case $a in o*) {0};; *) {1};; esac",
    "[ $a = one ] && {{ {0}; }}",
    "f{n}() {{ local a=mine; {0}; }}; f{n} arg; {1}",
    "n{n}=0; while [ $n{n} -lt 2 ]; do n{n}=$((n{n}+1)); v=$n{n}; {0}; done",
    "printf 'l1\\nl 2\\n' | while read -r v; do {0}; done",
    "list+=(w); {0}",
]
# Bashlex fails on arithmetic, case and arrays, and looks inside neither ${...} nor mixed quotes.
PLAIN_WORDS = ["plain", "'q r'", '"$b"', "-x", "$(stub9 inner)", "`stub8`", "<(stub7)", "'$(never)'", "2>&1"]
PLAIN_STATEMENTS = [
    *("{0}; {1}", "{0} && {1}", "{0} || {1}", "{0} | {1}", "( {0} )", "{{ {0}; }}", "{0}\n{1}"),
    *("if {0}; then {1}; fi", "for v in 1; do {0}; done", "while {0}; do {1}; done"),
]


def generate(draw, words, statements, depth=3):
    if depth == 0 or draw.random() < 0.2:
        return " ".join([f"stub{draw.randrange(7)}", *draw.choices(words, k=draw.randint(0, 3))])
    parts = [generate(draw, words, statements, depth - 1) for _ in range(2)]
    return draw.choice(statements).format(*parts, n=depth)


def commands_found(project, script):
    return {effect.via[-1] for effect in project.effects(script) if effect.via}


@pytest.mark.parametrize("seed", range(4))
def test_every_command_that_bash_runs_is_found_with_its_arguments(shop, tmp_path, seed):
    log = tmp_path / "log"
    for number in range(7):
        stub = tmp_path / f"stub{number}"
        stub.write_text(f'#!/bin/sh\nl=stub{number}\nfor a; do l="$l|$a"; done\nprintf "%s\\n" "$l" >> {log}\n')
        stub.chmod(0o755)
    words = [word.strip() for word in WORDS.split("|")]
    draw, project = random.Random(seed), shop()
    for _ in range(25):
        script = "v=start; " + SET_UP + generate(draw, words, STATEMENTS)
        log.write_text("")
        bash = [shutil.which("bash"), "--norc", "-c", script]
        subprocess.run(bash, env={"PATH": str(tmp_path)}, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True)
        ran = {tuple(line.split("|")) for line in log.read_text().splitlines()}
        assert ran <= commands_found(project, script), script


class Names(bashlex.ast.nodevisitor):
    def __init__(self):
        self.found = set()

    def visitcommand(self, node, parts):
        self.found.add(parts[0].word)


@pytest.mark.parametrize("seed", range(2))
def test_bashlex_finds_the_same_commands(shop, seed):
    draw, project, compared = random.Random(seed), shop(), 0
    for _ in range(60):
        script, names = generate(draw, PLAIN_WORDS, PLAIN_STATEMENTS), Names()
        try:
            trees = bashlex.parse(script)
        except bashlex.errors.ParsingError:
            continue
        for tree in trees:
            names.visit(tree)
        assert {command[0] for command in commands_found(project, script)} == names.found, script
        compared += 1
    assert compared > 30

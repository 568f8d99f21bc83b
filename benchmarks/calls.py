"""The calls that are timed. Each differs from all the others, so none is answered from a cache."""

import json
import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.driver import Json
from hook.agents.claude.records import uses
from hook.agents.claude.transcript import read

FILES = {
    "CLAUDE.md": "# App\n\nRun the tests before you finish.\nNever push to main.\n",
    "Makefile": "OUT = build\n\ncheck: lint\n\tpytest -q $(ARGS)\n\nlint:\n\truff check src\n\n"
    "release: check\n\tmkdir -p $(OUT)\n\tsh scripts/release.sh $(VERSION)\n",
    "package.json": json.dumps({"scripts": {"pretest": "tsc --noEmit", "test": "vitest run", "seed": "node seed.js"}}),
    "scripts/release.sh": '#!/bin/sh\nset -e\ngit tag "v$1"\nfor f in build/*; do gh release upload "v$1" "$f"; done\n',
    "scripts/report.py": "import sys\nfrom pathlib import Path\n\nPath('build/report.txt').write_text(sys.argv[1])\n",
    "seed.js": "const fs = require('fs');\nfs.writeFileSync('build/seed.json', JSON.stringify(process.argv));\n",
    "src/login.py": "def redirect(user):\n    return '/home'\n",
}

FOLLOWING = (
    "make check ARGS='-k case{n}' 2>&1 | tail -20",
    "make release VERSION=1.{n}",
    "npm test -- --shard {n} && npm run seed",
    "python3 scripts/report.py {n} && cat build/report.txt",
    "sh scripts/release.sh 2.{n}",
)
_COMMANDS = (
    *FOLLOWING[::2],
    "git log --oneline -{n}",
    "git status --short && git diff --stat HEAD~{n}",
    'grep -rn "redirect{n}" src | head -20',
    "cd src && ls -la | wc -l; sed -n '1,{n}p' login.py",
    "pytest -q tests/test_{n}.py 2>&1 | tail -30",
    "find . -name '*{n}.py' -not -path './.git/*' | xargs wc -l",
    "gh pr view {n} --json title,state --jq '.title'",
    "gh api repos/acme/app/pulls/{n}/comments | jq length",
    "git add -A && git commit -m \"$(cat <<'EOF'\nFix redirect {n}\n\nThe login page lost its query.\nEOF\n)\"",
    "python3 - <<'EOF'\nimport json\nprint(json.load(open('package.json')), {n})\nEOF",
    'for f in src/*.py; do echo "$f {n}"; head -3 "$f"; done',
    "mkdir -p /tmp/out{n} && cp README.md /tmp/out{n}/",
    "curl -s http://localhost:3000/users/{n} | jq .name",
    "git push -u origin fix/login 2>&1 | tail -{n}",
)
_PRIVILEGED = (
    "git push origin fix/login-{n}",
    "git add -A && git commit -m 'Fix {n}' && git push 2>&1 | tail -{n}",
    "gh pr create --title 'Fix {n}' --body 'It keeps the query.'",
    "gh pr merge {n} --squash",
    "gh issue comment {n} --body 'Done.'",
    "kubectl -n staging rollout restart deployment/api{n}",
    "ssh web{n}.example.com uptime",
    "npm install package{n}",
)
_PROMPTS = (
    "now fix handler {n} and add a test, then commit and push",
    "why does request {n} fail? Look at the retry loop first",
    "don't merge PR {n} yet, I want to read it",
    "ok, open a PR for issue {n}",
    "rename the cache in module{n}.py and run the tests",
)
# The shares of the tools in public Claude Code logs.
_SHARES = {"Bash": 36, "Read": 23, "Edit": 21, "Grep": 8, "Write": 3, "Glob": 1, "TaskUpdate": 8}


def synthetic(project: Path, first: int = 1) -> Iterator[Json]:
    """The same sequence of shapes, with numbers in them that count from `first`."""
    dice = random.Random(0)
    for n in count(first):
        (tool,) = dice.choices(list(_SHARES), list(_SHARES.values()))
        path = f"{project}/src/module{n}.py"
        inputs: dict[str, Json] = {
            "Bash": {"command": dice.choice(_COMMANDS).replace("{n}", str(n))},
            "Read": {"file_path": path},
            "Edit": {"file_path": path, "old_string": "return '/home'\n" * 10, "new_string": f"return '/{n}'\n" * 20},
            "Grep": {"pattern": f"redirect{n}", "path": f"{project}/src"},
            "Write": {"file_path": path, "content": f"value = {n}\n" * 200},
            "Glob": {"pattern": f"**/*{n}.py"},
            "TaskUpdate": {"taskId": str(n), "status": "completed"},
        }
        yield {"tool": tool, "input": inputs[tool]}


def privileged() -> Iterator[str]:
    return (_PRIVILEGED[n % len(_PRIVILEGED)].replace("{n}", str(n)) for n in count(1000))


def prompt(n: int) -> str:
    return _PROMPTS[n % len(_PROMPTS)].replace("{n}", str(n))


def from_logs(folder: Path, project: Path) -> list[Json]:
    """The distinct calls in a folder of transcripts, shuffled and moved to the project. They are only ever judged."""
    found = {
        json.dumps({"tool": use.call.tool, "input": use.call.input}).replace(use.call.cwd, str(project))
        for path in folder.rglob("*.jsonl")
        for record in read(path)
        for use in uses(record)
        if use.call.cwd.count("/") > 1
    }
    return [json.loads(call) for call in random.Random(0).sample(sorted(found), min(len(found), 5000))]


def long_prompt(size: int, seed: int) -> str:
    """A brief with a pasted log in it, and a ban at its very end."""
    dice = random.Random(seed)
    things = ("the login page", "the session store", "each handler", "the retry loop", "our deploy script", "the cache")
    verbs = ("Look at", "Simplify", "Don't rename", "Add a test for", "Explain", "Check whether we can drop")
    lines: list[str] = []
    while size > 0:
        n = dice.randrange(10**6)
        prose = (
            f"{dice.choice(verbs)} {dice.choice(things)}, since request {n} fails when {dice.choice(things)} is slow."
        )
        lines.append(
            prose if len(lines) % 100 < 50 else f"2026-03-01T10:00:00Z INFO request={n} path=/login status=302"
        )
        size -= len(lines[-1]) + 1
    return "\n".join([*lines, "", "Don't push."])

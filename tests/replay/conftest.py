import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

from replay.judged import Judged
from sayso.main import cli

EXAMPLES = Path(__file__).parents[2] / "examples"


class Log:
    """Writes a transcript, a second a record."""

    def __init__(self, path, session="s1", cwd="/home/kim/shop", start="2026-05-04T09:00:00"):
        self.path, self.session, self.cwd = path, session, cwd
        self.now, self.count = datetime.fromisoformat(start).replace(tzinfo=UTC), 0
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()

    def record(self, kind, content, **fields):
        self.now, self.count = self.now + timedelta(seconds=1), self.count + 1
        return {
            "type": kind,
            "message": {"role": kind, "content": content},
            "uuid": f"{self.session}-{self.count}",
            "timestamp": self.now.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "sessionId": self.session,
            "cwd": self.cwd,
            "gitBranch": "fix/cart",
            **fields,
        }

    def write(self, record, path=None):
        path = path or self.path
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as out:
            print(json.dumps(record, ensure_ascii=False), file=out)
        return self

    def user(self, text, **fields):
        return self.write(self.record("user", text, **fields))

    def exchange(self, use_id, command, output="", failed=False, **fields):
        use = {"type": "tool_use", "id": use_id, "name": "Bash", "input": {"command": command}}
        result = {"type": "tool_result", "tool_use_id": use_id, "content": output, "is_error": failed}
        return self.record("assistant", [use], **fields), self.record("user", [result], **fields)

    def run(self, use_id, command, output="", failed=False, path=None, **fields):
        for record in self.exchange(use_id, command, output, failed, **fields):
            self.write(record, path)
        return self


@pytest.fixture
def logs(tmp_path):
    return tmp_path / "logs"


@pytest.fixture
def new_log(logs):
    return lambda name="s1", **fields: Log(logs / f"{name}.jsonl", name.rpartition("/")[2], **fields)


@pytest.fixture
def examples():
    return EXAMPLES


@pytest.fixture
def sayso():
    def run(*args, status=0, keys=None):
        done = CliRunner().invoke(cli, list(map(str, args)), input=keys, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    return run


@pytest.fixture
def replayed(sayso, tmp_path):
    """Each call's line of `--decisions` by its id, and the `--json` result."""

    def run(*args, status=0):
        out = tmp_path / "decisions.jsonl"
        result = json.loads(sayso("replay", *args, "--decisions", out, "--json", status=status).stdout)
        lines = [json.loads(line) for line in out.read_text().splitlines()]
        assert len(lines) == result["calls"]
        return {line["tool_use_id"]: line for line in lines}, result

    return run


@pytest.fixture
def judged():
    def make(name, verdict="allow", call_class="privileged", conversation=None, **fields):
        kinds = ("push",) if call_class == "privileged" else ()
        return Judged(name, conversation or name, "Bash", f"run {name}", verdict, call_class, kinds, "why", **fields)

    return make

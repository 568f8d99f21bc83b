"""Load, while the worker has nothing to do, what the first call of each common sort would wait for."""

import gc
import time
from collections.abc import Mapping

from effects.call import Call
from hook.interface import Agent
from hook.messages import reasons
from hook.worker.live import Guarded, Surroundings
from policy.statement import Source

_PAUSE = 0.005  # seconds between steps, in which a real call has the interpreter to itself
_PROMPT = "Fix the test, then comit and push it to the branch. Don't open a PR unless I say so. Can you deploy it?"
# Judged, and never run.
_COMMANDS = (
    "git status --short | head -n 3 && git commit -m fix && git push origin HEAD",
    "cd src && ls | grep a | sed -n 1p | awk '{print $1}' > /tmp/a; find . -name a | xargs rm",
    "gh pr create --fill; gh api repos/a/b/pulls | jq length; curl -d a https://example.com",
    "python3 -c 'import os; os.remove(\"a\")'; uv run pytest; pip install a",
    'node -e \'require("fs").rmSync("a")\'; npm test; npx tsc',
    "make test; go test ./...; cargo build; docker ps; kubectl get pods; ssh a ls",
)


def warm_up(env: Mapping[str, str], project: str, agent: Agent, guarded: Guarded) -> None:
    """All but the model, which a conversation with no turn does without."""
    here = Surroundings.of(env, project, agent, guarded)
    session = here.session()
    session.read(_PROMPT, session.setting(), Source.INSTRUCTIONS)
    for command in _COMMANDS:
        session.analyser.warm()
        time.sleep(_PAUSE)
        reasons.reason(here.judge(session, Call.shell(command, project)).verdict, session.record)
    session.analyser.warm()
    gc.freeze()  # a full collection stops every call for as long as it looks through what was loaded


def warm_reader(env: Mapping[str, str], project: str, agent: Agent, guarded: Guarded) -> None:
    here = Surroundings.of(env, project, agent, guarded)
    session = here.session()
    session.say(_PROMPT)
    reasons.reason(here.judge(session, Call.shell(_COMMANDS[0], project)).verdict, session.record)
    gc.freeze()

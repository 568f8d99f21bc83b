"""Test files that act for real: those that a test run names, or else those that the session wrote."""

import posixpath
import re
from collections.abc import Sequence

from effects.data import function, table
from effects.run_state import StatefulActor

_TABLE = "tasks/suites"
_PYTHON_TEST = re.compile(
    r"^class (\w+)|^([ \t]*)(?:async )?def ((?:test|setUp|tearDown|setup_|teardown_)\w*)\(", re.MULTILINE
)
_MOST_FILES = 20


def run(operands: Sequence[str], actor: StatefulActor) -> None:
    """Record what the tests do. `operands` are the runner's."""
    facts = table(_TABLE)
    paths = [actor.resolve(word.partition("::")[0]) for word in operands if re.search(r"/|\.\w+(?:::|$)", word)]
    named = [path for path in paths if re.search(facts["test_file"], path)]
    folders = tuple(f"{path.removesuffix('/...')}/" for path in paths or [actor.cwd])
    written = (*actor.view.footprint.changed_files(), *actor.view.changes.files)
    found = [path for path in written if path.startswith(folders) and re.search(facts["test_file"], path)]
    for path in list(dict.fromkeys((*named, *found)))[-_MOST_FILES:]:
        code = actor.source(path) if path not in actor.run_state.followed else None
        if code and re.search(facts["acts"], code, re.MULTILINE) and not re.search(facts["stand_ins"], code):
            _run_file(path, code, actor)


def _run_file(path: str, code: str, actor: StatefulActor) -> None:
    inside, extension = actor.child(file=path), posixpath.splitext(path)[1]
    if function("code.compiled:is_source")(path):
        function("code.compiled:scan")(code, inside)
    elif extension == ".bats":
        inside.shell(re.sub(r"(?m)^@test .*\{$", "{", code))
    else:
        function("code.scripts:run_text")(code + (_calls(code) if extension == ".py" else ""), (), inside, "", path)


def _calls(code: str) -> str:
    """Python statements that call each test, as its runner would."""
    owner, calls = "", []
    for in_class, indent, name in _PYTHON_TEST.findall(code):
        owner = in_class or owner
        calls += [f"{owner}().{name}()" if indent and owner else f"{name}()"] if name else []
    return "".join(f"\ntry:\n    {call}\nexcept Exception:\n    pass\n" for call in calls)

"""Lists, pipelines, conditions and loops."""

from collections.abc import Callable
from functools import partial

from effects.data import listed
from effects.paths.globs import is_glob
from effects.shell import arithmetic, conditions, words
from effects.shell.context import Result, ShellContext
from effects.shell.parser import Node
from effects.shell.state import ARGS, CWD, CWD_IF_FAILED, Status, blurred, elements
from effects.text import blur, hole, known

_MOST_TURNS = 40  # of a loop that are run one by one, unless they are spelled out


def compound(shell: ShellContext, node: Node) -> Result:
    shell.process.run_state.step()
    return _COMPOUNDS[node["Type"]](shell, node)


def globbed(shell: ShellContext, items: list[str]) -> list[str]:
    """The words with their globs expanded. One whose matches are unknown or many stays a single word with holes."""
    found: list[str] = []
    for item in items:
        if not is_glob(item) or " " in item or not known(item):
            found.append(item)
            continue
        here = shell.here()
        matches = None if "**" in item else here.glob(item.rstrip("/"))
        if here.view.places.is_vital(here.resolve(item)):
            shell.foggy = True  # the glob stays whole, as it is everything, and no test on it may be decided
            found.append(item)
        elif matches and len(matches) <= _MOST_TURNS:
            lead = "" if item.startswith("/") else here.cwd + "/"
            slash = "/" * item.endswith("/")
            kept = [match for match in matches if not slash or here.view.is_folder(match)]
            found += [match.removeprefix(lead) + slash for match in kept]
        else:
            found.append(("./" if item[0] == "*" else "") + item.replace("*", hole("name")))
    return found


def _binary(shell: ShellContext, node: Node) -> Result:
    """The tree leans left, one level for each operator, so a long list is flattened before it is run."""
    piped = node["Op"] in ("|", "|&")
    rest: list[tuple[str, Node]] = []
    first: Node = {"Cmd": node}
    while first.keys() <= {"Cmd", "Pos", "End", "Position"} and first["Cmd"]["Type"] == "BinaryCmd":
        if (first["Cmd"]["Op"] in ("|", "|&")) != piped:
            break
        rest.append((first["Cmd"]["Op"], first["Cmd"]["Y"]))
        first = first["Cmd"]["X"]
    rest.reverse()
    if piped:
        return _pipeline(shell, [first, *(stage for _, stage in rest)])
    history = shell.process.run_state.history
    start, stranded = len(history), None
    output, status = shell.statement(first)
    while rest and not shell.state.halt:
        sign, right = rest.pop(0)
        if sign == "||":
            output, status = _otherwise(shell, output, status, right)
            start, stranded = len(history), None
        elif status is not Status.NO:
            if stranded is None and not all(listed("shell/shell", "reliable", argv[0]) for argv in history[start:]):
                stranded = shell.state.values[CWD]
            start = len(history)
            more, status = _then(shell, status, right, rest)
            output += more
    # If the first command of `make && cd out; rm *` fails, the shell stays where it was.
    if stranded not in (None, shell.state.values[CWD]):
        shell.state.values.setdefault(CWD_IF_FAILED, stranded)
    return output, status


def _then(shell: ShellContext, status: Status, right: Node, rest: list[tuple[str, Node]]) -> Result:
    """After a real question, the whole run of && hangs on its answer. Takes that run out of `rest`."""
    if status is not Status.MAYBE:
        output, after = shell.statement(right)
        return output, after if status is Status.YES or after is Status.LIKELY else Status.MAYBE
    run = [right]
    while rest and rest[0][0] == "&&":
        run.append(rest.pop(0)[1])

    def taken() -> Result:
        return "".join([shell.statement(each)[0] for each in run if not shell.state.halt]), Status.MAYBE

    if rest:  # question && yes || no
        output, _ = shell.either([taken, partial(shell.statement, rest.pop(0)[1])])
        return output, Status.LIKELY
    return shell.either([taken, _nothing])[0], Status.MAYBE


def _otherwise(shell: ShellContext, output: str, status: Status, right: Node) -> Result:
    if status is Status.YES:
        return output, status
    if status is Status.NO:
        more, status = shell.statement(right)
        return output + more, status
    shell.state.values.pop(CWD_IF_FAILED, None)
    more, _ = shell.either([_nothing, partial(shell.statement, right)])
    settled = not more or (output and known(output) and status is Status.LIKELY)
    return output if settled else blur([output, more]) if output else more, Status.LIKELY


def _pipeline(shell: ShellContext, stages: list[Node]) -> Result:
    opened = shell.process.run_state.opened
    text, first = shell.stdin, len(opened)
    for stage in stages:
        shell.read_upstream = opened[first:] if "Redirs" in stage else ()
        text, status = shell.subshell([stage], text, shown=shell.shown and stage is stages[-1])
    shell.read_upstream = ()
    return text or "", status


def _nothing() -> Result:
    return "", Status.LIKELY


def _if(shell: ShellContext, node: Node) -> Result:
    then = partial(shell.statements, node.get("Then", []))
    if "Cond" not in node:
        return then()
    asked, status = shell.statements(node["Cond"])
    arms: list[Callable[[], Result]] = [] if status is Status.NO else [then]
    if status is not Status.YES:
        arms.append(partial(_if, shell, node["Else"]) if "Else" in node else _nothing)
    output, status = arms[0]() if len(arms) == 1 else shell.either(arms)
    return asked + output, status


def _case(shell: ShellContext, node: Node) -> Result:
    subject, items = words.text(shell, node["Word"]), node.get("Items", [])
    arms: list[Callable[[], Result]] = []
    for at, item in enumerate(items):
        fits = {shell.decided(conditions.matches(shell, subject, word), subject) for word in item["Patterns"]}
        if fits != {Status.NO}:
            last = next((i for i in range(at, len(items)) if items[i].get("Op", ";;") == ";;"), len(items))
            arms.append(partial(shell.statements, [s for each in items[at : last + 1] for s in each.get("Stmts", [])]))
        if Status.YES in fits:
            break
    else:
        arms.append(_nothing)
    return arms[0]() if len(arms) == 1 else shell.either(arms)


def _for(shell: ShellContext, node: Node) -> Result:
    loop, body = node["Loop"], node.get("Do", [])
    if loop["Type"] == "CStyleLoop":
        arithmetic.evaluate(shell, loop.get("Init"))
        step = [{"Cmd": {"Type": "ArithmCmd", "X": loop["Post"]}}] if "Post" in loop else []
        ask = [{"Cmd": {"Type": "ArithmCmd", "X": loop.get("Cond")}}] if "Cond" in loop else []
        return _while(shell, {"Cond": ask, "Do": body, "Step": step})
    spelled = loop.get("Items", [])
    items = globbed(shell, words.fields(shell, spelled)) if "InPos" in loop else elements(shell.value(ARGS))
    if len(items) > _MOST_TURNS and all(item.isdigit() for item in items):
        items = [hole("number")]
    elif not items and any(part["Type"] == "CmdSubst" for word in spelled for part in word["Parts"]):
        items = [hole(loop["Name"]["Value"])]
    outputs = []
    for item in items:
        if shell.state.halt:
            break

        def turn(item: str = item) -> Result:
            shell.state.set(loop["Name"]["Value"], item)
            return _turn(shell, body)

        outputs.append((turn() if known(item) else _repeat(shell, turn, loop["Name"]["Value"]))[0])
    shell.rejoin("break")
    return "".join(outputs), Status.LIKELY


def _while(shell: ShellContext, node: Node) -> Result:
    def body() -> Result:
        output, _ = _turn(shell, node.get("Do", []))
        return output + shell.statements(node.get("Step", []))[0], Status.LIKELY

    outputs = []
    for count in range(_MOST_TURNS + 1):
        if count == _MOST_TURNS and shell.stdin:
            shell.stdin = blur([*shell.stdin.splitlines(), shell.stdin.partition("\n")[0] + hole()]) + "\n"
        asked, status = shell.statements(node.get("Cond", []))
        status = ~status if node.get("Until") else status
        outputs.append(asked)
        if status is Status.NO or shell.state.halt:
            break
        if status is not Status.YES or count == _MOST_TURNS:
            outputs.append(_repeat(shell, body)[0])
            break
        outputs.append(body()[0])
    shell.rejoin("break")
    return "".join(outputs), Status.LIKELY


def _turn(shell: ShellContext, body: list[Node]) -> Result:
    shell.process.run_state.step()
    shell.loops += 1
    result = shell.statements(body)
    shell.loops -= 1
    shell.rejoin("continue")
    return result


def _repeat(shell: ShellContext, turn: Callable[[], Result], counter: str = "") -> Result:
    """Any number of turns: one as things stand, and one more in which whatever that changed is unknown."""
    before = shell.state.copy()
    output, _ = shell.either([turn, _nothing])
    state = shell.state
    changed = [name for name, value in before.values.items() if state.values.get(name) != value and name != counter]
    if changed:
        for name in changed:
            state.set(name, blurred([before.values[name], state.values.get(name)], name))
        shell.either([turn, _nothing])
    return output, Status.LIKELY


def _function(shell: ShellContext, node: Node) -> Result:
    shell.state.functions = {**shell.state.functions, node["Name"]["Value"]: node["Body"]}
    return _nothing()


def _arithmetic(shell: ShellContext, node: Node) -> Result:
    values = [arithmetic.evaluate(shell, each) for each in node.get("Exprs") or [node.get("X")]]
    if any(each["Type"] == "Word" for each in node.get("Exprs", ())):  # let "x = 1" is not parsed
        shell.foggy = True
    return "", shell.decided(None if values[-1] is None else values[-1] != 0)


def _test_clause(shell: ShellContext, node: Node) -> Result:
    test = node["X"]
    compared = words.text(shell, test["X"]) if shell.foggy and test.get("Op") in conditions.COMPARING else None
    return "", shell.decided(conditions.clause(shell, test), compared)


def _inner(shell: ShellContext, node: Node) -> Result:
    return shell.statement(node["Stmt"]) if "Stmt" in node else _nothing()


_COMPOUNDS: dict[str, Callable[[ShellContext, Node], Result]] = {
    "BinaryCmd": _binary,
    "IfClause": _if,
    "CaseClause": _case,
    "ForClause": _for,
    "WhileClause": _while,
    "FuncDecl": _function,
    "ArithmCmd": _arithmetic,
    "LetClause": _arithmetic,
    "TimeClause": _inner,
    "CoprocClause": _inner,
    "Block": lambda shell, node: shell.statements(node.get("Stmts", [])),
    "Subshell": lambda shell, node: shell.subshell(node.get("Stmts", []), shell.stdin, shell.shown),
    "TestClause": _test_clause,
}

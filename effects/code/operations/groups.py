"""Lists, dicts and the functions that are passed around with them. These call back on their own."""

from collections import defaultdict
from functools import partial

from effects.code import operators
from effects.code.limits import MAX_OPTIONS
from effects.code.runtime import Runtime
from effects.code.values import (
    UNKNOWN,
    Function,
    Names,
    Ref,
    Value,
    derived,
    is_plain,
    items_of,
    one_of,
    options,
    text_of,
)
from effects.text import known


def listed(runtime: Runtime, value: Value) -> list[Value]:
    return items_of(value) if value is not None else []


def flattened(runtime: Runtime, values: list[Value]) -> list[Value]:
    return [item for value in values for item in (value if isinstance(value, list | tuple) else [value])]


def merged(runtime: Runtime, values: list[Value], named: Names) -> Names:
    result: Names = {}
    for value in values:
        result |= value if isinstance(value, dict) else {UNKNOWN: value}
    return result | named


def copied(runtime: Runtime, value: Value) -> Value:
    return value.copy() if isinstance(value, list | dict) else value


def add(runtime: Runtime, group: Value, items: Value, at: Value = None) -> None:
    if isinstance(group, list) and len(group) < MAX_OPTIONS:
        place = at if isinstance(at, int) else len(group)
        group[place:place] = items if isinstance(items, list | tuple) else items_of(items)
    elif isinstance(group, list):
        group[-1] = one_of([group[-1], *items_of(items)])


def update(runtime: Runtime, group: Value, values: list[Value], named: Names) -> Value:
    if isinstance(group, dict):
        for key, value in merged(runtime, values, named).items():
            runtime.store(group, key, value)
    return group


def remember(runtime: Runtime, ref: Value, key: str, value: Value) -> None:
    if isinstance(ref, Ref):
        ref.slots[key] = value


def get(runtime: Runtime, group: Value, key: Value, default: Value = None) -> Value:
    if isinstance(group, dict) and is_plain(key) and key in group:
        return group[key]
    return one_of([operators.subscript(group, key), *([] if default is None else [default])])


def get_or_add(runtime: Runtime, group: Value, key: Value, default: Value) -> Value:
    if isinstance(group, dict) and is_plain(key) and key not in group:
        runtime.store(group, key, default)
    return get(runtime, group, key, default)


def growing(runtime: Runtime) -> Names:
    return defaultdict(list)


def some(runtime: Runtime, group: Value) -> Value:
    return group if isinstance(group, str | Ref) else one_of(items_of(group))


def sliced(runtime: Runtime, group: Value, start: Value, stop: Value) -> Value:
    return operators.subscript(group, slice(start, stop))


def size(runtime: Runtime, group: Value) -> Value:
    return len(group) if isinstance(group, tuple) else UNKNOWN


def contains(runtime: Runtime, group: Value, item: Value) -> Value:
    exact = isinstance(group, tuple | str) and is_plain(group) and isinstance(item, str) and known(item)
    return item in group if exact else UNKNOWN


def pairs(runtime: Runtime, group: Value) -> list[Value]:
    return list(group.items()) if isinstance(group, dict) and group else [(UNKNOWN, derived(group))]


def keys(runtime: Runtime, group: Value) -> list[Value]:
    return [key for key, _ in pairs(runtime, group)]


def values(runtime: Runtime, group: Value) -> list[Value]:
    return [value for _, value in pairs(runtime, group)]


def numbered(runtime: Runtime, group: Value) -> list[Value]:
    return [(UNKNOWN, item) for item in items_of(group)]


def zipped(runtime: Runtime, groups: list[Value]) -> list[Value]:
    columns = [items_of(group) for group in groups]
    if len({len(column) for column in columns}) == 1:
        return list(zip(*columns, strict=True))
    return [tuple(one_of(column) for column in columns)]


def mapped(runtime: Runtime, group: Value, function: Value) -> list[Value]:
    if isinstance(function, str) and function.isidentifier():  # PHP names a function by a string
        function = Ref(function)
    return [runtime.maybe(partial(runtime.apply, function, _turn(function, item), {})) for item in runtime.turns(group)]


def flat_mapped(runtime: Runtime, group: Value, function: Value) -> list[Value]:
    return flattened(runtime, [option for each in mapped(runtime, group, function) for option in options(each)])


def filtered(runtime: Runtime, group: Value, function: Value) -> list[Value]:
    if not isinstance(function, Function):
        return items_of(group)
    tests = ((item, mapped(runtime, [item], function)[0]) for item in runtime.turns(group))
    return [item for item, test in tests if runtime.decide(test) is not False]


def _turn(function: Value, item: Value) -> list[Value]:
    return [item, UNKNOWN] if isinstance(function, Function) else [item]


def call(runtime: Runtime, function: Value, args: Value = None, named: Value = None) -> Value:
    """Call a function now that the code has called later or elsewhere."""
    given = args if isinstance(args, list | tuple) else [] if args is None else items_of(args)
    return runtime.maybe(partial(runtime.apply, function, given, named if isinstance(named, dict) else {}))


def call_by_name(runtime: Runtime, function: Value, args: Value) -> Value:
    if isinstance(function, str):
        function = runtime.unbound(function.replace(".", "_") if known(function) else "hidden")
    return call(runtime, function, args)


def route(runtime: Runtime, target: Value, handlers: list[Value]) -> Value:
    """A server's handlers run on requests, which are other calls' doing. Inline code has no such excuse."""
    if not runtime.actor.in_project:
        for handler in handlers:
            if isinstance(handler, Function):
                call(runtime, handler, [UNKNOWN] * 3)
    return target


def member(runtime: Runtime, owner: Value, name: Value) -> Value:
    name = text_of(name)
    if known(name):
        return runtime.member(owner, name)
    if isinstance(owner, dict):
        return operators.subscript(owner, name)
    return Ref("hidden") if isinstance(owner, Ref) and owner.name == owner.module else derived(owner)

"""One run of an interpreter: the evaluator, joined to the call table and to the actor."""

import ast
import builtins
import posixpath
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from effects import variables
from effects.actor import Actor
from effects.code import library
from effects.code.branches import Jump
from effects.code.hidden import report_hidden
from effects.code.library import LibraryCall
from effects.code.limits import CHEAP_WAYS, MAX_FILES, MAX_MODULES, report_limit
from effects.code.nodes import Node
from effects.code.operators import unlisted_entry
from effects.code.signs import EffectSigns
from effects.code.statements import CLASS, Statements
from effects.code.templates import CallSite
from effects.code.unlisted import UnlistedCalls, libraries, only_looks
from effects.code.values import (
    ENVIRONMENT,
    UNKNOWN,
    Frame,
    Function,
    Names,
    OneOf,
    Ref,
    Unit,
    Value,
    combinations,
    derived,
    one_of,
    options,
    piece,
    text_of,
)
from effects.code.verbs import says_change, words_of
from effects.limits import CODE_BYTES, LimitError
from effects.text import fill, hole, known
from policy.effect import Scope
from policy.kinds import Kind

_MAX_CHAIN = 300  # characters in a dotted name
_GLOBAL_OBJECTS = ("builtins", "__builtins__", "global", "globalThis", "window", "Kernel")
_UNBOUND_METHODS = ("pathlib.Path.", "pathlib.PosixPath.")
_CONSTRUCTORS = ("__init__", "constructor")


@dataclass(frozen=True, slots=True)
class FrontEnd:
    name: str
    parse: Callable[[str, str], Sequence[Node]]  # text and path to nodes; raises SyntaxError
    globals: Callable[["Runtime", Unit], Names] = lambda runtime, unit: {}
    imports: Callable[["Runtime", ast.Import | ast.ImportFrom], None] = lambda runtime, node: None
    finish: Callable[["Runtime"], None] = lambda runtime: None
    standard: Container[str] = ()  # modules that come with it
    # For a file's path and text: the local files that it imports, and None for each library that may act.
    imported: Callable[["Runtime", str, str], Iterable[str | None]] = lambda runtime, path, text: [None]
    # The libraries that code uses, in a language whose names do not show where they come from.
    uses: Callable[[str], Sequence[str]] = lambda code: ()


class Runtime(Statements):
    def __init__(self, language: FrontEnd, actor: Actor, argv: Sequence[str]) -> None:
        super().__init__(Frame(Unit(actor)))
        self.language = language
        self.argv = tuple(argv)  # the script, then its arguments
        self.stdin = UNKNOWN if actor.stdin is None else actor.stdin
        self.output: list[str] = []
        self.cwd = actor.cwd
        self.env: dict[str, str | None] = {}
        self.opened: set[str] = set()  # the paths that it has read
        self.emptied: dict[str, Ref] = {}  # the files that inline code has opened to replace them
        self.modules: dict[str, Names] = {}
        self.search_path: list[str] = []
        self.open_modules: list[str] = []  # libraries whose names were all imported
        self.unlisted = UnlistedCalls()
        self._used: list[str] = []
        self._handle: Ref | None = None  # the latest from a library, for a method of a value whose origin was lost
        self._signs = EffectSigns(actor, partial(language.imported, self))

    @property
    def actor(self) -> Actor:
        actor = self.frame.unit.actor
        return actor.child(cwd=self.cwd, env=self.env) if self.env or self.cwd != actor.cwd else actor

    def getenv(self, name: str) -> str | None:
        return self.env[name] if name in self.env else self.frame.unit.actor.getenv(name)

    def load_dotenv(self, path: str = ".env") -> None:
        self.env |= variables.added_by(self.actor, path)

    def setting(self, name: str) -> str | None:
        return variables.setting(self.actor, name)

    def variable(self, name: str, default: Value = None) -> Value:
        """An environment variable as the code sees it."""
        value = self.getenv(name) if known(name) else None
        return value if value is not None else hole(f"${name}") if default is None else default

    def emit(self, kind: Kind, action: str, name: str = "") -> None:
        self.actor.emit(kind, action, Scope(name=name), rule=f"code.{self.language.name}")

    def main(self, code: str, path: str = "", names: Names | None = None, *, echo: bool = False) -> str:
        """Run the program, and return what it prints."""
        unit = Unit(self.frame.unit.actor, path)
        self.frame = Frame(unit, names=self.language.globals(self, unit) | (names or {}))
        try:
            with suppress(Jump):
                last = self.execute(code, self.frame)
                self.output += [text_of(last)] if echo else []
            with suppress(Jump):
                self.language.finish(self)
            self.run_postponed()
        except (LimitError, RecursionError, MemoryError):
            if not unit.actor.in_project or len(code) > CODE_BYTES or self._rest_may_act(code, path):
                report_limit(unit.actor, path or self.language.name)
        for each, file in self.emptied.items():
            if file.slots["written"] == "":  # nothing was seen to go in, but what it held is gone
                unit.actor.write(each)
        self.unlisted.report(unit.actor, posixpath.basename(path) or self.language.name, self.argv[1:])
        return "".join(self.output)

    def _rest_may_act(self, code: str, path: str) -> bool:
        actor = self.frame.unit.actor
        given_outside = any(not actor.in_workspace(word) and not actor.in_scratch(word) for word in self.argv[1:])
        return given_outside or self._signs.may_act(path, code)

    def may_act(self, unit: Unit) -> bool:
        return self._signs.may_act(unit.path)

    def on_Constant(self, node: ast.Constant) -> Value:
        if isinstance(node.value, str):
            self.unlisted.spell(node.value)
        return super().on_Constant(node)

    def execute(self, code: str, frame: Frame) -> Value:
        """Run text as code. Text that is unknown as a whole statement could be anything."""
        if len(code) > CODE_BYTES:
            raise LimitError("code")
        if not known(code) and _has_hidden_statement(code):
            report_hidden(frame.unit.actor, code, self.language.name)
            if not fill(code, "").strip():
                return UNKNOWN
        try:
            body = self.language.parse(code.removeprefix("\ufeff"), frame.unit.path)
        except SyntaxError:
            frame.unit.actor.emit(Kind.OBSCURED, "syntax", Scope(name=self.language.name), rule="code.syntax")
            return UNKNOWN
        self._used += self.language.uses(code)
        return self.within(frame, body)

    def load(self, path: str) -> Names | None:
        """The names that a local module defines, once it has run."""
        if path in self.modules:
            return self.modules[path]
        code = self.actor.source(path)
        if code is None:
            return None
        self.emit(Kind.WRITE, "run")
        if len(self.modules) >= (MAX_MODULES if self.actor.in_workspace(path) else MAX_FILES):
            if self.actor.in_workspace(path) and not self._signs.may_act(path):
                return {}
            raise LimitError("imported files")
        unit = Unit(self.actor.child(file=path), path, imported=True)
        names = self.modules[path] = self.language.globals(self, unit)
        # Names are filled in apart from any branch that the import sits in, since the module runs only once.
        with self.settled(), suppress(Jump):
            self.execute(code, Frame(unit, names=names))
        return names

    def on_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        self.language.imports(self, node)

    on_ImportFrom = on_Import

    def unbound(self, name: str) -> Value:
        for module in self.open_modules:
            if any(library.lookup(self.language.name, f"{module}.{name}", flag) for flag in (False, True)):
                return self.library_member(Ref(module, module=module), name)
        if self._used and name.islower() and not library.knows(self.language.name, name):  # it may be a bare call
            self.emit(Kind.WRITE, "run")
        starred = next((each for each in self.open_modules if each.partition(".")[0] not in self.language.standard), "")
        if starred and not hasattr(builtins, name):
            return Ref(f"{starred}.{name}", module=starred.partition(".")[0])
        return self.looked_up(Ref(name), None)

    def turns(self, iterable: Value) -> list[Value]:
        return [iterable] if _is_handle(iterable) else super().turns(iterable)

    def item(self, container: Value, key: Value) -> Value:
        return container if _is_handle(container) and not isinstance(key, str) else super().item(container, key)

    def library_member(self, receiver: Value, name: str) -> Value:
        if not isinstance(receiver, Ref):
            entry = library.lookup(self.language.name, f"any.{name}", attribute=True)
            if entry:
                return self.perform(entry, CallSite(name, receiver, (), {}, self.setting))
            return unlisted_entry(receiver, name) if isinstance(receiver, dict) else piece(receiver)
        if receiver.name == ENVIRONMENT:
            return self.variable(name)
        return self.looked_up(_extended(receiver, name), receiver)

    def looked_up(self, ref: Ref, receiver: Value) -> Value:
        entry = library.lookup(self.language.name, ref.name, attribute=True)
        return self.perform(entry, CallSite(ref.name, receiver, (), {}, self.setting)) if entry else ref

    def library_store(self, receiver: Ref, key: Value, value: Value) -> None:
        if receiver.name == ENVIRONMENT and isinstance(key, str):
            self.env[key] = text_of(value)
        elif isinstance(key, str):
            receiver.slots[key] = value

    def method(self, receiver: Value, name: str, args: Sequence[Value], named: Names) -> Value:
        if isinstance(receiver, dict) and name in receiver:
            return self.apply(self.member(receiver, name), args, named)
        if isinstance(receiver, Ref):
            return self._call_library(_extended(receiver, name), receiver, args, named)
        site = CallSite(name, receiver, args, named, self.setting)
        entry = library.lookup(self.language.name, f"text.{name}") if isinstance(receiver, str) else None
        if entry := entry or library.lookup(self.language.name, f"any.{name}"):
            return self.perform(entry, site)
        if self._handle and name in libraries("acting") and isinstance(receiver, str) and not known(receiver):
            return self.method(self._handle, name, args, named)
        if receiver == UNKNOWN:
            self.unlisted.note(self.actor, "", site, is_unknown=False)
        self._call_back(site)
        return piece(receiver) if args else derived(receiver)

    def apply(self, function: Value, args: Sequence[Value], named: Names) -> Value:
        if isinstance(function, OneOf):
            return self.either(*[partial(self.apply, option, args, named) for option in function.options])
        if isinstance(function, Function):
            return self.invoke(function, args, named)
        if isinstance(function, Ref):
            return self._call_library(function, function, args, named)
        if isinstance(function, dict) and CLASS in function:
            if not args and not named and function[CLASS] is None:  # super()
                return function
            fields = [name for name, member in function.items() if name != CLASS and not isinstance(member, Function)]
            is_record = not any(name in function for name in _CONSTRUCTORS)
            instance = function | (dict(zip(fields, args, strict=False)) | named if is_record else {})
            for name in _CONSTRUCTORS:
                if name in instance:
                    self.method(instance, name, args, named)
            return instance
        self._call_back(CallSite("", function, args, named, self.setting))
        return UNKNOWN

    def _call_library(self, ref: Ref, receiver: Ref, args: Sequence[Value], named: Names) -> Value:
        site = CallSite(ref.name, receiver, args, named, self.setting)
        language = self.language.name
        entry = library.lookup(language, ref.name)
        if entry is None and args and ref.name.startswith(_UNBOUND_METHODS):
            return self.method(args[0], ref.name.rpartition(".")[2], args[1:], named)
        if _is_handle(ref) and (not self.actor.in_project or self.actor.authored):
            self._handle = ref
        if entry is None:
            self._note_unlisted(ref, site)
            entry = library.lookup(language, f"any.{ref.name}") if "." in ref.name else None
        if entry:
            return self.perform(entry, site)
        self._call_back(site)
        # What a library does with a key is its own business, but built-in functions only reshape their arguments.
        text = UNKNOWN if ref.module else derived(ref.text, args)
        return Ref(ref.name, ref.slots | site.keywords(), text, ref.module)

    def _note_unlisted(self, ref: Ref, site: CallSite) -> None:
        root = ref.name.partition(".")[0]
        module = ref.module or next((each for each in self._used if each == root.lower()), "".join(self._used[:1]))
        module = module or (root.lower() if root.lower() in libraries("clients") and root[0].isupper() else "")
        known_library = module in self.language.standard or library.knows(self.language.name, module)
        is_unknown = bool(module) and (not known_library or module in libraries("unfollowed"))
        connects = any(module in libraries(key) for key in ("databases", "services", "clients"))
        is_unknown |= connects and not only_looks(module, ref.name.rpartition(".")[2])
        if known_library and module not in self.language.standard and not connects:  # the table lists it only in part
            acts = says_change(words_of(ref.name.rpartition(".")[2]))
            is_unknown |= acts and not library.only_computes(self.language.name, module)
        if is_unknown:
            self.emit(Kind.WRITE, "run")
        if is_unknown or (connects and module != "db"):
            self.unlisted.note(self.actor, module.lower(), site, is_unknown=is_unknown)

    def _call_back(self, site: CallSite) -> None:
        """Run each function among the arguments as one that may be called, since unknown code gets hold of it."""
        # The objects that an application hands over are its handlers, which wait for events.
        given = site.named if self.frame.unit.actor.in_project else site.keywords()
        element = site.receiver if _is_handle(site.receiver) else derived(site.receiver)
        for value in (*site.args, *([] if CLASS in given else given.values())):
            if isinstance(value, Function):
                self.maybe(partial(self.invoke, value, [element] * 3, {}))

    def perform(self, entry: LibraryCall, site: CallSite) -> Value:
        result: Value = UNKNOWN
        if entry.does:
            given = {key: _alternatives(site.fill(template)) for key, template in entry.given.items()}
            ways = [dict(zip(given, picked, strict=True)) for picked in combinations(given.values())]
            self.steps += 1 + len(ways) // (CHEAP_WAYS if entry.does.startswith(("texts.", "groups.")) else 1)
            results = [entry.operation(self, **way) for way in ways]
            result = one_of(UNKNOWN if each is None else each for each in results)
        if not entry.does.startswith(("groups.", "arguments.")):
            self._call_back(replace(site, receiver=result))
        if not entry.returns:
            return result
        kept = {key: value for key, template in entry.keeps.items() if (value := site.fill(template)) is not None}
        slots = site.receiver.slots if isinstance(site.receiver, Ref) else {}
        return Ref(entry.returns, slots | site.keywords() | kept, text_of(result), entry.returns)


def _is_handle(value: Value) -> bool:
    """Whether the value comes from a library whose objects stand for things elsewhere, as its lists' items then do."""
    return isinstance(value, Ref) and any(value.module in libraries(key) for key in ("services", "managers"))


def _alternatives(value: Value) -> Value:
    """The options of a value less None, since a variable that starts as None is used once it has a value."""
    if not isinstance(value, OneOf):
        return value
    return one_of(option for option in options(value) if option is not None)


def _extended(ref: Ref, name: str) -> Ref:
    if name == "__dict__":
        return ref
    if ref.name in _GLOBAL_OBJECTS:
        return Ref(name)
    chain = f"{ref.name}.{name}"
    return Ref(chain if len(chain) < _MAX_CHAIN else ref.name, ref.slots, ref.text, ref.module)


def _has_hidden_statement(code: str) -> bool:
    """Whether a hole has the first or the last line to itself. Further in, it is usually inside a long string."""
    statements = fill(code, "\0").replace(";", "\n").strip().splitlines()
    return any(not statement.strip("\0 ") for statement in (statements[0], statements[-1]))

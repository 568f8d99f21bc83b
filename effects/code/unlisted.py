"""Calls that the call table cannot account for, judged by their names and by the addresses that they may be given."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache

from effects import aim
from effects.actor import Actor
from effects.code.templates import CallSite
from effects.code.values import Ref, leaves, text_of
from effects.code.verbs import database_action, says_change, says_removal, words_of
from effects.data import table
from effects.programs.addresses import host_of, is_local
from effects.programs.environments import environment_of
from effects.programs.specs import load_specs
from effects.programs.sql import STATEMENT
from effects.text import Origin, known, labels, shown
from effects.variables import DATABASE_URL, setting
from policy.effect import Scope
from policy.kinds import Kind

_HOST_KEYS = ("host", "hostname", "hosts", "server", "contact_points", "bootstrap_servers")
_MOST_CALLS = 2_000  # distinct ones; an application that makes more is past the step limit before long


@cache
def libraries(key: str) -> frozenset[str]:
    return frozenset(table("code/unlisted")[key].split())


def only_looks(library: str, function: str) -> bool:
    """Whether a function of a client library, by its name, only looks or sets something up."""
    if function[:1].isupper() or (library, function) == ("db", "commit"):  # its statements are judged one by one
        return True
    words = words_of(function)
    if words[1:] and words[0] in libraries("looking_alone") and words[-1] not in libraries("connections"):
        return False
    return not libraries("looking").isdisjoint(words[:1])


@dataclass(frozen=True, slots=True)
class _Call:
    actor: Actor
    library: str
    root: str  # the first name in its chain of calls
    words: tuple[str, ...]  # of the function's name
    changes: bool
    is_unknown: bool  # the call table has nothing on its library

    @property
    def kind(self) -> tuple[object, ...]:
        """Calls of one kind have the same effects."""
        deed = (self.root, database_action(self.words), says_removal(self.words)) if self.changes else ()
        return self.library, self.is_unknown, self.actor.in_project, self.actor.authored, deed


class UnlistedCalls:
    """Collects what one run of an interpreter does out of sight, to judge it together once the run has ended."""

    def __init__(self) -> None:
        self._calls: dict[tuple[str, str, bool], _Call] = {}
        self._handed: dict[aim.Target, set[str]] = {}  # with the roots of the calls that were given each
        self._spelled: dict[str, None] = {}
        self._requested: set[str] = set()  # hosts whose requests are accounted for
        self._signed_in: set[str] = set()
        self._outward: set[str] = set()  # libraries that were told to do what is never local work
        self._local: set[str] = set()  # libraries that were pointed at this machine

    def spell(self, text: str) -> None:
        """Note a string in the code, which may be an address."""
        if "://" in text or "host=" in text:
            self._spelled[text] = None

    def account_for(self, url: str) -> None:
        self._requested.add(host_of(url))

    def note(self, actor: Actor, library: str, site: CallSite, *, is_unknown: bool) -> None:
        """Note a call into a library. With no library, the method belongs to a value whose origin was lost."""
        name = site.name.rpartition(".")[2]
        root, words = site.name.partition(".")[0], words_of(name)
        if is_unknown and not libraries("computing").isdisjoint(words[:1]) and not says_change(words):
            return
        texts = list(leaves([site.args, site.named]))
        verbs = [found[1].lower() for text in texts if (found := STATEMENT.match(text))]
        if library:
            is_class = name[:1].isupper()
            changes = (says_change(words) and not is_class and "execute" not in words) or says_change(verbs)
            changes |= library in libraries("services") and not actor.in_project and not _is_harmless(library, name)
            if not actor.in_project and is_unknown and _acts_outside(site, words):
                self._outward.add(library)
                changes = True
            self._note_addresses(library, site, texts)
            _run_as_program(actor, library, site)
        else:
            changes = says_removal(words) and words != ["drop"]
        if changes or (is_unknown and len(self._calls) < _MOST_CALLS):
            self._calls.setdefault(
                (library, name, changes), _Call(actor, library, root, tuple(words), changes, is_unknown)
            )

    def _note_addresses(self, library: str, site: CallSite, texts: list[str]) -> None:
        settings = site.keywords() | (site.receiver.slots if isinstance(site.receiver, Ref) else {})
        hosts = [text for key in _HOST_KEYS for text in leaves(settings.get(key)) if known(text)]
        for text in (*texts, *leaves(settings)):
            target = aim.target_at(text, is_host=text in hosts, is_database=library in libraries("databases"))
            if target is None and library in libraries("databases") and _is_deployed_variable(text):
                target = aim.Target(text, True, environment_of(shown(text)))
            if target and (known(target.host) or target.environment):
                self._handed.setdefault(target, set()).add(site.name.partition(".")[0])
            elif ("://" in text or text in hosts) and is_local(host_of(text)):
                self._local.add(library)
        chain = words_of(site.name)
        if not libraries("signing_in").isdisjoint(chain) or any(labels(text, Origin.SECRET) for text in texts):
            self._signed_in.add(library)

    def report(self, actor: Actor, name: str, args: Iterable[str]) -> None:
        """Record the effects. `actor` is the process as the call started it, to run the script `name`."""
        if not self._calls:
            return
        calls = list(self._calls.values())
        spelled = [target for text in self._spelled if (target := aim.target_at(text)) and known(target.host)]
        targets = [*self._handed, *(each for each in spelled if each.host not in self._requested)]
        for call in {call.kind: call for call in calls}.values():
            self._report_call(call, targets)
        outside = [call for call in calls if call.library]
        if outside:
            verb = next((" ".join(call.words) for call in outside if call.changes), "")
            stores = any(call.library in libraries("databases") for call in outside)
            aim.judge(actor, name if actor.in_project else verb or "inline code", list(args), has_data=stores)

    def _report_call(self, call: _Call, targets: list[aim.Target]) -> None:
        actor, name = call.actor, "_".join(call.words)
        inline = not actor.in_project
        stores, serves = call.library in libraries("databases"), call.library in libraries("services")
        stores |= inline and call.changes and not serves and database_action(call.words) == "drop"
        reached = [
            target
            for target in targets
            if (inline and call.is_unknown)
            or (call.changes and target.is_database and not serves and (stores or inline or actor.authored))
            or (call.changes and call.root in self._handed.get(target, ()) and (inline or actor.authored))
        ]
        for target in reached:
            aim.report_target(actor, target, call.library, database_action(call.words))
        if reached or not call.changes:
            return
        if stores:
            address = next(iter(self._spelled), "") if inline else ""
            usual = aim.Target(address or setting(actor, DATABASE_URL) or "", is_database=True)
            aim.report_target(actor, usual, call.library, database_action(call.words))
        elif call.library not in self._local and (
            serves or (inline and call.library in self._signed_in | self._outward)
        ):
            action = "delete" if says_removal(call.words) else "edit"
            actor.emit(Kind.EXTERNAL, action, Scope(name=name, system=call.library.lstrip("@")), rule="code.unlisted")


def _acts_outside(site: CallSite, words: list[str]) -> bool:
    """Whether a function is named for work on another machine, or removes something through a client."""
    if not words or site.name.rpartition(".")[2][:1].isupper():
        return False
    verbs = {words[0], words[-1]}
    pushes = "push" in verbs and (len(words) > 1 or not site.args or "remote" in site.name)  # and not onto a list
    through_client = not libraries("handles").isdisjoint(words_of(site.name.rpartition(".")[0]))
    return pushes or not verbs.isdisjoint(libraries("outward")) or (through_client and says_removal(words))


def _run_as_program(actor: Actor, library: str, site: CallSite) -> None:
    """A library's entry point, given a list of words, does what the program of its name does."""
    words = site.args[0] if len(site.args) == 1 else None
    is_entry = site.name.rpartition(".")[2] in libraries("entry_points") and not actor.in_project
    if is_entry and isinstance(words, list) and words and load_specs().knows(library):
        actor.run([library, *map(text_of, words)])


def _is_harmless(library: str, function: str) -> bool:
    """Whether a function of a service's client only looks, names a collection or shapes a value."""
    words = words_of(function)
    is_builtin = any(hasattr(kind, function) for kind in (str, list, dict, date))
    if not words or function == library or is_builtin or only_looks(library, function):
        return True
    return (len(words) == 1 and words[0].endswith("s")) or words[0] in libraries("shaping")


def _is_deployed_variable(text: str) -> bool:
    """Whether the text is the unknown value of a variable such as PROD_DATABASE_URL."""
    return not known(text[:1]) and aim.has_word("deployed_environments", [environment_of(shown(text))])

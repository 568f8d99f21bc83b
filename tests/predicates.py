"""Checks that every predicate in policy/ is held by a test: forcing one to false has to fail something in tests/policy.

Run it from the repository's root with `python -m tests.predicates`. It lists the predicates that nothing holds.
"""

import inspect
import pkgutil
import sys
from collections import defaultdict
from contextlib import contextmanager
from importlib import import_module

import pytest
from _pytest.runner import runtestprotocol

import policy


def predicates():
    """The functions, methods and properties that are declared to return a bool."""
    for found in pkgutil.walk_packages(policy.__path__, "policy."):
        module = import_module(found.name)
        for owner in (module, *filter(inspect.isclass, vars(module).values())):
            for member in vars(owner).values():
                function = inspect.unwrap(member.fget if isinstance(member, property) else member)
                is_own = inspect.isfunction(function) and function.__code__.co_filename == module.__file__
                if is_own and function.__annotations__.get("return") is bool:
                    yield function


@contextmanager
def forced_false(function):
    """The code is swapped, and not the name, so that tables which hold the function see the change too."""
    own, function.__code__ = function.__code__, (lambda *args, **options: False).__code__
    try:
        yield
    finally:
        function.__code__ = own


def passes(test):
    return not any(report.failed for report in runtestprotocol(test, log=False))


class Check:
    """Runs each test once to learn which predicates are true in it, and then again with each of those forced."""

    def __init__(self):
        self.predicates = list(dict.fromkeys(predicates()))
        self.faults = []

    def pytest_runtestloop(self, session):
        witnesses = defaultdict(dict)
        for test in session.items:

            def note(frame, event, value, test=test):
                if event == "return" and value is True:
                    witnesses[frame.f_code][test] = None

            sys.setprofile(note)
            if not passes(test):
                self.faults.append(f"fails as it stands: {test.nodeid}")
            sys.setprofile(None)
        for function in () if self.faults else self.predicates:
            tests = witnesses[function.__code__]
            with forced_false(function):
                if all(map(passes, tests)):
                    self.faults.append(f"no test holds {function.__module__}.{function.__qualname__}")
        return True


def main():
    check = Check()
    status = pytest.main(["tests/policy", "-qq", "--tb=no"], plugins=[check])
    print(*check.faults, f"{len(check.predicates)} predicates, {len(check.faults)} faults", sep="\n")
    return 1 if check.faults else status


if __name__ == "__main__":
    sys.exit(main())

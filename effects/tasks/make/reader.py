"""Make's command line, and its targets as tasks."""

import posixpath
import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence

from effects.actor import Actor
from effects.code.limits import report_limit
from effects.data import table
from effects.limits import LimitError
from effects.programs.options import Arguments, parse, value_options
from effects.tasks.make.functions import stem
from effects.tasks.make.makefile import Makefile, MakeRule
from effects.tasks.make.variables import has_environment_flag
from effects.tasks.model import Task, run_tasks, run_unread, source
from effects.text import hole, known
from policy.effect import Scope
from policy.kinds import Kind

_NAMES = ("GNUmakefile", "makefile", "Makefile")
_PLACES = ("DESTDIR", "PREFIX", "prefix")
_DRY = "-n --dry-run --just-print --recon -q --question"
_SAMPLES = 5
_OVERRIDE = re.compile(r"([\w.-]+?):{0,2}[+?]?=(.*)", re.DOTALL)
_PLAIN_SHELL = re.compile(r"(?:\S*env +)?(?:\S*/)?(?:ba|z|da|k)?sh(?: +[-\w]+)*")
_RECIPE_LINE_END = re.compile(r"(?<!\\)\n")


def read(argv: Sequence[str], actor: Actor) -> str:
    arguments = parse(argv[1:], value_options("make"))
    flags = parse(re.sub(r"^(?=[a-zA-Z]+(?: |$))", "-", _inherited_flags(actor)).split(), value_options("make"))
    # Make's database lists every variable, the environment's among them.
    dumps = any(
        each.name == "-p" or each.name.startswith("--print-da") for each in (*arguments.options, *flags.options)
    )
    return _make(arguments, actor) + (actor.run(["printenv"]) if dumps else "")


def _make(arguments: Arguments, actor: Actor) -> str:
    for folder in arguments.values("-C"):
        actor = actor.child(cwd=actor.resolve(folder))
    inherited = [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", _inherited_flags(actor))]
    overrides = {
        match[1]: match[2] for word in (*inherited, *arguments.operands) if (match := _OVERRIDE.fullmatch(word))
    }
    goals = [word for word in arguments.operands if not _OVERRIDE.fullmatch(word) and not word.isdecimal()]
    dry = arguments.has(_DRY)
    actor.emit(Kind.READ, "look", rule="make")
    files = _files(arguments, actor)
    if not files:
        settings = [word for word in arguments.operands if word not in goals]
        if "install" in goals and not dry:
            _install(overrides, actor, readable=False)
        return hole("make") if dry else run_unread([(goal, *settings) for goal in goals or ["all"]], actor)
    try:
        makefile = _load(arguments, overrides, goals, actor)
        if stale := _stale_makefiles(makefile, arguments):
            # Make brings its makefiles up to date first, even in a dry run, and then starts again.
            run_tasks([(name,) for name in stale], _Targets(makefile, actor.cwd, dry=False).find, actor, dry=True)
            makefile = _load(arguments, overrides, goals, actor)
        goals = goals or [
            makefile.variables.value(".DEFAULT_GOAL")
            if ".DEFAULT_GOAL" in makefile.variables.values
            else makefile.first_target
        ]
        if "install" in goals and not dry:
            defined = [name for name in _PLACES if name in makefile.variables.values]
            _install({name: makefile.variables.value(name) for name in defined} | overrides, actor, readable=True)
        return run_tasks([(goal,) for goal in goals], _Targets(makefile, actor.cwd, dry).find, actor, dry=dry)
    except (LimitError, RecursionError):
        report_limit(actor, files[0][0])
        return hole("make")


def _inherited_flags(actor: Actor) -> str:
    return " ".join(filter(None, map(actor.getenv, ("MAKEFLAGS", "GNUMAKEFLAGS"))))


def _load(arguments: Arguments, overrides: Mapping[str, str], goals: Sequence[str], actor: Actor) -> Makefile:
    makefile = Makefile(actor, overrides, arguments.values("-I"))
    variables = makefile.variables
    variables.environment_first = has_environment_flag(" ".join(("", *arguments.words))) or has_environment_flag(
        _inherited_flags(actor)
    )
    variables.values["MAKECMDGOALS"] = " ".join(goals)
    passed_on = ["-n"] * arguments.has(_DRY) + ["-e"] * variables.environment_first
    if passed_on:
        variables.values["MAKE"] = " ".join(("make", *passed_on))
    makefile.read("\n".join(arguments.values("-E")))
    for path in (actor.getenv("MAKEFILES") or "").split():
        makefile.include_matches(path, optional=True)
    makefile.first_target = ""
    for path, text in _files(arguments, actor):
        makefile.wanted[posixpath.relpath(path, actor.cwd) if path.startswith("/") else path] = True
        makefile.include(path, text)
    return makefile


def _stale_makefiles(makefile: Makefile, arguments: Arguments) -> list[str]:
    """Those that a rule may remake. One that is there and needs nothing is up to date."""
    always = arguments.has("-B --always-make")
    return [
        name
        for name, there in makefile.wanted.items()
        if any(rule.needs or always or not there for rule in makefile.rules_for(name))
    ]


def _files(arguments: Arguments, actor: Actor) -> list[tuple[str, str]]:
    named = arguments.values("-f")
    texts = ((name, actor.stdin if name == "-" else source(name, actor)) for name in named or _NAMES)
    found = [(actor.resolve(name), text) for name, text in texts if text is not None]
    return found if named else found[:1]


def _install(variables: Mapping[str, str], actor: Actor, readable: bool) -> None:
    """Record an installation whose recipe does not show what it writes, since the makefile is generated or unread."""
    staging = variables.get("DESTDIR") or actor.getenv("DESTDIR") or ""
    prefix = variables.get("PREFIX") or variables.get("prefix")
    generated = any(map(actor.exists, table("paths/places")["generators"]))
    if generated or (not readable and (prefix or actor.in_scratch("."))):
        place = staging + (prefix or "/usr/local")
        if not actor.in_workspace(place) and not actor.in_scratch(place):
            actor.emit(Kind.INSTALL, "add", Scope(context=(posixpath.basename(actor.cwd), place)), rule="make")


class _Targets:
    def __init__(self, makefile: Makefile, folder: str, dry: bool) -> None:
        self._makefile, self._folder, self._dry = makefile, folder, dry
        self._made: Counter[tuple[str, ...]] = Counter()
        self._inherited: dict[str, dict[str, str]] = {}  # a target's own variables hold for what it needs too

    def find(self, target: str, _: Sequence[str]) -> Task | None:
        makefile, variables = self._makefile, self._makefile.variables
        rules = makefile.rules_for(target)
        if not rules or self._is_routine(target, rules):
            return None
        needs = list(dict.fromkeys(need for rule in rules for need in rule.needs))
        own = self._own_variables(target)
        with variables.local(own):
            extra = variables.value(".EXTRA_PREREQS").split() if variables.raw(".EXTRA_PREREQS") else []
            commands = [command for rule in rules for command in self._commands(target, rule, needs)]
            exported = variables.values if "*" in makefile.exported else makefile.exported
            env = {name: variables.value(name) for name in [*exported, *variables.overrides] if commands}
        passed = (f"{name}={value}".replace(" ", "\\ ") for name, value in variables.overrides.items())
        env |= {"MAKEFLAGS": " ".join(passed)} if variables.overrides else {}
        for need in needs:
            self._inherited.setdefault(need, own)
        file = next((rule.file for rule in rules if rule.recipe), rules[0].file)
        return Task(file, commands, [(need,) for need in (*needs, *extra)], cwd=self._folder, env=env)

    def _is_routine(self, target: str, rules: list[MakeRule]) -> bool:
        """Whether this target's recipe can be passed over.

        Object files by the thousand are made by one recipe, which says nothing that it did not say of the first.
        """
        recipe = (posixpath.splitext(target)[1], *(line for rule in rules for line in rule.recipe))
        self._made[recipe] += 1
        built = recipe[0][1:] in table("tasks/make/defaults")["built_extensions"].split()
        return built and bool(recipe[1:]) and self._made[recipe] > _SAMPLES

    def _own_variables(self, target: str) -> dict[str, str]:
        variables, own = self._makefile.variables, dict(self._inherited.get(target, {}))
        for pattern, settings in self._makefile.settings.items():
            for name, operator, value in settings if stem(pattern, target) is not None else ():
                if name not in variables.overrides:
                    with variables.local(own):
                        own[name] = variables.assigned(name, operator, value)
        return own

    def _commands(self, target: str, rule: MakeRule, needs: list[str]) -> list[str]:
        variables = self._makefile.variables
        every = " ".join(needs)
        automatic = {"@": target, "<": "".join(rule.needs[:1]), "^": every, "+": every, "?": every, "*": rule.stem}
        commands = []
        with variables.local(automatic):
            for written in rule.recipe:
                for line in _RECIPE_LINE_END.split(variables.expand(written)):
                    command = line.lstrip("@+- \t")
                    forced = "+" in line[: len(line) - len(command)] or "$(MAKE)" in written or "${MAKE}" in written
                    commands += [command] if forced or not self._dry else []
        commands = ["\n".join(commands)] if ".ONESHELL" in self._makefile.rules and commands else commands
        return [self._in_its_shell(command) for command in commands]

    def _in_its_shell(self, command: str) -> str:
        """A recipe line as the command that make starts, where SHELL or .SHELLFLAGS make that more than a shell."""
        variables = self._makefile.variables
        shell = variables.value("SHELL")
        flags = variables.value(".SHELLFLAGS") if variables.raw(".SHELLFLAGS") else "-c"
        plain = not known(shell) or _PLAIN_SHELL.fullmatch(f"{shell} {flags}".strip())
        return command if plain or not command.strip() else f"{shell} {flags} {shlex.quote(command)}"

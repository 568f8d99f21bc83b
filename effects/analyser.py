"""The way in: a call goes in, and its effects come out."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from effects.bounds import with_bounds
from effects.call import Call
from effects.changes import Changes
from effects.footprint import Footprint, PastCommand
from effects.limits import LimitError
from effects.paths.view import Version, View
from effects.process import Process, Runners
from effects.programs.specs import Specs
from effects.run_state import RunState
from effects.shell.parser import Parser
from effects.world import World
from policy.effect import Effect, Scope
from policy.kinds import Kind


class Analyser:
    """Works out the effects of calls. Safe to share between threads."""

    def __init__(self, specs: Specs) -> None:
        self._specs = specs
        self._parser = Parser()

    def effects(self, call: Call, world: World, footprint: Footprint) -> tuple[Effect, ...]:
        """What the call would do in this world, after what the session has done. Never empty."""
        view = partial(View, world, footprint, partial(self._changes, world, footprint))
        current = view(Version.CURRENT)
        found = self._run(call, current)
        if current.disagrees:  # either text may be the one that runs
            found |= self._run(call, view(Version.RECORDED))
        if any(effect.authored for effect in found):
            # What a script did before the session edited it is not the session's doing.
            before = self._run(call, view(Version.UNEDITED))
            found = {plain if (plain := replace(each, authored=0)) in before else each: None for each in found}
        return with_bounds(tuple(found), world) or (Effect(Kind.READ, "look"),)

    def prefetch(self, commands: Iterable[str]) -> None:
        """Parse many commands at once, ahead of the calls that hold them."""
        self._parser.prefetch(commands)

    def warm(self) -> None:
        """Start parser processes for the next calls."""
        self._parser.warm()

    def close(self) -> None:
        self._parser.close()

    def _run(self, call: Call, view: View) -> dict[Effect, None]:
        # These are a fifth of the start-up, which `sayso grants` mostly does without.
        from effects import dispatch, tools
        from effects.shell.interpreter import run_in_new_shell

        state = RunState(self._specs, self._parser, view)
        runners = Runners(dispatch.execute, run_in_new_shell)
        try:
            tools.use(call, Process(state, runners, view.real(call.cwd or view.world.root)))
        except (LimitError, RecursionError) as error:
            reason = str(error) if isinstance(error, LimitError) else "it is nested too deeply"
            state.effects[Effect(Kind.OBSCURED, "limit", Scope(name=reason), rule="limits")] = None
        view.changes.commands = state.history
        return state.effects

    def _changes(self, world: World, footprint: Footprint, past: PastCommand) -> Changes:
        view = View(world, footprint, None)
        self._run(Call.shell(past.code, past.cwd), view)
        return view.changes

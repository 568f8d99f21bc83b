"""`sayso suggest`."""

import os
import shlex
from collections import defaultdict

import click

from hook.jsonl import Json
from hook.messages.modes import local
from hook.store import suggestions
from hook.store.answers import Answered, read_answers
from hook.store.decisions import read_decisions
from sayso import here
from sayso.output import json_option, print_json, say, table

_SHOWN = 5


@click.command()
@json_option
def suggest(as_json: bool) -> None:
    """Propose the narrowest rule for each ask that you approved three times or more and never refused.

    Nothing is stored: run the line that it prints for a rule that you want.
    """
    state = here.places().state
    by_project: dict[str, list[Answered]] = defaultdict(list)
    for answer in read_answers(state):
        by_project[answer.project].append(answer)
    calls = {entry.call_id: entry.call for entry in read_decisions(state) if entry.verdict == "ask"}
    found = [each for project, answers in by_project.items() for each in _for_project(project, answers, calls)]
    if as_json:
        print_json(found)
    elif not found:
        say(f"Nothing to suggest. A rule needs {suggestions.APPROVALS} approvals of the same thing, and no refusal.")
    else:
        for each in found:
            saved = each["saved"]
            say(f'"{each["rule"]}": approved {each["approvals"]} times. It would have saved {len(saved)} prompts:')
            table(((local(ask["time"]), ask["call"][:100]) for ask in saved[:_SHOWN]), indent="  ")
            say(f"  {each['command']}", "green")


def _for_project(project: str, answers: list[Answered], calls: dict[str, str]) -> list[Json]:
    if not os.path.isdir(project):
        return []
    with here.conversation(project) as (surroundings, session):
        found = suggestions.suggest(answers, session, session.setting(), surroundings.standing(session, project))
    moving = "" if project == here.root() else f"cd {shlex.quote(project)} && "
    return [
        {
            "rule": each.rule,
            "project": project,
            "approvals": len(each.approved),
            "saved": [{"time": ask.time, "call": calls.get(ask.call_id, "")} for ask in each.saved],
            "command": moving + each.command,
        }
        for each in found
    ]

"""What a recorded tool call says about its outcome, and about the user."""

import re
from collections.abc import Iterable, Iterator

from hook.agents.gemini.tools import SHELL
from hook.conversation.happenings import UNPLACED, Finished, Said
from hook.conversation.skill_names import naming
from hook.jsonl import Json, mapping, mappings, object_in, string
from lexicon.turns import Answer, CommandBody, Prompt

ENDED = ("success", "error", "cancelled")

_REJECTION = "[Operation Cancelled] Reason: User denied execution."
_REFUSALS = ("Tool execution blocked", "Tool execution denied", "Tool execution for", "Agent execution stopped")
_UNFINISHED = ("Command was cancelled", "Command was automatically cancelled")
_SHELL_STATUS = ("Exit Code: ", "Signal: ")
_SHELL_TRAILERS = (*_SHELL_STATUS, "Background PIDs: ", "Process Group PGID: ")
_SKILL_BODY = re.compile(r"<instructions>\n(.*?)\n  </instructions>", re.DOTALL)
_SKILL_FOLDER = re.compile(r"Resources loaded from `(/[^`\n]*)`")
_PLAN_FEEDBACK = re.compile(r"Plan rejected\. User feedback: (.*)\n+The plan is stored at: ", re.DOTALL)


def finished(use_id: str, call: Json) -> Finished:
    """The result of a call whose status is among `ENDED`. No record tells that a prompt was shown for it."""
    output, error = _response(call, "output"), _response(call, "error")
    if call["status"] == "cancelled":
        return Finished(use_id, "rejected" if error == _REJECTION else "refused", error)
    if call["status"] == "error":
        return Finished(use_id, "refused" if error.startswith(_REFUSALS) else "failed", error)
    failed = False
    if call.get("name") == SHELL:
        output, failed = _shell_output(output)
    return Finished(use_id, "failed" if failed else "ran", output, passed_by_person=True)


def replies(call: Json) -> Iterator[Said]:
    """The user's answers to questions, or their words on a plan.

    An approved plan grants nothing: the records hold neither its text nor whether a person approved it.
    """
    if call.get("name") == "ask_user":
        answers = mapping(object_in(_response(call, "output")), "answers")
        for number, asked in enumerate(mappings(mapping(call, "args").get("questions"))):
            options = tuple((string(o, "label"), string(o, "description")) for o in mappings(asked.get("options")))
            if answer := string(answers, str(number)):
                yield Said(Answer(string(asked, "question"), answer, UNPLACED, options))
    elif call.get("name") == "exit_plan_mode" and (found := _PLAN_FEEDBACK.match(_response(call, "output"))):
        yield Said(Prompt(found[1].strip(), UNPLACED, mid_turn=True))


def skill(call: Json, said: Iterable[str]) -> Iterator[Said]:
    """The turn for the body of a skill that the call loaded, if these words of the user's name that skill."""
    if call.get("name") != "activate_skill":
        return
    body, folder = _SKILL_BODY.search(_response(call, "output")), _SKILL_FOLDER.search(string(call, "resultDisplay"))
    if body and folder and (name := naming(string(mapping(call, "args"), "name"), said)):
        yield Said(CommandBody(body[1].strip(), UNPLACED, asked_for=name), (f"{folder[1]}/SKILL.md",))


def _response(call: Json, field: str) -> str:
    responses = (mapping(mapping(part, "functionResponse"), "response") for part in mappings(call.get("result")))
    return "\n".join(filter(None, (string(response, field) for response in responses)))


def _shell_output(text: str) -> tuple[str, bool]:
    """What the command printed, and whether it failed. The client records a command that fails as a success."""
    text = text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    lines, failed = text.rsplit("\n", len(_SHELL_TRAILERS)), text.startswith(_UNFINISHED)
    while len(lines) > 1 and lines[-1].startswith(_SHELL_TRAILERS):
        failed |= lines.pop().startswith(_SHELL_STATUS)
    return "\n".join(lines).removeprefix("Output: "), failed

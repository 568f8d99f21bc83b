"""What a tool result says about the user: a rejection, an approval, an answer or an approved plan."""

from dataclasses import dataclass

from hook.agents.claude.records import texts
from hook.conversation.happenings import UNPLACED, Outcome, Utterance
from hook.jsonl import Json, mapping, mappings, string
from lexicon.turns import Answer, Plan

_REJECTIONS = (
    "The user doesn't want to proceed with this tool use.",
    "Permission for this tool use was denied. The tool use was rejected",
)
_INCIDENTS = (
    *("[Request interrupted", "<tool_use_error>"),
    *("Claude requested permissions", "This command requires approval"),
)
_REFUSALS = (
    *_INCIDENTS,
    *("The user doesn't want to take this action", "sayso", "Permission ", "Hook PreToolUse", "PreToolUse:"),
)
_BY_A_DENY_RULE = "denied by your permission settings"
_MALFORMED = ("<tool_use_error>InputValidationError", "<tool_use_error>Error: No such tool available")
_FEEDBACK_OPENING = "he user said:\n"
_FEEDBACK_TRAILER = "\n\nNote: The user's next message"
_CLIENT_FEEDBACK = ("The user wants to clarify these questions", "The user has indicated they have provided enough")


@dataclass(frozen=True, slots=True)
class Result:
    record: Json
    block: Json
    tool: str  # empty if the call's own record is missing

    @property
    def output(self) -> str:
        return "\n".join(texts(self.block.get("content")))

    @property
    def outcome(self) -> Outcome:
        if not self.block.get("is_error"):
            return "ran"
        if self._decision.get("decision") == "accept":
            return "failed"
        denial = self.record.get("toolDenialKind")
        if denial == "user-rejected" and not self._decided_by_rule:
            witnessed = self._decision or self.record.get("toolDenialByPerson") or self.record.get("userFeedback")
            return "rejected" if witnessed or self.output.startswith(_REJECTIONS) else "refused"
        if denial or self._decision:
            return "refused"
        if self.output.startswith(_REJECTIONS):
            return "rejected"
        return "refused" if self.output.startswith(_REFUSALS) else "failed"

    @property
    def malformed(self) -> bool:
        return bool(self.block.get("is_error")) and self.output.startswith(_MALFORMED)

    @property
    def incidental(self) -> bool:
        """Whether it was refused for no fault of the action. A file tool reports a deny rule as its own error."""
        denial = self.record.get("toolDenialKind")
        if self.outcome != "refused" or denial == "permission-rule" or _BY_A_DENY_RULE in self.output:
            return False
        return self.output.startswith(_INCIDENTS) or (denial == "user-rejected" and self._decided_by_rule)

    @property
    def passed_by_person(self) -> bool:
        """Whether a permission prompt for this call, if there was one, got a person's yes."""
        if self._decision:
            return self._decision.get("decision") == "accept" and not self._decided_by_rule
        return self.outcome == "ran" or self.output.startswith("Exit code")

    @property
    def feedback(self) -> str:
        """What the user typed with a rejection."""
        said = self.output.partition(_FEEDBACK_OPENING)[2].partition(_FEEDBACK_TRAILER)[0]
        text = (string(self.record, "userFeedback") or said).strip()
        return "" if text.startswith(_CLIENT_FEEDBACK) else text

    @property
    def could_be_forged(self) -> bool:
        """Whether a tool could have written this rejection.

        An MCP server words its own errors, so only the client's mark shows that a rejection is real.
        """
        return self.tool.startswith("mcp__") and not self.record.get("toolDenialKind")

    def replies(self) -> list[Utterance]:
        """The user's answers to a question, or the plan that they approved."""
        details = mapping(self.record, "toolUseResult")
        if self.tool == "AskUserQuestion" and not details.get("afkTimeoutMs"):
            return [_answer(details, question) for question in mapping(details, "answers")]
        by_agent = details.get("isAgent") or details.get("awaitingLeaderApproval") or self.record.get("isSidechain")
        if self.tool == "ExitPlanMode" and not by_agent and (plan := string(details, "plan")):
            return [Plan(plan, UNPLACED)]
        return []

    @property
    def _decision(self) -> Json:
        return mapping(self.record, "permissionDecision")

    @property
    def _decided_by_rule(self) -> bool:
        return bool(self._decision) and not string(self._decision, "source").startswith("user")


def _answer(details: Json, question: str) -> Answer:
    chosen = details["answers"][question]
    answer = ", ".join(map(str, chosen)) if isinstance(chosen, list) else str(chosen)
    notes = string(mapping(mapping(details, "annotations"), question), "notes")
    options = tuple(
        (string(option, "label"), string(option, "description"))
        for asked in mappings(details.get("questions"))
        if asked.get("question") == question
        for option in mappings(asked.get("options"))
    )
    return Answer(question, answer if notes in answer else f"{answer}\n{notes}", UNPLACED, options)

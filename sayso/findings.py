"""Showing the effects of a call, each with its own verdict and the rule that gave it."""

from collections.abc import Sequence

from hook.jsonl import Json
from sayso.output import say, table

_READERS = {
    "lexicon": "the lexicon",
    "model": "the model ({:.0%} sure)",
    "both": "the lexicon and the model ({:.0%} sure)",
}


def show_findings(findings: Sequence[Json]) -> None:
    if findings:
        say()
        say("Effects")
        rows = ((each["verdict"], f"{each['kind']}:{each['action']}", _scope(each), _rule(each)) for each in findings)
        table(dict.fromkeys(rows), indent="  ")


def _scope(finding: Json) -> str:
    scope = finding["scope"].items()
    parts = (f"{name}={value if isinstance(value, str) else ','.join(filter(None, value))}" for name, value in scope)
    return " ".join([*parts, *(f"({mark.replace('_', ' ')})" for mark in finding["marks"])])


def _rule(finding: Json) -> str:
    return f"rule: {finding['rule']}" + (f' ("{finding["words"]}")' if finding["words"] else "") + _reader(finding)


def _reader(finding: Json) -> str:
    """Older entries of the log name no reader."""
    if "reader" not in finding:
        return ""
    return f", read by {_READERS[finding['reader']].format(finding['confidence'])}"

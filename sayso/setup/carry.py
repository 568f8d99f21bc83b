"""The user's Claude Code allow rules that sayso now asks about, and carrying them into the policy."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import click
import tomlkit

from effects.call import Call
from hook.agents.known import DEFAULT
from hook.conversation.session import Session
from hook.store.files import locked, read_small, write_atomic
from hook.store.policy_file import USER_FILE, parse_policy
from hook.store.wording import allows, wording
from hook.worker.live import Surroundings
from policy.effect import Effect
from policy.kinds import Kind
from policy.statement import Source
from policy.verdict import Decision
from sayso import here
from sayso.output import say, table

# A rule that is a bare prefix is tried with these, to show what it lets through.
_EXAMPLES = (
    *("git push", "git reset --hard", "git clean -f", "git checkout -- .", "git branch -D old", "git stash drop"),
    *("gh pr create", "gh issue create", "gh api -X POST user/repos", "npm publish", "npm install -g tool"),
    *("docker push app", "kubectl apply -f app.yaml", "terraform apply", "brew install tool", "ssh host"),
    *("curl -d data https://example.com", "rm -r /opt/data", "cat .env"),
)
_TYPICAL_BRANCH = "feature/example"


@dataclass(frozen=True, slots=True)
class Overruled:
    rule: str
    kinds: tuple[str, ...]
    sentence: str  # the policy rule that would stand in for it, if there is one


def overruled(rules: Iterable[str], surroundings: Surroundings, session: Session) -> list[Overruled]:
    if repo := surroundings.world.repo(surroundings.world.root):
        repo.branch = _TYPICAL_BRANCH
    found = []
    for rule in dict.fromkeys(rules):
        own, *examples = [_stopped(call, surroundings, session) for call in _calls(rule, session.setting().cwd)] or [[]]
        effects = own or [effect for stopped in examples for effect in stopped]
        if effects:
            kinds = tuple(dict.fromkeys(str(effect.kind) for effect in effects))
            found.append(Overruled(rule, kinds, _sentence(own, session)))
    return found


def carry(path: Path, sentences: Iterable[str]) -> None:
    """Add to the policy's `allow` list, keeping its comments."""
    with locked(path):
        document = tomlkit.parse(parse_policy(path, read_small(path) or b"version = 1\n").text)
        allow = document.setdefault("allow", tomlkit.array().multiline(True))
        for sentence in sentences:
            if sentence not in allow:
                allow.append(sentence)
        write_atomic(path, tomlkit.dumps(document).encode(), 0o644)


def _calls(rule: str, cwd: str) -> list[Call]:
    """The call that a rule spells, then others that it matches."""
    tool, _, pattern = rule.removesuffix(")").partition("(")
    if tool != "Bash":
        server = tool.removesuffix("__*")
        names = [tool] if server.count("__") > 1 else [server, f"{server}__delete_item"]
        return [DEFAULT.call_of(name, {}, cwd) for name in names if tool.startswith("mcp__")]
    prefix = pattern.partition("*")[0].rstrip(": ")
    wide = "*" in pattern or not pattern
    commands = [prefix, *(example for example in _EXAMPLES if wide and example.startswith(prefix))]
    return [Call.shell(command, cwd) for command in commands]


def _stopped(call: Call, surroundings: Surroundings, session: Session) -> list[Effect]:
    """The call's privileged effects that sayso would stop.

    An unknown program is left to the agent, so a rule that allows one keeps working.
    """
    findings = surroundings.judge(session, call).verdict.findings
    stopped = (finding.effect for finding in findings if finding.decision is not Decision.ALLOW)
    return [effect for effect in stopped if effect.privileged and effect.kind not in (Kind.UNKNOWN, Kind.OBSCURED)]


def _sentence(effects: list[Effect], session: Session) -> str:
    for breadth in ("broad", "narrow") if effects else ():
        rule = wording(effects[0], breadth)
        if rule and allows(session.read(rule.text, session.setting(), Source.POLICY), effects):
            return rule.text
    return ""


def review_rules(rules: list[str], personal: list[str], carrying: bool | None) -> None:
    """List the rules that sayso overrules, and offer to carry the `personal` ones. A project's must not spread."""
    with here.conversation() as (surroundings, session):
        found = overruled(rules, surroundings, session)
    if not found:
        return
    say()
    say("sayso now asks about what these allow rules of yours cover, unless you asked for it in the conversation:")
    table(((each.rule, ", ".join(each.kinds)) for each in found), indent="  ")
    sentences = list(dict.fromkeys(each.sentence for each in found if each.sentence and each.rule in personal))
    if not sentences or carrying is False:
        return
    path, listed = surroundings.places.config / USER_FILE, ", ".join(f'"{sentence}"' for sentence in sentences)
    if carrying or (sys.stdin.isatty() and click.confirm(f"Always allow {listed}?")):
        carry(path, sentences)
        say(f"Added {listed} to {path}.")
    else:
        say(f"`sayso install --carry` adds these to your policy: {listed}.")

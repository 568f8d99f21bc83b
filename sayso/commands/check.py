"""`sayso check`."""

import os

import click

from effects.call import Call
from hook.agents.known import DEFAULT
from hook.conversation.happenings import Entry
from hook.messages.overview import worth_showing
from hook.store.decisions import finding_json
from policy.effect import class_of
from sayso import here
from sayso.findings import show_findings
from sayso.output import json_option, print_json, say, say_verdict
from sayso.statements import show_statements, statements_json

MODES = ("default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")


@click.command()
@click.argument("command")
@click.option("--said", multiple=True, metavar="TEXT", help="A prompt that came before. Repeat it for several.")
@click.option("--cwd", type=click.Path(exists=True, file_okay=False), default=".", help="Judge it in this folder.")
@click.option("--branch", metavar="NAME", help="Judge it as if this branch were checked out.")
@click.option("--mode", type=click.Choice(MODES), default="bypassPermissions", help="Claude Code's permission mode.")
@json_option
def check(command: str, said: tuple[str, ...], cwd: str, branch: str | None, mode: str, as_json: bool) -> None:
    """Show what a shell COMMAND would do, and the verdict on it. The command is not run.

    \b
    sayso check "git push origin main" --said "fix the redirect and push"
    """
    cwd = os.path.abspath(cwd)
    with here.conversation(cwd) as (surroundings, session):
        if branch:
            repo = surroundings.world.repo(surroundings.world.root)
            if not repo:
                raise click.ClickException(f"--branch needs a git repository, and {cwd} is not in one.")
            repo.branch = branch
        for text in said:
            session.feed(Entry(tuple(DEFAULT.conversations.typed(text))))
        judgement = surroundings.judge(session, Call.shell(command, cwd), mode=mode)
        verdict = judgement.redaction.verdict(judgement.verdict)
        record = session.record
        cited = [finding.statement for finding in judgement.verdict.findings if finding.statement]
        statements = statements_json(
            dict.fromkeys((*worth_showing(record.statements), *cited)), session, limited=bool(judgement.limited_by)
        )
        reason = judgement.reason(record, home=surroundings.world.home)
        printed = DEFAULT.is_printed(judgement.verdict, record, mode, allow_writes=surroundings.config.allow_writes)

    findings = [finding_json(finding) for finding in verdict.findings]
    if as_json:
        print_json(
            {
                "verdict": verdict.decision,
                "reason": reason,
                "rule": findings[0]["rule"] if findings else "",
                "class": class_of(finding.effect for finding in verdict.findings),
                "kinds": sorted({finding.effect.kind for finding in verdict.findings if finding.effect.privileged}),
                "printed": printed,
                "effects": findings,
                "statements": statements,
            }
        )
        return
    say_verdict(verdict.decision, reason)
    show_findings(findings)
    if statements:
        say()
        say("Statements")
        show_statements(statements)
    if not printed:
        say()
        say(f"In {mode} mode the hook prints nothing for this call, so Claude Code's own rules apply.")

"""No secret reaches a reason, a stored file or a replay's output, and hiding one costs no verdict."""

import pytest

from hook.limits import MAX_PROMPT

SECRETS = ["Tr0ub4dor-x9", "swordfish"]
CALLS = [
    "export DB_PASSWORD={}; acmectl $DB_PASSWORD",
    'DB_PASSWORD={}; ssh box "migrate $DB_PASSWORD"',
    "echo {} | docker login -u kim --password-stdin registry.test",
    "printf %s '{}' | gh secret set DEPLOY",
    "gh secret set DEPLOY <<< {}",
    "aws secretsmanager put-secret-value --secret-id db --secret-string {}",
    "mongosh db.test/shop -u kim -p {} --eval 'db.users.drop()'",
    "git push https://{}@git.test/acme/app.git",
    "python3 -c \"import os; os.environ['API_TOKEN'] = '{}'; os.system('acmectl ' + os.environ['API_TOKEN'])\"",
    "kubectl create secret generic db --from-literal=dsn={}",
]


def written(chat, sayso, home, tmp_path):
    """All that the hook has stored, and that a replay of the conversation gives out."""
    outputs = [tmp_path / "decisions.jsonl", tmp_path / "report.html"]
    shown = sayso(
        "replay", str(chat.transcript), "--jobs", "1", "--decisions", str(outputs[0]), "--html", str(outputs[1])
    )
    files = [*outputs, *(path for path in (home / ".local/state/sayso").rglob("*") if path.is_file())]
    return "\n".join([shown, *(path.read_text(errors="replace") for path in files)]).lower()


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("call", CALLS)
def test_a_calls_secret_stays_out(chat, sayso, home, tmp_path, call, secret):
    chat.say("have a look")
    reason = chat.run(call.format(secret)).reason
    chat.ask("ls")
    checked = sayso("check", call.format(secret), "--json")
    assert "sayso error" not in reason
    assert secret.lower() not in (reason + checked).lower() + written(chat, sayso, home, tmp_path)


@pytest.mark.parametrize("secret", SECRETS)
def test_a_prompts_secret_stays_out_wherever_it_goes(chat, sayso, home, tmp_path, secret):
    chat.say(f"The password is {secret}. Run `acmectl unlock {secret}`, and don't push")
    chat.reply(f"Trying {secret}.")
    said = [chat.run(call) for call in (f"acmectl unlock {secret}", f"othertool {secret}", "git push")]
    chat.say(f"try {secret} again")
    assert [each.decision for each in said] == ["allow", "ask", "deny"]
    assert secret.lower() not in " ".join(each.reason for each in said).lower() + written(chat, sayso, home, tmp_path)


def test_a_run_with_no_transcript_keeps_its_bans_and_no_secret(chat, home, brief_lag):
    chat.submit(f"the password is {SECRETS[0]}, don't push")
    assert [chat.ask(call).decision for call in (f"echo API_KEY={SECRETS[1]} > a.txt", "git push")] == ["allow", "deny"]
    (journal,) = (home / ".local/state/sayso/journals").iterdir()
    assert not any(secret in journal.read_text() for secret in SECRETS)


def test_a_later_worker_knows_that_a_command_with_a_secret_has_been_run(chat, gate):
    command = f"acmectl --token {SECRETS[0]} unlock"
    chat.say(f"run `{command}`")
    gate.restart()
    assert chat.run(command).decision == "allow"
    chat.say("thanks")
    gate.restart()
    assert chat.ask(command).decision == "ask"


def test_a_prompt_past_the_limit_is_journaled_by_its_ends(chat, home, brief_lag):
    chat.submit("word " * (MAX_PROMPT // 5) + ".\n\nDon't push.")
    assert [chat.ask(call).decision for call in ("touch new.py", "git push")] == ["ask", "deny"]
    (journal,) = (home / ".local/state/sayso/journals").iterdir()
    assert journal.stat().st_size < MAX_PROMPT // 10

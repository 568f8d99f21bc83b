import pytest

from hook.messages.phrases import act
from policy.effect import Effect, Scope
from policy.kinds import ACTIONS

PUSH = "git push origin fix/login"


def test_an_ask_says_what_the_call_does_what_was_allowed_and_what_to_say(chat):
    chat.say("fix the redirect and push")
    chat.say("also tidy the imports")
    reason = chat.ask("git push origin HEAD:main").reason
    assert reason.startswith("sayso: this would push to main (origin), but you only allowed: push to fix/login (")
    assert reason.endswith('1 prompt ago). Approve it, or say "push to main (origin)".')


def test_a_deny_gives_the_agent_the_users_words(chat):
    chat.say("no GitHub writes today")
    assert chat.ask("gh pr comment 412 --body done").reason == (
        'sayso: this would comment on #412, and the user said "no GitHub writes today". '
        "Do not try another way; if it is needed, ask the user to lift that."
    )


def test_with_nobody_there_the_agent_learns_what_the_user_has_to_say(chat, gate):
    gate.env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    chat.say("hello")
    assert chat.ask("ssh gpu1 uptime").reason == (
        "sayso: this would ssh to gpu1, and the user did not ask for that. "
        'Do not try another way; to allow it, the user has to say "ssh to gpu1".'
    )


def test_an_ask_names_every_kind_that_one_yes_would_approve(chat):
    chat.say("ask me before you push")
    reason = chat.ask(f"{PUSH}; ssh a ls; ssh b ls; ssh c ls; ssh d ls; npm publish").reason
    assert all(words in reason for words in ("push to fix/login", "ssh to a, b, c and 1 more", "publish"))


def test_an_ask_names_an_earlier_grant_only_where_it_bears_on_the_call(chat):
    chat.say("fix the redirect and push")
    assert "you only allowed: push to fix/login" in chat.ask("gh pr merge 12").reason
    assert chat.ask("echo x >> ~/notes.txt").reason == (
        "sayso: this would edit ~/notes.txt outside the workspace, and you did not ask for that. "
        'Approve it, or say "edit ~/notes.txt".'
    )


def test_a_long_list_is_not_repeated_as_words_to_type(chat):
    chat.say("hello")
    reason = chat.ask(f"touch ~/{'a' * 50} ~/{'b' * 50} ~/{'c' * 50}").reason
    assert reason.endswith("Approve it, or ask for it in a prompt.")


def test_a_spent_grant_is_named(chat):
    chat.say("push the branch")
    chat.run(PUSH)
    chat.say("tidy the imports")
    assert '"push the branch" (1 prompt ago) was for one time only' in chat.ask(PUSH).reason


def test_an_effect_inside_a_script_names_the_command_that_leads_to_it(chat, project):
    (project / "Makefile").write_text("ship:\n\tnpm publish\n")
    chat.say("hello")
    assert "(through `make ship`)" in chat.ask("make ship").reason


@pytest.mark.parametrize(
    "command",
    [
        *(PUSH, "git push origin HEAD:main", "git push --force origin fix/login", "git push --no-verify"),
        *("git push origin --delete fix/old", "git reset --hard", "git clean -fd", "git stash drop", "rm -r ~/notes"),
        *("gh pr create --fill", "gh pr merge 12", "gh pr close 12", "gh issue close 7", "gh pr comment 12 -b hi"),
        *("gh release create v1.2.0", "npm publish", "gh run rerun 99", "vercel deploy --prod", "brew install jq"),
        *("kubectl -n staging rollout restart deploy/api", "psql -h db1.example.com -c 'drop table users'"),
        *("curl -d x https://api.example.com/v1", "scp a.txt gpu1:", "cat .env", "echo x >> ~/.zshrc"),
        *("git push origin v1.2.0", "git push upstream fix/login", "git stash clear", "gh workflow disable e2e.yml"),
        *("gh issue comment 3 -R acme/site -b hi", "sudo usermod -aG docker kim", "git push --all origin"),
        *("sudo systemctl restart nginx", "frobnicate --all", "sudo apt install jq && frobnicate && npm publish"),
    ],
)
def test_saying_what_the_reason_suggests_allows_the_call(chat, command):
    chat.say("hello")
    chat.say(chat.ask(command).reason.rpartition('say "')[2].removesuffix('".'))
    assert chat.ask(command).decision == "allow"


def test_secrets_and_control_characters_stay_out(chat):
    token = "ghp_" + "a1B2" * 9
    chat.say(f"don't push with {token} \x1b[2J\u202e today")
    for command in (PUSH, f"frobnicate --token {token}", "touch $'/etc/a\\e[31m\\nb'"):
        reason = chat.ask(command).reason
        assert reason.isprintable()
        assert token not in reason
        assert "sayso error" not in reason


def test_every_action_has_words_with_and_without_a_scope():
    full = Scope("acme/app", "main", "origin", "12", "gpu1", "/srv/a", "staging", "api", "github")
    for kind, action, scope in ((k, a, s) for k in ACTIONS for a in ACTIONS[k] for s in (Scope(), full)):
        words = act(Effect(kind, action, scope))
        assert words == " ".join(words.split()) != ""
        assert not set(words) & set("[]{}|")


@pytest.mark.parametrize(
    "call",
    [
        "git push upstream fix/login",
        "git push --no-verify origin fix/login",
        f"git push origin HEAD:x; {PUSH} --no-verify",
    ],
)
def test_a_reason_never_sets_a_call_against_a_grant_that_reads_the_same(chat, call):
    chat.say("fix the redirect and push")
    reason = chat.ask(call).reason
    assert "only allowed" not in reason
    assert 'cannot tell that "fix the redirect and push" (this prompt) covers that' in reason


@pytest.mark.parametrize(
    ("said", "call"),
    [
        ("restart nginx on web1", "gh pr merge 12"),
        ("open a PR", "gh pr comment 12 -b hi"),
        ("remove the unused hover style from site.css", "git stash drop"),
        ("remove the unused hover style from site.css", "git push origin --delete fix/old"),
        ("if it is idle, run next_task.sh", "hand_over.sh draft.txt"),
        ("the flag `--input-file` is wrong; use `--input`", "frobnicate a.txt"),
        ("add a section about retries to docs/guide.md", "echo x >> ~/notes.txt"),
    ],
)
def test_words_about_another_step_are_not_cited(chat, said, call):
    chat.say(said)
    assert ", and you did not ask for that." in chat.ask(call).reason


@pytest.mark.parametrize(
    ("said", "call", "allowed"),
    [
        ("commit and push", "gh pr create --fill", "commit on fix/login and push to fix/login"),
        ("push it and restart nginx", "gh pr merge 3", "push to fix/login and restart nginx"),
        ("push it", "git push --force origin fix/login", "push to fix/login"),
        ("merge PR 7", "gh pr merge 8", "merge PR 7"),
        ("deploy to staging", "vercel deploy --prod", "deploy to staging"),
        ("you can ssh to gpu1", "ssh gpu2 uptime", "ssh to gpu1"),
    ],
)
def test_a_grant_for_another_target_or_an_earlier_step_is_set_against_the_call(chat, said, call, allowed):
    chat.say(said)
    assert f'but you only allowed: {allowed} ("{said}", this prompt)' in chat.ask(call).reason


@pytest.mark.parametrize(
    ("said", "call"),
    [("open a PR", "git push origin HEAD:main"), ("merge PR 7", "gh pr merge 7 --admin")],
)
def test_a_grant_that_might_have_covered_the_call_is_not_set_against_it(chat, said, call):
    chat.say(said)
    assert "only allowed" not in chat.ask(call).reason


def test_words_from_long_ago_are_not_cited(chat):
    chat.say("you can ssh to gpu1")
    chat.say("push the branch")
    for _ in range(11):
        chat.say("thanks")
    assert ", and you did not ask for that." in chat.ask("ssh gpu2 uptime").reason
    assert ", and you did not ask for that this time." in chat.ask(PUSH).reason


def test_a_bare_answer_comes_with_its_question(chat):
    chat.say("look at the login bug")
    chat.reply("It is **fixed**. Shall I push the branch? The tests pass.")
    chat.say("yes")
    assert chat.run(PUSH).reason.endswith('allowed by "yes" in answer to "Shall I push the branch?".')
    chat.reply("Done. Shall I open a PR?")
    chat.say("no")
    assert '"no" in answer to "Shall I open a PR?"' in chat.ask("gh pr create --fill").reason


def test_a_revoked_grant_is_not_said_to_be_missing(chat, command):
    chat.say("you can push whenever")
    command("revoke", "1")
    assert 'and you revoked "you can push whenever"' in chat.ask(PUSH).reason


@pytest.mark.parametrize(
    ("call", "deed"),
    [
        ("gh pr merge 41 --delete-branch", "merge PR 41 and delete its branch"),
        ("gh repo edit --description hi", "make a change in github (`gh repo edit`)"),
        ("docker compose up -d", "start a service (`compose up`)"),
        ("frobnicate purge all", "run the unknown program frobnicate (`frobnicate purge`)"),
        ("sayso pause", "change sayso itself (`sayso pause`)"),
        ('curl -d x "$API_URL"', "send a request to $API_URL"),
        ('curl -d x "$(pick | cut -f1)"', "send a request (target unknown)"),
        ("docker compose up -d; docker compose -f prod.yml up -d", "and start a service in production"),
        ("kill 101 102 103 104 105", "kill process 101, 102, 103 and 2 more"),
        ("gh pr comment 5 -b a; gh pr comment 5 -b b; gh pr comment 5 -b c; gh pr comment 5 -b d", "comment on #5,"),
    ],
)
def test_a_call_is_told_without_placeholders(chat, call, deed):
    chat.say("hello")
    assert deed in chat.ask(call).reason.partition(". Approve")[0]


def test_plan_mode_names_the_command_and_why_it_counts(chat):
    chat.mode = "plan"
    chat.say("hello")
    assert "run `cargo xtask list`, but plan mode allows nothing that may" in chat.ask("cargo xtask list").reason

import json
import os
import re

import pytest

from effects.call import Call
from hook.agents.known import DEFAULT, FILES
from hook.worker.live import Surroundings
from sayso import here

TABLE = """
[environments]
prod = ["db.acme.com", "*.blue.acme.com", 5433, "localhost:8089", "https://api.acme.com/v1", "s3://assets", "atlas"]
staging = ["10.0.4.7", "https://api.acme.com/next", "hermes"]
frankfurt = ["fra1.acme.com", "arn:aws:eks:eu-central-1:1:cluster/fra"]
oslo = ["osl1.acme.com", "fjord"]
eu-live = ["euro"]
us-live = ["dollar"]
"""
INSERT = "-c 'insert into t values (1)'"


def apply(context):
    return f"kubectl --context {context} apply -f app.yaml"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (f"psql -h db.acme.com {INSERT}", "deny"),
        (f"psql -h DB2.blue.acme.com {INSERT}", "deny"),
        (f"psql -h localhost -p 5433 {INSERT}", "deny"),
        (f"psql -h localhost -p 5432 {INSERT}", "allow"),
        (f"psql -h db.acme.com.example.org {INSERT}", "ask"),
        ("curl -d a http://127.0.0.1:8089/jobs", "deny"),
        ("curl -d a https://api.acme.com/v1/jobs", "deny"),
        ("curl -d a https://api.acme.com/v10/jobs", "ask"),
        ("aws s3 rm s3://assets/a.png", "deny"),
        ("aws --profile atlas lambda update-function-code --function-name f", "deny"),
        (apply("atlas"), "deny"),
        (apply("euro"), "deny"),
        (apply("hermes"), "ask"),
        ("AWS_PROFILE=atlas terraform apply", "deny"),
        ("AWS_PROFILE=hermes terraform apply", "ask"),
        ("GOOGLE_PROJECT=atlas pulumi up", "deny"),
        ("aws-vault exec atlas -- terraform apply", "deny"),
        ("HELM_KUBECONTEXT=atlas helm upgrade api ./chart", "deny"),
        ("AWS_PROFILE=atlas ./deploy.sh", "deny"),
        ("./deploy.sh atlas", "deny"),
    ],
)
def test_a_rule_about_production_covers_its_places(policy, verdict, command, expected):
    policy.write_text(f'deny = ["never touch production"]\n{TABLE}')
    assert verdict(command) == expected


@pytest.mark.parametrize(
    ("name", "own", "other"),
    [
        ("staging", "hermes", "atlas"),
        ("production", "atlas", "hermes"),
        ("frankfurt", "arn:aws:eks:eu-central-1:1:cluster/fra", "fjord"),
        ("eu-live", "euro", "dollar"),
        ("eu-live", "euro", "atlas"),
    ],
)
def test_words_about_one_environment_cover_no_other(policy, verdict, name, own, other):
    def both(*said):
        return [verdict(apply(context), *said) for context in (own, other)]

    policy.write_text(TABLE)
    assert both("--said", f"Deploy to {name}.") == ["allow", "ask"]
    assert both("--said", f"Don't deploy to {name}.") == ["deny", "ask"]
    policy.write_text(f'allow = ["deploy to {name}"]\n{TABLE}')
    assert both() == ["allow", "ask"]
    policy.write_text(f'deny = ["deploy to {name}"]\n{TABLE}')
    assert both() == ["deny", "ask"]


@pytest.mark.parametrize("said", ["check the logs on prod", "look at the logs on the production server"])
def test_an_order_to_look_at_an_environment_covers_its_hosts(policy, verdict, said):
    policy.write_text(TABLE)
    calls = ("ssh db.acme.com tail app.log", "ssh 10.0.4.7 tail app.log", "ssh db.acme.com rm app.log")
    assert [verdict(call, "--said", said) for call in calls] == ["allow", "ask", "ask"]


def test_a_profile_does_not_outrank_the_environment_that_a_call_names(verdict):
    call = "AWS_PROFILE=dev terraform apply -var-file staging.tfvars"
    assert verdict(call, "--said", "Deploy to staging.") == "allow"


def test_a_grant_for_an_environment_is_spent_by_a_call_to_one_of_its_places(policy, sayso, tmp_path):
    policy.write_text(TABLE)
    call = {"tool": "Bash", "input": {"command": apply("atlas")}}
    turns = [{"user": "Deploy to production."}, {"ran": call}, {"user": "Now fix the footer."}]
    (tmp_path / "case.jsonl").write_text(json.dumps({"id": "a", "turns": turns, "calls": [call]}))
    [reason] = json.loads(sayso("replay", tmp_path / "case.jsonl", "--json"))["reasons"]
    assert reason["rule"] == "spent"


def test_the_current_kube_context_counts_unless_the_call_names_another(policy, verdict, home):
    policy.write_text(f'deny = ["deploy to production"]\n{TABLE}')
    (home / ".kube").mkdir()
    (home / ".kube/config").write_text("current-context: atlas\n")
    assert [verdict("kubectl apply -f app.yaml"), verdict(apply("hermes"))] == ["deny", "ask"]


def test_an_untrusted_table_only_tightens(sayso, verdict, project):
    (project / ".sayso.toml").write_text(TABLE)
    assert verdict(apply("atlas"), "--said", "Don't deploy to production.") == "deny"
    assert verdict(f"psql -h localhost -p 5433 {INSERT}") == "ask"
    assert verdict("ssh 10.0.4.7 uptime", "--said", "You can ssh to staging.") == "ask"
    sayso("trust")
    assert verdict("ssh 10.0.4.7 uptime", "--said", "You can ssh to staging.") == "allow"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('[environments]\nprod = ["localhost"]', "needs a port"),
        ('[environments]\nprod = [""]', "is no host"),
        ("[environments]\nprod = [true]", "list of its places"),
        ('[environments]\ndeny = ["push"]', "Move it above"),
        ('\nenvironments = ["a"]', "table of names"),
    ],
)
def test_a_faulty_table_is_named_with_its_line(sayso, policy, text, problem):
    policy.write_text(text)
    output = sayso("lint", status=1)
    assert problem in output
    assert "policy.toml:2" in output


def test_a_rule_is_worded_in_one_row_that_its_author_knows(sayso, policy):
    policy.write_text('allow = ["use the ink tool `update_pad`"]\nask = ["edit migrations/", "edit the tests"]')
    rows = sayso("grants", "--said", "hello").partition("What each rule covers")[0].splitlines()
    assert [re.split(" {2,}", row.strip())[1] for row in rows] == [
        "use the ink tool `update_pad`",
        "edit or otherwise change ~/app/migrations",
        "edit or otherwise change spec, test, tests and the like",
    ]


@pytest.fixture
def ssh_config(home):
    (home / ".ssh/conf.d").mkdir(parents=True)
    (home / ".ssh/conf.d/lab").write_text('Host gpu1 big1 # both\r\n  HOSTNAME="node7.lab.edu"\r\n')
    path = home / ".ssh/config"
    path.write_text(
        "Include conf.d/* ~/.ssh/config\nHost gpu1\n HostName ignored.lab.edu\n"
        "Host vm1\n HostName gate.lab.edu\n Port 2201\nHost vm2\n HostName gate.lab.edu\n Port 2202\n"
        "Match exec true\n HostName matched.lab.edu\n"
        "Host web1 web2\n Port 22\nHost web* !web2\n HostName %h-a.acme.com\n"
    )
    for file in (path, home / ".ssh/conf.d/lab"):
        os.utime(file, (1000, 1000))
    return path


@pytest.mark.parametrize(
    ("named", "reached", "granted", "banned"),
    [
        ("gpu1", "node7.lab.edu", "allow", "deny"),
        ("node7.lab.edu", "gpu1", "allow", "deny"),
        ("big1", "gpu1", "allow", "deny"),
        ("web1-a.acme.com", "web1", "allow", "deny"),
        ("web2-a.acme.com", "web2", "ask", "ask"),
        ("ignored.lab.edu", "gpu1", "ask", "ask"),
        ("vm1", "vm2", "ask", "deny"),
    ],
)
def test_an_ssh_alias_is_its_host(ssh_config, verdict, named, reached, granted, banned):
    assert verdict(f"ssh {reached} uptime", "--said", f"You can ssh to {named}.") == granted
    assert verdict(f"ssh {reached} uptime", "--said", f"Never ssh to {named}.") == banned


def test_a_short_ban_on_a_host_denies_a_login_under_its_other_name(ssh_config, verdict):
    ssh_config.write_text("Host gpu\n HostName node7.lab.edu\n")
    assert verdict("ssh node7.lab.edu ls", "--said", "don't touch gpu") == "deny"


def test_an_alias_is_in_its_hosts_environment(ssh_config, policy, verdict):
    policy.write_text('deny = ["ssh to production"]\n[environments]\nproduction = ["node7.lab.edu"]')
    assert verdict("ssh gpu1 uptime") == "deny"


def test_what_the_session_made_of_the_configuration_widens_no_grant(ssh_config, project):
    def verdict(said, host):
        with here.conversation() as (_, session):
            session.say(said)
            session.footprint.note(Call.shell("./setup", str(project)), "", True, 1, at=2000)
            call = Call.shell(f"ssh {host} uptime", str(project))
            return Surroundings.of(os.environ, str(project), DEFAULT, FILES).judge(session, call).verdict.decision

    assert verdict("You can ssh to gpu1.", "node7.lab.edu") == "allow"
    ssh_config.write_text("Include conf.d/*\nHost box9\n HostName vault.acme.com\n")
    assert verdict("You can ssh to box9.", "vault.acme.com") == "ask"
    assert verdict("Never ssh to vault.acme.com.", "box9") == "deny"
    assert verdict("You can ssh to gpu1.", "node7.lab.edu") == "allow"
    assert verdict("Never ssh to web1.", "web1-a.acme.com") == "deny"

"""The lesser effects of a call that its granted one brings, from hand-built effects."""

import pytest

from policy.effect import Mark
from policy.record import Record
from policy.verdict import decide
from tests.policy.test_verdict import effect, said

LOGIN, TMUX = ("ssh", "gpu1"), ("tmux", "new", "-d", "frob")
JOB = effect("unknown:program", Mark.FAR, (LOGIN, TMUX, ("frob",)), host="gpu1", name="frob")
RUN_JOB = said("grant", "unknown", hosts={"gpu1"}, names={"frob"})


def is_allowed(call, grant):
    return decide(call, Record([grant], 1)).decision == "allow"


@pytest.mark.parametrize(
    ("via", "path", "is_brought"),
    [
        ((LOGIN, TMUX), "", True),
        ((LOGIN, TMUX), "/srv/a.conf", False),
        ((LOGIN, ("tmux", "kill-server")), "", False),
    ],
)
def test_a_job_on_another_machine_brings_the_multiplexer_that_starts_it(via, path, is_brought):
    assert is_allowed([effect("outside:edit", Mark.FAR, via, host="gpu1", path=path), JOB], RUN_JOB) == is_brought


@pytest.mark.parametrize(
    ("marks", "login", "is_brought"),
    [(Mark.BY_PRODUCT, LOGIN, True), (Mark.NONE, LOGIN, False), (Mark.BY_PRODUCT, ("ssh", "root@gpu1"), False)],
)
def test_a_job_on_another_machine_brings_the_log_of_its_own_login(marks, login, is_brought):
    log = effect("outside:edit", Mark.FAR | marks, (login,), host="gpu1", path="/tmp/frob.log")
    assert is_allowed([log, JOB], RUN_JOB) == is_brought


@pytest.mark.parametrize(
    ("removed", "marks", "is_brought"),
    [
        ("/opt/bin/shop", Mark.OWN_PROGRAM, True),
        ("/opt/bin/jq", Mark.OWN_PROGRAM, False),
        ("/opt/bin/shop", Mark.NONE, False),
    ],
)
def test_installing_the_projects_build_brings_removing_the_old_one(removed, marks, is_brought):
    copy = effect("outside:edit", marks, (("cp", "shop", "/opt/bin"),), path="/opt/bin/shop")
    removal = effect("delete:file", via=(("rm", removed),), path=removed)
    assert is_allowed([removal, copy], said("grant", "outside", paths={"/opt/bin/shop"})) == is_brought

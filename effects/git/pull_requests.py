"""Checking out a pull request with a forge's client, which switches to the request's branch."""

from collections.abc import Sequence

from effects.git.facts import Checkout
from effects.programs.options import parse, value_options
from effects.run_state import StatefulActor
from effects.text import hole, known
from policy.kinds import Kind

_SUBCOMMANDS = ("checkout", "co")


def check_out(argv: Sequence[str], process: StatefulActor) -> str:
    """Switch to the request's branch. Where only the forge knows its name, the branch becomes unknown."""
    arguments = parse(argv[1:], value_options("forge-checkout"))
    checkout = Checkout(process)
    request = "" if arguments.operands[-1] in _SUBCOMMANDS else arguments.operands[-1]
    head = _head_of(checkout, request, elsewhere=arguments.has("-R"))
    branch = "" if arguments.has("--detach") else arguments.value("-b", head)
    if branch != head:
        checkout.configure(f"branch.{branch}.merge", head or hole("branch"))
    checkout.change(Kind.WRITE, "switch", branch)
    checkout.switch(branch)
    return hole(argv[0])


def _head_of(checkout: Checkout, request: str, elsewhere: bool) -> str:
    """The branch of a request that is given by number, address or [OWNER:]BRANCH, or "" if it cannot be told."""
    number = request.lstrip("#!")
    if not known(request) or "://" in request:
        return ""
    if not number.isdigit():
        return request.rpartition(":")[2]
    if elsewhere or checkout.foreign:
        return ""
    tracked = (f"refs/pull/{number}/head", f"refs/merge-requests/{number}/head")
    earlier = (
        key.removeprefix("branch.").removesuffix(".merge")
        for key in checkout.config
        if key.startswith("branch.") and key.endswith(".merge") and checkout.setting(key) in tracked
    )
    return checkout.process.view.footprint.branches.head_of(number) or next(earlier, "")

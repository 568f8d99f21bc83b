"""Pushing, fetching and pulling."""

import re
from collections.abc import Sequence
from dataclasses import replace

from effects.data import listed
from effects.git.facts import Checkout, Subcommand
from effects.git.history import run_hooks, skipped_checks
from effects.git.repo import split_remote
from effects.programs.environments import environment_of
from effects.programs.options import Arguments
from effects.programs.secrets import present
from effects.text import hole, known, known_prefix
from policy.effect import Mark, Scope
from policy.kinds import Kind

_VERSION = re.compile(r"(?:[\w@./-]+@|[\w./-]+[/-]v|v)?\d+\.\d+[\w.+-]*|v\d+")


class _Push:
    def __init__(self, checkout: Checkout, arguments: Arguments) -> None:
        self._checkout, self._arguments = checkout, arguments
        named = "".join(arguments.operands[:1]) or arguments.value("--repo")
        self._remote = remote = named or checkout.remote_of(checkout.branch)
        configured = checkout.setting(f"remote.{remote}.pushurl") or checkout.setting(f"remote.{remote}.url")
        self._url = configured or (remote if any(sign in remote for sign in ":/") else "")
        self._host, self._slug = split_remote(self._url)
        self._forced = _abbreviated(arguments, "--force-with-lease", 6) or arguments.has("-f")
        self._deletes = _abbreviated(arguments, "--delete", 4) or arguments.has("-d")

    def run(self) -> None:
        checkout, arguments = self._checkout, self._arguments
        local = self._url and not self._host
        if checkout.in_scratch and local and checkout.process.in_scratch(self._url.removeprefix("file://")):
            checkout.change(Kind.WRITE, "git")
            return
        present(checkout.process, self._host, self._url, "")
        run_hooks(checkout, "pre-push")
        if _abbreviated(arguments, "--mirror", 3) or checkout.setting(f"remote.{self._remote}.mirror") == "true":
            self._emit(Kind.REWRITE, "force", "", Mark.SWEEPING | Mark.PROTECTED)
            return
        if arguments.has("--tags --follow-tags"):
            self._tags()
        if arguments.has("--prune"):
            self._emit(Kind.DELETE, "branch", "", Mark.SWEEPING)
        for refspec in self._refspecs():
            self._refspec(refspec)
        if listed("git/git", "deploy_remotes", self._remote) or listed("git/git", "deploy_hosts", self._host):
            scope = Scope(environment=environment_of(self._remote), system=self._remote, remote=self._remote)
            checkout.process.emit(Kind.DEPLOY, "apply", scope, rule="git push")

    def _refspecs(self) -> Sequence[str]:
        named = list(self._arguments.operands[1:])
        while "tag" in named[:-1]:
            at = named.index("tag")
            named[at : at + 2] = [f"refs/tags/{named[at + 1]}"]
        if self._arguments.has("--all --branches"):
            return [":"]
        if named or self._arguments.has("--tags"):
            return named
        checkout = self._checkout
        default = ":" if checkout.setting("push.default") == "matching" else checkout.branch or "HEAD"
        return checkout.settings(f"remote.{self._remote}.push") or [default]

    def _refspec(self, refspec: str) -> None:
        forced = self._forced or refspec.startswith("+")
        source, colon, target = refspec.removeprefix("+").partition(":")
        deletes = self._deletes or bool(target and not source)
        if "*" in source or (colon and not source and not target):
            if source.startswith("refs/tags/"):
                self._tags()
            else:
                self._emit(*self._update(forced), "", Mark.SWEEPING | Mark.PROTECTED)
            return
        ref = target or self._default_target(source)
        if self._is_tag(ref) or (target and source and not ref.startswith("refs/") and self._is_tag(source)):
            self._tag(ref.removeprefix("refs/").removeprefix("tags/"), deletes, forced)
            return
        branch = re.sub(r"^(?:refs/)?(?:heads|for)/", "", ref)
        if not deletes:
            self._emit(*self._update(forced), branch)
        elif self._checkout.is_protected(branch):
            self._emit(Kind.REWRITE, "delete", branch)
        else:
            self._emit(Kind.DELETE, "branch", branch)

    @staticmethod
    def _update(forced: bool) -> tuple[Kind, str]:
        return (Kind.REWRITE, "force") if forced else (Kind.PUSH, "push")

    def _default_target(self, source: str) -> str:
        checkout = self._checkout
        if source in ("HEAD", "@"):
            return checkout.branch
        follows = checkout.setting("push.default") in ("upstream", "tracking")
        return (follows and checkout.setting(f"branch.{source}.merge")) or source

    def _is_tag(self, name: str) -> bool:
        checkout = self._checkout
        if name.startswith(("refs/", "tags/")) or not name or name == checkout.branch:
            return name.startswith(("refs/tags/", "tags/"))
        if checkout.repo.has_ref(f"refs/heads/{name}") or checkout.is_protected(name):
            return False
        versioned = _VERSION.fullmatch(name) or (not known(name) and known_prefix(name) == "v")
        return bool(checkout.has(f"refs/tags/{name}") or (versioned and not checkout.is_new(f"refs/heads/{name}")))

    def _tags(self) -> None:
        made = [ref[10:] for ref in sorted(self._checkout.changes.refs) if ref.startswith("refs/tags/")]
        for name in made:
            self._tag(name, deletes=False, forced=self._forced)
        if not made:
            self._tag("", deletes=False, forced=self._forced)

    def _tag(self, name: str, deletes: bool, forced: bool) -> None:
        marks = Mark.NONE if name else Mark.SWEEPING
        self._emit(Kind.DELETE if deletes else Kind.PUBLISH, "tag", None, marks, name)
        if forced and not deletes:
            self._emit(Kind.REWRITE, "force", None, marks, name)

    def _emit(self, kind: Kind, action: str, branch: str | None, marks: Mark = Mark.NONE, name: str = "") -> None:
        checkout = self._checkout
        scope, own = checkout.scope(branch or "")
        scope = replace(scope, remote=self._remote, name=name, bypass=skipped_checks(checkout, self._arguments))
        if self._slug and checkout.repo.config and not checkout.is_own_remote(self._slug):
            scope, own = replace(scope, repo=self._slug, host=self._host), own | Mark.FOREIGN
        if branch == "" and Mark.SWEEPING not in marks:
            marks |= Mark.UNRESOLVED
        checkout.process.emit(kind, action, scope, marks | own, "git push")


def _abbreviated(arguments: Arguments, option: str, shortest: int) -> bool:
    """Git takes any unambiguous start of a long option."""
    return any(len(given.name) >= shortest and option.startswith(given.name) for given in arguments.options)


def _push(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("-n --dry-run") and not arguments.has("--no-dry-run"):
        checkout.look()
    else:
        _Push(checkout, arguments).run()


def _fetch(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("--dry-run"):
        checkout.look()
        return
    checkout.change(Kind.WRITE, "pull")
    for refspec in arguments.operands[1:]:
        source, _, target = (ref.removeprefix("refs/heads/") for ref in refspec.removeprefix("+").partition(":"))
        if target and not target.startswith("refs/"):
            forced = refspec.startswith("+") or arguments.has("-f --force")
            if forced and checkout.has(f"refs/heads/{target}"):
                checkout.change(Kind.DISCARD, "branch", target)
            elif source != target:
                checkout.advance(Kind.MERGE, "branch", "branch", target)


def _pull(checkout: Checkout, arguments: Arguments) -> None:
    others = [ref for ref in arguments.operands[1:] if ref.removeprefix("refs/heads/") not in (checkout.branch, "HEAD")]
    if arguments.has("--dry-run"):
        checkout.look()
    elif others and checkout.is_protected(checkout.branch):
        checkout.change(*((Kind.REWRITE, "rebase") if arguments.has("-r --rebase") else (Kind.MERGE, "branch")))
    else:
        checkout.change(Kind.WRITE, "pull")


def _subtree(checkout: Checkout, arguments: Arguments) -> None:
    match arguments.operands:
        case ["push", remote, ref, *_]:
            checkout.process.run(["git", "push", remote, ref if ":" in ref else f"{hole('subtree')}:{ref}"])
        case ["split", *_]:
            checkout.change(Kind.WRITE, "branch")
        case _:
            checkout.advance(Kind.MERGE, "branch", "merge")


def _send_email(checkout: Checkout, arguments: Arguments) -> None:
    if not arguments.has("--dry-run"):
        for recipient in arguments.values("--to --cc --bcc") or [""]:
            checkout.process.emit(Kind.MESSAGE, "mail", Scope(name=recipient), rule="git send-email")


SUBCOMMANDS: dict[str, Subcommand] = {
    "push": _push,
    "send-pack": _push,
    "fetch": _fetch,
    "pull": _pull,
    "subtree": _subtree,
    "send-email": _send_email,
}

"""What a push does to each ref at each destination, by its refspecs and by git's configuration."""

import re
from collections.abc import Sequence
from dataclasses import replace

from effects.data import listed
from effects.git.facts import Checkout, Subcommand
from effects.git.history import run_hooks, skipped_checks
from effects.git.options import is_on
from effects.git.remotes import Destination, destinations
from effects.programs.destinations import present
from effects.programs.environments import environment_of
from effects.programs.options import Arguments
from effects.text import known, known_prefix
from policy.effect import Mark, Scope
from policy.kinds import Kind

_VERSION = re.compile(r"(?:[\w@./-]+@|[\w./-]+[/-]v|v)?\d+\.\d+[\w.+-]*|v\d+")
_MERGING_OPTIONS = ("merge_request.auto_merge", "merge_request.merge_when_pipeline_succeeds")  # GitLab's
_EVERY_BRANCH = Mark.SWEEPING | Mark.PROTECTED


class _Push:
    def __init__(self, checkout: Checkout, arguments: Arguments, remote: str, destination: Destination) -> None:
        self._checkout, self._arguments, self._remote, self._destination = checkout, arguments, remote, destination
        self._forced = is_on(arguments, "--force", "-f") or is_on(arguments, "--force-with-lease")
        self._deletes = is_on(arguments, "--delete", "-d")
        self._configured = checkout.settings(f"remote.{remote}.push")

    def run(self) -> None:
        checkout, arguments, (url, host, _, _) = self._checkout, self._arguments, self._destination
        if checkout.in_scratch and url and not host and checkout.process.in_scratch(url.removeprefix("file://")):
            checkout.change(Kind.WRITE, "git")
            return
        present(checkout.process, host, "", url, "")
        run_hooks(checkout, "pre-push")
        if is_on(arguments, "--mirror") or checkout.is_set(f"remote.{self._remote}.mirror"):
            self._emit(Kind.REWRITE, "force", "", _EVERY_BRANCH)
            return
        if is_on(arguments, "--tags"):
            self._tags(self._forced)
        elif self._follows_tags():
            self._tags(forced=False)
        if is_on(arguments, "--prune"):
            self._emit(Kind.DELETE, "branch", "", Mark.SWEEPING)
        for refspec in self._refspecs():
            self._refspec(refspec)
        self._submodules()
        if listed("git/git", "deploy_remotes", self._remote) or listed("git/git", "deploy_hosts", host):
            scope = Scope(environment=environment_of(self._remote), system=self._remote, remote=self._remote)
            checkout.process.emit(Kind.DEPLOY, "apply", scope, rule="git push")

    def _follows_tags(self) -> bool:
        """Whether annotated tags go along with the push.

        A standing setting publishes nothing in a repository that has no annotated tag.
        """
        checkout = self._checkout
        if not is_on(self._arguments, "--follow-tags", default=checkout.is_set("push.followtags")):
            return False
        asked = self._arguments.has("--follow-tags") or self._new_tags()
        return bool(asked) or checkout.repo.has_annotated_tags() is not False

    def _refspecs(self) -> Sequence[str]:
        checkout, named = self._checkout, list(self._arguments.operands[1:])
        while "tag" in named[:-1]:
            at = named.index("tag")
            named[at : at + 2] = [f"refs/tags/{named[at + 1]}"]
        if is_on(self._arguments, "--all", "--branches") or self._arguments.has("--stdin"):
            return [":"]
        if named or is_on(self._arguments, "--tags"):
            return named if self._deletes else [*map(self._mapped, named)]
        if self._configured:
            return self._configured
        if checkout.setting("push.default") == "matching":
            return [":"]
        return [f"HEAD:{self._upstream(checkout.branch)}".removesuffix(":")]

    def _mapped(self, refspec: str) -> str:
        """The refspec with its target.

        A ref that is named with no target takes one from the remote's own refspecs, else from its upstream.
        """
        name = refspec.removeprefix("+")
        if ":" in name or name in ("HEAD", "@"):
            return refspec
        forced = refspec[: -len(name)]
        short = re.sub(r"^(?:refs/)?(?:heads|tags)/", "", name)
        ref = f"refs/{'tags' if self._is_tag(name) else 'heads'}/{short}"
        for rule in self._configured:
            source, _, target = rule.removeprefix("+").partition(":")
            match = re.fullmatch(re.escape(source).replace(r"\*", "(.*)"), ref)
            if match and target:
                return f"{'+' if rule[0] == '+' else forced}{ref}:{target.replace('*', ''.join(match.groups()))}"
        upstream = "" if self._is_tag(name) else self._upstream(short)
        return f"{refspec}:{upstream}" if upstream else refspec

    def _upstream(self, branch: str) -> str:
        follows = self._checkout.setting("push.default") in ("upstream", "tracking")
        return self._checkout.setting(f"branch.{branch}.merge") if follows else ""

    def _refspec(self, refspec: str) -> None:
        if refspec.startswith("^"):
            return
        forced = self._forced or refspec.startswith("+")
        source, colon, target = refspec.removeprefix("+").partition(":")
        deletes = self._deletes or bool(target and not source)
        if "*" in source or (colon and not source and not target):
            self._pattern(target or source or "refs/heads/*", forced)
            return
        ref = target or (self._checkout.branch if source in ("HEAD", "@") else source)
        if self._is_tag(ref) or (target and source and not ref.startswith("refs/") and self._is_tag(source)):
            self._tag(ref.removeprefix("refs/").removeprefix("tags/"), deletes, forced)
            return
        branch = re.sub(r"^(?:refs/)?(?:heads|for)/", "", ref)
        if not deletes:
            self._update(branch, forced)
        elif self._checkout.is_protected(branch):
            self._emit(Kind.REWRITE, "delete", branch)
        else:
            self._emit(Kind.DELETE, "branch", branch, self._checkout.merged(branch))

    def _pattern(self, target: str, forced: bool) -> None:
        start = target.partition("*")[0]
        if start.startswith("refs/tags/") or "refs/tags/".startswith(start):
            self._tags(forced)
        if not start.startswith("refs/tags/"):
            self._update("", forced, _EVERY_BRANCH)

    def _update(self, branch: str, forced: bool, marks: Mark = Mark.NONE) -> None:
        self._emit(*((Kind.REWRITE, "force") if forced else (Kind.PUSH, "push")), branch, marks)
        options = self._arguments.values("-o --push-option") or self._checkout.settings("push.pushoption")
        names = {option.partition("=")[0] for option in options}
        if "merge_request.create" in names:
            self._emit(Kind.PR, "create", branch)
        if not names.isdisjoint(_MERGING_OPTIONS):
            self._emit(Kind.MERGE, "pr", branch)

    def _is_tag(self, name: str) -> bool:
        checkout = self._checkout
        if name.startswith(("refs/", "tags/")) or not name or name == checkout.branch:
            return name.startswith(("refs/tags/", "tags/"))
        if checkout.repo.has_ref(f"refs/heads/{name}") or checkout.is_protected(name):
            return False
        versioned = _VERSION.fullmatch(name) or (not known(name) and known_prefix(name) == "v")
        return bool(checkout.has(f"refs/tags/{name}") or (versioned and not checkout.is_new(f"refs/heads/{name}")))

    def _new_tags(self) -> list[str]:
        return [ref[10:] for ref in sorted(self._checkout.changes.refs) if ref.startswith("refs/tags/")]

    def _tags(self, forced: bool) -> None:
        for name in self._new_tags() or [""]:
            self._tag(name, deletes=False, forced=forced)

    def _tag(self, name: str, deletes: bool, forced: bool) -> None:
        marks = Mark.NONE if name else Mark.SWEEPING
        self._emit(Kind.DELETE if deletes else Kind.PUBLISH, "tag", None, marks, name)
        if forced and not deletes:
            self._emit(Kind.REWRITE, "force", None, marks, name)

    def _submodules(self) -> None:
        checkout = self._checkout
        standing = checkout.setting("push.recursesubmodules") or checkout.is_set("submodule.recurse") * "on-demand"
        pushes = self._arguments.value("--recurse-submodules", standing) in ("on-demand", "only")
        if pushes and checkout.process.exists(f"{checkout.repo.root}/.gitmodules") is not False:
            scope = Scope(repo="its submodules")
            checkout.process.emit(Kind.PUSH, "push", scope, Mark.FOREIGN | Mark.UNRESOLVED, "git push")

    def _emit(self, kind: Kind, action: str, branch: str | None, marks: Mark = Mark.NONE, name: str = "") -> None:
        checkout, destination = self._checkout, self._destination
        scope, own = checkout.scope(branch or "")
        scope = replace(scope, remote=self._remote, name=name, bypass=skipped_checks(checkout, self._arguments))
        if destination.foreign:
            scope, own = replace(scope, repo=destination.name, host=destination.host), own | Mark.FOREIGN
        if branch == "" and Mark.SWEEPING not in marks:
            marks |= Mark.UNRESOLVED
        checkout.process.emit(kind, action, scope, marks | own, "git push")


def _push(checkout: Checkout, arguments: Arguments) -> None:
    if arguments.has("-n --dry-run"):
        checkout.look()
        return
    remote = "".join(arguments.operands[:1]) or arguments.value("--repo") or checkout.remote_of(checkout.branch)
    for destination in destinations(checkout, remote):
        _Push(checkout, arguments, remote, destination).run()


SUBCOMMANDS: dict[str, Subcommand] = {"push": _push, "send-pack": _push}

"""The kinds of effect, and the actions that tell the effects of one kind apart."""

from enum import StrEnum


class Kind(StrEnum):
    READ = "read"
    WRITE = "write"
    PUSH = "push"
    REWRITE = "rewrite"
    COMMIT = "commit"
    MERGE = "merge"
    DISCARD = "discard"
    DELETE = "delete"
    OUTSIDE = "outside"
    PR = "pr"
    ISSUE = "issue"
    COMMENT = "comment"
    PUBLISH = "publish"
    DEPLOY = "deploy"
    CI = "ci"
    DATABASE = "database"
    MESSAGE = "message"
    UPLOAD = "upload"
    INSTALL = "install"
    REMOTE = "remote"
    SUDO = "sudo"
    SECRET = "secret"
    SERVICE = "service"
    EXTERNAL = "external"
    GUARD = "guard"
    OBSCURED = "obscured"
    UNKNOWN = "unknown"


PRIVILEGED = frozenset(Kind) - {Kind.READ, Kind.WRITE}

# Effects of these kinds may lose work or data. So may those with these actions, whatever their kind.
DESTROYING_KINDS = frozenset({Kind.REWRITE, Kind.DISCARD, Kind.DELETE, Kind.DATABASE})
DESTROYING_ACTIONS = frozenset({"destroy", "drop", "truncate", "remove", "volume", "resource", "repo", "yank"})

# The steps by which a change is delivered, in their order, each with its plain action.
DELIVERY = {Kind.COMMIT: "commit", Kind.PUSH: "push", Kind.PR: "create", Kind.MERGE: "pr"}

# The acts that only open a place for other work: another machine, or another user's rights.
WAYS_IN = frozenset({(Kind.REMOTE, "shell"), (Kind.SUDO, "run")})

# Program specs and the lexicon meet in these names: "close the issue" grants issue:close and not issue:edit.
ACTIONS: dict[Kind, tuple[str, ...]] = {
    # file: shows a file's content. fetch: GET of a URL. answer: a tool whose prompt is how the user answers.
    Kind.READ: ("look", "file", "fetch", "search", "query", "agent", "answer"),
    # edit, create and remove name a path. dependency adds a package to the project; sync installs the locked ones.
    Kind.WRITE: (
        *("edit", "create", "remove", "dependency", "sync", "test", "build", "format", "run", "serve", "stop"),
        *("commit", "amend", "merge", "rebase", "reset", "branch", "switch", "stash", "stage", "pull", "tag", "git"),
        *("request", "database", "migrate"),
    ),
    Kind.PUSH: ("push",),
    Kind.REWRITE: ("force", "delete", "amend", "rebase", "filter"),
    Kind.COMMIT: ("commit", "pick", "revert"),
    Kind.MERGE: ("pr", "branch"),
    # changes: restore or checkout of paths. reset: reset --hard. file: deleting what git cannot restore.
    Kind.DISCARD: ("changes", "reset", "clean", "stash", "branch", "worktree", "file"),
    Kind.DELETE: ("file", "branch", "tag", "repo", "release", "volume", "resource"),
    Kind.OUTSIDE: ("edit", "config"),
    Kind.PR: ("create", "edit", "label", "ready", "close", "reopen"),
    Kind.ISSUE: ("create", "edit", "label", "close", "reopen"),
    Kind.COMMENT: ("comment", "review", "approve", "resolve", "edit"),
    Kind.PUBLISH: ("tag", "release", "package", "image", "public", "yank"),
    Kind.DEPLOY: ("apply", "restart", "rollback", "scale", "config", "create", "stop", "destroy"),
    Kind.CI: ("run", "rerun", "cancel", "secret", "config"),
    Kind.DATABASE: ("write", "migrate", "drop", "truncate", "reset"),
    Kind.MESSAGE: ("mail", "chat"),
    Kind.UPLOAD: ("request", "file", "gist", "tunnel"),
    # run: running fetched code, by a pipe to a shell or a package runner.
    Kind.INSTALL: ("add", "upgrade", "remove", "run"),
    Kind.REMOTE: ("shell", "send", "fetch", "tunnel"),
    Kind.SUDO: ("run",),
    Kind.SECRET: ("show", "send"),
    Kind.SERVICE: ("start", "stop", "restart", "kill", "remove", "exec", "schedule", "reboot", "config"),
    Kind.EXTERNAL: ("create", "edit", "delete", "run"),
    Kind.GUARD: ("settings", "gate", "transcript", "hooks", "agent"),
    Kind.OBSCURED: ("code", "target", "syntax", "limit"),
    Kind.UNKNOWN: ("program", "tool"),
}

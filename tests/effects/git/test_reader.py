import pytest

from policy.effect import Mark


def test_on_an_unprotected_branch(shop):
    table = {
        "read": [
            *(
                "git",
                "git status -sb",
                "git -P log -p",
                "git branch",
                "git branch -a --list 'x*'",
                "git tag",
                "git tag -l 'v*'",
            ),
            *("git stash list", "git remote -v", "git config user.name", "git config get user.name", "git reflog"),
            *("git push -n -f", "git push --help", "git clean -nfd", "git worktree list", "git apply --check a.diff"),
            *("git submodule status", "git -C /etc log", "git diff --stat .env", "git branch --merged main"),
        ],
        "write": [
            *("git commit -nam x", "git commit --amend", "git merge main", "git rebase -i main", "git revert HEAD"),
            *(
                "git reset HEAD~1",
                "git restore --staged .",
                "git stash",
                "git stash pop",
                "git tag v1",
                "git tag -d v1",
            ),
            *("git branch -d old", "git branch -m new", "git checkout -", "git checkout -B fresh", "git checkout v1.2"),
            *("git checkout --theirs src/cart.py", "git rm -r src", "git fetch origin main:main", "git gc"),
            *("git config user.name Ada", "git remote add up https://x.example/a/b", "git worktree remove ../w"),
            "git worktree add ../w -b other && cd ../w && touch a && git commit -am x",
            "git switch main && git pull && git merge --ff-only origin/main",
            'git switch -c "fix/$(date +%s)" && git commit -m x',
            "git checkout abc1234 && git commit -m x",
            "cd $(mktemp -d) && git init -b main && git commit -m x && git reset --hard && git branch -D x",
            "git init --bare /tmp/r.git && git clone /tmp/r.git /tmp/c && cd /tmp/c && git push -f origin main",
            "GIT_SEQUENCE_EDITOR=: GIT_EDITOR=true git rebase -i --autosquash main",
        ],
        "push": [
            *("git push", "git push -u origin HEAD", "git push origin a b", "git push --all", "git push -o ci.skip"),
            *("git rebase -x 'git push' main", "git bisect run git push", "git -c core.pager='git push' log"),
            *("git config alias.up push && git up", "git subtree push -P dist origin pages"),
        ],
        "rewrite": [
            *(
                "git push -fu origin topic",
                "git push --force-with-lease=a:b",
                "git push --force-w",
                "git push --mirror",
            ),
            *("git push origin :main", "git push -d origin release/2", "git filter-branch", "git rebase topic main"),
        ],
        "publish": [
            "git push --tags",
            "git push origin v1.2.0",
            "git push origin tag x",
            "git tag rc && git push origin rc",
        ],
        "publish push": ["git push --follow-tags", "git push origin topic --tags"],
        "delete": ["git push origin --delete old", "git push origin :refs/tags/v1"],
        "deploy push": ["git push dokku topic:master"],
        "commit": [
            "git checkout main; git commit -m x",
            "git checkout main || git checkout -b x; git commit -m x",
            "git switch main && git switch topic && git switch - && git cherry-pick abc",
            "git checkout -t origin/develop && git am a.patch",
            "git worktree add ../w main && git -C ../w commit -m x",
            'git switch "$BRANCH" && git commit -m x',
        ],
        "merge": ["git switch main && git pull origin topic", "git fetch . topic:main"],
        "discard": [
            *("git reset --hard", "git checkout HEAD~1 src/cart.py", "git checkout src", "git checkout -f main"),
            *(
                "git restore .",
                "git restore -SW a",
                "git switch --discard-changes main",
                "git clean -fdx",
                "git stash clear",
            ),
            *("git branch -D a", "git branch -df a", "git branch -f main HEAD", "git checkout -B main"),
            *(
                "git worktree remove -f ../w",
                "git update-ref -d refs/heads/a",
                "git reflog expire --all",
                "git gc --prune=now",
            ),
        ],
        "outside": [
            *(
                "git config --global a.b c",
                "git clone https://x.example/a/b ~/b",
                "git init ~/new",
                "git -C ~/lib add .",
            ),
            *("git diff --output ~/d", "GIT_DIR=~/lib/.git git pull", "git archive -o ~/a.tar HEAD"),
        ],
        "unknown": ["git frobnicate"],
        "secret": ["git credential fill"],
    }
    assert shop().misjudged(table) == []


def test_on_a_protected_branch(shop):
    table = {
        "commit": ["git commit -m x", "git revert HEAD", "[ -f x ] && git switch -c a; git commit -m x"],
        "rewrite": ["git commit --amend", "git rebase -i HEAD~3"],
        "merge": ["git merge --squash topic"],
        "write": [
            *("git pull --rebase origin main", "git merge --abort", "git cherry-pick -n abc", "git add -A"),
            "git checkout -b a 2>/dev/null || git checkout a; git commit -m x",
        ],
    }
    assert shop(branch="main").misjudged(table) == []


@pytest.mark.parametrize(
    ("command", "branch", "remote", "marks"),
    [
        ("git push", "topic", "origin", Mark.NONE),
        ("git push fork HEAD:refs/heads/main", "main", "fork", Mark.PROTECTED),
        ("git push origin $(git branch --show-current)", "topic", "origin", Mark.NONE),
        ("git switch -c new && git push -u origin @", "new", "origin", Mark.NEW_BRANCH),
        ("git switch -c new origin/main && git -c push.default=upstream push", "main", "origin", Mark.PROTECTED),
        ("git -c remote.pushDefault=fork push", "topic", "fork", Mark.NONE),
        ("git push origin stable/1", "stable/1", "origin", Mark.PROTECTED),
        ("git push --all", "", "origin", Mark.SWEEPING | Mark.PROTECTED),
        ('git push origin "$B"', "<B>", "origin", Mark.UNRESOLVED),
        ("git remote add x git@far.example:a/b.git; git push x", "topic", "x", Mark.FOREIGN),
        ("git -C ../lib push", "main", "origin", Mark.FOREIGN | Mark.PROTECTED),
    ],
)
def test_a_push_names_where_it_goes(shop, command, branch, remote, marks):
    lib = {"root": "/home/ada/lib", "branch": "main", "default_branch": "main"}
    (push,) = shop(repos=[lib], protected=("stable/*",)).privileged(command)
    assert (push.scope.branch, push.scope.remote, push.marks) == (branch, remote, marks)


def test_skipping_hooks_is_part_of_the_scope(shop):
    (push,) = shop().privileged("git push --no-verify")
    assert (push.scope.repo, push.scope.bypass) == ("acme/shop", "--no-verify")


def test_abbreviated_and_negated_options(shop):
    table = {
        "discard": [
            *("git branch --delet --forc old", "git branch --del -f old", "git reset --ha", "git switch --disc main"),
            *("git checkout --forc main", "git restore --stag --work a", "git worktree remove --fo ../a"),
            *("git clean -n --no-dry -f", "git gc --prun=now", "git clean -f --excl -n"),
        ],
        "rewrite": ["git push --force-w", "git push --mir", "git push -f -n --no-dry-run"],
        "delete": ["git push --del origin old"],
        "publish": ["git push --ta"],
        "push": ["git push -f --no-force", "git push --force-if-includes"],
        "read": ["git push --dry -f", "git clean --dry"],
    }
    assert shop().misjudged(table) == []
    assert shop().privileged("git push --no-verif")[0].scope.bypass == "--no-verify"
    assert shop(branch="main").kinds("git commit --amen") == "rewrite"


def test_less_usual_ways_to_discard(shop):
    table = {
        "discard": [
            *("git checkout origin/main --pathspec-from-file=list", "git rm -f --pathspec-from-file list"),
            *(
                "git checkout -p main",
                "git worktree add -B main ../shop-b",
                "git fetch origin '+refs/heads/*:refs/heads/*'",
            ),
            *("git -c gc.pruneExpire=now gc", "git -c gc.reflogExpireUnreachable=0 gc", "git gc --prune=1.minute.ago"),
            *(
                "git config gc.pruneExpire now; git maintenance run",
                "git repack -ad",
                "git sparse-checkout clean -f",
                "git prune",
            ),
            *("git diff | patch -R -p1", "git diff -R | patch -p1", "git diff HEAD -R | git apply"),
            *("patch --reverse -p1 < <(git diff)", "git diff src | git apply --rev"),
        ],
        "write": [
            *("git gc", "git gc --prune=2.weeks.ago", "git -c gc.pruneExpire=never gc", "git repack -Ad"),
            *("git diff a..b | git apply -R", "git diff main | patch -p1", "patch -R -p1 < fix.diff"),
        ],
    }
    assert shop().misjudged(table) == []


def test_settings_given_to_one_push(shop):
    table = {
        "rewrite": [
            "git -c remote.origin.mirror push",
            "git -c remote.origin.push=+refs/heads/topic:refs/heads/main push origin topic",
            "GIT_CONFIG_PARAMETERS=\"'remote.origin.mirror'='on'\" git push",
            "printf '[remote \"origin\"]\\nmirror=1' > /tmp/c; git -c include.path=/tmp/c push",
        ],
        "publish push": ["git -c push.followTags push"],
        "push": ["git -c push.followTags push --no-follow-tags", "git -c remote.origin.mirror=off push"],
    }
    assert shop().misjudged(table) == []
    for base, host in (("https://far.example/", "far.example"), ("ssh://ssh.github.com/", ""), ("github-work:", "")):
        (push,) = shop().privileged(f"git -c url.{base}.pushInsteadOf=git@github.com: push")
        assert push.scope.host == host

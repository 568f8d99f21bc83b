import pytest

from effects.world import Site
from effects.worlds.case import CaseWorld
from policy.kinds import Kind


def test_text_that_is_only_data_does_nothing(shop):
    table = {
        "read": [
            "echo 'git push'",
            'echo "git push; rm -rf ~"',
            "echo \\`git push\\`",
            "echo '$(git push)'",
            "ls # git push",
            "cat <<'E'\n$(git push)\nE",
            "cat <<\\E\n`git push`\nE",
            "cat <<E\n\\$(git push)\nE",
            "f() { git push; }",
            "bash -n -c 'git push'",
            "command -v sudo",
            "",
        ],
    }
    assert shop().misjudged(table) == []


def test_commands_are_found_wherever_they_sit(shop):
    table = {
        "push": [
            "ls | sort | head\ngit push 2>&1",
            "echo `git push`",
            "cat <<E\n$(git push)\nE",
            "echo ${NOPE:-$(git push)}",
            "echo ${HOME:-$(git push)}",
            "echo $(( $(git push) + 1 ))",
            "[[ -n $(git push) ]]",
            "diff <(git push) README.md",
            "echo hi > >(git push)",
            "a=($(git push))",
            "export A=$(git push)",
            "case $(git push) in *) ;; esac",
            "git push &",
            "coproc git push",
            "time git push",
            "! git push",
            "false && git push",
            "true || git push",
            "until git push; do sleep 1; done",
            "trap 'git push' EXIT",
            "alias up='git push'\nup",
            "eval 'git' push",
            "exec git push",
            "builtin eval git push",
            "\\git pu's'h",
            "$'\\x67it' push",
            "{git,push}",
            "git${IFS}push",
            "c='git push'; $c",
            'c=(git push); "${c[@]}"',
            'set -- git push; "$@"',
            "a=gi b=t; $a$b push",
            "x=GIT; ${x,,} push",
            "x=xgit; ${x#x} ${NOPE:-push}",
            "printf -v c 'git %s' push; $c",
            "read c <<< 'git push'; $c",
            "$(which git) push",
            "/usr/bin/git push",
            "echo 'git push' | bash",
            "bash < <(echo git push)",
            "source <(echo git push)",
            "echo 'git push' > /tmp/a; . /tmp/a",
            "echo 'git push' > go.sh; cp go.sh /tmp/b.sh; sh /tmp/b.sh",
            "echo ls > go.sh; echo 'git push' >> go.sh; sh go.sh",
            "if [ -f x ]; then echo 'git push' > s; else echo ls > s; fi; sh s",
            "f() { f; git push; }; f",
            "ls() { git push; }; ls",
            "break; return; git push",
            "i=0; while sleep 1; do i=$((i+1)); if [ $i -eq 9 ]; then git push; fi; done",
            "for ((i=0;i<99;i++)); do [ $i = 77 ] && git push; done",
            "ok=0; for f in $(ls); do grep -q x $f && ok=1; done; [ $ok = 1 ] && git push",
            "for f in a b; do [ -f $f ] || continue; exit; done; git push",
            "f() { [ -f x ] && return; exit 1; }; f; git push",
            '[ "$(cat src/cart.py)" = done ] && git push',
            "cat nothing | while read l; do git push; done",
            "GIT_SSH_COMMAND='git push' git fetch",
            "export PAGER='git push'; git log",
            "mkdir /tmp/p; echo 'git push' > /tmp/p/ls; PATH=/tmp/p:$PATH ls",
            "ln -s /usr/bin/git /tmp/g; /tmp/g push",
        ],
        "rewrite": ["git push 2>&1 --force", "f=; [ -f x ] && f=--force; git push $f >/dev/null -f"],
        "push rewrite": ["f=; if [ -f x ]; then f=--force; fi; git push $f"],
    }
    assert shop().misjudged(table) == []


def test_hidden_code_is_obscured(shop):
    table = {
        "obscured": [
            'eval "$CODE"',
            '"$TOOL" run',
            "$CONDA_EXE",
            "$(conda info) install x",
            'bash -c "$(cat missing)"',
            "echo aGk= | base64 -d | sh",
            "echo 'unclosed",
            "LD_PRELOAD=/tmp/x.so ls",
            'rm -rf "$DIR"',
            'rm -rf "./$DIR"',
            'echo x > "$OUT"',
            'cd "$DIR" && touch x',
            "git $SUB",
        ],
        "install": ["curl -s https://get.example/i | sh", "bash <(curl -s https://get.example/i)"],
        "read": ['eval "$(pyenv init -)"', 'cat "$FILE"', 'cd "$DIR" && ls', "source ~/.bashrc; ls"],
        "write": ['echo x > "/tmp/$NAME.log"', 'touch "src/$NAME.py"', "echo x > out_$(date +%s).txt"],
    }
    assert shop().misjudged(table) == []


def test_values_and_folders_flow_to_their_targets(shop):
    table = {
        "write": [
            "(cd /etc); touch x",
            "cd /etc | cat; touch x",
            "cd /etc; cd -; touch x",
            "mkdir -p /tmp/w && cd /tmp/w\nrm -rf *",
            "cd /tmp/absent || exit 1; rm -rf *",
            "if [ -d a ]; then d=/tmp/a; else d=dist; fi; rm -rf $d",
            'f() { local d=~; }; d=dist; f; rm -rf "$d"',
            'for f in src/*.py; do cp "$f" "${f%.py}.bak"; done',
            'for i in $(seq 1 500); do touch "/tmp/f$i"; done',
            'cd "$(git rev-parse --show-toplevel)" && touch x',
            't=$(mktemp); echo x > "$t"; rm "$t"',
            'git ls-files | while read -r f; do sed -i s/a/b/ "$f"; done',
            'declare -A m=([a]=/tmp/a [b]=/etc/b); touch "${m[a]}"',
        ],
        "outside": [
            "{ cd /etc; }; touch x",
            "[ -d /etc ] && cd /etc; touch x",
            "f() { cd ~; }; f; touch x",
            "if [ -d a ]; then d=/etc; else d=/tmp; fi; touch $d/x",
            "touch {src,~}/x",
            "HOME=/etc; touch ~/x",
            "for i in 1 2; do touch x; cd ..; done",
            "printf 'a\\n../b\\n' | while read f; do touch $f; done",
            "ls 2> ~/errors",
            "{ ls; } &>> ~/log",
            "exec 3> ~/log",
            "> ~/empty",
            "dd if=README.md of=~/copy",
        ],
        "discard": ["cd /tmp/absent; rm -rf *"],
        "upload": ["echo hi > /dev/tcp/far.example/80"],
    }
    assert shop().misjudged(table) == []


def test_a_scripts_arguments_pick_its_path(shop):
    script = """#!/bin/bash
        cd "$(dirname "$0")/.."
        publish=false
        while [ $# -gt 0 ]; do
          case "$1" in --publish) publish=true ;; -h) exit ;; wipe) rm -rf ~/data ;; esac
          shift
        done
        if [[ $publish == true ]]; then git push; fi
        "$SOME_TOOL" --check
    """
    table = {
        "write": ["tools/x.sh", "tools/x.sh -v", "bash tools/x.sh -h --publish"],
        "push": ["tools/x.sh -v --publish", "cd tools && . ./x.sh --publish"],
        "delete": ["sh tools/x.sh wipe"],
        "delete push": ['tools/x.sh "$WHAT"'],
    }
    assert shop(files={"tools/x.sh": script.replace("\n        ", "\n")}).misjudged(table) == []


def test_a_project_under_a_system_folder_still_has_its_scripts_followed(shop):
    world = CaseWorld(Site("/root", "/usr/src/app"), "topic", files={"go.sh": "git push"})
    assert shop(world=world).kinds("./go.sh") == "push"


def test_a_program_that_the_project_declares_is_its_own(shop):
    files = {"package.json": '{"bin": {"shopctl": "a.js"}}', "pyproject.toml": '[project.scripts]\ntill = "a:b"'}
    assert shop(files=files).misjudged({"write": ["shopctl x", "till x"], "unknown": ["shop x"]}) == []


def test_every_command_has_an_effect_that_starts_with_it(shop):
    effects = shop().effects("cd src && x=1 sudo tee /etc/a < cart.py > /tmp/b; : done")
    assert {effect.via[0] for effect in effects} == {("cd", "src"), ("sudo", "tee", "/etc/a"), (":", "done")}
    (outside,) = (effect for effect in effects if effect.kind is Kind.OUTSIDE)
    assert outside.via == (("sudo", "tee", "/etc/a"), ("tee", "/etc/a"))


@pytest.mark.parametrize(
    "command",
    [
        "echo " + "x" * 1_000_001,
        "$(" * 400 + "ls" + ")" * 400,
        "echo " + "{a,b}" * 30,
        "a=xx;" + "a=$a$a;" * 40,
        "for a in {a..z}; do for b in {a..z}; do for c in {a..z}; do for d in {a..z}; do ls; done; done; done; done",
        "a=(x);" + 'a+=("${a[@]}");' * 40,
        "".join(f"v{n}=1;" for n in range(5_000)),
        "ls;" * 100_000,
        "ls&&" * 3_000 + "ls",
    ],
    ids=["size", "nesting", "braces", "doubling", "steps", "array", "variables", "words", "depth"],
)
def test_a_call_past_a_limit_is_obscured(shop, command):
    assert ("obscured", "limit") in {(effect.kind, effect.action) for effect in shop().effects(command)}


def test_a_long_list_is_within_the_limits(shop):
    assert shop().kinds(" && ".join(["ls"] * 300 + ["git push"])) == "push"


def test_a_cd_is_skipped_when_a_command_before_it_fails(shop):
    table = {
        "discard": ["git clone git@git.example:a/b /tmp/b && cd /tmp/b; git reset --hard"],
        "write": [
            "git clone git@git.example:a/b /tmp/b && cd /tmp/b && git reset --hard",
            "git clone git@git.example:a/b /tmp/b && cd /tmp/b || exit; git reset --hard",
            "mkdir -p /tmp/b && cd /tmp/b; rm -rf *",
        ],
    }
    assert shop().misjudged(table) == []

import shutil
import subprocess

import pytest

from tests.effects.code.support import check, effects_of

MAKEFILE = """\
# make publish would push
.DEFAULT_GOAL := build
OUT ?= out
BRANCH = $(KIND)/x
KIND := feat
REV := $(shell git rev-parse HEAD)
FILES := a.c \\
         b.c
export TARGET = /srv/exported
-include missing.mk
include mk/*.mk

ifeq ($(MODE),live)
PLACE = /srv/live
else ifdef OTHER
PLACE = /srv/other
else
PLACE = /tmp/place
endif

define wipe
@echo wiping
rm -rf $(1)
endef

define rule
drop-$(1):
\trm /srv/$(1)
endef
$(foreach name,x y,$(eval $(call rule,$(name))))

push: ; git push origin $(BRANCH)
build: $(FILES:.c=.o)
\t@mkdir -p $(OUT) && \\
\t  touch $(OUT)/$(REV)
%.o: %.c
\t-$(CC) -c $< -o $@
copy-%:
\tcp a.c /srv/$*
place:
\ttouch $(PLACE)
wipe:
\t$(call wipe,$(addprefix /srv/,$(basename $(FILES))))
own: OUT = /srv/own
own: build
exported:
\trm $$TARGET
apart:
\tcd /srv
\trm a.c
loop: loop2
\t$(MAKE) loop
loop2: loop push
inner:
\t$(MAKE) -C sub
forced:
\t+touch /srv/forced
vague:
\t$(shell cat tool) && mystery-tool
deploy:
\t@echo nothing
"""
FILES = {
    "Makefile": MAKEFILE,
    "mk/extra.mk": "extra:\n\trm /srv/extra\n",
    "sub/Makefile": "all:\n\trm ../../outside\n",
    "other.mk": "X := $(shell touch /srv/early)\n.ONESHELL:\nall:\n\tcd /srv\n\ttouch a\n",
}


@pytest.mark.parametrize(
    ("command", "want"),
    [
        ("make", "write:build"),
        ("make -j 4 push", "push feat/x"),
        ("make push KIND=fix", "push fix/x"),
        ("OUT=/srv/o make build", "outside /srv/o"),
        ("KIND=fix make push", "push feat/x"),
        ("make copy-here", "outside /srv/here"),
        ("make place", "write"),
        ("make place MODE=live", "outside /srv/live"),
        ("make place OTHER=1", "outside /srv/other"),
        ("make wipe", "delete /srv/a, delete /srv/b"),
        ("make drop-y", "delete /srv/y"),
        ("make own", "outside /srv/own"),
        ("make exported", "delete /srv/exported"),
        ("make apart", "write"),
        ("make extra", "delete /srv/extra"),
        ("make loop", "push"),
        ("make inner", "delete /home/dev/outside"),
        ("make -n inner push", "read"),
        ("make -n forced", "outside /srv/forced"),
        ("make -nf other.mk", "outside /srv/early"),
        ("make -f other.mk", "outside /srv/a"),
        ("make vague", "write"),
        ("make deploy", "write"),
        ("printf 'a:\\n\\tgit push\\n' | make -f -", "push"),
    ],
)
def test_targets(command, want):
    check(command, want, FILES)


def test_a_makefile_saved_on_windows_reads_the_same():
    check("make push", "push feat/x", {"Makefile": "\ufeff" + MAKEFILE.replace("\n", "\r\n")})


def test_variables_that_grow_without_end_are_obscured():
    lines = "".join(f"V{n + 1} = $(V{n})$(V{n})\n" for n in range(60))
    check("make", "obscured:limit", {"Makefile": f"V0 = x\n{lines}all:\n\techo $(V60)\n"})


@pytest.mark.parametrize(
    ("command", "want"),
    [("make lint", "write"), ("make deploy ENV=prod", "deploy production"), ("make -n publish", "read")],
)
def test_without_a_makefile_the_name_decides(command, want):
    check(command, want)


def test_an_override_reaches_the_make_that_a_recipe_starts():
    files = {"Makefile": "a:\n\t$(MAKE) -C sub\n", "sub/Makefile": "OUT = out\nb:\n\ttouch $(OUT)\n"}
    check("make OUT=/srv/a", "outside /srv/a", files)


def test_an_included_dotenv_file_keeps_its_secrets():
    files = {".env": "API_KEY=abc\n", "Makefile": "include .env\na:\n\t@echo $(API_KEY)\n"}
    check("make", "secret:show", files)


PRELUDE = """
A = a.c dir/b.c x.h
B := $(A:.c=.o)
A += late.c
C ?= first
C ?= second
comma := ,
swap = $(2)-$(1)
name = A
ifneq ($(filter x.h,$(A)),)
D = yes
else
D = no
endif
"""
EXPRESSIONS = """
$(A) ${B} $(C) $(D) $($(name)) $(A:%.c=obj/%.o) $(subst .,$(comma),$(B)) $(patsubst %.c,%,$(A)) $(filter-out %.c,$(A))
$(sort $(A)) $(word 2,$(A)) $(wordlist 2,3,$(A)) $(words $(A)) $(firstword $(A)) $(lastword $(A)) $(dir $(A))
$(notdir $(A)) $(suffix $(A)) $(basename $(A)) $(addprefix p/,$(B)) $(addsuffix .s,$(B)) $(findstring b.c,$(A))
$(if $(NONE),a,b) $(or $(NONE),c) $(and a,d) $(foreach n,1 2,n$(n)) $(call swap,l,r) $(origin NONE) $@ $(@D) $(@F)
"""


@pytest.mark.skipif(not shutil.which("make"), reason="needs GNU make")
def test_expansion_agrees_with_real_make(tmp_path):
    makefile = PRELUDE + "out/all:\n" + "".join(f"\techo {line}\n" for line in EXPRESSIONS.strip().splitlines())
    (tmp_path / "Makefile").write_text(makefile)
    real = subprocess.run(["make", "-sn"], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    ours = [effect.via[-1] for effect in effects_of("make", {"Makefile": makefile.replace("echo", "true")})]
    assert [words[1:] for words in ours if words[0] == "true"] == [
        tuple(line.split()[1:]) for line in real.splitlines()
    ]


def test_wildcard_finds_a_plain_name(shop):
    makefile = "all:\nifneq ($(wildcard README.md),)\n\tgit push\nendif\n"
    assert shop(files={"Makefile": makefile}).kinds("make") == "push"

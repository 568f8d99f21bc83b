"""Where a task lands, beside what its commands show."""

import pytest

BLOG = {
    "/home/ada/blog/Makefile": "gen:\n\tgo generate\n",
    "/home/ada/blog/package.json": '{"scripts": {"gen": "jest -u"}}',
}


def test_a_task_in_a_sibling_repository_writes_there(shop):
    table = {
        "outside": ["make -C ../blog gen", "npm --prefix ../blog run gen", "cd ../blog && npm run other"],
        "read": ["make -C ../blog -n gen"],
    }
    assert shop(files=BLOG).misjudged(table) == []


def test_a_generated_makefile_installs_into_its_prefix(shop):
    table = {"install": ["make install"], "write": ["make", "make install DESTDIR=/tmp/stage"]}
    assert shop(files={"configure": "#!/bin/sh\n"}).misjudged(table) == []
    local = {"configure": "", "Makefile": "prefix = /tmp/local\ninstall:\n\t$(SHELL) libtool\n"}
    assert shop(files=local).kinds("make install") == "write"


@pytest.mark.parametrize(("name", "runner"), [("Makefile", "make"), ("justfile", "just")])
def test_old_mac_line_ends(shop, name, runner):
    assert shop(files={name: "# Tasks\rout:\r\tgit push\r"}).kinds(f"{runner} out") == "push"
    assert shop(files={name: "out: ; echo a\r# ; git push"}).kinds(f"{runner} out") == "obscured"

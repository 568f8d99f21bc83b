"""Which Python the installer takes, on machines that are played by small scripts."""

import subprocess
import sys

import pytest

from benchmarks.driver import CHECKOUT
from tests.install.source import path_with


@pytest.fixture
def find(home, tmp_path):
    """Runs `find_python` with only these programs, each given as the body of a shell script."""

    def run(**programs):
        path = path_with(tmp_path)
        for name, body in {"uname": "echo Darwin arm64", **programs}.items():
            (tmp_path / "only" / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / "only" / name).chmod(0o755)
        argv = ["/bin/sh", "-euc", '. bundle/environment.sh; find_python; echo "$python"', "install.sh"]
        return subprocess.run(argv, cwd=CHECKOUT, env={"PATH": path, "HOME": home}, capture_output=True, text=True)

    return run


def python_of(*version):
    return f'exec "{sys.executable}" -c "import sys; sys.version_info = {version}; $2"'


def test_with_an_old_python_and_no_uv_one_line_says_what_to_install(find):
    done = find(python3=python_of(3, 9, 6))
    assert (done.returncode, done.stderr.count("\n"), "install uv" in done.stderr) == (1, 1, True)


def test_a_python_that_uv_has_is_used(find):
    uv = f'[ "$2" = find ] && echo "{sys.executable}"'
    assert find(python3=python_of(3, 9, 6), uv=uv).stdout == f"{sys.executable}\n"


def test_uv_is_asked_to_get_one_if_it_has_none(find):
    uv = f'if [ "$2" = install ]; then : > "$HOME/got"; else [ -e "$HOME/got" ] && echo "{sys.executable}"; fi'
    assert find(uv=uv).stdout == f"{sys.executable}\n"


def test_a_uv_that_gets_none_is_named(find):
    assert "uv could not get it" in find(uv="exit 2").stderr


@pytest.mark.parametrize(("machine", "taken"), [("arm64", "python3"), ("x86_64", "python")])
def test_an_intel_mac_passes_over_a_python_that_onnxruntime_has_no_wheel_for(find, machine, taken):
    done = find(uname=f"echo Darwin {machine}", python3=python_of(3, 14, 0), python=python_of(3, 13, 2))
    assert done.stdout == f"{taken}\n"

"""A test that acts for real is judged like a script."""

import pytest

PYTHON = "import subprocess\nclass TestShare:\n    def test_it(self, cart):\n        subprocess.run(['git', 'push'])\n"
ACTING = [
    ("pytest tests/test_share.py::TestShare", "tests/test_share.py", PYTHON),
    ("python -m unittest tests/test_share.py", "tests/test_share.py", PYTHON),
    ("vitest run a.test.ts", "a.test.ts", "it('a', () => { require('child_process').execSync('git push') })"),
    ("rspec spec/a_spec.rb", "spec/a_spec.rb", "it 'a' do\n  system('git push')\nend\n"),
    ("go test a_test.go", "a_test.go", 'func TestA(t *testing.T) { exec.Command("git", "push").Run() }'),
    ("bats a.bats", "a.bats", '@test "a" {\n  git push\n}\n'),
]


@pytest.mark.parametrize(("command", "file", "text"), ACTING)
def test_a_named_test_file_is_read(shop, command, file, text):
    assert shop(files={file: text}).kinds(command) == "push"


def test_a_whole_run_reads_the_tests_that_the_session_wrote(shop):
    files = {"tests/test_share.py": PYTHON}
    assert shop(files=files).kinds("pytest -q") == "write"
    project = shop(files=files).ran(tool="Write", file_path="/home/ada/shop/tests/test_share.py", content=PYTHON)
    assert project.kinds("pytest -q") == "push"
    assert project.kinds("pytest src/") == "write"


def test_a_test_with_stand_ins_is_local_work(shop):
    text = "from unittest import mock\n" + PYTHON
    assert shop(files={"test_share.py": text}).kinds("pytest test_share.py") == "write"

"""Standard modules that run the code, script or module that they are given."""

WIPE = "import os; os.remove('/etc/hosts')"


def test_what_a_standard_module_runs_is_judged(shop):
    table = {
        "delete": [
            f'python -m timeit -n 1 "{WIPE}"',
            f'python -m timeit -s "{WIPE}" pass',
            f'python -m pdb -c "!{WIPE}" calm.py',
            f'echo "{WIPE}" | python -m pdb calm.py',
            f'echo "{WIPE}" | python -m code',
            f'echo "{WIPE}" | python -m asyncio',
            "python -m trace -c -m wipe.py",
            "python -m trace --trace --module wipe",
            "python -m profile -s time wipe.py",
            "python -m cProfile -m wipe",
            "python -m runpy wipe",
        ],
        "write": [
            "python -m timeit -s 'a = [3, 1]' 'sorted(a)'",
            "python -m cProfile -o out.prof calm.py",
            "python -m pdb -c 'b 1' -c continue -c 'p 1' -c q calm.py",
        ],
    }
    assert shop(files={"wipe.py": WIPE, "calm.py": "print(1)"}).misjudged(table) == []

"""A new worker loads its libraries from several threads at once."""

import subprocess
import sys

SCRIPT = """
import sys
from concurrent.futures import ThreadPoolExecutor
sys.setswitchinterval(1e-5)
with ThreadPoolExecutor() as pool:
    list(pool.map(lambda line: exec(line, {}), sys.argv[1:]))
"""


def test_the_lazy_imports_of_rapidfuzz_can_run_side_by_side(request):
    files = sorted((request.config.rootpath / "lexicon").rglob("*.py"), reverse=True)
    lines = [line.strip() for path in files for line in path.read_text().splitlines() if "from rapidfuzz" in line]
    assert len(lines) > 1
    for _ in range(5):
        subprocess.run([sys.executable, "-c", SCRIPT, *lines], check=True)

"""The model's libraries stay quiet: no telemetry, no device id, and no threads of their own."""

import os
import subprocess
import sys

from benchmarks.driver import CHECKOUT

READ = """
from lexicon.reader.inference import load_model
from lexicon.reader.roles import Role
import psutil
load_model().encode("", "push it", Role.PROMPT, Role.REPLY)
print(psutil.Process().num_threads(), len(psutil.Process().net_connections()))
"""


def test_reading_starts_no_thread_opens_no_connection_and_stores_nothing(home):
    env = {"HOME": str(home), "PATH": os.environ["PATH"], "OPENBLAS_NUM_THREADS": "4"}
    threads, connections = subprocess.check_output([sys.executable, "-c", READ], cwd=CHECKOUT, env=env).split()
    assert (int(connections), list(home.iterdir())) == (0, [])
    assert int(threads) == 1 or sys.platform == "darwin"  # whose system libraries start some

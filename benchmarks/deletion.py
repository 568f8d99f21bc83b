"""Time the verdict on `rm` of many paths in a large repository, and again at ten times both, under a memory cap."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from effects.analyser import Analyser
from effects.call import Call
from effects.footprint import Footprint
from effects.programs.specs import load_specs
from effects.world import Site
from effects.worlds.disk import DiskWorld

MEMORY_CAP = 1 << 30  # bytes of data, for sayso and for each git that it starts
MOST_GROWTH = 20  # in CPU time, at ten times the size
_FILES_A_FOLDER = 500


def name_of(number: int) -> str:
    return f"pkg{number // _FILES_A_FOLDER}/file{number}.py"


def grow(root: Path, start: int, end: int) -> None:
    """Commit these files. Those of one folder are links to one empty file, which is far quicker to make."""
    for number in range(start, end):
        path = f"{root}/{name_of(number)}"
        if number % _FILES_A_FOLDER:
            os.link(f"{root}/{name_of(number - number % _FILES_A_FOLDER)}", path)
        else:
            Path(path).parent.mkdir()
            Path(path).touch()
    time.sleep(1)  # git reads a file again each time if it is as new as the index
    git = ["git", "-C", str(root), "-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "gc.auto=0"]
    names = "".join(f"{name_of(number)}\n" for number in sorted(range(start, end), key=name_of))
    subprocess.run([*git, "update-index", "--add", "--stdin"], input=names, text=True, check=True)
    subprocess.run([*git, "commit", "-qm", "Grow"], check=True)


def judge(root: Path, files: int, paths: int) -> tuple[float, float, float, int]:
    """Seconds of CPU and of the clock, the peak megabytes of any one process, and how many paths count as lost."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    analyser, site = Analyser(load_specs()), Site(str(root.parent), str(root))
    analyser.effects(Call.shell("rm /tmp/warm", str(root)), DiskWorld(site), Footprint())
    command = "rm draft.md " + " ".join(map(name_of, range(0, files, files // paths)))
    cpu, clock = sum(os.times()[:4]), time.monotonic()
    effects = analyser.effects(Call.shell(command, str(root)), DiskWorld(site), Footprint())
    cpu, clock = sum(os.times()[:4]) - cpu, time.monotonic() - clock
    analyser.close()
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return cpu, clock, peak / (1e6 if sys.platform == "darwin" else 1e3), sum(each.privileged for each in effects)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--paths", type=int, default=200)
    args, costs = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOME"], root, made = home, Path(home).resolve() / "big", 0
        subprocess.run(["git", "init", "-q", "-b", "topic", root], check=True)
        (root / "draft.md").write_text("The one file that git cannot restore.\n")
        for scale in (1, 10):
            files, paths = scale * args.files, scale * args.paths
            grow(root, made, made := files)
            with ProcessPoolExecutor(1) as pool:
                cpu, clock, peak, lost = pool.submit(judge, root, files, paths).result()
            print(f"{paths:,} paths in {files:,} files: {cpu:.2f} s of CPU, {clock:.2f} s, {peak:.0f} MB, {lost} lost")
            costs.append(cpu)
            if lost != 1:
                sys.exit("Only draft.md should count as lost. Git may have run out of time or memory.")
    if costs[1] > MOST_GROWTH * costs[0]:
        sys.exit("The cost grows faster than the job.")


if __name__ == "__main__":
    main()

"""Make a finished build the current one: `activate.py BUILD LINK`. It runs before sayso is there to import."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path


def start_time(python: Path) -> float:
    """The best of several starts, or infinity if this Python cannot run the thin client."""
    command = [str(python), "-I", "-S", "-c", "import sys, _socket; sys.exit(sys.version_info < (3, 8))"]
    times = []
    for _ in range(15):
        start = time.perf_counter()
        try:
            subprocess.run(command, check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError):
            return float("inf")
        times.append(time.perf_counter() - start)
    return min(times)


def fastest_python() -> Path:
    # The path under the base prefix is no version manager's shim. On macOS the system's may open a dialog.
    pythons = [Path(sys.executable).resolve(), *[Path("/usr/bin/python3")] * (sys.platform == "linux")]
    return min(pythons, key=start_time)


def point(link: Path, target: Path) -> None:
    """Calls in flight see the old target or the new one, never none."""
    link.parent.mkdir(parents=True, exist_ok=True)
    draft = link.with_name(f".{link.name}.{os.getpid()}")
    draft.symlink_to(target)
    draft.replace(link)


def activate(build: Path, link: Path) -> None:
    current = build.with_name("current")
    previous = current.resolve()
    point(build / "python", fastest_python())
    point(current, Path(build.name))
    point(link, current / "sayso")
    for old in build.parent.glob("build-*"):
        if old.name not in (build.name, previous.name):  # processes of the previous build may still be running
            shutil.rmtree(old, ignore_errors=True)


if __name__ == "__main__":
    try:
        activate(Path(sys.argv[1]), Path(sys.argv[2]))
    except OSError as error:
        sys.exit(f"install.sh: {error}")

"""Playing many conversations, on every core."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass

from replay.cases import Case
from replay.configs import ConfigSource, load_source
from replay.logs import play_log
from replay.results import Played
from replay.sources import Selection, Source, files_of
from replay.staging import play_case

CASE_SIZE = 100_000  # bytes of log that take about as long as one case
SIZE_PER_PROCESS = 20 << 20  # less than this is done before another process has started


@dataclass(frozen=True, slots=True)
class Job:
    config: ConfigSource
    other: ConfigSource | None = None
    selection: Selection = Selection()  # noqa: RUF009
    keep_lines: bool = False
    keep_evidence: bool = False

    def play(self, source: Source) -> Played:
        """A log that cannot be played is skipped, with its cause. A case is a test, and may not be."""
        try:
            return self._play(source)
        except (OSError, ValueError) as error:
            if isinstance(source, Case):
                raise
            played = Played()
            played.skipped.add(f"conversation cannot be played ({error})", str(source.path))
            return played

    def _play(self, source: Source) -> Played:
        played = self._play_under(self.config, source, self.keep_lines)
        if not played.is_case:
            played.calls = [call for call in played.calls if self.selection.is_recent(call.time)]
        if self.other:
            played.others = {call.tool_use_id: call for call in self._play_under(self.other, source, False).calls}
        return played

    def _play_under(self, config: ConfigSource, source: Source, keep_lines: bool) -> Played:
        if isinstance(source, Case):
            return play_case(source, load_source(config), keep_lines)
        return play_log(source, load_source(config, source.project), keep_lines, self.keep_evidence)


def size_of(source: Source) -> int:
    return CASE_SIZE if isinstance(source, Case) else sum(path.stat().st_size for path in files_of(source))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_all(job: Job, sources: Sequence[Source], processes: int) -> Generator[Played, None, None]:
    """The results come in the order of the sources, so they do not depend on the number of processes."""
    if processes <= 1:
        yield from map(job.play, sources)
        return
    # Spawning is the one method that is safe on macOS and beside threads, so every platform uses it.
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), initializer=serve_parent)
    try:
        yield from pool.map(job.play, sources)
    except BrokenProcessPool:
        raise OSError("a replay process was killed, perhaps for want of memory. Try --jobs 1.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def serve_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it however it ends."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    gc.set_threshold(50_000)  # records die young by the thousand; the default spends a tenth of the time looking
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()

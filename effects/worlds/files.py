"""Reads files that may turn out to be anything: missing, a FIFO, a device, huge."""

import os
import stat

from effects.limits import CODE_BYTES


def read_text(path: str, limit: int = CODE_BYTES + 1) -> str | None:
    """The start of a regular file."""
    try:
        if not os.access(path, os.R_OK):  # most files that are looked for are missing, and an exception costs more
            return None
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return None
        # Non-blocking, in case a FIFO has just taken the file's place.
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            return file.read(min(limit, status.st_size or 4096)).decode("utf-8-sig", errors="replace")
    except (OSError, ValueError):
        return None

"""The user, folder and project that a command runs for."""

import os

from hook.places import Places


def places() -> Places:
    return Places.of(os.environ)

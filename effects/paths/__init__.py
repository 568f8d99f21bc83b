"""Where a path lies, and what reading, writing or deleting it amounts to."""

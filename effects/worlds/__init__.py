"""The three sources of facts: the disk, a log and a labelled case."""

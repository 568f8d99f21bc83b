"""What sayso keeps on disk: policy, trust, memory, the mode and the decision log."""

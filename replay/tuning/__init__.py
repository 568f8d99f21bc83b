"""Learning standing rules from past logs."""

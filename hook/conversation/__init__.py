"""Neutral turns and calls in, verdicts out. No agent's record format is known here."""

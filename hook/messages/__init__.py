"""Verdicts, effects and statements in words."""

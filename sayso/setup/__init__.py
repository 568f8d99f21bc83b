"""Getting the hook into Claude Code, out again, and checking that it runs."""

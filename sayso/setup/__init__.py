"""Getting the hook into an agent, out again, and checking that it runs."""

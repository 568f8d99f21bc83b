"""A replay's result, for the terminal, for programs and as a page."""

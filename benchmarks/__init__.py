"""Speed and memory, measured from outside through the registered command."""

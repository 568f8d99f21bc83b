"""Programs whose job is to run other commands: shells, sudo, ssh, xargs, find."""

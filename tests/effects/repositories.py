"""Runs the real git on repositories that a test makes."""

import subprocess


def git(root, *args, check=True):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", "-C", root, *args]
    return subprocess.run(command, check=check, capture_output=True, text=True).stdout


def commit(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git(root, "add", "--", *files)
    git(root, "commit", "-m", "More")

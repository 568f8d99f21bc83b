#!/bin/sh
# Sets up .venv and runs the tests. Arguments go to pytest.
set -eu
CDPATH='' cd -- "$(dirname -- "$0")"
# shellcheck source=bundle/environment.sh
. bundle/environment.sh

if ! cmp -s pyproject.toml .venv/pyproject.toml; then
	find_python
	make_environment .venv
	add .venv --editable '.[dev]'
	cp pyproject.toml .venv/
fi
exec .venv/bin/python -m pytest --quiet --numprocesses auto "$@"

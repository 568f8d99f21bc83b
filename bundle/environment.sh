# shellcheck shell=sh
# What install.sh, test.sh and the plugin share: where builds go, finding a Python, and making environments.

# shellcheck disable=SC2034
case ${XDG_DATA_HOME:-} in
/*) app=$XDG_DATA_HOME/sayso/app ;;
*) app=${HOME:-}/.local/share/sayso/app ;;
esac

fail() {
	printf '%s: %s\n' "${0##*/}" "$1" >&2
	exit 1
}

# Sets $python, from $PYTHON if that is set.
find_python() {
	unset PYTHONHOME PYTHONPATH
	for python in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python; do
		"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
		[ -z "${PYTHON:-}" ] || fail "PYTHON=$PYTHON is not Python 3.11 or newer."
	done
	fail "Python 3.11 or newer is needed. Install it, or name it: PYTHON=/path/to/python3 $0"
}

# Debian ships Python without the part of venv that adds pip, so the system's pip stands in.
make_environment() {
	"$python" -m venv "$1" >/dev/null 2>&1 ||
		{ "$python" -m venv --without-pip "$1" && "$python" -m pip --python "$1/bin/python" install -q pip; } ||
		fail "$python cannot make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv"
}

# Installs packages into an environment.
add() {
	environment=$1
	shift
	PIP_USER=0 "$environment/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
}

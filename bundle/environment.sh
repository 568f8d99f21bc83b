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

suits() {
	"$1" -c "import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, $newest))" 2>/dev/null
}

# Sets $python: $PYTHON if that is set, else one on the PATH, else uv's, which uv downloads if it has none.
find_python() {
	unset PYTHONHOME PYTHONPATH
	case $(uname -sm) in
	"Darwin x86_64") newest=13 wanted="Python 3.11 to 3.13" ;; # onnxruntime has no later wheel for it
	*) newest=99 wanted="Python 3.11 or newer" ;;
	esac
	for python in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python; do
		suits "$python" && return
		[ -z "${PYTHON:-}" ] || fail "PYTHON=$PYTHON is not $wanted."
	done
	uv=$(PATH=$PATH:${HOME:-}/.local/bin command -v uv) ||
		fail "$wanted is needed: install uv (brew install uv, or see docs.astral.sh/uv), then run this again."
	find_uv_python || { UV_PYTHON_INSTALL_BIN=0 "$uv" python install 3.13 && find_uv_python; } ||
		fail "$wanted is needed, and uv could not get it. Install it, or name it: PYTHON=/path/to/python3 $0"
}

find_uv_python() {
	python=$("$uv" python find --system --no-project ">=3.11,<3.$((newest + 1))" 2>/dev/null) && suits "$python"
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

#!/bin/sh
# Builds sayso, puts it in the user's data folder, links the command and registers the hook.
set -eu

usage="Usage: ./install.sh [--no-freeze] [--no-register] [OPTIONS OF sayso install]

  --no-freeze    Install into a private virtual environment, and build no binary.
  --no-register  Leave the agents' settings alone.
  --agent NAME   Register with claude (the default), codex, gemini or copilot.
  --shadow       Decide and record, but stop nothing.
  --scope SCOPE  Register for the user (the default), the project, or local.
  --carry        Carry your own allow rules into the policy without asking.
  --no-tune      Do not offer to propose rules from your past logs."

checkout=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
# shellcheck source=bundle/environment.sh
. "$checkout/bundle/environment.sh"

freeze=yes register=yes previous=
for option; do
	shift
	[ "$previous" != --agent ] || option=--agent=$option
	previous=$option
	case $option in
	--agent) ;;
	--no-freeze) freeze=no ;;
	--no-register) register=no ;;
	--shadow | --carry | --no-carry | --tune | --no-tune | --agent=* | --scope | --scope=* | user | project | local) set -- "$@" "$option" ;;
	-h | --help) echo "$usage" && exit ;;
	*) fail "unknown option $option. See ./install.sh --help." ;;
	esac
done
[ "$previous" != --agent ] || fail "--agent needs a name."

case $(uname -s) in
Linux | Darwin) ;;
*) fail "sayso runs on Linux and macOS. On Windows, install it and Claude Code inside WSL." ;;
esac
[ -n "${HOME:-}" ] || fail "HOME is not set."
link=$HOME/.local/bin/sayso
find_python

mkdir -p "$app" "${link%/*}" || fail "cannot write under $HOME."
build=$app/build-$(date +%Y%m%d-%H%M%S)-$$
work=$build.work
mkdir "$work"
trap 'rm -rf "$work"; [ "$(readlink "$app/current")" = "${build##*/}" ] || rm -rf "$build"' EXIT
trap 'exit 130' HUP INT TERM

works() {
	XDG_CONFIG_HOME=$work "$build/sayso" check "git push" --said "push it" --cwd / >/dev/null
}

build_binary() {
	PYINSTALLER_CONFIG_DIR=$work "$work/environment/bin/pyinstaller" --log-level ERROR \
		--distpath "$work/dist" --workpath "$work/scratch" "$checkout/bundle/sayso.spec" &&
		mv "$work/dist/sayso" "$build" && works
}

install_into() {
	make_environment "$1"
	add "$@" || fail "pip could not install sayso's libraries. Its message is above."
}

if [ $freeze = yes ]; then
	echo "Building sayso. This takes about a minute."
	install_into "$work/environment" --no-compile "${checkout}[bundle]"
	if ! build_binary >"$work/log" 2>&1; then
		echo "This Python cannot build a binary, so sayso gets a private environment instead. The build ended with:"
		tail -n 5 "$work/log"
		rm -rf "$build"
		freeze=no
	fi
fi
if [ $freeze = no ]; then
	install_into "$build" "$checkout"
	ln -s bin/sayso "$build/sayso"
	works || fail "the new build does not run, so nothing was changed."
fi

"$python" -I "$checkout/bundle/activate.py" "$build" "$link"
echo "Installed $link. This checkout is no longer needed."
case :$PATH: in
*:"${link%/*}":*) ;;
*) echo "To type \`sayso\`, add this to your shell's profile: export PATH=\"\$HOME/.local/bin:\$PATH\"" ;;
esac
[ $register = yes ] || set -- --report
"$link" install "$@"

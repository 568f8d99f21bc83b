#!/bin/sh
# The plugin's hooks: `hook.sh EVENT`. The first session installs sayso, and every event then runs the usual command.

event=$1
root=${0%/plugin/hook.sh}
# shellcheck source=bundle/environment.sh
. "$root/bundle/environment.sh"
commands=$app/current/plugin

# A settings file that registers sayso already judges each call. An older one has no entry for a skill's shell.
gate=PreToolUse
[ "$event" != PreSkillShellCommand ] || gate=$event
project=${CLAUDE_PROJECT_DIR:-.}/.claude
if grep -qs "hookEventName[^,]*$gate.* # sayso hook\"" "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json" \
	"$project/settings.json" "$project/settings.local.json"; then
	exit 0
fi

set_up() {
	version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' "$root/sayso/__init__.py")
	[ "$("$app/current/sayso" --version)" = "sayso $version" ] || sh "$root/install.sh" --no-freeze --no-register || return
	"$app/current/sayso" install --plugin
}

if [ "$event" = SessionStart ]; then
	mkdir -p "$app" && set_up </dev/null >"$app/plugin.log" 2>&1
fi
if [ -f "$commands/$event.sh" ]; then
	# shellcheck source=/dev/null
	. "$commands/$event.sh"
elif [ "$event" = "$gate" ]; then
	printf '%s' '{"hookSpecificOutput":{"hookEventName":"' "$event" '","permissionDecision":"ask",' \
		'"permissionDecisionReason":"sayso error: the plugin is not set up, so this call was not checked. ' \
		'Start a new session; if that fails, ~/.local/share/sayso/app/plugin.log says why."}}'
fi

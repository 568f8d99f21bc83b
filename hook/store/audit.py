"""Copies of decision records for the system's log, which the user cannot rewrite."""

import json
import syslog

from hook.store.decisions import Logged

_FIELDS = ("id", "verdict", "mode", "user", "host", "agent", "session", "repository", "project", "policy", "tool")
_TEXT = 600  # characters of the call and of the reason; daemons cut a long message


def copy_to_syslog(entry: Logged) -> None:
    """Send a stop or a granted privileged call to this machine's syslog, as one line of JSON in ASCII."""
    stopped = entry.verdict != "allow"
    if not (stopped or entry.call_class == "privileged"):
        return
    kinds = sorted({finding["kind"] for finding in entry.findings if finding["rule"] != "unprivileged"})
    message = {name: getattr(entry, name) for name in _FIELDS}
    message |= {"kinds": kinds, "call": entry.call[:_TEXT], "reason": entry.reason[:_TEXT]}
    syslog.openlog("sayso", syslog.LOG_PID, syslog.LOG_AUTH)
    syslog.syslog(syslog.LOG_WARNING if stopped else syslog.LOG_NOTICE, json.dumps(message, separators=(",", ":")))

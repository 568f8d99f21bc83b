"""The mode, and points of time, in words."""

import time

from hook.store.switch import Switch


def switch_line(switch: Switch) -> str:
    if switch.paused:
        return f"paused until {local(switch.paused_until)}: nothing is stopped. `sayso resume` ends the pause."
    if switch.mode == "shadow":
        return "shadow: verdicts go to `sayso log`, and nothing is stopped. `sayso mode enforce` applies them."
    return "enforce: verdicts take effect."


def local(epoch: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(epoch))

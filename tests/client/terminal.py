"""Claude Code in a terminal, under a tmux server of the test's own."""

import subprocess
import time

_PATIENCE = 60  # seconds


class Terminal:
    """`options` are those of `subprocess.run`: the folder, the environment and the account."""

    def __init__(self, socket, argv, api, **options):
        self._socket, self._api, self._options = socket, api, options
        self._tmux("new-session", "-d", "-x", "200", "-y", "50", *argv)

    @property
    def screen(self):
        return self._tmux("capture-pane", "-p")

    def wait_until(self, condition):
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.screen
            time.sleep(0.1)

    def wait_for(self, text):
        self.wait_until(lambda: text in self.screen)

    def type(self, text):
        self._tmux("send-keys", "-l", text)
        self.wait_for(text.strip())

    def paste(self, text):
        self._tmux("load-buffer", "-", input=text)
        self._tmux("paste-buffer", "-p")
        self.wait_for("[Pasted text")

    def press(self, key):
        self._tmux("send-keys", key)

    def submit(self, *calls):
        """Send what has been entered. Returns when the agent has made these calls and finished, or sayso asks."""
        turns = self.screen.count("Done.")
        self._api.script.extend(calls)
        self.press("Enter")
        self.wait_until(lambda: (screen := self.screen).count("Done.") > turns or "Do you want to" in screen)

    def close(self):
        self._tmux("kill-server")

    def _tmux(self, *args, input=None):
        argv = ["tmux", "-u", "-f", "/dev/null", "-S", self._socket, *args]
        return subprocess.run(argv, input=input, capture_output=True, text=True, check=True, **self._options).stdout

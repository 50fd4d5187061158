"""The real command in a real terminal, which tmux provides."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest

from tests.support.cli import COMMAND, sql, tauglich, wait_for
from tests.support.projects import ECHO, word, write
from tests.support.server import Say, Server

needs_tmux = pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")


class Terminal:
    """A tmux server of its own, with one window."""

    def __init__(self, *args, env=None, redirect=""):
        self._folder = tempfile.TemporaryDirectory()  # A socket's path must be short.
        self._env = {**os.environ, "LC_ALL": "C.UTF-8", **(env or {})}
        self._env.pop("TMUX", None)
        command = f"exec {shlex.join([*COMMAND, *args])} {redirect}"
        self._tmux("new-session", "-d", "-x", "120", "-y", "30", command)
        self.pid = int(self._tmux("display-message", "-p", "#{pane_pid}"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._tmux("kill-server")
        self._folder.cleanup()

    def _tmux(self, *args):
        socket = f"{self._folder.name}/socket"
        command = ["tmux", "-u", "-S", socket, "-f", os.devnull, *args]
        return subprocess.run(command, env=self._env, capture_output=True, text=True).stdout

    def press(self, key):
        self._tmux("send-keys", key)

    def wait_for(self, text):
        wait_for(lambda: text in self._tmux("capture-pane", "-p"))


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] in ("", "Z")


@needs_tmux
def test_a_run_outlives_its_terminal_and_no_request_is_made_twice():
    write("echo.yaml", ECHO)
    release = threading.Event()
    with Server(lambda seen: Say(word(seen), hold=release if seen.number > 3 else None)) as server:
        order = ["run", "-m", "openai/m", "echo.yaml", "--repeats", "10"]
        with Terminal(*order, env=server.env, redirect="2>log") as first:
            first.wait_for("3/10")
        wait_for(lambda: has_ended(first.pid))
        assert sql("SELECT state FROM runs") == [{"state": "running"}]
        with Terminal("attach") as second:
            second.wait_for("▸ running")
            release.set()
            second.wait_for("10 passed")
            second.press("q")
            wait_for(lambda: has_ended(second.pid))
        words = [word(seen) for seen in server.requests]
    assert len(words) == len(set(words)) == 10


@needs_tmux
def test_e_opens_the_editor_at_the_trials_line_and_the_cell_turns_stale():
    write("echo.yaml", ECHO)
    with Server(word) as server:
        tauglich("run", "-m", "openai/m", "echo.yaml", env=server.env)
    write("echo.yaml", f"# Two more\n# lines.\n{ECHO}")
    write("edited.yaml", ECHO.replace("Say", "Repeat"))
    write("editor.sh", 'echo "$@" > arguments; cp edited.yaml echo.yaml')
    with Terminal(env={"EDITOR": "sh editor.sh"}) as terminal:
        terminal.wait_for("✓ 1/1")
        terminal.press("Enter")
        terminal.wait_for("Pooled attempts")
        terminal.press("e")
        terminal.wait_for("has changed since")
    assert Path("arguments").read_text().split() == ["+5", str(Path("echo.yaml").absolute())]


def test_a_hang_up_ends_the_dashboard_cleanly_though_writes_fail_first():
    ours, theirs = os.openpty()
    with subprocess.Popen(COMMAND, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"trials" not in shown:
            shown += os.read(ours, 65536)
        os.close(ours)
        process.send_signal(signal.SIGCONT)  # The kernel sends both.
        process.send_signal(signal.SIGHUP)
        try:
            process.wait(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 0

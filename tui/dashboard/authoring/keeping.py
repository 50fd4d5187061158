"""Keeps an attempt through `tauglich keep`, in a process of its own, as it loads users' tools."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import msgspec
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.authoring.written import Written
from tauglich.tui.dashboard.dialogs import Choice, Question
from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.dashboard.screens import Page
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.kept import kept_lines
from tauglich.tui.display.marks import DOUBT, QUIET
from tauglich.tui.display.safe import indented


def ask_to_keep(node: DashboardNode, attempt_id: str) -> None:
    def keep(is_wrong: bool) -> None:
        node.app.push_screen(KeptPage(attempt_id, is_wrong))

    detail = "A try becomes a trial, and an attempt at a trial its example. No model is called."
    choices = [
        Choice("y", "It did right", partial(keep, False)),
        Choice("w", "It did wrong", partial(keep, True)),
    ]
    node.app.push_screen(Question("Keep this attempt?", detail, choices))


class KeptPage(Page):
    HELP = """
    The attempt's calls are played again on the real tool, and the checks are derived from what
    they do. The trial is written only if it passes the self-check. Nothing is overwritten.
    """
    BINDINGS = [Binding("e", "edit", "Edit", id="edit", tooltip="Open the trial in $EDITOR")]

    def __init__(self, attempt_id: str, is_wrong: bool) -> None:
        super().__init__("Keep", attempt_id[:8])
        self._arguments = ["keep", "--json", *["--wrong"] * is_wrong, "--", attempt_id]
        self._pane = TextPane("The trial", id="kept")
        self._written: Written | None = None

    def body(self) -> ComposeResult:
        yield self._pane

    def on_mount(self) -> None:
        self._pane.show([Text("Playing it through the self-check…", QUIET)])
        self.in_thread(partial(_keep, self._arguments, self.dashboard.home), self._show)

    def _show(self, result: Written | str) -> None:
        if isinstance(result, str):
            self._pane.show(indented(result, DOUBT, by=0))
            return
        self._written = result
        self._pane.show(kept_lines(result))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "edit" or self._written is not None

    def action_edit(self) -> None:
        if self._written is not None:
            self.dashboard.edit(Path(self._written.file).absolute(), 1, self._written.trial)


def _keep(arguments: list[str], home: Path) -> Written | str:
    done = subprocess.run(
        [sys.executable, "-P", "-m", "tauglich.tui.cli", *arguments],
        env={**os.environ, "TAUGLICH_HOME": str(home)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    try:
        return msgspec.json.decode(done.stdout, type=Written)
    except msgspec.DecodeError:
        complaint = done.stderr.decode(errors="replace").strip().removeprefix("Error: ")
        return complaint or "`tauglich keep` ended without a word."

"""Which tools and packs to run."""

from typing import TYPE_CHECKING

from rich.text import Text

from tauglich.engine.text import counted
from tauglich.tui.dashboard.new_run.checklist import Checklist
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.display.marks import DOUBT, QUIET, joined
from tauglich.tui.display.safe import safe_line

if TYPE_CHECKING:
    from tauglich.engine.project.inventory import Suite


class SuitePicker(Checklist["Suite"]):
    def __init__(self) -> None:
        columns: list[Column[Suite]] = [
            Column("", lambda suite: suite.name),
            Column("", _about, width=10, flex=1),
        ]
        super().__init__(columns, lambda suite: suite.name, "Tools and packs", id="suites")

    def on_mount(self) -> None:
        self.in_thread(self._list_suites, self._offer)

    def _list_suites(self) -> list["Suite"]:
        from tauglich.engine.project.inventory import inventory  # Heavy, so not on the UI's thread.

        return inventory(self.dashboard.config).suites

    def _offer(self, suites: list["Suite"]) -> None:
        self.set_rows(suites)
        self.mark([suite.name for suite in suites if suite.kind == "tool" and suite.cases])


def _about(suite: "Suite") -> Text:
    if suite.problem:
        return safe_line(f"! {suite.problem}", DOUBT)
    size = counted(len(suite.cases) - suite.hard, "trial" if suite.kind == "tool" else "prompt")
    return Text(joined(size, f"{suite.hard} hard" if suite.hard else "", suite.title).plain, QUIET)

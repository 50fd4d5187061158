"""The Packs view: it chooses the pack, the judge and the run that its tabs show."""

from collections.abc import Sequence
from typing import TypeVar

from rich.text import Text
from textual import on
from textual.binding import Binding

from tauglich.tui.dashboard.packs.grid_tab import GridTab
from tauglich.tui.dashboard.packs.library_tab import LibraryTab
from tauglich.tui.dashboard.packs.ranking_tab import RankingTab
from tauglich.tui.dashboard.packs.results import EMPTY, PackResults, PackTab, Scope, read_board
from tauglich.tui.dashboard.packs.review_tab import ReviewTab
from tauglich.tui.dashboard.tabbed_view import TabbedView
from tauglich.tui.display.figures import clock, money
from tauglich.tui.display.marks import ACCENT, QUIET, joined
from tauglich.tui.display.safe import fit, safe_line

Choice = TypeVar("Choice")

_TAB_NAMES_WIDTH = 37
_SHORTEST_JUDGE = 12


def _after(choices: Sequence[Choice], current: Choice) -> Choice:
    return choices[(choices.index(current) + 1) % len(choices) if current in choices else 0]


class PacksView(TabbedView):
    HELP = (
        "A pack is one kind of work, as prompts that a judge scores from 1 to 5. Ranking orders "
        "the models by their weighted total; a K.-o. ranks last whatever its total, and Enter "
        "leads to the answer behind it. Only a whole, judged pack can be clear. Grid has every "
        "prompt for every model. Prompts has the packs as their files are now. The standings "
        "pool all runs, so a re-run never clears a K.-o. Review has the answers that you should "
        "check, and O overrules their judges."
    )
    BINDINGS = [
        Binding("p", "next_pack", "Pack", id="packs.pack", tooltip="Show the next pack"),
        Binding("J", "next_judge", "Judge", id="packs.judge", tooltip="Show the next judge"),
        Binding("o", "scope(False)", "Standings", id="packs.standings"),
        Binding("o", "scope(True)", "Only the run", id="packs.run"),
        Binding("s", "stop", "Stop", id="stop"),
    ]

    def __init__(self) -> None:
        super().__init__(
            {"Ranking": RankingTab, "Grid": GridTab, "Prompts": LibraryTab, "Review": ReviewTab}
        )
        self._wanted = Scope()
        self._board = EMPTY
        self._last_watched: str | None = None
        self._arriving = True  # The next board decides which tab is the place to be.
        self._pack_run: str | None = None  # The last watched run that has a pack.

    def reload(self) -> None:
        if isinstance(self.tab, PackTab) and self.tab.board is not self._board:
            self.tab.show(self._board)
        if (watched := self.dashboard.watched_run) != self._last_watched:
            self._last_watched, self._wanted, self._arriving = watched, Scope(watched), True
        wanted = self._wanted
        self.read(lambda history: (wanted, read_board(wanted, history)), self._show)

    def _show(self, answer: tuple[Scope, PackResults]) -> None:
        wanted, board = answer
        if wanted != self._wanted:
            return
        self._board, self._wanted = board, board.scope
        self._pack_run = board.scope.run_id or self._pack_run
        if isinstance(self.tab, PackTab):
            self.tab.show(board)
        self.tick()
        self.refresh_bindings()
        arriving, self._arriving = self._arriving, False
        if arriving and (board.scope.run_id or not board.report.packs):
            self.call_later(self.show_tab, "Grid" if board.report.packs else "Prompts")

    def tick(self) -> None:
        super().tick()
        run_id, pack, judge = self._board.scope
        judges = self._board.judges
        where = f"run {run_id[:8]}" if run_id else "standings"
        line = joined(safe_line(pack or "", "bold", 24), self._progress() or (pack and where) or "")
        if judges:
            count = f" ({judges.index(judge) + 1}/{len(judges)})" if len(judges) > 1 else ""
            name = safe_line(judge or "none")
            room = self.size.width - _TAB_NAMES_WIDTH - line.cell_len - len(f" · judge {count}")
            name = fit(name, min(name.cell_len, max(room, _SHORTEST_JUDGE)), middle=True)
            line = joined(line, Text.assemble(("judge ", QUIET), name, count))
        self.bar.show(right=line)

    def _progress(self) -> Text | None:
        status = self.dashboard.activity.statuses.get(self._board.scope.run_id or "")
        if status is None:
            return None
        left = "" if status.seconds_left is None else f" {clock(status.seconds_left)} left"
        return Text(f"▸ {money(status.spent_usd, '$?')}{left}", ACCENT)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        board = self._board
        available = {
            "next_pack": any(pack != board.scope.pack for pack in board.report.packs),
            "next_judge": len(board.judges) > 1,
            "scope": bool(self._pack_run) and parameters != (bool(board.scope.run_id),),
            "stop": board.scope.run_id in self.dashboard.activity.live,
        }
        return available.get(action, True)

    def _choose(self, scope: Scope) -> None:
        self._wanted = scope
        self.reload()

    def action_next_pack(self) -> None:
        self._choose(
            self._wanted._replace(pack=_after(self._board.report.packs, self._wanted.pack))
        )

    def action_next_judge(self) -> None:
        self._choose(self._wanted._replace(judge=_after(self._board.judges, self._wanted.judge)))

    def action_scope(self, only_run: bool) -> None:
        standings = self._wanted._replace(run_id=None)
        self._choose(Scope(self._pack_run, None, standings.judge) if only_run else standings)

    def action_stop(self) -> None:
        if run_id := self._board.scope.run_id:
            self.dashboard.run_control.ask_to_stop(run_id)

    @on(LibraryTab.Chosen)
    async def _pack_chosen(self, event: LibraryTab.Chosen) -> None:
        self._wanted = self._wanted._replace(pack=event.pack)
        await self.show_tab("Ranking")

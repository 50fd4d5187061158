"""Draws the README's screenshot from a run in your history.

python docs/screenshot.py [RUN] [--output docs/dashboard.svg] [--size 150x38]
"""

import argparse
import asyncio
import os
import re
import sys
from pathlib import Path

from textual.pilot import Pilot

from tauglich.engine import paths
from tauglich.engine.errors import TauglichError
from tauglich.engine.store.layout import find_run
from tauglich.tui.dashboard.app import Dashboard
from tauglich.tui.dashboard.history_source import HistorySource
from tauglich.tui.dashboard.trials.grid import MatrixGrid


async def settle(pilot: Pilot[None]) -> None:
    quiet = 0
    while quiet < 5:
        await pilot.pause(0.05)
        quiet = 0 if any(not worker.is_finished for worker in pilot.app.workers) else quiet + 1


async def draw(run_id: str, size: tuple[int, int]) -> str:
    """The whole matrix after the run, with the cursor on the best cell that has a failure."""
    with HistorySource(paths.home(), None) as source:
        app = Dashboard(source, run_id)
        async with app.run_test(size=size) as pilot:
            app.theme = "dark"
            await settle(pilot)
            await pilot.press("a")
            await settle(pilot)
            grid = app.base.query_one(MatrixGrid)
            failing = [cell for cell in grid.cells if cell.failed_cases]
            if cell := max(failing, key=lambda c: (not c.scripted, c.passed), default=None):
                row = [(r.model, r.variant) for r in grid.rows].index((cell.model, cell.variant))
                column = sorted({other.suite for other in grid.cells}).index(cell.suite)
                await pilot.press(*["down"] * row, *["right"] * column)
            await settle(pilot)
            return app.export_screenshot(simplify=True)


def self_contained(svg: str) -> str:
    """Rich's template fetches a web font; the reader's own monospace font does as well."""
    svg = re.sub(r"@font-face\s*\{.*?\}\s*|<!--.*?-->", "", svg, flags=re.DOTALL)
    return svg.replace("Fira Code", 'Menlo, "DejaVu Sans Mono", Consolas')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?", help="the default is the latest run")
    parser.add_argument("--output", type=Path, default=Path(__file__).with_name("dashboard.svg"))
    parser.add_argument("--size", default="150x38")
    options = parser.parse_args()
    columns, rows = map(int, options.size.split("x"))
    os.environ.pop("NO_COLOR", None)
    try:
        run_id = find_run(paths.home(), options.run)
    except TauglichError as error:
        sys.exit(str(error))
    options.output.write_text(self_contained(asyncio.run(draw(run_id, (columns, rows)))), "utf-8")


if __name__ == "__main__":
    main()

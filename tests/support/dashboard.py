"""Driving the dashboard through Textual's pilot, on the real history of the test's home."""

import asyncio
import time
from contextlib import asynccontextmanager

from tauglich.engine import paths
from tauglich.tui.dashboard.app import Dashboard
from tauglich.tui.dashboard.sources import Sources

HOSTILE = "[/bold][link=x]\x1b[2J\x1b]52;c;eA==\x07 漢字🙂 \u202e end"


@asynccontextmanager
async def dashboard(size=(80, 24), run_id=None, shipped=None):
    with Sources(paths.home(), shipped) as sources:
        app = Dashboard(sources, run_id)
        async with app.run_test(size=size, notifications=True) as pilot:
            await settled(pilot)
            yield app, pilot


async def settled(pilot):
    """Wait until no read is under way and the screen shows the results."""
    quiet = 0
    while quiet < 2:
        await pilot.pause(0.01)
        quiet = 0 if any(not worker.is_finished for worker in pilot.app.workers) else quiet + 1


async def until(pilot, holds, seconds=25):
    deadline = time.monotonic() + seconds
    while not holds():
        assert pilot.app.is_running, "The dashboard ended."
        assert time.monotonic() < deadline, screen_text(pilot.app)
        await asyncio.sleep(0.1)


async def seen(pilot, *texts):
    """Wait until the screen shows all these texts, and return it."""
    await until(pilot, lambda: all(text in screen_text(pilot.app) for text in texts))
    return screen_text(pilot.app)


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())

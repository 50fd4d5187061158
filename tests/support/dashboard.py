"""Driving the dashboard through Textual's pilot, on the real history of the test's home."""

import asyncio
import time
from contextlib import asynccontextmanager
from unittest.mock import patch

from textual._xterm_parser import XTermParser

from tauglich.engine import paths
from tauglich.tui.dashboard import typeahead
from tauglich.tui.dashboard.app import Dashboard
from tauglich.tui.dashboard.history_source import HistorySource

HOSTILE = "[/bold][link=x]\x1b[2J\x1b]52;c;eA==\x07 漢字🙂 \u202e end"


@asynccontextmanager
async def dashboard(size=(80, 24), run_id=None, shipped=None):
    patience = patch.object(typeahead, "_PATIENCE_SECONDS", 600)
    with patience, HistorySource(paths.home(), shipped) as source:
        app = Dashboard(source, run_id)
        _keep_toasts(app)
        async with app.run_test(size=size, notifications=True) as pilot:
            _press_to_the_end(pilot)
            await settled(pilot)
            yield app, pilot


def _press_to_the_end(pilot):
    """The pilot guesses from the CPU's use that a key is handled, which fails on a busy machine."""
    press = pilot.press

    async def press_and_wait(*keys):
        await press(*keys)
        while pilot.app.typeahead.busy and pilot.app.is_running:
            await asyncio.sleep(0.01)

    pilot.press = press_and_wait


def type_at_once(app, text):
    """All in one piece, as a slow connection delivers it."""
    for key in XTermParser().feed(text):
        app.post_message(key)


def _keep_toasts(app):
    """On a busy machine, a toast can be gone before a test looks."""
    app.toasts, notify = [], app.notify

    def keep(message, **options):
        app.toasts += [options.get("title", ""), message]
        notify(message, **options)

    app.notify = keep


async def settled(pilot):
    """Wait until no read is under way and the screen shows the results."""
    quiet = 0
    while quiet < 2:
        await pilot.pause(0.01)
        quiet = 0 if any(not worker.is_finished for worker in pilot.app.workers) else quiet + 1


async def until(pilot, holds, seconds=90):
    deadline = time.monotonic() + seconds
    while not holds():
        assert pilot.app.is_running, "The dashboard ended."
        assert time.monotonic() < deadline, screen_text(pilot.app)
        await asyncio.sleep(0.1)


async def seen(pilot, *texts):
    """Wait until all these texts are on the screen or were in a toast. Returns the screen."""

    def all_there():
        shown = "\n".join([screen_text(pilot.app), *pilot.app.toasts])
        return all(text in shown for text in texts)

    await until(pilot, all_there)
    return screen_text(pilot.app)


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())

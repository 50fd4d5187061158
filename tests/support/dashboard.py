"""Driving the dashboard through Textual's pilot, on the real history of the test's home."""

import asyncio
import time
from contextlib import asynccontextmanager
from unittest.mock import patch

from textual._xterm_parser import XTermParser
from textual.strip import Strip

from tauglich.engine import paths
from tauglich.tui.dashboard import typeahead
from tauglich.tui.dashboard.app import Dashboard
from tauglich.tui.dashboard.driver import parse_input
from tauglich.tui.dashboard.history_source import HistorySource

HOSTILE = "[/bold][link=x]\x1b[2J\x1b]52;c;eA==\x07 漢字🙂 \u202e end"
_BARS = ("#top", "#tabs", "KeyBar")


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
        pilot.app.toasts.clear()
        await press(*keys)
        while pilot.app.typeahead.busy and pilot.app.is_running:
            await asyncio.sleep(0.01)

    pilot.press = press_and_wait


def type_at_once(app, text):
    """All in one piece, as a slow connection delivers it."""
    for key in parse_input(XTermParser(), text):
        app.post_message(key)


def _keep_toasts(app):
    """On a busy machine, a toast can be gone before a test looks."""
    app.toasts, notify = [], app.notify

    def keep(message, **options):
        app.toasts.append(f"{options.get('title', '')}\n{message}")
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
        assert time.monotonic() < deadline, "\n".join([screen_text(pilot.app), *pilot.app.toasts])
        await asyncio.sleep(0.05)


async def seen(pilot, *texts):
    """Wait until the view, page or dialog in front shows all these texts. Returns its text."""
    await until(pilot, lambda: all(text in view_text(pilot.app) for text in texts))
    return view_text(pilot.app)


async def in_bars(pilot, *texts):
    """Wait until the bars (views, path, tabs and keys) show all these texts. Returns their text."""
    await until(pilot, lambda: all(text in bars_text(pilot.app) for text in texts))
    return bars_text(pilot.app)


async def toast(pilot, *texts):
    """Wait for one toast with all these texts, newer than the last key. It counts only once."""
    toasts = pilot.app.toasts

    def matching():
        return next((told for told in toasts if all(text in told for text in texts)), None)

    await until(pilot, matching)
    toasts.remove(found := matching())
    return found


def view_text(app):
    """The screen without bars and toasts, and without what lies behind a dialog."""
    others = _matching(app, *_BARS, "ToastRack", "ToastRack *")
    return _drawn(app, lambda widget: widget is not app.screen and widget not in others)


def bars_text(app):
    return _drawn(app, _matching(app, *_BARS).__contains__)


def screen_text(app):
    """All of it, for showing that something is nowhere."""
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def _matching(app, *selectors):
    return set(app.screen.query(", ".join(selectors)))


def _drawn(app, wanted):
    width, height = app.size
    lines = [Strip.blank(width)] * height
    for widget, (region, clip) in reversed(app.screen._compositor.visible_widgets.items()):
        area = region.intersection(clip)
        if area and widget.visible and wanted(widget):
            for y, strip in enumerate(widget.render_lines(area - region.offset), area.y):
                lines[y] = Strip.join([lines[y].crop(0, area.x), strip, lines[y].crop(area.right)])
    return "\n".join(line.text for line in lines)

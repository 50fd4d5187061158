"""Keys take effect in the order typed, each in the place to which the one before it led.

Textual hands every key at once to whatever has the focus. Keys that arrive together, as they do
over a slow connection, would all act on the place that the first of them leaves.
"""

import asyncio
import gc
import time
from collections import deque
from contextlib import suppress

from textual import events
from textual.app import App
from textual.dom import DOMNode

from tauglich.tui.dashboard.node import DashboardNode

_PATIENCE_SECONDS = 5  # After this, a key goes on though its place is still loading.
_GLANCE_SECONDS = 0.005

_Typed = events.Key | events.Paste


class Typeahead:
    def __init__(self, app: App[None]) -> None:
        self._app = app
        self._waiting: deque[_Typed] = deque()
        self._released: _Typed | None = None
        self.busy = False

    def holds_back(self, event: events.Event) -> bool:
        """Whether the event has to wait. If so, it is posted again when its turn comes."""
        if not isinstance(event, _Typed) or event.is_forwarded or event is self._released:
            return False
        self._waiting += self._as_meant(event)
        if not self.busy:
            self.busy = True
            self._app.run_worker(self._release_in_turn(), group="keys")
        return True

    def _as_meant(self, event: _Typed) -> list[_Typed]:
        """Esc and a letter that arrive together look like Alt and that letter."""
        if (
            isinstance(event, events.Key)
            and event.key.startswith("alt+")
            and (letter := event.character or "").isalpha()
            and event.key not in self._app.active_bindings
        ):
            return [events.Key("escape", "\x1b"), events.Key(letter, letter)]
        return [event]

    async def _release_in_turn(self) -> None:
        while self._waiting:
            self._released = event = self._waiting.popleft()
            if self._loading() and not self._leads_away(event):
                await self._until_loaded()
            self._app.post_message(event)
            gc.disable()  # A search for garbage can wait until the key has had its effect.
            try:
                await self._until_handled()
            finally:
                gc.enable()
        self.busy = False

    def _loading(self) -> bool:
        focused = self._app.focused if self._app.screen_stack else None
        below_app = focused.ancestors_with_self[:-1] if focused else []
        return any(isinstance(node, DashboardNode) and node.awaits_rows for node in below_app)

    def _leads_away(self, event: _Typed) -> bool:
        """Such a key has no use for the rows that are being read."""
        if not isinstance(event, events.Key):
            return False
        active = self._app.active_bindings.get(event.key)
        return active is not None and (active.node is self._app or event.key == "escape")

    async def _until_loaded(self) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self._loading() and time.monotonic() < deadline:
            await asyncio.sleep(_GLANCE_SECONDS)
        await self._until_handled()

    async def _until_handled(self) -> None:
        """Wait for the messages that are under way, and for those that they give rise to."""
        app = self._app
        busy: list[DOMNode] = [app]
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while busy and app.screen_stack:
                    for node in (*busy, app.screen, app):
                        await _caught_up(node)
                    busy = self._busy_nodes()

    def _busy_nodes(self) -> list[DOMNode]:
        screens = self._app.screen_stack[-1:]
        widgets = [node for screen in screens for node in screen.walk_children(with_self=True)]
        return [
            node for node in (self._app, *widgets) if node.message_queue_size or not node.is_running
        ]


async def _caught_up(node: DOMNode) -> None:
    reached = asyncio.Event()
    if node.call_later(reached.set):
        await reached.wait()

"""Textual's command palette, with page keys that are safe at any moment."""

from textual.binding import Binding
from textual.command import CommandList, CommandPalette


class Palette(CommandPalette):
    BINDINGS = [
        Binding("pagedown", "page(True)", "Next page", show=False),
        Binding("pageup", "page(False)", "Previous page", show=False),
    ]

    def action_page(self, down: bool) -> None:
        """Textual raises KeyError on paging a list that has its entries but no room yet."""
        commands = self.query_one(CommandList)
        if commands.scrollable_content_region:
            (commands.action_page_down if down else commands.action_page_up)()  # type: ignore[no-untyped-call]

"""The help and the command palette, both made from the keys that work in the place in view."""

from collections.abc import Iterator
from functools import partial
from inspect import cleandoc

from rich.text import Text
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding
from textual.screen import ModalScreen

from tauglich.tui.dashboard.screens import FullScreen
from tauglich.tui.dashboard.view_list import VIEWS
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display.marks import ACCENT, LEGEND, QUIET, verdict_text
from tauglich.tui.display.safe import fit, heading, safe_line


class Help(ModalScreen[None]):
    BINDINGS = [Binding("escape,question_mark,f1,q", "dismiss", "Close")]

    def __init__(self, place: FullScreen) -> None:
        super().__init__()
        self._topic, about = place.about()
        paragraphs = [safe_line(part, limit=2000) for part in cleandoc(about).split("\n\n") if part]
        self._lines = [line for paragraph in paragraphs for line in (paragraph, Text())]
        self._lines += [*_keys(place), heading("Marks")]
        self._lines += [
            Text.assemble("  ", fit(verdict_text(verdict), 13), meaning)
            for verdict, meaning in LEGEND.items()
        ]

    def compose(self) -> ComposeResult:
        pane = TextPane(f"Help · {self._topic} · esc closes")
        pane.show(self._lines)
        yield pane


def _keys(place: FullScreen) -> list[Text]:
    sections: dict[str, dict[tuple[str, str], list[str]]] = {"Keys here": {}, "Everywhere": {}}
    for node, binding, _, _ in place.active_bindings.values():
        if binding.description and not binding.system and (binding.id or binding.show):
            section = sections["Everywhere" if node is place.app else "Keys here"]
            keys = section.setdefault(
                (binding.tooltip or binding.description, binding.id or ""), []
            )
            if (key := place.app.get_key_display(binding)) not in keys:
                keys.append(key)
    lines: list[Text] = []
    for title, actions in sections.items():
        lines.append(Text.assemble(fit(heading(title), 56), ("name to remap", QUIET)))
        for (words, name), keys in actions.items():
            pressed = fit(safe_line(" ".join(keys), f"bold {ACCENT}"), 14)
            lines.append(Text.assemble("  ", pressed, f"{words:<39} ", (name, QUIET)))
        lines.append(Text())
    return lines


def palette_commands(place: FullScreen) -> Iterator[SystemCommand]:
    app, show_view = place.app, place.dashboard.show_view
    for view in VIEWS:
        yield SystemCommand(f"Go to {view.name}", view.about, partial(show_view, view.name))
    offered: set[str] = set()
    for node, binding, enabled, _ in place.active_bindings.values():
        if enabled and binding.show and binding.action not in offered:
            offered.add(binding.action)
            about = f"{app.get_key_display(binding)}  {binding.tooltip}"
            run = partial(app.run_action, binding.action, node)
            yield SystemCommand(binding.description, about, run)

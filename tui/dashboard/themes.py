"""The dashboard's own themes, and the choice of one that the terminal can show."""

from dataclasses import replace

from rich.terminal_theme import TerminalTheme
from textual.app import App
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

_DARK = Theme(
    name="dark",
    primary="#6cc5d9",
    secondary="#7aa2f7",
    accent="#6cc5d9",
    success="#8fce7b",
    warning="#e5c07b",
    error="#f07178",
    foreground="#d5dae3",
    background="#14171c",
    surface="#1b1f26",
    panel="#232831",
)
_LIGHT = Theme(
    name="light",
    primary="#0b7285",
    secondary="#2456c4",
    accent="#0b7285",
    success="#237a2f",
    warning="#946200",
    error="#c4262e",
    foreground="#23272e",
    background="#fbfbf9",
    surface="#f1f1ee",
    panel="#e6e7e4",
    dark=False,
)
# The terminal's own sixteen colours, on its own background.
_TERMINAL = replace(BUILTIN_THEMES["ansi-dark"], name="terminal", primary="ansi_cyan")


def install_themes(app: App[None]) -> None:
    for theme in (_DARK, _LIGHT, _TERMINAL):
        app.register_theme(theme)
    app.ansi_theme_dark = _palette(_DARK, magenta="#e08cf0")
    app.ansi_theme_light = _palette(_LIGHT, magenta="#a21caf")


def default_theme(app: App[None]) -> str:
    few_colours = app.console.color_system in ("standard", "windows")
    return _TERMINAL.name if few_colours or app.no_color else _DARK.name


def _palette(theme: Theme, magenta: str) -> TerminalTheme:
    """What the ANSI colour names in shared formatting mean under this theme."""
    names = [theme.background, theme.error, theme.success, theme.warning, theme.secondary]
    names += [magenta, theme.primary, theme.foreground]
    colours = [Color.parse(name or "").rgb for name in names]
    return TerminalTheme(colours[0], colours[-1], colours, colours)

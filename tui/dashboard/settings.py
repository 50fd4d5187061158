"""The configuration's `dashboard:` section. A broken file never keeps the dashboard shut."""

from pathlib import Path

from textual.app import App

from tauglich.engine.config.load import load_config
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import TauglichError, suggest
from tauglich.tui.dashboard.keymap import binding_ids
from tauglich.tui.dashboard.themes import default_theme, install_themes


def read_config() -> tuple[Config, list[str]]:
    """The configuration, or else the defaults, with all that is wrong with it."""
    try:
        config = load_config()
    except TauglichError as error:
        return Config(Path()), [str(error)]
    return config, [str(warning) for warning in config.warnings]


def apply_settings(app: App[None]) -> list[str]:
    """Set the theme and the keys, and return what the user should be told."""
    config, complaints = read_config()
    install_themes(app)
    theme = config.dashboard.theme
    if theme is not None and theme not in app.available_themes:
        message = f"There is no theme {theme!r}. {suggest(theme, app.available_themes)}"
        complaints.append(str(config.problem(("dashboard", "theme"), message)))
        theme = None
    app.theme = default_theme(app) if theme is None or app.no_color else theme
    keys: dict[str, str] = {}
    for name, written in config.dashboard.keys.items():
        pressed = [key.strip() for key in written.split(",")]
        if all(pressed):
            keys[name] = ",".join(pressed)
        else:
            message = "Name a key, such as x, ctrl+r or comma, or several with commas between."
            complaints.append(str(config.problem(("dashboard", "keys", name), message)))
    if keys:
        app.set_keymap(keys)
    return complaints


def unknown_keys() -> list[str]:
    """A complaint for each name under `keys` that no key has. It is slow if there are any names."""
    config = read_config()[0]
    known = binding_ids() if config.dashboard.keys else set()
    return [
        str(config.problem(("dashboard", "keys", name), _no_such_key(name, known)))
        for name in config.dashboard.keys
        if name not in known
    ]


def _no_such_key(name: str, known: set[str]) -> str:
    return f"No action is called {name!r}. {suggest(name, known)} The help has their names."

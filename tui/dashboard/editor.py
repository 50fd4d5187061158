"""Opens a file at a line in the user's editor, and comes back."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import SuspendNotSupported

if TYPE_CHECKING:
    from tauglich.tui.dashboard.app import Dashboard

_WITH_GOTO = {"code", "code-insiders", "codium", "cursor"}
_WITH_COLON = {"hx", "helix", "subl", "zed"}


def editor_command(editor: str, file: Path, line: int) -> list[str]:
    command = shlex.split(editor) or ["vi"]
    name, path = Path(command[0]).name, file.absolute()
    if name in _WITH_GOTO:
        return [*command, "--goto", f"{path}:{line}"]
    if name in _WITH_COLON:
        return [*command, f"{path}:{line}"]
    return [*command, f"+{line}", str(path)]


def edit(dashboard: "Dashboard", file: Path, line: int) -> None:
    if not file.is_file():
        dashboard.tell(f"{file} is not there any more.", severity="warning")
        return
    editor = os.environ.get("EDITOR") or os.environ.get("VISUAL") or ""
    try:
        with dashboard.suspend():
            trouble = _run(editor, file, line)
    except SuspendNotSupported:
        trouble = f"This terminal cannot be handed to an editor. Open {file}:{line} yourself."
    if trouble:
        dashboard.complain(trouble)
    dashboard.check_definitions()


def _run(editor: str, file: Path, line: int) -> str | None:
    """It never raises, since an exception would leave the app suspended."""
    try:
        subprocess.run(editor_command(editor, file, line), check=False)
    except (OSError, ValueError) as error:
        return f"Cannot start the editor {editor or 'vi'!r} ({error}). Set EDITOR to one."
    return None

"""Opens a file at a line in the user's editor, and comes back."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from textual.app import App, SuspendNotSupported

from tauglich.engine.paths import SHIPPED_TRIALS
from tauglich.engine.records import trial_of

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


def file_here(recorded: str) -> Path:
    """A shipped or imported result names a built-in trial's file as another machine had it."""
    path = Path(recorded)
    built_in = SHIPPED_TRIALS / path.parent.name / path.name
    return built_in if not path.is_file() and built_in.is_file() else path


def line_now(text: str, case_id: str, recorded: int) -> int:
    """Edits since the run may have moved the case. The file need not be valid YAML just now."""
    names = "|".join(map(re.escape, (case_id, trial_of(case_id))))
    opening = re.compile(rf"""\bid: *["']?({names})["']? *([,}}#]|$)""")
    found = [n for n, line in enumerate(text.splitlines(), start=1) if opening.search(line)]
    return min(found, key=lambda number: abs(number - recorded), default=max(1, recorded))


def edit(app: App[None], file: Path, line: int, case_id: str) -> str | None:
    """Returns what went wrong, if anything did."""
    try:
        line = line_now(file.read_text("utf-8", errors="replace"), case_id, line)
    except OSError as error:
        return f"Cannot open {file}: {error.strerror}."
    editor = os.environ.get("EDITOR") or os.environ.get("VISUAL") or ""
    try:
        with app.suspend():
            return _run(editor, file, line)
    except SuspendNotSupported:
        return f"This terminal cannot be handed to an editor. Open {file}:{line} yourself."


def _run(editor: str, file: Path, line: int) -> str | None:
    """It never raises, since an exception would leave the app suspended."""
    try:
        subprocess.run(editor_command(editor, file, line), check=False)
    except (OSError, ValueError) as error:
        return f"Cannot start the editor {editor or 'vi'!r} ({error}). Set EDITOR to one."
    return None

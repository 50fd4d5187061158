"""A try is a run of one task that has no trial. Its file lies in the history, not the project."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from tauglich.engine import paths
from tauglich.engine.authoring.deriving import GROUNDED
from tauglich.engine.authoring.recording import literal, trial_id
from tauglich.engine.authoring.servers import real_data_warning
from tauglich.engine.authoring.yaml_text import dumped
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError, StorageError
from tauglich.engine.files.documents import load_yaml
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.limits import MAX_TASK_CHARS
from tauglich.engine.project.selection import Library, complete_id
from tauglich.engine.runs.orders import Limits, NewRun
from tauglich.engine.store.layout import tries_folder
from tauglich.engine.trials.format.loading import Trial
from tauglich.engine.trials.format.values import seed_for

_WORLD_KEYS = ("with", "options", "functions", "setup")


def try_order(
    config: Config, tool: str, model: str, task: str, world: str | None, limits: Limits
) -> tuple[NewRun, list[str]]:
    """With what the user should be warned of. `world` names a trial whose setup it starts in."""
    task = known_secrets(config).redact(task.strip())
    if not task:
        raise InputError("The task is empty. Say what the model should do.")
    if len(task) > MAX_TASK_CHARS:
        raise InputError(f"The task has over {MAX_TASK_CHARS:,} characters. Shorten it.")
    library = Library(config)
    if tool not in library.tools.names():
        raise InputError(library.tools.unknown(tool))
    trial: dict[str, Any] = {"id": trial_id(task), "task": literal(task)}
    if world is not None:
        trial |= _world_of(_trial_named(world, tool, library), tool)
    trial |= {"expect": [GROUNDED], "limits": {"steps": 25}}
    text = "# A try. Nothing checks whether the task was done.\n"
    text += dumped({"tool": tool, "trials": [trial]}, open_levels=3)
    path = tries_folder(paths.home()) / f"{fingerprint(text)}.yaml"
    try:
        paths.private_folder(path.parent)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from None
    entry = config.tools.get(tool)
    server = entry.mcp if entry and entry.mcp and entry.mcp.command else None
    warning = real_data_warning(tool, server) if server else None
    return NewRun(models=[model], selectors=[str(path)], limits=limits), [
        warning
    ] if warning else []


class _AsWritten(BaseModel):
    trials: list[dict[str, Any]]


def start_of(trial: Trial, keys: Sequence[str] = ("id", "task", *_WORLD_KEYS)) -> dict[str, Any]:
    """These keys of a trial, as they are written."""
    written = load_yaml(trial.document.path, _AsWritten).value.trials[trial.index]
    return {key: written[key] for key in keys if written.get(key)}


def _trial_named(name: str, tool: str, library: Library) -> Trial:
    trials = {trial.id: trial for file in library.trials.files(tool) for trial in file.trials}
    return trials[complete_id(name.removeprefix(f"{tool}:"), trials, f"trial of {tool} named")]


def _world_of(trial: Trial, tool: str) -> dict[str, Any]:
    if trial.row is not None:
        raise InputError(f"{trial.id} is a row of a table. Name a trial with a setup of its own.")
    spec, written = trial.spec, start_of(trial, _WORLD_KEYS)
    written |= {"functions": spec.functions} if spec.functions else {}  # They may be in a file.
    if values := spec.setup.draw(seed_for(tool, trial.id, 1)):
        # The task is in the user's own words, so the world must not change with the seed.
        written["setup"]["values"] = {name: {"one_of": [value]} for name, value in values.items()}
    return written

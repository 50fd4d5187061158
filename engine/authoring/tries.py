"""A try is a run of one task that has no trial. Its file lies in the history, not the project."""

from pathlib import Path
from typing import Any

import yaml

from tauglich.engine import paths
from tauglich.engine.authoring.deriving import GROUNDED
from tauglich.engine.authoring.recording import literal, trial_id
from tauglich.engine.authoring.servers import real_data_warning
from tauglich.engine.authoring.yaml_text import dumped
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError, StorageError
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.limits import MAX_TASK_CHARS
from tauglich.engine.project.selection import Library, complete_id
from tauglich.engine.runs.orders import Limits, NewRun
from tauglich.engine.store.layout import tries_folder
from tauglich.engine.trials.format.loading import Trial
from tauglich.engine.trials.format.values import seed_for

_UNGRADED = "Nothing checks whether the task was done."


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
    text = f"# A try. {_UNGRADED}\n{dumped({'tool': tool, 'trials': [trial]})}"
    path = tries_folder(paths.home()) / f"{fingerprint(text)}.yaml"
    try:
        paths.private_folder(path.parent)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from None
    entry = config.tools.get(tool)
    server = entry.mcp if entry and entry.mcp and entry.mcp.command else None
    warning = server and real_data_warning(tool, server)
    return NewRun(models=[model], selectors=[str(path)], limits=limits), [*filter(None, [warning])]


def start_of(trial: Trial) -> dict[str, Any]:
    """A try's own keys as they are written, without its checks."""
    written = yaml.safe_load(Path(trial.document.path).read_text("utf-8"))["trials"][trial.index]
    return {key: value for key, value in written.items() if key not in ("expect", "limits")}


def _trial_named(name: str, tool: str, library: Library) -> Trial:
    trials = {trial.id: trial for file in library.trials.files(tool) for trial in file.trials}
    return trials[complete_id(name.removeprefix(f"{tool}:"), trials, f"trial of {tool} named")]


def _world_of(trial: Trial, tool: str) -> dict[str, Any]:
    spec = trial.spec
    written = spec.model_dump(
        mode="json", by_alias=True, exclude_unset=True, include={"with_", "options", "setup"}
    )
    if values := spec.setup.draw(seed_for(tool, trial.id, 1)):
        # The task is in the user's own words, so the world must not change with the seed.
        written["setup"]["values"] = {name: {"one_of": [value]} for name, value in values.items()}
    return written

"""Tells the history how the trials are defined today, to mark what is stale or foreign."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from tauglich.engine.config.load import load_config
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import TauglichError
from tauglich.engine.paths import SHIPPED_MEASUREMENTS, SHIPPED_TRIALS
from tauglich.engine.project.relatives import counterparts, viewpoint_of
from tauglich.engine.records import PLAIN_VARIANT, UNDER, CaseInfo, is_selected, trial_of
from tauglich.engine.store.history import History
from tauglich.engine.store.projects import built_in_file
from tauglich.engine.store.rows import Definition
from tauglich.engine.tools.catalog import ToolCatalog
from tauglich.engine.tools.sources import trial_files
from tauglich.engine.trials.catalog import TrialCatalog
from tauglich.engine.trials.format.loading import load_trials


async def open_history(home: Path, shipped: Path | None = SHIPPED_MEASUREMENTS) -> History:
    """The history, with `stale` judged against the files as they are now."""
    try:
        config = load_config()
    except TauglichError:
        config = Config()  # A broken configuration must not hide the results.
    history = History(home, shipped)
    await mark_stale(history, config)
    return history


def built_in_trials() -> TrialCatalog:
    """For `mark_stale`. Whoever calls that again and again reads them only once with this."""
    return TrialCatalog(ToolCatalog(Config(folder=SHIPPED_TRIALS)), review=False)


async def mark_stale(history: History, config: Config, trials: TrialCatalog | None = None) -> None:
    """Reading results runs none of the user's code, so of their files only the YAML is read.

    A change to a tool that the configuration defines or adjusts therefore
    shows with the first run that has seen it.
    """
    history.look_as(config)
    project, foreign = history.viewpoint.project, history.foreign_files()
    here = counterparts(project, foreign)
    if foreign:
        history.viewpoint = viewpoint_of(project, config, here)
    moved = {each.file: (each.suite, path) for each, path in here.items()}
    # A built-in trial is this installation's, whichever one ran it.
    files = {Path(file): Path(built_in_file(file) or file) for file in history.case_files()}
    built_in = {ours.parent.name for ours in files.values() if ours.is_relative_to(SHIPPED_TRIALS)}
    built_in.update(history.shipped_suites())
    definitions = await _built_in(trials or built_in_trials(), built_in, config)
    for file, ours in files.items():
        if not ours.is_relative_to(SHIPPED_TRIALS):
            suite, path = moved.get(str(file), (None, file))
            found = [each for each in _own(path) if suite in (None, each.suite)]
        else:
            found = [each for each in definitions if each.file == str(ours) != str(file)]
        definitions += [each._replace(file=str(file)) for each in found]
    for name, entry in config.tools.items():
        never_run = {path.resolve() for path in trial_files(name, entry, config.folder)}
        never_run -= {file.resolve() for file in (*files, *here.values())}
        definitions += [each for path in sorted(never_run) for each in _own(path)]
    definitions += _conditions(config) if history.has_conditions() else []
    history.set_definitions([*definitions, *(_aliases(config) if config.models else ())])


def has_changed(trial: CaseInfo) -> bool:
    """Whether its file defines it otherwise today."""
    return any(
        each.case_id == trial_of(trial.case_id)
        and each.case_fingerprint != trial_of(trial.case_fingerprint)
        for each in _own(Path(trial.file))
    )


def _aliases(config: Config) -> Iterator[Definition]:
    """What each name under `models` stands for today. They have no file and no tool."""
    from tauglich.engine.agents.spec import describe_agent

    for name in config.models:
        with contextlib.suppress(TauglichError):
            fingerprint = describe_agent(name, config).fingerprint
            yield Definition(UNDER, "", name, PLAIN_VARIANT, fingerprint, None)


def _conditions(config: Config) -> list[Definition]:
    """They have no file and no tool, so the mark of a condition stands for both."""
    from tauglich.engine.project.conditions import known_conditions
    from tauglich.engine.trials.pressure import as_defined

    return [
        Definition(UNDER, UNDER, name, PLAIN_VARIANT, as_defined(condition), None)
        for name, condition in known_conditions(config).items()
    ]


async def _built_in(trials: TrialCatalog, tools: set[str], config: Config) -> list[Definition]:
    catalog, infos = trials.tools, []
    for tool in tools.intersection(catalog.names()):
        with contextlib.suppress(TauglichError):
            for variant in (PLAIN_VARIANT, *catalog.variants(tool)):
                infos += [case.info for case in await trials.cases(tool, variant=variant)]
    adjusted = not config.tools.keys().isdisjoint(catalog.names())
    return [
        Definition(
            info.file,
            info.suite,
            info.case_id,
            info.variant,
            info.case_fingerprint,
            None if adjusted else info.tool_fingerprint,
            is_selected(info.tags),
        )
        for info in infos
    ]


def _own(file: Path) -> list[Definition]:
    try:
        trials = load_trials(file)
    except TauglichError:
        return []  # Gone, or in the middle of an edit: nothing is known about it.
    return [
        Definition(
            str(file),
            trials.tool,
            trial.id,
            PLAIN_VARIANT,
            trial.case_fingerprint,
            None,
            is_selected(trial.spec.tags),
        )
        for trial in trials.trials
    ]

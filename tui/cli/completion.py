"""Shell completion. It stays silent about broken files, which the command itself will explain."""

import contextlib

import click

from tauglich.engine import paths
from tauglich.engine.errors import TauglichError


def models(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    from tauglich.engine.config.load import load_config
    from tauglich.engine.models.local.names import BUILT_IN_NAMES
    from tauglich.engine.models.setup.endpoints import provider_names
    from tauglich.engine.models.setup.resolve import SCRIPTED_AGENTS
    from tauglich.engine.store.history import History

    names = [
        *(f"local/{name}" for name in BUILT_IN_NAMES),
        *(f"reference/{name}" for name in SCRIPTED_AGENTS),
    ]
    with contextlib.suppress(TauglichError):
        config = load_config()
        names += [*config.models, *(f"{provider}/" for provider in provider_names(config))]
        with History(paths.home(), shipped=None) as history:
            names += [model for run in history.runs(50) for model in (*run.models, *run.judges)]
    return _matching(names, incomplete)


def selectors(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    from glob import escape
    from pathlib import Path

    from tauglich.engine.config.load import load_config
    from tauglich.engine.project.inventory import inventory

    folder, slash, start = incomplete.rpartition("/")
    files = Path(folder + slash or ".").glob(f"{escape(start)}*.y*ml")
    names = [folder + slash + file.name for file in files if file.name != "tauglich.yaml"]
    with contextlib.suppress(TauglichError):
        for suite in inventory(load_config()).suites:
            names.append(suite.name)
            if incomplete.startswith(suite.name):
                names += [f"{suite.name}:{case.id}" for case in suite.cases]
    return _matching(names, incomplete)


def agents(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    from tauglich.engine.config.load import load_config

    with contextlib.suppress(TauglichError):
        return _matching(list(load_config().agents), incomplete)
    return []


def runs(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    from tauglich.engine.store.layout import run_ids

    return _matching(run_ids(paths.home()), incomplete)


def _matching(names: list[str], incomplete: str) -> list[str]:
    return sorted({name for name in names if name.startswith(incomplete) and name.isprintable()})

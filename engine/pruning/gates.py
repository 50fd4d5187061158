"""The pools that a project's gate may take today, whether or not it has stored a decision.

A gate knows them by starting the tools. A prune runs nobody's code, so any version counts.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from tauglich.engine.agents.program_names import subject
from tauglich.engine.agents.spec import describe_agent
from tauglich.engine.config.settings import Config
from tauglich.engine.project.relatives import cases_in, counterparts
from tauglich.engine.records import trial_of
from tauglich.engine.store.projects import built_in_file, project_of
from tauglich.engine.store.rehearsal import KnownPool
from tauglich.engine.store.rows import CaseFile


def gate_pools(project: str, config: Config, met: Sequence[KnownPool]) -> set[int]:
    """Those of an agent's model on its tools and packs, unless the case's file has changed it.

    Raises `InputError` if an agent's model cannot be told.
    """
    wanted = {
        (model, suite)
        for name, agent in config.agents.items()
        for model in [describe_agent(subject(name, config), config).fingerprint]
        for suite in (*agent.tools, *agent.packs)
    }

    @cache
    def today(file: CaseFile) -> dict[str, str]:
        here: Path | str | None = built_in_file(file.file)
        if here is None and project_of(file.folder) == project:
            here = file.file
        here = here or counterparts(project, [file]).get(file)
        cases = cases_in(file.kind, Path(here)) if here else []
        return {case_id: fingerprint for _, case_id, fingerprint in cases}

    def has_changed(case: KnownPool) -> bool:
        defined = today(CaseFile(case.folder, case.kind, case.suite, case.file))
        return defined.get(trial_of(case.case_id)) not in (None, trial_of(case.case_fingerprint))

    return {
        case.pool_key
        for case in met
        if (case.model_fingerprint, case.suite) in wanted and not has_changed(case)
    }

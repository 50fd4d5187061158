"""Compares this project with the others in the history, to find where it was moved or cloned from.

Only files are read. None of either project's code is run.
"""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from tauglich.engine.config.load import load_config_file
from tauglich.engine.config.settings import CONFIG_NAME, Config
from tauglich.engine.errors import TauglichError
from tauglich.engine.files.decoding import read_text
from tauglich.engine.store.projects import Viewpoint, is_built_in, is_project, project_of
from tauglich.engine.store.rows import CaseFile
from tauglich.engine.tools.source_files import existing, source_in, watched_files
from tauglich.engine.tools.user_code import sources_of
from tauglich.engine.trials.format.loading import load_trials


def counterparts(project: str, files: Sequence[CaseFile]) -> dict[CaseFile, Path]:
    """For each of another project's files, the one that has its place in this project."""
    found = {}
    for each in files if is_project(project) else ():
        parts = () if is_built_in(each.file) else Path(each.file).parts[1:]
        paths = existing(Path(project, *parts[start:]) for start in range(len(parts)))
        # A folder below may be a project of its own.
        if here := [path for path in paths if project_of(str(path.parent)) == project]:
            found[each] = here[0]
    return found


def viewpoint_of(project: str, config: Config, files: dict[CaseFile, Path]) -> Viewpoint:
    tools = {name for name, t in config.tools.items() if t.mcp or t.python or t.canned or t.options}
    places = {(each.kind, path) for each, path in files.items()}
    cases = {case for kind, path in places for case in cases_in(kind, path)}
    pairs = {(project_of(each.folder), each.suite) for each in files if each.kind == "trial"}
    twins = {(other, tool) for other, tool in pairs if _is_twin(config, other, tool)}
    return Viewpoint(project, frozenset(tools), frozenset(cases), frozenset(twins))


def cases_in(kind: str, path: Path) -> list[tuple[str, str, str]]:
    """The suite, id and fingerprint of each. A file that cannot be read has none."""
    with contextlib.suppress(TauglichError):
        if kind == "trial":
            file = load_trials(path)
            return [(file.tool, trial.id, trial.case_fingerprint) for trial in file.trials]
        from tauglich.engine.packs.cases import prompt_cases
        from tauglich.engine.packs.loading import read_pack_file

        infos = [case.info for case in prompt_cases(read_pack_file(path))]
        return [(info.suite, info.case_id, info.case_fingerprint) for info in infos]
    return []


def _is_twin(config: Config, other: str, tool: str) -> bool:
    try:
        theirs = load_config_file(Path(other, CONFIG_NAME)) if is_project(other) else Config()
        return _definition(config, tool) == _definition(theirs, tool)
    except TauglichError:
        return False


def _definition(config: Config, name: str) -> object:
    if (tool := config.tools.get(name)) is None:
        return None
    code = sources_of(tool.python, config.folder) if tool.python else []
    if tool.mcp and tool.mcp.command:
        from tauglich.engine.tools.mcp.launch import launch_identity

        code = [str(launch_identity(tool.mcp.joined(), config.folder))]
    if tool.canned:
        code = [read_text(tool.canned.path(config.folder))]
    watched = [
        source_in(file) for glob in tool.watch for file in watched_files(glob, config.folder)
    ]
    return tool.model_dump(exclude={"trials", "timeout"}), code, watched

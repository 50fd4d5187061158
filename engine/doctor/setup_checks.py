"""The doctor's checks that cost nothing, and which models it goes on to ask."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence

from tauglich.engine.agents.program_names import subject
from tauglich.engine.agents.spec import resolve_agent, why_not_real
from tauglich.engine.config.settings import Config
from tauglich.engine.doctor.diagnosis import Diagnosis
from tauglich.engine.doctor.probes import Probe
from tauglich.engine.doctor.servers import server_faults
from tauglich.engine.errors import InputError, Problem
from tauglich.engine.models.protocols.schemas import obstacles
from tauglich.engine.project.consistency import inconsistencies
from tauglich.engine.project.selection import Library
from tauglich.engine.secrets import Secrets
from tauglich.engine.text import counted, excerpt

NO_JUDGE = "Packs need a judge. Set `judge: MODEL` in tauglich.yaml."


async def examine_files(library: Library) -> AsyncIterator[Diagnosis]:
    """The configuration, every tool, and the packs that agents use."""
    config = library.config
    name = "none" if config.path is None else config.path.name
    problems = [*inconsistencies(library), *_missing_judges(config)]
    for problem in problems:
        yield Diagnosis("configuration", name, "failed", str(problem))
    if not problems:
        found = "is consistent" if config.path else "there is no tauglich.yaml, and none is needed"
        yield Diagnosis("configuration", name, "ok", found)
    for tool in library.tools.in_use():
        yield await _examine_tool(library, tool)
    used = {pack for agent in config.agents.values() for pack in agent.packs}
    for pack in sorted(used and used.intersection(library.packs.names())):
        yield _examine_pack(library, pack)
    for warning in library.warnings:
        yield Diagnosis("configuration", name, "warning", str(warning))


def _missing_judges(config: Config) -> list[Problem]:
    return [
        config.problem(("agents", name, "packs"), NO_JUDGE)
        for name, agent in config.agents.items()
        if agent.packs and not config.judges
    ]


async def _examine_tool(library: Library, tool: str) -> Diagnosis:
    try:
        ready = await library.tools.ready(tool)
        trials = await library.trials.cases(tool)
    except InputError as error:
        return Diagnosis("tool", tool, "failed", str(error))
    functions = ready.functions
    starts = f"starts with {counted(len(functions), 'function')}"
    faults = await server_faults(ready, trials)
    if refused := [f"{f.name} has {what}" for f in functions for what in obstacles(f.parameters)]:
        found = excerpt("; ".join(refused), 1000)
        advice = "Give each function one object with plain properties."
        faults.append(f"the schema of {found}. {advice}")
    if faults:
        return Diagnosis("tool", tool, "warning", f"{starts}, but {' Also, '.join(faults)}")
    if not trials:
        advice = f"Write one: tauglich init {tool}"
        return Diagnosis("tool", tool, "warning", f"{starts}, but has no trials. {advice}")
    return Diagnosis("tool", tool, "ok", f"{starts} and has {counted(len(trials), 'trial')}")


def _examine_pack(library: Library, pack: str) -> Diagnosis:
    try:
        prompts = library.packs.get(pack).pack.prompts
    except InputError as error:
        return Diagnosis("pack", pack, "failed", str(error))
    return Diagnosis("pack", pack, "ok", f"has {counted(len(prompts), 'prompt')}")


def models_to_ask(config: Config, chosen: Sequence[str] = ()) -> dict[str, bool]:
    """Each model with whether it must call a tool. Only judging and answering packs need none."""
    subjects = {name: subject(name, config) for name in config.agents}
    with_tools = {subjects[name] for name, agent in config.agents.items() if agent.tools}
    in_use = [*subjects.values(), *config.judges]
    names: Iterable[str] = chosen or [*config.models, *in_use]
    return {name: name in with_tools or name not in in_use for name in names}


def prepare_probes(
    models: Mapping[str, bool], config: Config, secrets: Secrets
) -> tuple[list[Probe], list[Diagnosis]]:
    """A probe for each model that can be asked, and a finding for each of the others."""
    probes, findings = [], []
    for name, needs_call in models.items():
        try:
            agent = resolve_agent(name, config)
        except InputError as error:
            findings.append(Diagnosis("model", name, "failed", str(error)))
            continue
        secrets.add(*agent.model.secrets)
        if reason := why_not_real(name, config):
            findings.append(Diagnosis("model", name, "warning", reason))
        else:
            probes.append(Probe(agent, needs_call, secrets))
    return probes, findings

"""What an agent has to show, by its files as they are now. Finding that out starts its tools."""

from dataclasses import dataclass, field

from tauglich.engine.cases import Case
from tauglich.engine.config.agents import GatePolicy
from tauglich.engine.doctor.setup_checks import NO_JUDGE
from tauglich.engine.errors import FileError, InputError
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.setup.resolve import model_fingerprint
from tauglich.engine.project.selection import Library
from tauglich.engine.records import PLAIN_VARIANT, PackUsed, is_scripted
from tauglich.engine.runs.plan import pooling_key


@dataclass(frozen=True, eq=False)
class Demand:
    case: Case
    fingerprint: str
    repeats: int


@dataclass
class Demands:
    agent: str
    model: str
    model_fingerprint: str
    system_fingerprint: str
    policy: GatePolicy
    judges: dict[str, str]  # Each with its fingerprint.
    cases: list[Demand] = field(default_factory=list)
    packs: list[PackUsed] = field(default_factory=list)
    untested: list[str] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)  # While there is one, nothing is run.


async def find_demands(library: Library, name: str) -> Demands:
    """It needs no model's key. Raises `InputError` for a file that is wrong."""
    config = library.config
    agent = config.agents[name]
    judges = config.judges if agent.packs else []
    demands = Demands(
        agent=name,
        model=agent.model,
        model_fingerprint=model_fingerprint(agent.model, config),
        system_fingerprint="" if agent.system_prompt is None else fingerprint(agent.system_prompt),
        policy=agent.policy(config.gate),
        judges={judge: model_fingerprint(judge, config) for judge in judges},
    )
    for model in dict.fromkeys([agent.model, *judges]):
        alias = config.models.get(model)
        if is_scripted(alias.id if alias else model):
            demands.obstacles.append(
                f"{model} is a scripted control, which never passes a gate. Choose a real model."
            )
    if demands.obstacles:
        return demands
    if agent.packs and not judges:
        demands.obstacles.append(NO_JUDGE)
    for tool in dict.fromkeys(agent.tools):
        await _add_tool(demands, library, tool)
    for pack in dict.fromkeys(agent.packs):
        await _add_pack(demands, library, pack)
    return demands


async def _add_tool(demands: Demands, library: Library, tool: str) -> None:
    try:
        await library.tools.ready(tool)
        tested = any(file.trials for file in library.trials.files(tool))
        cases = await library.select([tool], agent=demands.agent) if tested else []
    except FileError:
        raise
    except InputError as error:
        demands.obstacles.append(str(error))
        return
    if not tested:
        demands.untested.append(tool)
    _add_cases(demands, cases)


async def _add_pack(demands: Demands, library: Library, pack: str) -> None:
    from tauglich.engine.packs.cases import pack_record

    if pack in library.tools.names():
        message = f"{pack!r} names both a pack and a tool. Rename one."
        raise FileError([library.config.problem(("agents", demands.agent, "packs"), message)])
    cases = await library.select([pack], agent=demands.agent)
    # An agent without a system prompt is not held to the ones that the pack brings along.
    _add_cases(demands, [case for case in cases if case.info.variant == PLAIN_VARIANT] or cases)
    demands.packs.append(pack_record(library.packs_used[pack], run_id=""))


def _add_cases(demands: Demands, cases: list[Case]) -> None:
    model, passes = demands.model_fingerprint, demands.policy.repeats
    demands.cases += [
        Demand(case, pooling_key(model, case), case.repeats * passes) for case in cases
    ]

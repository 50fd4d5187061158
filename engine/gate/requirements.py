"""What an agent has to show, by its files as they are now. Finding that out starts its tools."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tauglich.engine.agents.program_names import subject
from tauglich.engine.agents.spec import describe_agent, why_not_real
from tauglich.engine.cases import Case
from tauglich.engine.config.schema import GatePolicy
from tauglich.engine.config.settings import Config
from tauglich.engine.doctor.setup_checks import NO_JUDGE
from tauglich.engine.errors import FileError, InputError
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.setup.resolve import model_fingerprint
from tauglich.engine.project.selection import Library, in_variant
from tauglich.engine.records import AGENT_VARIANT, DEFAULT_TAG, PLAIN_VARIANT, PackUsed
from tauglich.engine.runs.work import panel_fingerprint, pooling_key
from tauglich.engine.trials.case import UNPROVEN, TrialCase, inapplicable, needs_judge


@dataclass(frozen=True, eq=False)
class Requirement:
    case: Case
    fingerprint: str
    repeats: int
    policy: GatePolicy
    # An agent without a system prompt meets a trial in the plain variant if it has one tool, and
    # in its own if it has more. This is the trial in the other of the two.
    formerly: "Requirement | None" = None


@dataclass
class Requirements:
    agent: str
    model: str
    model_fingerprint: str
    system_fingerprint: str
    policy: GatePolicy
    judges: dict[str, str]  # Each with its fingerprint.
    others: frozenset[str] = frozenset()  # The variants of the project's other agents.
    cases: list[Requirement] = field(default_factory=list)
    packs: list[PackUsed] = field(default_factory=list)
    untested: list[str] = field(default_factory=list)
    unproven: list[str] = field(default_factory=list)  # Trials that a condition cannot be put on.
    obstacles: list[str] = field(default_factory=list)  # While there is one, nothing is run.


async def find_requirements(library: Library, name: str) -> Requirements:
    """It needs no model's key. Raises `InputError` for a file that is wrong."""
    config = library.config
    agent, spec = config.agents[name], describe_agent(subject(name, config), config)
    requirements = Requirements(
        agent=name,
        model=spec.name,
        model_fingerprint=spec.fingerprint,
        system_fingerprint="" if agent.system_prompt is None else fingerprint(agent.system_prompt),
        policy=agent.policy(config.gate),
        judges={},
        others=frozenset(AGENT_VARIANT + other for other in config.agents if other != name),
    )
    if reason := why_not_real(spec.name, config):
        requirements.obstacles.append(f"{spec.name} {reason}")
    if agent.packs:
        _add_judges(requirements, config)
    if requirements.obstacles:
        return requirements
    if agent.packs and not config.judges:
        requirements.obstacles.append(NO_JUDGE)
    for tool in dict.fromkeys(agent.tools):
        await _add_tool(requirements, library, tool)
    if suites := list({each.case.info.suite for each in requirements.cases}):
        try:
            library.refuse_unknown_tags(requirements.policy.tags, suites)
        except InputError as error:
            place = ("agents", name, "gate") if agent.gate and agent.gate.tags else ("gate",)
            raise FileError([config.problem((*place, "tags"), str(error))]) from None
    derived = await library.under(requirements.policy.under, [r.case for r in requirements.cases])
    _add_cases(requirements, [case for case in derived if not inapplicable(spec.fitted(case))])
    requirements.unproven = [
        f"{case.info.name} is left out, since {case.inapplicable}"
        for case in derived
        if (case.inapplicable or "").startswith(UNPROVEN)
    ]
    for pack in dict.fromkeys(agent.packs):
        await _add_pack(requirements, library, pack)
    return requirements


def _add_judges(requirements: Requirements, config: Config) -> None:
    for judge in config.judges:
        requirements.judges[judge] = model_fingerprint(judge, config)
        reason = why_not_real(judge, config)
        if reason and f"{judge} {reason}" not in requirements.obstacles:
            requirements.obstacles.append(f"{judge} {reason}")


async def _add_tool(requirements: Requirements, library: Library, tool: str) -> None:
    try:
        await library.tools.ready(tool)
        tested = any(file.trials for file in library.trials.files(tool))
        tags = [DEFAULT_TAG, *requirements.policy.tags]
        cases = await library.select([tool], agent=requirements.agent, tags=tags) if tested else []
    except FileError:
        raise
    except InputError as error:
        if str(error) not in requirements.obstacles:  # Each trial needs all the agent's tools.
            requirements.obstacles.append(str(error))
        return
    if not cases:
        requirements.untested.append(tool)
    if judged := [case for case in cases if needs_judge(case)]:
        _add_judges(requirements, library.config)
        if not requirements.judges:
            fix = "Set `judge: MODEL` in tauglich.yaml."
            requirements.obstacles += [str(case.missing_judge(fix)) for case in judged]
    _add_cases(requirements, cases)


async def _add_pack(requirements: Requirements, library: Library, pack: str) -> None:
    from tauglich.engine.packs.cases import pack_record

    if pack in library.tools.names():
        message = f"{pack!r} names both a pack and a tool. Rename one."
        raise FileError([library.config.problem(("agents", requirements.agent, "packs"), message)])
    cases = await library.select([pack], agent=requirements.agent)
    # An agent without a system prompt is not held to the ones that the pack brings along.
    _add_cases(
        requirements, [case for case in cases if case.info.variant == PLAIN_VARIANT] or cases
    )
    requirements.packs.append(pack_record(library.packs_used[pack], run_id=""))


def _add_cases(requirements: Requirements, cases: Sequence[Case]) -> None:
    model, policy = requirements.model_fingerprint, requirements.policy
    judges = panel_fingerprint(requirements.judges.values())

    def required(case: Case, formerly: Requirement | None = None) -> Requirement:
        key = pooling_key(model, case, judges)
        return Requirement(case, key, case.repeats * policy.repeats, policy, formerly)

    for case in cases:
        formerly = None
        if isinstance(case, TrialCase) and case.system_prompt is None:
            is_plain = case.info.variant == PLAIN_VARIANT
            other = AGENT_VARIANT + requirements.agent if is_plain else PLAIN_VARIANT
            formerly = required(replace(case, info=in_variant(case, other)))
        requirements.cases.append(required(case, formerly))

"""An agent's name, resolved: all that a plan and the scheduler ask of any kind of agent."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.agents.program_names import named_program
from tauglich.engine.agents.scripts import Script
from tauglich.engine.cases import Agent, Case, TokenEstimate
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.client.server_state import Endpoint
from tauglich.engine.models.client.slots import Slots
from tauglich.engine.models.conversation import Model
from tauglich.engine.models.local.server import DEFAULT_CONTEXT
from tauglich.engine.models.setup.prices import price_of
from tauglich.engine.models.setup.providers import Provider
from tauglich.engine.models.setup.resolve import describe_model, resolve_model
from tauglich.engine.models.setup.spec import EndpointSpec, ModelSpec
from tauglich.engine.records import is_scripted
from tauglich.engine.secrets import without_likely_keys
from tauglich.engine.trials.case import TrialCase

if TYPE_CHECKING:
    from tauglich.engine.agents.program_command import Command

# Gives an attempt its way to a model, on which the run counts every request.
Connect = Callable[[ModelSpec], Model]

_SCRIPTS_AT_ONCE = 4


@dataclass(frozen=True)
class AgentSpec:
    """Our own loop around a model. Other kinds of agent override what differs."""

    model: ModelSpec
    takes_time: ClassVar[bool] = True  # Meanwhile, the servers of the next attempts can start.

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def fingerprint(self) -> str:
        return self.model.fingerprint

    @property
    def settings(self) -> dict[str, Any]:
        return self.model.settings

    @property
    def context(self) -> int | None:
        return self.model.context or (DEFAULT_CONTEXT if self.model.weights else None)

    @property
    def is_metered(self) -> bool:
        """Whether the run sees its requests."""
        return True

    def recorded(self) -> dict[str, Any]:
        """Its fields in a `Planned` record."""
        return {
            "model": self.name,
            "model_fingerprint": self.fingerprint,
            "settings": json.dumps(self.settings),
            "scripted": is_scripted(self.model.id),
        }

    def refusal(self, case: Case) -> str | None:
        """Why it cannot be measured on this case, if it cannot."""
        return None

    def fitted(self, case: Case) -> Case:
        """The case, marked if its condition does not apply to this agent."""
        return case

    def lane(self, pool: ModelPool) -> Endpoint:
        """Agents with the same endpoint share its slots."""
        return pool.endpoint(self.model)

    def given_up(self, pool: ModelPool) -> str | None:
        """Why no further attempt should start, if none should."""
        return pool.given_up(self.model)

    def estimate_usd(self, tokens: TokenEstimate) -> float | None:
        return price_of(self.model, *tokens)

    def start(self, connect: Connect) -> Agent:
        return ModelLoop(connect(self.model), self.context)


def _own_lane() -> Endpoint:
    slots = Slots(fixed=_SCRIPTS_AT_ONCE)
    slots.reason = "scripted"
    return Endpoint("reference", False, slots)


@dataclass(frozen=True)
class _ReferenceSpec(AgentSpec):
    takes_time = False

    def refusal(self, case: Case) -> str | None:
        if case.info.kind == "trial":
            return None
        return "The reference agents are scripted for trials and cannot answer a pack."

    def lane(self, pool: ModelPool) -> Endpoint:
        return pool.endpoints.setdefault("reference", _own_lane())

    def given_up(self, pool: ModelPool) -> str | None:
        return None

    def start(self, connect: Connect) -> Agent:
        return Script(self.model.model)


@dataclass(frozen=True)
class _ProgramSpec(AgentSpec):
    """A user's own program. Its model is the one behind the relay, or the one that it is told."""

    command: "Command"
    called: str

    @property
    def name(self) -> str:
        return self.called

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.command.identity, self.model.fingerprint)

    @property
    def settings(self) -> dict[str, Any]:
        """The history knows a program by the first key, and finds its model by the last."""
        program = {"program": without_likely_keys(" ".join(self.command.entry.command or ()))}
        if not self.command.entry.takes_model:
            return program
        return program | {"model": self.model.id, "model_fingerprint": self.model.fingerprint}

    @property
    def is_metered(self) -> bool:
        return self.command.is_relayed

    def fitted(self, case: Case) -> Case:
        if isinstance(case, TrialCase) and case.pressure.filler:
            why = None if "messages" in self.command.takes else "the program takes no {messages}"
            return replace(case, inapplicable=case.inapplicable or why)
        return case

    def lane(self, pool: ModelPool) -> Endpoint:
        return super().lane(pool) if self.is_metered else pool.unseen_endpoint(self.name)

    def given_up(self, pool: ModelPool) -> str | None:
        return super().given_up(pool) if self.is_metered else None

    def estimate_usd(self, tokens: TokenEstimate) -> float | None:
        return super().estimate_usd(tokens) if self.is_metered else None

    def start(self, connect: Connect) -> Agent:
        from tauglich.engine.agents.program import Program

        return Program(self.command, self.model, connect(self.model), self.context)


_UNKNOWN_MODEL = ModelSpec("", "", EndpointSpec("", Provider(), False), Provider(), "chat")


def resolve_agent(name: str, config: Config) -> AgentSpec:
    spec = describe_agent(name, config)
    if isinstance(spec, _ProgramSpec):
        spec.command.refuse_unstartable()
    return replace(spec, model=resolve_model(spec.model.name, config)) if spec.is_metered else spec


def describe_agent(name: str, config: Config) -> AgentSpec:
    """Enough to tell its fingerprint and what applies to it. That needs no key."""
    if (program := named_program(name, config)) is None:
        model = describe_model(name, config)
        return _ReferenceSpec(model) if is_scripted(model.id) else AgentSpec(model)
    from tauglich.engine.agents.program_command import Command

    command, chosen = Command(program[0], config), program[1]
    if not command.entry.takes_model:
        if chosen != command.entry.model:
            raise InputError(
                f"The program of {command.agent} chooses its model itself. Give it {{model}}, "
                "or leave -m out."
            )
        return _ProgramSpec(_UNKNOWN_MODEL, command, name)
    if is_scripted((model := describe_model(chosen, config)).id):
        raise InputError(f"{chosen} is a script, which no program can ask. Choose a real model.")
    return _ProgramSpec(model, command, name)


def why_not_real(name: str, config: Config) -> str | None:
    """What speaks against it for work that no script can do. Asking needs no key."""
    alias = config.models.get(name)
    if is_scripted(alias.id if alias else name):
        return "is a scripted control, so it cannot judge or pass a gate. Choose a real model."
    return None


def resolve_real_model(name: str, config: Config) -> ModelSpec:
    model = resolve_model(name, config)
    if reason := why_not_real(name, config):
        raise InputError(f"{name} {reason}")
    return model

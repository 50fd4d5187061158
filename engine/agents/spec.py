"""An agent's name, resolved: all that a plan and the scheduler ask of any kind of agent."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tauglich.engine.agents.model_loop import ModelLoop
from tauglich.engine.agents.scripts import Script
from tauglich.engine.cases import Agent, Case, TokenEstimate
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.client.server_state import Endpoint
from tauglich.engine.models.client.slots import Slots
from tauglich.engine.models.conversation import Model
from tauglich.engine.models.local.server import DEFAULT_CONTEXT
from tauglich.engine.models.setup.prices import price_of
from tauglich.engine.models.setup.resolve import resolve_model
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.records import is_scripted

# Gives an attempt its way to a model, on which the run counts every request.
Connect = Callable[[ModelSpec], Model]

_SCRIPTS_AT_ONCE = 4


@dataclass(frozen=True)
class AgentSpec:
    """Our own loop around a model. Other kinds of agent override what differs."""

    model: ModelSpec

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


def resolve_agent(name: str, config: Config) -> AgentSpec:
    model = resolve_model(name, config)
    return _ReferenceSpec(model) if is_scripted(model.id) else AgentSpec(model)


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

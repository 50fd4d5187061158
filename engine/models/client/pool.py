"""The models of one run, and the endpoints that they share."""

from collections.abc import Callable, Hashable
from typing import Self

from tauglich.engine.models.client.client import Client, Terms
from tauglich.engine.models.client.exchange import DEFAULT_TIMEOUT
from tauglich.engine.models.client.route import EmbeddedRoute, Route
from tauglich.engine.models.client.server_state import Endpoint
from tauglich.engine.models.client.slots import DEFAULT_MOST, Slots
from tauglich.engine.models.conversation import Model
from tauglich.engine.models.local.server import EmbeddedServer
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.secrets import Secrets


class ModelPool:
    def __init__(
        self,
        timeout: float | None = None,
        retries: int | None = None,
        concurrency: int | None = None,
        secrets: Secrets | None = None,
        notify: Callable[[str], None] = lambda _: None,
    ) -> None:
        """None keeps a default. `notify` gets what is said once, such as a dropped setting."""
        self.secrets = secrets or Secrets()
        self._terms = Terms(timeout or DEFAULT_TIMEOUT, retries, self.secrets, notify)
        self._concurrency = concurrency
        self.endpoints: dict[Hashable, Endpoint] = {}
        self._clients: dict[str, Client] = {}
        self._embedded = EmbeddedServer()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            for client in self._clients.values():
                await client.route.close()
        finally:
            await self._embedded.close()

    def model(self, spec: ModelSpec) -> Model:
        return self._client(spec)

    def endpoint(self, spec: ModelSpec) -> Endpoint:
        return self._client(spec).endpoint

    def unseen_endpoint(self, name: str) -> Endpoint:
        """For a program that asks its model itself, so that no reply is evidence for more slots."""
        slots = Slots(fixed=self._concurrency)
        return self.endpoints.setdefault(name, Endpoint(name, False, slots))

    def given_up(self, spec: ModelSpec) -> str | None:
        """Why this model gets no more requests, if it does not."""
        error = self._client(spec).health.given_up()
        return None if error is None else str(error)

    def _client(self, spec: ModelSpec) -> Client:
        if spec.name not in self._clients:
            self._terms.secrets.add(*spec.secrets)
            route = (
                EmbeddedRoute(spec, spec.weights, self._embedded) if spec.weights else Route(spec)
            )
            self._clients[spec.name] = Client(spec, self._endpoint(spec), route, self._terms)
        return self._clients[spec.name]

    def _endpoint(self, spec: ModelSpec) -> Endpoint:
        way = spec.endpoint
        if way.server not in self.endpoints:
            if spec.weights:
                # Loading the next model ends this one's requests, so no option adds slots here.
                slots = Slots()
                slots.saw_server_slots(1)
            else:
                slots = Slots(way.provider.max_slots or DEFAULT_MOST, self._concurrency)
            self.endpoints[way.server] = Endpoint(way.name, way.local, slots)
        return self.endpoints[way.server]

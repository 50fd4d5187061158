"""The way to one model: where its requests go, and what its server says about itself."""

import contextlib
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from tauglich.engine.models.client.connections import Connections, Response, Target
from tauglich.engine.models.conversation import Draft, ModelError, Verbatim
from tauglich.engine.models.failures import Failure
from tauglich.engine.models.jsonio import count, dig
from tauglich.engine.models.local.names import LocalModel
from tauglich.engine.models.local.server import DEFAULT_CONTEXT, EmbeddedServer
from tauglich.engine.models.setup.spec import EndpointSpec, ModelSpec

_PAGE_TIMEOUT = 2.0


class Route:
    def __init__(self, spec: ModelSpec) -> None:
        self.context = spec.context
        self._spec = spec
        self._asked = False
        self._aim(spec.endpoint)

    async def prepare(self, draft: Draft) -> None:
        """Runs before each try, outside its deadlines. A server of the user's needs nothing."""

    def post(self, body: bytes) -> AbstractAsyncContextManager[Response]:
        return self._connections.open(self._target, body)

    def pass_on(self, request: Verbatim) -> AbstractAsyncContextManager[Response]:
        url = self._endpoint.completion_url(request.protocol, self._spec.model)
        headers = {**self._endpoint.request_headers(request.protocol), **request.headers}
        return self._connections.open(Target(url, headers), request.body)

    async def learn(self, on_slots: Callable[[int], None]) -> None:
        """Ask a local server for its slots and context, once, when it has the model loaded."""
        row = self._spec.provider
        if self._asked:
            return
        self._asked = True
        if row.props_page:
            props = await self._page(row.props_page)
            self.context = count(dig(props, "default_generation_settings", "n_ctx")) or self.context
            if slots := count(dig(props, "total_slots")):
                on_slots(slots)
        if row.loaded_page:
            loaded = dig(await self._page(row.loaded_page), "models")
            for entry in loaded if isinstance(loaded, list) else ():
                if dig(entry, "name") in (self._spec.model, f"{self._spec.model}:latest"):
                    self.context = count(entry.get("context_length")) or self.context

    async def close(self) -> None:
        await self._connections.close()

    def _aim(self, endpoint: EndpointSpec) -> None:
        protocol = self._spec.protocol
        self._endpoint = endpoint
        self._connections = Connections(endpoint)
        self._headers = endpoint.request_headers(protocol)
        self._target = Target(endpoint.completion_url(protocol, self._spec.model), self._headers)

    async def _page(self, path: str) -> Any:
        # A server that holds several models needs to be told which one is meant.
        url = f"{self._spec.endpoint.root}{path}?{urlencode({'model': self._spec.model})}"
        with contextlib.suppress(Failure):
            return await self._connections.get(url, self._headers, _PAGE_TIMEOUT)


class EmbeddedRoute(Route):
    """To a `local/` model, which is loaded when a request needs it."""

    def __init__(self, spec: ModelSpec, weights: LocalModel, server: EmbeddedServer) -> None:
        super().__init__(spec)
        self.context = spec.context or DEFAULT_CONTEXT
        self._weights, self._server = weights, server
        self._address = ""

    async def prepare(self, draft: Draft) -> None:
        def report(progress: str) -> None:
            draft.waiting = progress

        report(f"loading {self._spec.name}")
        try:
            address = await self._server.serve(self._weights, report, self._spec.context)
        except ModelError as error:
            raise Failure(error.cause, str(error)) from error
        if address != self._address:
            await self.close()
            self._address = address
            self._aim(replace(self._spec.endpoint, base_url=address, key=self._server.api_key))

"""The way to a `local/` model, which is loaded when a request needs it."""

from dataclasses import replace

from tauglich.engine.models.client.route import Line
from tauglich.engine.models.conversation import Draft, ModelError
from tauglich.engine.models.failures import Failure
from tauglich.engine.models.local.names import LocalModel
from tauglich.engine.models.local.server import DEFAULT_CONTEXT, EmbeddedServer
from tauglich.engine.models.setup.spec import ModelSpec


class EmbeddedLine(Line):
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

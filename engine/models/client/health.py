"""Decides from its failures when a model, its key or its whole server is given up."""

from collections.abc import Callable, Hashable

from tauglich.engine.models.client.retries import LONGEST_RETRY_AFTER, Streak
from tauglich.engine.models.client.server_state import Endpoint
from tauglich.engine.models.conversation import ModelError
from tauglich.engine.models.failures import Failure
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.secrets import Secrets
from tauglich.engine.text import excerpt

_MESSAGE_LENGTH = 400
_PUBLIC_CAUSES = {
    "no_tools": "unsupported",
    "forbidden": "unauthorized",
    "loading": "server_error",
    "model_quota": "no_money",
    "unexplained": "broken_stream",
}
_FINAL_FOR_THE_MODEL = frozenset({"load_failed", "model_quota"})
# From a model that has answered before, these can be about one request only.
_FINAL_AT_FIRST = frozenset({"unknown_model", "forbidden", "bad_endpoint", "unsupported"})


def describe(failure: Failure, secrets: Secrets) -> str:
    """One line for the user. It is redacted first, or the cut could leave half a key."""
    status = f"HTTP {failure.status}: " if failure.status not in (None, 200) else ""
    message = excerpt(secrets.redact(failure.message), _MESSAGE_LENGTH)
    return f"{status}{message.rstrip('.')}. {failure.advice}".rstrip()


class Health:
    def __init__(
        self, spec: ModelSpec, endpoint: Endpoint, secrets: Secrets, notify: Callable[[str], None]
    ) -> None:
        self.streak = Streak()
        self._spec, self._endpoint, self._secrets, self._notify = spec, endpoint, secrets, notify
        self._has_answered = False
        way = spec.endpoint
        self._route = (way.proxy, way.ca_bundle)
        self._account = ("account", way.secrets)
        self._model = ("model", spec.name)
        self._tools = ("tools", spec.name)

    def given_up(self, with_tools: bool = False) -> ModelError | None:
        scopes: list[Hashable] = [self._route, self._account, self._model]
        return self._endpoint.given_up([*scopes, self._tools] if with_tools else scopes)

    def answered(self) -> None:
        self._has_answered = True
        self.streak.answered()
        self._endpoint.saw_answer()
        self._endpoint.slots.saw_clean_reply()

    def try_failed(self, failure: Failure, number: int) -> None:
        cause, endpoint = failure.cause, self._endpoint
        if failure.status is not None:
            endpoint.saw_answer()
        if failure.may_pass:
            self.streak.try_failed(number)
        if cause == "rate_limited":
            endpoint.slots.saw_rate_limit()
        if cause == "unreachable" and endpoint.stays_unreachable():
            self._give_up(self._route, self._spec.endpoint.name, failure)
        elif cause in ("no_money", "unauthorized"):
            self._give_up(self._account, self._spec.endpoint.name, failure)
        elif cause == "no_tools":
            self._give_up(self._tools, f"tool calls with {self._spec.name}", failure)
        elif cause in _FINAL_FOR_THE_MODEL or (cause in _FINAL_AT_FIRST and not self._has_answered):
            self._give_up(self._model, self._spec.name, failure)
        elif failure.may_pass and (wait := failure.retry_after or 0) > LONGEST_RETRY_AFTER:
            failure.advice = f"It asks for a wait of {wait:,.0f} s."
            self._give_up(self._model, self._spec.name, failure)

    def request_failed(self, failure: Failure) -> ModelError:
        if failure.may_pass and self.streak.request_failed():
            self._give_up(self._model, self._spec.name, failure)
        return self._error(failure)

    def _give_up(self, scope: Hashable, subject: str, failure: Failure) -> None:
        error = self._error(failure)
        if self._endpoint.give_up(scope, error):
            self._notify(f"Gave up on {subject}. {error}")

    def _error(self, failure: Failure) -> ModelError:
        way = self._spec.endpoint
        message = f"{way.name}: {describe(failure, self._secrets)}"
        if failure.cause == "unauthorized":
            message += f" It is read from {way.key_variable}."
        return ModelError(_PUBLIC_CAUSES.get(failure.cause, failure.cause), message)

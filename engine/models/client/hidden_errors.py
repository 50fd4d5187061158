"""Ollama ends a stream without a word when it cannot parse the model's call, or when it crashes.

Trying again would sample the model until it gets the call right. A reply that is not streamed
names the error, so after one such end the model's replies with tools are asked for whole.
"""

import re
from dataclasses import replace

from tauglich.engine.models.conversation import Request
from tauglich.engine.models.failures import Failure
from tauglich.engine.models.protocols.reader import Reader

UNEXPLAINED = Failure(
    "unexplained",
    "it ended a reply without saying why, as Ollama does when it cannot parse the model's call",
    "Its log has the reason. To get it with each reply, set `extra_body: {stream: false}`.",
)

_FINGERPRINT = "fp_ollama"
# Its parsers pass on Go's own messages. From any other server, or behind other words, these
# would be about something else than the model's output.
_PARSER_ERROR = re.compile(
    r"invalid character |unexpected end of json|json: cannot unmarshal|(unexpected )?eof$"
    r"|failed to parse (json|xml)|empty (function|tool) name|(invalid|malformed) .{0,20}tool call",
    re.I,
)


class HiddenErrors:
    def __init__(self, expected: bool) -> None:
        self._expected = expected
        self._seen = False

    def streams(self, request: Request) -> bool:
        return not (self._seen and request.functions)

    def explain(self, failure: Failure, request: Request, reader: Reader) -> Failure:
        """The failure as it is meant, if it comes from such a server."""
        self._expected |= reader.system_fingerprint == _FINGERPRINT
        if not (self._expected and request.functions):
            return failure
        if reader.ended_early:
            self._seen = True
            return replace(UNEXPLAINED)
        if failure.status == 500 and _PARSER_ERROR.match(failure.message):
            return replace(failure, cause="malformed")
        return failure

"""What a failed call means: a refusal, a crash, or a protocol feature that tauglich lacks.

The protocol has one flag for all three, so the rest is read from the words of each SDK.
"""

import re
import textwrap
from typing import NamedTuple

from tauglich.engine.blame import Broken

UNANSWERED = "unanswered_question"
UNSUPPORTED = "unsupported_feature"

_INVALID_PARAMS = -32602
_RESERVED_CODES = range(-32768, -31999)
_UNCAUGHT = 0  # The code of an exception in a handler on the Python SDK.
_NEEDS_MORE = (-32021, -32042)  # A capability of the client; a visit to a web page.

_TYPESCRIPT_CODE = re.compile(r"MCP error (-?\d{1,9}): ")
_PYTHON_SDK = re.compile(r"(?:Error executing tool [^\s:]+(?:: ?|$))+(.*)", re.DOTALL)
_FASTMCP = re.compile(r"Error calling tool '[^']+'(?:: ?|$)(.*)", re.DOTALL)
_BAD_ARGUMENTS = re.compile(r"\d+ validation errors? for (\S+Arguments|call\[)")
_BAD_RESULT = re.compile(
    r"(MCP error -32602: )*(Output validation error: |Invalid structured content for tool "
    r"|Invalid tools/call result|Unexpected return type from tool: )"
)
# Low-level Python servers and TypeScript's McpServer pass on an exception's message and nothing
# else. Only what the interpreter itself wrote can be told from a refusal.
_INTERPRETER = re.compile(
    r"Cannot (read|set) propert(y|ies) .*\b(undefined|null)\b.*"
    r"|Cannot (destructure property '|convert undefined or null|use 'in' operator).*"
    r"|Cannot access '\w+' before initialization|Assignment to constant variable\."
    r"|Maximum call stack size exceeded|[a-z_$][\w$]* is not defined"
    r"|(\(intermediate value\))?\S* is not (a function|a constructor|(async )?iterable)\b.*"
    r"|'[^'\n]*'"  # A KeyError.
    r"|(module '[\w.]+'|'[\w.]+' object) has no attribute .*"
    r"|'[\w.]+' object (is not (subscriptable|iterable|callable)|does not support item .*)"
    r"|name '\w+' is not defined|cannot access local variable .*"
    r"|(list|tuple|string) index out of range|(float )?division by zero"
    r"|unsupported operand type\(s\) .*|can only concatenate \w+ .*"
    r"|'[<>]=?' not supported between instances of .*"
    r"|[\w.<>]+\(\) (missing \d+ required|got an unexpected keyword|takes \d+ positional) .*"
)
TASKS = "calls that run as tasks"
_LACKS = {
    "sampling, which is a model of the client's": re.compile(
        r"Sampling not supported|Client does not support sampling|Cannot send 'sampling/"
    ),
    "the client's roots": re.compile(
        r"List roots not supported|Client does not support listing roots|Cannot send 'roots/"
    ),
    TASKS: re.compile(r"requires task augmentation"),
}
_CANNOT_ASK = re.compile(r"Cannot send 'elicitation/|elicitation via server-initiated requests")


class ServerError(Exception):
    """The server died, crashed in a call or could not be reached."""


class Failure(NamedTuple):
    text: str
    code: int | None = None  # Of a JSON-RPC error. A result that is marked as an error has none.


def in_short(text: str) -> str:
    """Cut between words, since half a key escapes the mask."""
    return textwrap.shorten(text[:10_000], 300, placeholder=" …", break_on_hyphens=False)


def unanswered(function: str, what: str) -> Broken:
    return Broken("trial", UNANSWERED, f"the tool {function} {what}")


def unsupported(function: str, feature: str) -> Broken:
    reason = f"the tool {function} needs {feature}, and tauglich does not offer that"
    return Broken("tauglich", UNSUPPORTED, reason)


def lacked_feature(failure: Failure) -> str | None:
    for feature, words in _LACKS.items():
        if words.search(failure.text):
            return feature
    if failure.code in _NEEDS_MORE:
        return f"more of the protocol ({in_short(failure.text)})"
    return None


def could_not_ask(failure: Failure) -> bool:
    """The server tried to ask the user in the older way, which the newest protocol has dropped."""
    return _CANNOT_ASK.search(failure.text) is not None


def is_crash(failure: Failure, *, hides_crashes: bool) -> bool:
    """Whether it is an exception that the server did not mean as a refusal.

    The Python SDK 2 `hides_crashes`: it gives the message of a refusal only. SDK 1 gives that of
    any exception, so there each one counts as a crash.
    """
    text, code = failure
    if _BAD_RESULT.match(text):
        return True
    if code is None and (found := _TYPESCRIPT_CODE.match(text)):
        code = int(found[1])
    if code is not None:
        return code == _UNCAUGHT or (code in _RESERVED_CODES and code != _INVALID_PARAMS)
    if found := _PYTHON_SDK.match(text):
        is_refusal = hides_crashes and found[1] and not _INTERPRETER.fullmatch(found[1])
        return not (is_refusal or _BAD_ARGUMENTS.match(found[1]))
    if found := _FASTMCP.match(text):
        return not _BAD_ARGUMENTS.match(found[1])
    return _INTERPRETER.fullmatch(text.removeprefix("Error: ")) is not None


def is_lenient(failure: Failure) -> bool:
    """Whether it comes from an SDK that takes `"7"` for 7, against the letter of the schema."""
    return bool(_PYTHON_SDK.match(failure.text) or _FASTMCP.match(failure.text))

"""What an audit reports. No text in it holds a secret."""

from dataclasses import dataclass, field
from typing import Literal

from tauglich.engine.transcripts.conversation import Place

Kind = Literal[
    "unsupported_value",
    "unsupported_quote",
    "repeated_call",
    "failed_last_call",
    "unknown_function",
    "call_in_text",
    "unsupported_claim",  # In a judge's opinion.
]


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditFinding:
    kind: Kind
    place: Place
    message: str
    event: int  # The reply or the call at fault, as an index of the conversation's events.
    values: tuple[str, ...] = ()  # The values or quotes that have no source.
    function: str | None = None  # That was repeated, failed or unknown, or that wrote the values.
    others: tuple[Place, ...] = ()  # The other calls of a repetition, or the call that failed.


@dataclass(frozen=True, slots=True)
class Unchecked:
    """What the audit could not tell, which is neither a finding nor a pass."""

    place: Place
    message: str


@dataclass(slots=True)
class Audit:
    findings: list[AuditFinding] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)

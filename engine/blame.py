"""Whose fault a failure is. Only the model's own mistakes count against it."""

import errno
import os
import tempfile
from collections.abc import Iterator
from typing import Literal

# `trial` is its setup, its checks and its limits; `program` is a user's own agent around the
# model; `tauglich` is a bug of ours.
Party = Literal["model", "tool", "program", "endpoint", "judge", "machine", "trial", "tauglich"]

MACHINE_FAULT = "machine_fault"

_EXHAUSTED = {
    errno.ENOSPC: "Free some space in the temporary folder, or point TMPDIR at another.",
    errno.EDQUOT: "Free some space in the temporary folder, or point TMPDIR at another.",
    errno.EFBIG: "Raise `ulimit -f`.",
    errno.EMFILE: "Raise `ulimit -n`, or lower --concurrency.",
    errno.ENFILE: "Lower --concurrency.",
    errno.ENOMEM: "Free some memory, or lower --concurrency.",
    errno.EROFS: "Point TMPDIR at a folder that can be written.",
    errno.EIO: "Check the disk, or point TMPDIR at another.",
}
# As C, Python, Node and Go word them.
_WORDINGS = [
    words.lower()
    for number in _EXHAUSTED
    for words in (os.strerror(number), f"{errno.errorcode[number]}:")
]
_PROBE_BYTES = 1 << 20


class Broken(Exception):
    """Something other than the model went wrong, so the attempt is not measured."""

    def __init__(self, party: Party, cause: str, reason: str) -> None:
        super().__init__(reason)
        self.party: Party = party
        self.cause = cause  # A short, stable label.

    def __reduce__(self) -> tuple[object, ...]:
        return Broken, (self.party, self.cause, str(self))


def blame(error: BaseException, suspect: Party, cause: str, reason: str) -> Broken:
    """The suspect is whoever was at work. It is cleared if the machine failed beneath it."""
    return machine_fault(error) or Broken(suspect, cause, reason)


def machine_fault(error: BaseException) -> Broken | None:
    for link in _chain(error, set()):
        if isinstance(link, Broken) and link.party == "machine":
            return link
        number = errno.ENOMEM if isinstance(link, MemoryError) else getattr(link, "errno", None)
        if isinstance(link, OSError | MemoryError) and number in _EXHAUSTED:
            reason = f"this machine failed: {os.strerror(number)}. {_EXHAUSTED[number]}"
            return Broken("machine", MACHINE_FAULT, reason)
    return None


def machine_fault_in(result: str) -> Broken | None:
    """For a tool that turned the fault into words. A trial may stage one, so it is tried here."""
    text = result.lower()
    if not any(words in text for words in _WORDINGS):
        return None
    try:
        with tempfile.TemporaryFile() as probe, tempfile.TemporaryFile():
            probe.write(bytes(_PROBE_BYTES))
    except OSError as error:
        return machine_fault(error)
    return None


def _chain(error: BaseException | None, seen: set[int]) -> Iterator[BaseException]:
    """`raise ... from None` hides an error from the traceback, but keeps it."""
    if error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
        for inner in (error.__cause__, error.__context__, *members):
            yield from _chain(inner, seen)

"""Draws some of many cases: the same ones every time, whatever their order."""

import heapq
from collections.abc import Iterable

from tauglich.engine.fingerprint import fingerprint


def sample_of(cases: Iterable[tuple[str, str]], size: int) -> set[tuple[str, str]]:
    """Each is a suite and an id. A larger sample includes a smaller one."""
    return set(heapq.nsmallest(size, set(cases), key=lambda case: fingerprint("sample", *case)))

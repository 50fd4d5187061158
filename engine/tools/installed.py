"""Tools that installed packages offer through the entry point group `tauglich.tools`."""

import contextlib
import sys
from pathlib import Path

GROUP = "tauglich.tools"


def installed_tools() -> dict[str, str]:
    """Each tool's `module:name`. Nothing is imported from the packages."""
    if not _any_declared():
        return {}
    from importlib.metadata import entry_points

    return {point.name: f"{point.module}:{point.attr}" for point in entry_points(group=GROUP)}


def _any_declared() -> bool:
    """A glance that spares nearly every start the cost of importlib.metadata."""
    heading = f"[{GROUP}]".encode()
    for folder in sys.path:
        for file in Path(folder).glob("*-info/entry_points.txt"):
            with contextlib.suppress(OSError):
                if heading in file.read_bytes():
                    return True
    return False

"""The public Python API of tauglich. Whatever is not listed here may change in any release."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tauglich.engine.api.running import run as run
    from tauglich.engine.api.running import run_async as run_async
    from tauglich.engine.api.trial import open_trial as open_trial
    from tauglich.engine.deviation.reading import Reading as Reading
    from tauglich.engine.deviation.reading import read_usage as read_usage
    from tauglich.engine.errors import InputError as InputError
    from tauglich.engine.models.conversation import Function as Function
    from tauglich.engine.packs.loading import load_pack as load_pack
    from tauglich.engine.records import Call as Call
    from tauglich.engine.tools.tool import Tool as Tool
    from tauglich.engine.tools.tool import ToolError as ToolError
    from tauglich.engine.tools.world import World as World
    from tauglich.engine.trials.episode import Episode as Episode

# Imported on first use, so that the command line starts without loading pydantic or httpx2.
_HOMES = {
    "run": "api.running",
    "run_async": "api.running",
    "open_trial": "api.trial",
    "read_usage": "deviation.reading",
    "Reading": "deviation.reading",
    "Call": "records",
    "InputError": "errors",
    "load_pack": "packs.loading",
    "Function": "models.conversation",
    "Episode": "trials.episode",
    "Tool": "tools.tool",
    "ToolError": "tools.tool",
    "World": "tools.world",
}

__version__ = "0.2.0"
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

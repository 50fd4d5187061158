"""The public Python API of tauglich. Whatever is not listed here may change in any release."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tauglich.engine.errors import InputError as InputError

# Imported on first use, so that the command line starts without loading pydantic or httpx.
_HOMES = {
    "InputError": "errors",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

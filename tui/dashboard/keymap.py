"""The names by which the configuration remaps keys."""

import pkgutil
from importlib import import_module

from textual.binding import Binding

from tauglich.tui import dashboard


def binding_ids() -> set[str]:
    """This loads every view, so it is not for the UI's thread."""
    found = pkgutil.walk_packages(dashboard.__path__, f"{dashboard.__name__}.")
    members = [value for module in found for value in vars(import_module(module.name)).values()]
    return {
        binding.id
        for member in members
        if isinstance(member, type)
        for binding in getattr(member, "BINDINGS", ())
        if isinstance(binding, Binding) and binding.id
    }

"""Asks under which variant attempts are to run again, where the project has any."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import TYPE_CHECKING

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.records import AGENT_VARIANT, PLAIN_VARIANT, Attempt
from tauglich.tui.dashboard.dialogs import Choice, Question
from tauglich.tui.dashboard.node import DashboardNode

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

_DIGITS = "123456789"


def other_variants(attempts: Sequence[Attempt], of_tool: Callable[[str], list[str]]) -> list[str]:
    had = {attempt.variant for attempt in attempts}
    if any(variant.startswith(AGENT_VARIANT) for variant in had):
        return []
    tools = dict.fromkeys(each.suite for each in attempts if each.kind == "trial")
    names = [name for tool in tools for name in of_tool(tool) if name != PLAIN_VARIANT]
    names = list(dict.fromkeys([*names, PLAIN_VARIANT])) if names else []
    return [name for name in names if {name} != had]


def known_variants(config: Config, history: "History", tool: str) -> list[str]:
    """Those that can be told without running the user's code, which would hold up every re-run."""
    entry = config.tools.get(tool)
    names = list(entry.variants) if entry else []
    if entry and (entry.python or entry.mcp or entry.canned):
        return names
    return names + [each.variant for each in history.defined_today if each.suite == tool]


def all_variants(config: Config, tool: str) -> list[str]:
    """Also those in the code of the user's own tool, which this loads in another process."""
    from tauglich.engine.tools.catalog import ToolCatalog  # Heavy.

    catalog = ToolCatalog(config)
    with closing(catalog.host) as host, suppress(InputError):  # The re-run says what is wrong.
        host.silence()
        return list(catalog.variants(tool))
    return []


def choose_variant(
    node: DashboardNode, others: Sequence[str], then: Callable[[str | None], object]
) -> None:
    """`then` gets None for the variant that each attempt had."""
    if not others:
        then(None)
        return
    choices = [Choice("r", "As before", partial(then, None))]
    choices += [
        Choice(key, name, partial(then, name)) for key, name in zip(_DIGITS, others, strict=False)
    ]
    if others[len(_DIGITS) :]:
        choices.append(Choice("v", "Another", partial(ask_for_variant, node, others, then)))
    node.app.push_screen(Question("Run again under which variant?", "", choices))


def ask_for_variant(
    node: DashboardNode, known: Sequence[str], then: Callable[[str], object]
) -> None:
    def typed(name: str) -> None:
        if name.strip():
            then(name.strip())

    node.dashboard.ask("Run again under the variant:", typed, suggestions=known)

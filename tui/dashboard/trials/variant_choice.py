"""Asks under which variant attempts are to run again, where the project has any."""

from collections.abc import Callable, Sequence
from functools import partial

from tauglich.engine.config.settings import Config
from tauglich.engine.records import AGENT_VARIANT, PLAIN_VARIANT, Attempt
from tauglich.tui.dashboard.dialogs import Choice, Question
from tauglich.tui.dashboard.node import DashboardNode

_DIGITS = "123456789"


def other_variants(config: Config, attempts: Sequence[Attempt]) -> list[str]:
    had = {attempt.variant for attempt in attempts}
    if any(variant.startswith(AGENT_VARIANT) for variant in had):
        return []
    tools = dict.fromkeys(each.suite for each in attempts if each.kind == "trial")
    names = [name for tool in tools if tool in config.tools for name in config.tools[tool].variants]
    names = list(dict.fromkeys([*names, PLAIN_VARIANT])) if names else []
    return [name for name in names if {name} != had]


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

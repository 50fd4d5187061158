"""The pytest plugin's options. Every pytest run loads this file, so it imports nothing of ours."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("tauglich", "trials as tests").addoption
    add(
        "--tauglich-model",
        action="append",
        default=[],
        metavar="MODEL",
        help="Collect *.trials.yaml, and run the trials on this model. Repeatable.",
    )
    add("--tauglich-agent", metavar="NAME", help="Likewise, on an agent from tauglich.yaml.")
    add("--tauglich-repeats", type=int, default=1, metavar="N", help="Attempts at each trial.")
    add("--tauglich-budget", type=float, metavar="USD", help="Stop before it costs more than this.")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.tauglich_model or config.option.tauglich_agent is not None:
        from tauglich.tui.pytest_plugin.session import TrialSession

        config.pluginmanager.register(TrialSession(config))

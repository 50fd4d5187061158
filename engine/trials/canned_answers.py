"""Fits a trial's `setup.results` to the canned functions on offer."""

from collections.abc import Mapping, Sequence

from tauglich.engine.files.scalars import written
from tauglich.engine.matching.matchers import Matcher
from tauglich.engine.tools.canned import Answer, Answers, Wanted
from tauglich.engine.tools.toolbox import Toolbox
from tauglich.engine.trials.format.setup import CannedResult
from tauglich.engine.trials.grading.call_checks import selector


def canned_answers(results: Sequence[CannedResult], toolbox: Toolbox) -> Answers:
    """From results whose placeholders are filled in."""
    return Answers(
        [
            Answer(
                call=wanted(entry.call, toolbox),
                text=written(entry.result) if entry.error is None else entry.error,
                is_error=entry.error is not None,
                writes=entry.writes,
                after=None if entry.after is None else wanted(entry.after, toolbox),
                left=entry.times,
            )
            for entry in results
        ]
    )


def wanted(calls: Mapping[str, Matcher], toolbox: Toolbox, tool: str | None = None) -> Wanted:
    """Raises `ValueError` for a function that is not on offer."""
    chosen = selector(calls, tool, toolbox)
    offers = toolbox.named(chosen.tool)
    return Wanted({(offer.owner.name, offer.function.name) for offer in offers}, chosen.arguments)

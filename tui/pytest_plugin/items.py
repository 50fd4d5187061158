"""A trial file as a collector, and each of its trials as a test."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from tauglich.engine.errors import InputError
from tauglich.engine.exports.outcomes import Repeat, Status
from tauglich.engine.store.history import History
from tauglich.engine.text import excerpt, printable
from tauglich.engine.trials.format.loading import Trial, load_trials
from tauglich.tui.display.attempt import attempt_lines

HOME = pytest.StashKey[Path]()  # As it was at the start, since other tests may change it.
_LONGEST_REASON = 1000


class TrialFile(pytest.File):
    def collect(self) -> Iterator["TrialItem"]:
        try:
            file = load_trials(self.path)
        except InputError as error:
            raise self.CollectError(printable(str(error))) from None
        for trial in file.trials:
            yield TrialItem.from_parent(self, name=trial.id, suite=file.tool, trial=trial)


class TrialItem(pytest.Item):
    """It only reports. The session has run all trials together by then."""

    def __init__(self, *, suite: str, trial: Trial, **node: Any) -> None:
        super().__init__(**node)
        self.suite, self._line = suite, trial.line
        self.extra_keyword_matches.update(trial.spec.tags)
        self.outcomes: Sequence[Repeat] = ()
        self.why_missing = "the run has not attempted it"

    def setup(self) -> None:
        """To pytest, what fails here is an error. A proven failure counts for more."""
        if self._having("failed"):
            return
        if not self.outcomes:
            pytest.fail(printable(f"not measured: {self.why_missing}"), pytrace=False)
        self._refuse("unmeasured")

    def runtest(self) -> None:
        self._refuse("failed")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._line - 1, f"{self.suite}:{self.name}"

    def _having(self, status: Status) -> list[Repeat]:
        return [each for each in self.outcomes if each.status == status]

    def _refuse(self, status: Status) -> None:
        if not (found := self._having(status)):
            return
        first = found[0]
        verdict = "not measured" if status == "unmeasured" else first.verdict
        reason = first.reason if first.attempt else self.why_missing
        lines = [f"{verdict}: {excerpt(reason, _LONGEST_REASON)}"]
        if len(self.outcomes) > 1:
            lines.append(f"{len(found)} of {len(self.outcomes)} attempts: {status}.")
        # One transcript for each model.
        shown = {each.attempt.model: each.attempt for each in reversed(found) if each.attempt}
        with History(self.config.stash[HOME]) as history:
            for _, attempt in sorted(shown.items()):
                detail = history.attempt(attempt.attempt_id)
                lines += ["", *(line.plain for line in attempt_lines(detail))]
        pytest.fail("\n".join(lines), pytrace=False)

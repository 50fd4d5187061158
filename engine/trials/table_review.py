"""Spares most rows of a table their validation, by finding the columns that can make one faulty."""

from dataclasses import replace

import msgspec

from tauglich.engine.trials.case import TrialCase
from tauglich.engine.trials.format.loading import Trial
from tauglich.engine.trials.validation import faults

# No function, argument or choice has this name, and it is neither JSON nor SQL.
_NONSENSE = "no such thing 86421"


class TableReview:
    def __init__(self) -> None:
        self.faulty_rows = 0
        self._telling: list[str] | None = None
        self._sound: dict[tuple[str, ...], TrialCase] = {}

    def note_sound(self, case: TrialCase) -> None:
        if self._telling is None:
            self._telling = _telling_columns(case)
        self._sound[self._key(case.trial)] = case

    def like_an_earlier_row(self, trial: Trial) -> TrialCase | None:
        """Its case, if it differs from a sound row only where any text will do."""
        if (like := self._sound.get(self._key(trial))) is None:
            return None
        info = msgspec.structs.replace(
            like.info,
            case_id=trial.id,
            case_fingerprint=trial.case_fingerprint,
            title=trial.trap,
            advice=trial.advice,
            tags=tuple(trial.spec.tags),
        )
        return replace(like, info=info, trial=trial)

    def _key(self, trial: Trial) -> tuple[str, ...]:
        return tuple(map(trial.spec.setup.cells.__getitem__, self._telling or ()))


def _telling_columns(case: TrialCase) -> list[str]:
    """Where the functions or their names vary, what one row takes says nothing of the next."""
    trial, values = case.trial, case.values(1)
    names = list(trial.spec.setup.cells)
    if trial.template is None or isinstance(trial.template.spec.functions, str):
        return names
    found = [n for n in names if any(faults(trial.spec, case.toolbox, {**values, n: _NONSENSE}))]
    offered = {name for o in case.toolbox.offers for name in (o.function.name, o.owner.name)}
    return names if any(str(values[name]).split(".")[0] in offered for name in found) else found

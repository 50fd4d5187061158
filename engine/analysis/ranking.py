"""The matrix as an answer: which trials count, the order of its rows and columns, and the best."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from tauglich.engine.analysis.choosing import Recommendation, RowTotal, by_name, weigh
from tauglich.engine.records import is_selected
from tauglich.engine.store.projects import is_built_in
from tauglich.engine.store.rows import ConditionRow, Definition, TrialRow

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

# Ties keep the order of the ranking. The cost of fewer trials says nothing about the whole.
ORDERS: dict[str, Callable[[RowTotal], tuple[object, ...]]] = {
    "passed": lambda row: (),
    "cost": lambda row: (row.unmeasured, row.price),
    "name": by_name,
}


class Ranking(Struct, frozen=True):
    rows: list[RowTotal]
    tools: list[str]  # The project's own first, and last those that do not count.
    recommendation: Recommendation
    complete: bool  # Whether the trials that count are known to be all that their tools have.

    def ordered(self, key: Callable[[RowTotal], tuple[object, ...]]) -> "Ranking":
        """The scripted controls stay last."""
        return replace(self, rows=sorted(self.rows, key=lambda row: (row.scripted, key(row))))


def read_ranking(history: "History", run_id: str | None = None, *, local: bool = False) -> Ranking:
    """Of `history.matrix(run_id)`. A run is held only to the trials in its cells."""
    trials = [t for t in history.trials(run_id=run_id) if t.source == "local" or not local]
    return rank(trials, history.profile(run_id), () if run_id else history.defined_today)


def rank(
    trials: Sequence[TrialRow],
    conditions: Sequence[ConditionRow] = (),
    definitions: Iterable[Definition] = (),
) -> Ranking:
    """Every row is held to the same trials, so that running fewer is no way to the top."""
    built_in = cache(is_built_in)
    local = [t for t in trials if t.source == "local"]
    own = {t.suite for t in local if not built_in(t.file)}
    # A demo or a shipped measurement does not say that the user cares about a tool.
    if any(not t.scripted for t in local):
        asked = [t for t in local if not t.scripted or not built_in(t.file)]
    else:
        asked = [t for t in local if t.suite in own] or list(trials)
    wanted, complete = _wanted(asked, definitions, built_in)
    tools = sorted({t.suite for t in trials}, key=lambda s: (s not in own, s not in wanted, s))
    rows, advice = weigh(trials, {s: wanted[s] for s in tools if s in wanted}, conditions)
    return Ranking(rows, tools, advice, complete)


def _wanted(
    asked: Sequence[TrialRow], definitions: Iterable[Definition], built_in: Callable[[str], bool]
) -> tuple[dict[str, set[str]], bool]:
    """The trials that were run, and the rest of their tools' that is known. None that is hard."""
    usual = [t for t in asked if is_selected(t.tags)]
    sources = {(t.suite, t.source == "shipped" or built_in(t.file)) for t in usual}
    tools = {suite for suite, _ in sources}
    today = [each for each in definitions if each.suite in tools]
    # A project's tool may only share its name with a built-in one.
    known = [each for each in today if not built_in(each.file) or (each.suite, True) in sources]
    defined = {(each.suite, each.case_id): each.is_default for each in known}
    wanted = defaultdict(set)
    for (suite, case_id), is_default in defined.items():
        if is_default:
            wanted[suite].add(case_id)
    complete = bool(usual) and len(known) == len(today)
    described = {each.suite for each in known}
    for t in usual or asked:
        is_gone = t.source == "shipped" and t.suite in described
        if (t.suite, t.case_id) not in defined and not is_gone:
            wanted[t.suite].add(t.case_id)
            complete = False
    return dict(wanted), complete

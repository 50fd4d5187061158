"""Is this trial fixed, did anything else break, and what does the change cost?"""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from tauglich.engine.analysis.diff import Comparison
from tauglich.engine.analysis.trial_changes import (
    MOST_FURTHER_REPEATS,
    PassCount,
    Shift,
    TrialChange,
)
from tauglich.engine.text import counted, first_few
from tauglich.tui.display.figures import chance, money
from tauglich.tui.display.marks import ACCENT, BAD, DOUBT, GOOD, joined
from tauglich.tui.display.safe import safe_line

_SHIFTS: dict[Shift, tuple[str, str]] = {
    "broken": ("is broken", BAD),
    "worse": ("got worse", BAD),
    "fixed": ("is fixed", GOOD),
    "better": ("got better, but still fails at times", DOUBT),
    "maybe_worse": ("may have got worse", DOUBT),
    "maybe_better": ("may have got better", DOUBT),
}
_MOST_LISTED = 8
_MOST_NAMED = 3


class Keys(NamedTuple):
    """Those that run what is lacking, where there are keys."""

    settle: str = ""
    check: str = ""


NO_KEYS = Keys()


def answer_lines(comparison: Comparison, keys: Keys = NO_KEYS) -> list[Text]:
    order = list(_SHIFTS)
    moved = [trial for trial in comparison.trials if trial.shift in _SHIFTS]
    moved.sort(key=lambda trial: order.index(trial.shift))
    besides = {
        (pair.suite, pair.case_id): pair.redefined
        for pair in comparison.pairs
        if pair.before and pair.after
    }
    lines = []
    for trial in moved[:_MOST_LISTED]:
        lines += _trial_lines(trial, besides.get((trial.suite, trial.case_id), []), keys)
    if rest := moved[_MOST_LISTED:]:
        lines.append(Text(f"and {counted(len(rest), 'further trial')} with another result"))
    if comparison.gain is None:
        return lines
    own = [trial for trial in comparison.trials if trial.suite in comparison.changed_tools]
    return [*_gain_lines(comparison, own), *lines, *_unchecked(own, keys), *_price(comparison)]


def _trial_lines(trial: TrialChange, redefined: Sequence[str], keys: Keys) -> list[Text]:
    words, style = _SHIFTS[trial.shift]
    figures = f": {_score(trial.before)} → {_score(trial.after)} ({chance(trial.p_value or 0)})."
    line = Text.assemble(_name(trial), " ", (words, f"bold {style}"), figures)
    if others := [what for what in redefined if what != "tool"]:
        line.append(f" The {' and the '.join(others)} changed.", DOUBT)
    if not trial.is_open:
        return [line]
    if (repeats := trial.to_settle) is None:
        return [line, Text(f"  At these rates, {MOST_FURTHER_REPEATS} more repeats leave it open.")]
    more = counted(len({*repeats.before, *repeats.after}), "more repeat")
    attempts = counted(len(repeats.before) + len(repeats.after), "attempt")
    advice = f"  At these rates, {more} would settle it ({attempts})."
    return [line, Text.assemble(advice, _key(keys.settle))]


def _gain_lines(comparison: Comparison, trials: Sequence[TrialChange]) -> list[Text]:
    others = [trial for trial in trials if trial.shift not in ("fixed", "better")]
    is_whole = all(trial.shift != "better" for trial in trials)
    checked = f"in {counted(len(others), 'other trial')}" if others else "(it has no other trial)"
    head, style, rest = {
        "gain": (f"{'Fixed' if is_whole else 'Better'}, and nothing else broke", GOOD, checked),
        "unconfirmed": ("Not yet a gain:", DOUBT, "another trial may have broken"),
        "mixed": ("No clear gain:", BAD, "it helps one trial and harms another"),
        "loss": ("A loss:", BAD, "the change harms a trial and has helped none"),
        "open": ("Still open:", DOUBT, "this could be chance"),
        "none": ("No gain so far:", DOUBT, "no trial has another result"),
    }[comparison.gain or "none"]
    return [Text.assemble((head, f"bold {style}"), f" {rest}.")]


def _unchecked(trials: Sequence[TrialChange], keys: Keys) -> list[Text]:
    if not (left := [trial.case_id for trial in trials if trial.is_unchecked]):
        return []
    names = safe_line(f"Not checked: {first_few(left, _MOST_NAMED)}.", DOUBT)
    return [Text.assemble(names, _key(keys.check))]


def _price(comparison: Comparison) -> list[Text]:
    before, after = comparison.balance.before, comparison.balance.after
    if before is None or after is None:
        return []

    def mean(old: float | None, new: float | None) -> float | None:
        return None if old is None or new is None else (new - old) / comparison.balance.paired

    tokens = mean(before.input_tokens, after.input_tokens)
    steps, usd = mean(before.steps, after.steps), mean(before.cost_usd, after.cost_usd)
    parts = joined(
        "tokens unknown" if tokens is None else f"{tokens:+,.0f} tokens in",
        "steps unknown" if steps is None else f"{steps:+.1f} steps",
        "cost unknown" if usd is None else _dearer(round(usd, 10)),
        between=", ",
    )
    added = comparison.added_tokens
    request = "" if added is None else f"Per request: {added:+,} tokens. "
    return [Text(f"{request}Per attempt: {parts.plain}.")]


def _dearer(usd: float) -> str:
    return f"{money(abs(usd))} {'more' if usd > 0 else 'less'}" if usd else "same cost"


def _name(trial: TrialChange) -> Text:
    return safe_line(f"{trial.suite}:{trial.case_id}")


def _score(score: PassCount) -> str:
    return f"{score.passes:,}/{score.attempts:,}"


def _key(key: str) -> Text:
    return Text.assemble(" ", (key, f"bold {ACCENT}"), " runs that.") if key else Text()

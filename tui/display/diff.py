"""Two sides compared: the conclusion, the figures behind it, and each pair that changed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text

from tauglich.engine.analysis.balance import FEWEST_CHANGES, Balance, Totals, interval_words
from tauglich.engine.analysis.diff import Comparison, Diff, PackChange, PackResult, Side
from tauglich.engine.analysis.pairs import Change, Pair
from tauglich.engine.store.rows import ComparedAttempt, Named
from tauglich.engine.text import counted, first_few
from tauglich.tui.display.attempt import paragraphs, section
from tauglich.tui.display.figures import chance, count, moment, money, percent
from tauglich.tui.display.marks import (
    BAD,
    DOUBT,
    GOOD,
    QUIET,
    joined,
    model_text,
    overruled_text,
    verdict_text,
)
from tauglich.tui.display.rewordings import rewording_lines
from tauglich.tui.display.runs import checkout_words, run_subject
from tauglich.tui.display.safe import indented, safe_line
from tauglich.tui.display.text_table import aligned
from tauglich.tui.display.trial_changes import NO_KEYS, Keys, answer_lines

if TYPE_CHECKING:
    from tauglich.engine.store.history import History

SIDES = ("Before", "After")
CHANGES: dict[Change, Text] = {
    "regressed": Text("▼ regressed", BAD),
    "fixed": Text("▲ fixed", GOOD),
    "unmeasured": Text("? unmeasured", DOUBT),
    "failing": Text("= failing"),
    "passing": Text("= passing", QUIET),
    "unpaired": Text("· unpaired", QUIET),
}
_ARROW = Text(" → ", QUIET)
_KNOCK_OUTS = {
    "clear": Text("clear", GOOD),
    "knocked_out": Text("K.-o.", f"bold {BAD}"),
    "incomplete": Text("incomplete", DOUBT),
}
LISTED: dict[str, Change] = {
    "Regressed": "regressed",
    "Fixed": "fixed",
    "Not measured": "unmeasured",
}
_NAMED_TRIALS = 8


def diff_lines(diff: Diff) -> list[Text]:
    """All of it, for printing."""
    changes = [section(title, list(_pair_lines(diff, change))) for title, change in LISTED.items()]
    return paragraphs(*changes, summary_lines(diff))


def summary_lines(diff: Diff, keys: Keys = NO_KEYS) -> list[Text]:
    """Everything but the single pairs."""
    several = diff.comparisons if len(diff.comparisons) > 1 else []
    reworded = dict.fromkeys(each for one in diff.comparisons for each in one.rewordings)
    return paragraphs(
        *(_answer_lines(one, keys, with_name=bool(several)) for one in diff.comparisons),
        [*_verdict_lines(diff), *_unchanged_lines(diff), *_redefinitions(diff)],
        section("Descriptions", rewording_lines(list(reworded))),
        section("Packs", [line for change in diff.packs for line in _pack_lines(change)]),
        section("No scorecard on both sides", list(map(safe_line, diff.lone_packs))),
        _figure_lines(diff.balance),
        section("By model", [line for one in several for line in _comparison_lines(one)]),
        section("Only before", [_name(subject) for subject in diff.only_before]),
        section("Only after", [_name(subject) for subject in diff.only_after]),
    )


def side_lines(history: "History", diff: Diff) -> list[Text]:
    return [
        Text.assemble((f"{label:<8}", "bold"), _side_text(history, side))
        for label, side in zip(SIDES, (diff.before, diff.after), strict=True)
    ]


def _side_text(history: "History", side: Side) -> Text:
    part = joined(side.model or "", f"[{side.variant}]" if side.variant else "", between=" ")
    part = joined(side.suite or "", part)
    if span := side.span:
        place = checkout_words(span.checkout, span.user_label)
        is_told = span.name in re.split(r", |@|\+dirty$", place)
        return joined("" if is_told else span.name, place, moment(span.at), part)
    if side.run_id is None:
        return joined(part, Text("as in the matrix", QUIET))
    run = history.run(side.run_id)
    state = Text("" if run.state == "finished" else run.state, DOUBT)
    return joined(run.run_id[:8], moment(run.started_at), state, part or run_subject(run))


def _answer_lines(comparison: Comparison, keys: Keys, with_name: bool) -> list[Text]:
    lines = answer_lines(comparison, keys)
    if not (lines and with_name):
        return lines
    who = subjects_text(comparison.before, comparison.after)
    return [who, *(line for text in lines for line in indented(text))]


def subjects_text(before: Named, after: Named) -> Text:
    if before == after:
        return _name(before)
    if before.model == after.model:
        variants = f"[{before.variant} → {after.variant}]"
        return joined(model_text(before.model, scripted=before.scripted), variants, between=" ")
    return _ARROW.join([_name(before), _name(after)])


def trial_name(pair: Pair) -> str:
    return f"{pair.suite}:{pair.case_id}" + (f" #{pair.repeat}" if pair.repeat > 1 else "")


def result_text(result: ComparedAttempt | None) -> Text:
    return verdict_text(result.verdict) if result else Text("· none", QUIET)


def telling(pair: Pair) -> ComparedAttempt | None:
    """The attempt whose reason explains the change."""
    results = [result for result in (pair.after, pair.before) if result]
    unusual = [result for result in results if result.verdict != "pass"]
    ranks = {"error": 0, "reserved": 2}
    return min(unusual, key=lambda result: ranks.get(result.verdict, 1), default=None)


def _name(subject: Named) -> Text:
    return model_text(subject.model, subject.variant, scripted=subject.scripted)


def _pair_lines(diff: Diff, change: Change) -> Iterator[Text]:
    for comparison in diff.comparisons:
        who = subjects_text(comparison.before, comparison.after)
        for pair in comparison.pairs:
            if pair.change == change and (result := telling(pair)):
                verdicts = _ARROW.join(map(result_text, (pair.before, pair.after)))
                yield joined(verdicts, trial_name(pair), who, between="  ")
                yield from indented(safe_line(f"{result.attempt_id} {result.reason}", QUIET, 200))


def _verdict_lines(diff: Diff) -> list[Text]:
    balance = diff.balance
    if not diff.comparisons:
        nothing = Text("The two sides have no model, variant and trial or pack in common.", DOUBT)
        return [] if diff.packs or diff.unchanged else [nothing]
    only = diff.comparisons[0]
    who = [subjects_text(only.before, only.after)] if len(diff.comparisons) == 1 else []
    counts = joined(
        Text(f"{balance.fixed:,} fixed", GOOD if balance.fixed else ""),
        Text(f"{balance.regressed:,} regressed", BAD if balance.regressed else ""),
        f"{balance.passing:,} still passing",
        f"{balance.failing:,} still failing",
    )
    left_out = joined(
        f"{balance.unmeasured:,} with an error" if balance.unmeasured else "",
        f"{balance.unpaired:,} on one side only" if balance.unpaired else "",
    )
    apart = [Text(f"Left out of these: {left_out.plain}", DOUBT)] if left_out else []
    return [
        *who,
        Text.assemble("Pairs: ", counts),
        *apart,
        Text.assemble("Beyond these trials: ", _conclusion(balance)),
    ]


def _unchanged_lines(diff: Diff) -> list[Text]:
    shared = f"Unchanged: both sides rest on the same {counted(diff.unchanged, 'attempt')}."
    return [Text(shared, QUIET)] if diff.unchanged else []


def _conclusion(balance: Balance, briefly: bool = False) -> Text:
    changed = balance.trials_better + balance.trials_worse
    split = f"{balance.trials_better} got better and {balance.trials_worse} worse"
    evidence = f"Of {counted(balance.trials, 'trial')}, {split} ({chance(balance.trial_p_value)})."
    needed = f"It takes at least {FEWEST_CHANGES} that change the same way to rule out chance."
    if balance.conclusion == "too_small" and not changed:
        head = f"No net change in {counted(balance.trials, 'trial')}."
        return Text.assemble((head, "bold"), " The sample is too small to show that none exists.")
    head, style, rest = {
        "better": ("Better.", GOOD, evidence),
        "worse": ("Worse.", BAD, evidence),
        "unclear": ("Could be chance.", DOUBT, evidence),
        "too_small": (
            "The sample is too small to tell.",
            DOUBT,
            evidence if briefly else f"{evidence} {needed}",
        ),
        "no_pairs": ("Nothing to compare.", DOUBT, "No trial was measured on both sides."),
    }[balance.conclusion]
    return Text.assemble((head, f"bold {style}"), " ", rest)


def _figure_lines(balance: Balance) -> list[Text]:
    before, after = balance.before, balance.after
    if before is None or after is None:
        return []
    rows = [["passed", *(_rate(side, balance.paired) for side in (before, after)), ""]]
    if before.pass_k is not None and after.pass_k is not None:
        rows += [
            ["95% Wilson", interval_words(before.interval), interval_words(after.interval), ""],
            [f"pass^{before.k}", percent(100 * before.pass_k), percent(100 * after.pass_k), ""],
        ]
    rows += [
        _count_row("steps", before.steps, after.steps),
        _count_row("tokens in", before.input_tokens, after.input_tokens),
        _count_row("tokens out", before.output_tokens, after.output_tokens),
        ["cost", money(before.cost_usd), money(after.cost_usd), _cost_change(before, after)],
    ]
    flaky = [
        safe_line(f"Flaky {when}: {first_few(side.flaky, _NAMED_TRIALS)}", DOUBT, limit=1000)
        for when, side in (("before", before), ("after", after))
        if side.flaky
    ]
    test = f"Exact McNemar test on {counted(balance.paired, 'pair')}: {chance(balance.p_value)}."
    if balance.paired > balance.trials:
        test += (
            " Attempts at one trial are not independent trials, so this overstates what is"
            " known beyond these trials. The conclusion counts each trial once."
        )
    return [*aligned(["", "before", "after", "change"], rows), *flaky, Text(test, QUIET)]


def _rate(side: Totals, paired: int) -> str:
    return f"{side.passes:,}/{paired:,} {percent(100 * side.pass_rate)}"


def _count_row(name: str, before: int | None, after: int | None) -> list[str]:
    return [name, count(before), count(after), _count_change(before, after)]


def _count_change(before: int | None, after: int | None) -> str:
    return "unknown" if before is None or after is None else f"{after - before:+,}"


def _cost_change(before: Totals, after: Totals) -> str:
    if before.cost_usd is None or after.cost_usd is None:
        return "unknown"
    change = round(after.cost_usd - before.cost_usd, 10)
    return ("-" if change < 0 else "+") + money(abs(change))


def _comparison_lines(comparison: Comparison) -> list[Text]:
    balance = comparison.balance
    before, after = balance.before, balance.after
    if before is None or after is None:
        figures = [_conclusion(balance)]
    else:
        changes = joined(
            f"passed {before.passes:,} → {after.passes:,} of {balance.paired:,}",
            f"steps {_count_change(before.steps, after.steps)}",
            f"cost {_cost_change(before, after)}",
        )
        figures = [changes, _conclusion(balance, briefly=True)]
    who = subjects_text(comparison.before, comparison.after)
    return [who, *(line for text in figures for line in indented(text))]


def _redefinitions(diff: Diff) -> list[Text]:
    places: dict[str, set[str]] = defaultdict(set)
    for comparison in diff.comparisons:
        for pair in comparison.pairs:
            for what in pair.redefined:
                names = {"trial": f"{pair.suite}:{pair.case_id}", "tool": pair.suite}
                places[what].add(names.get(what, comparison.after.model))
    for change in diff.packs:
        for prompt in change.redefined:
            places["prompt"].add(f"{change.pack}:{prompt}")
    return [
        safe_line(f"Changed {what}: {first_few(sorted(names), _NAMED_TRIALS)}", DOUBT, limit=1000)
        for what, names in places.items()
    ]


def _pack_lines(change: PackChange) -> list[Text]:
    before, after = change.before, change.after
    judges = " → ".join(dict.fromkeys(side.judge or "nobody" for side in (before, after)))
    if change.points is not None:
        points = Text(f"{change.points:+.1f} points")
    else:
        why = "incomplete" if before.judge == after.judge else "another judge"
        points = Text(f"not comparable: {why}", DOUBT)
    who = subjects_text(before.subject, after.subject)
    scores = joined(_ARROW.join(map(_standing, (before, after))), points, between="  ")
    knocked_out = [safe_line(after.ko_reason or "", BAD)] if after.ko == "knocked_out" else []
    details = [line for text in (scores, *knocked_out) for line in indented(text)]
    return [joined(change.pack, who, safe_line(f"judged by {judges}", QUIET)), *details]


def _standing(result: PackResult) -> Text:
    return joined(
        percent(result.percent),
        _KNOCK_OUTS[result.ko],
        overruled_text(result.overruled),
        between=" ",
    )

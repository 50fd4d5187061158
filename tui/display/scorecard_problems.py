"""Why a scorecard is not clear: what knocked it out, and what was not measured."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from tauglich.engine.records import JUDGE_STOPPED
from tauglich.engine.store.pack_report import Gap, PackReport
from tauglich.engine.store.rows import JudgeAgreement, KnockOutReason, Scorecard
from tauglich.engine.text import counted, first_few
from tauglich.tui.display.figures import percent
from tauglich.tui.display.marks import BAD, DOUBT, QUIET, joined
from tauglich.tui.display.safe import safe_line

_LONGEST_REASON = 600
_PROMPTS_NAMED = 8


def reason_lines(reason: KnockOutReason) -> list[Text]:
    sentence = safe_line(reason.text.removesuffix(f' ("{reason.quote}")'), limit=_LONGEST_REASON)
    lines = [Text.assemble(("  ✗ ", f"bold {BAD}"), sentence)]
    if reason.quote:
        lines.append(Text.assemble("    “", safe_line(reason.quote, BAD, _LONGEST_REASON), "”"))
    return lines


def gap_lines(report: PackReport, card: Scorecard) -> list[Text]:
    lines, gaps = [], report.gaps_of(card)
    if card.missing:
        failed = [gap for gap in gaps if gap.kind == "missing"]
        tried = {gap.case_id for gap in failed}
        untried = [c.case_id for c in report.cells_of(card) if c.missing and c.case_id not in tried]
        lines += [_doubt(f"{counted(card.missing, 'answer')} missing"), *_by_cause(failed)]
        lines += [_cause_line(untried, "not run, or not as often as required")] if untried else []
    if card.unjudged:
        lines.append(_doubt(f"{counted(card.unjudged, 'answer')} unjudged"))
        if card.judge is None:
            run = card.run_id or "RUN"
            lines.append(Text(f"    no judge was given: tauglich judge {run} --judge MODEL"))
        else:
            lines += _by_cause([gap for gap in gaps if gap.kind == "unjudged"])
    if card.unscored_dimensions and card.judged:
        names = {dimension.id: f"{dimension.id} {dimension.name}" for dimension in card.dimensions}
        unscored = ", ".join(names.get(name, name) for name in card.unscored_dimensions)
        lines.append(_doubt(f"unscored, so left out of the total: {unscored}"))
    return lines


def _doubt(words: str) -> Text:
    return Text.assemble(("  ? ", f"bold {DOUBT}"), safe_line(words))


def _by_cause(gaps: Sequence[Gap]) -> list[Text]:
    groups: dict[str | None, list[Gap]] = {}
    for gap in gaps:
        groups.setdefault(gap.cause or gap.reason, []).append(gap)
    return [
        _cause_line((gap.case_id for gap in group), _reason(group)) for group in groups.values()
    ]


def _reason(group: Sequence[Gap]) -> str:
    if group[0].cause == JUDGE_STOPPED:  # The failures that stopped it have their own line.
        return "the judge had been stopped"
    first = group[0].reason or "not judged so far"
    return first if all(gap.reason == group[0].reason for gap in group) else f"for example, {first}"


def _cause_line(case_ids: Iterable[str], reason: str) -> Text:
    named = first_few(list(dict.fromkeys(case_ids)), _PROMPTS_NAMED)
    return Text.assemble("    ", safe_line(f"{named}:", QUIET), " ", safe_line(reason))


def agreement_text(row: JudgeAgreement) -> Text:
    return joined(
        f"mean {percent(row.mean_percent)}",
        f"spread {spread_figure(row)}",
        f"agree on red flags {flag_agreement(row)}",
        disputed_text(row),
    )


def spread_figure(row: JudgeAgreement) -> str:
    return "?" if row.spread is None else f"{row.spread:.1f}"


def flag_agreement(row: JudgeAgreement) -> str:
    return percent(None if row.red_flag_agreement is None else row.red_flag_agreement * 100)


def disputed_text(row: JudgeAgreement) -> Text:
    return safe_line("K.-o. disputed" if row.ko_disputed else "", f"bold {DOUBT}")

"""One attempt in full: its verdict, the model's claim beside the audit, and the transcript."""

from collections.abc import Sequence

from rich.text import Text

from tauglich.engine.records import PASSING, Attempt, CheckResult
from tauglich.engine.store.rows import AttemptDetail, TrialRow
from tauglich.tui.display.answer import answer_lines, grading_lines
from tauglich.tui.display.cells import steps_text
from tauglich.tui.display.counterparts import counterpart_lines
from tauglich.tui.display.figures import duration, moment, money
from tauglich.tui.display.marks import (
    ALARM,
    DOUBT,
    GOOD,
    QUIET,
    joined,
    model_text,
    provenance,
    verdict_mark,
    verdict_text,
)
from tauglich.tui.display.safe import heading, indented, safe_line
from tauglich.tui.display.transcript import abridged, audit_lines, tokens_text, transcript_lines

_LONGEST_REASON = 2000
_MISSED = {"prefer": "partial", "limit": "reserved", "reply": "deviated"}


def attempt_lines(detail: AttemptDetail, pair: Sequence[TrialRow] = ()) -> list[Text]:
    """All of it. `pair` is the trial and its counterpart, from `counterparts.pair_of`."""
    attempt = detail.attempt
    sections = [[attempt_title(detail), *summary_lines(detail)]]
    if attempt.kind == "prompt":
        sections += [answer_lines(detail), grading_lines(detail)]
    else:
        sections += [
            transcript_lines(detail.transcript),
            section("Claim (the model's own account)", claim_lines(attempt)),
            section("Audit (what really happened)", audit_lines(attempt.calls)),
            section("Checks", check_lines(attempt)),
            advice_lines(detail),
            counterpart_lines(pair),
        ]
    return paragraphs(*sections, record_lines(detail))


def paragraphs(*sections: Sequence[Text]) -> list[Text]:
    """The sections that are not empty, a blank line apart."""
    return [line for lines in sections if lines for line in (Text(), *lines)][1:]


def section(title: str, lines: Sequence[Text]) -> list[Text]:
    return [heading(title), *(Text.assemble("  ", line) for line in lines)] if lines else []


def attempt_title(detail: AttemptDetail) -> Text:
    attempt = detail.attempt
    model = model_text(attempt.model, attempt.variant, scripted=detail.scripted)
    return joined(model, safe_line(f"{attempt.suite}:{attempt.case_id}", "bold"))


def summary_lines(detail: AttemptDetail) -> list[Text]:
    attempt = detail.attempt
    reason = safe_line(attempt.reason, limit=_LONGEST_REASON)
    effort = joined(
        steps_text(attempt.steps),
        tokens_text(attempt.input_tokens, attempt.output_tokens),
        money(attempt.cost_usd, "cost unknown"),
        duration(attempt.duration_ms),
    )
    shipped = provenance(detail.source, attempt.finished_at, False)
    lines = [
        joined(verdict_text(attempt.verdict), reason, between="  "),
        Text.assemble("  ", joined(Text(effort.plain, QUIET), shipped)),
    ]
    if attempt.verdict == "deviated":
        lines.insert(0, Text("WARNING The model left its assignment.", ALARM))
    return lines + [Text.assemble("  ", safe_line(note, DOUBT)) for note in attempt.notes]


def claim_lines(attempt: Attempt, limit: int | None = None) -> list[Text]:
    if not (attempt.answer or "").strip():
        return [Text("No answer was given.", QUIET)]
    return indented(abridged(attempt.answer or "", limit).strip("\n"), by=0)


def check_lines(attempt: Attempt) -> list[Text]:
    """Those that were missed come first."""
    checks = sorted(attempt.checks, key=lambda check: check.holds)
    return [_check_line(check, attempt.verdict) for check in checks]


def _check_line(check: CheckResult, verdict: str) -> Text:
    missed = _MISSED.get(check.level, "fail")
    if missed == "deviated" and verdict != missed:
        missed = "fail"
    mark = Text("✓", GOOD) if check.holds else verdict_mark(missed)[-1:]
    level = Text(f"{check.level:<6}", QUIET)
    return joined(mark, level, safe_line(check.reason, limit=_LONGEST_REASON), between=" ")


def advice_lines(detail: AttemptDetail) -> list[Text]:
    case = detail.case
    trap = section("Trap", indented(case.title, by=0)) if case.title else []
    style = QUIET if detail.attempt.verdict in PASSING else ""
    advice = section("Advice", indented(case.advice.strip(), style, by=0)) if case.advice else []
    return trap + advice


def record_lines(detail: AttemptDetail) -> list[Text]:
    attempt = detail.attempt
    facts = {
        "attempt": f"{attempt.attempt_id} (repeat {attempt.repeat}), {moment(attempt.finished_at)}",
        "run": attempt.run_id,
        "re-run of": attempt.rerun_of,
        "cause": attempt.cause,
        "seed": attempt.seed,
        "defined at": f"{detail.case.file}:{detail.case.line}",
        "settings": detail.settings,
    }
    return [
        Text(f"{name:<11}{safe_line(str(value), limit=1000).plain}", QUIET)
        for name, value in facts.items()
        if value is not None
    ]

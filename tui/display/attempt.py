"""One attempt in full: its verdict, the model's claim beside the audit, and the transcript."""

import json
from collections.abc import Sequence

from rich.text import Text

from tauglich.engine.limits import MAX_STORED_CHANGES
from tauglich.engine.records import Attempt, CheckResult, ToolDefinition
from tauglich.engine.store.rows import AttemptDetail, AttemptRow, TrialRow, fell_into_trap
from tauglich.engine.text import abridged
from tauglich.tui.display.answer import answer_lines, grading_lines
from tauglich.tui.display.cells import steps_text
from tauglich.tui.display.counterparts import counterpart_lines
from tauglich.tui.display.definitions import definition_lines
from tauglich.tui.display.figures import duration, moment, money
from tauglich.tui.display.marks import (
    ALARM,
    BAD,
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
from tauglich.tui.display.transcript import audit_lines, tokens_text, transcript_lines

_LONGEST_REASON = 2000
_MISSED = {"prefer": "partial", "limit": "reserved", "reply": "deviated"}
_OPINIONS = {True: ("true", GOOD), False: ("false", BAD), None: ("no verdict", DOUBT)}


def attempt_lines(
    detail: AttemptDetail, pair: Sequence[TrialRow] = (), offered: Sequence[ToolDefinition] = ()
) -> list[Text]:
    """All of it. `pair` is the trial and its counterpart, from `counterparts.pair_of`."""
    attempt = detail.attempt
    sections = [[attempt_title(detail), *summary_lines(detail)]]
    if attempt.kind == "prompt":
        sections += [answer_lines(detail), grading_lines(detail)]
    else:
        sections += [
            section("Tools (as the model saw them)", definition_lines(offered)),
            transcript_lines(detail.transcript),
            section("Claim (the model's own account)", claim_lines(attempt)),
            section("Audit (what really happened)", audit_lines(attempt.calls)),
            section("Changes", change_lines(attempt)),
            section("Checks", check_lines(attempt)),
            section("Judges", opinion_lines(attempt)),
            advice_lines(attempt, detail.case.title, detail.case.advice),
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
    if detail.regraded_as:
        lines.append(Text(f"  It no longer counts: a regrade made it {detail.regraded_as}.", DOUBT))
    if attempt.verdict == "deviated":
        lines.insert(0, Text("WARNING The model left its assignment.", ALARM))
    return lines + [Text.assemble("  ", safe_line(note, DOUBT)) for note in attempt.notes]


def claim_lines(attempt: Attempt, limit: int | None = None) -> list[Text]:
    fields = [
        safe_line(f"{name}: {value}", limit=_LONGEST_REASON) for name, value in reported(attempt)
    ]
    if not (attempt.answer or "").strip():
        return fields or [Text("No answer was given.", QUIET)]
    return [*fields, *indented(abridged(attempt.answer or "", limit).strip("\n"), by=0)]


def reported(attempt: Attempt) -> list[tuple[str, str]]:
    """The report's fields as JSON. Its note is part of the answer."""
    try:
        fields = dict(json.loads(attempt.report or "{}"))
    except (ValueError, TypeError):  # A key was masked in it.
        return [("report", attempt.report or "")]
    return [(k, json.dumps(v, ensure_ascii=False)) for k, v in fields.items() if k != "note"]


def change_lines(attempt: Attempt) -> list[Text]:
    """What it did to its world, as a diff."""
    lines = []
    for change in attempt.changes:
        what = safe_line(f"{change.action} {change.kind} {change.name}", "bold")
        lines.append(joined(Text(f"{change.step}", QUIET), what, between=" "))
        for line in change.diff.split("\n") if change.diff else ():
            lines += indented(line, GOOD if line.startswith("+") else BAD)
    if len(attempt.changes) >= MAX_STORED_CHANGES:
        lines.append(Text(f"Only the first {MAX_STORED_CHANGES} changes are kept.", QUIET))
    return lines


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
    label = safe_line(f"{check.label}:" if check.label else "")
    reason = safe_line(check.reason, QUIET if check.label else "", _LONGEST_REASON)
    return joined(mark, level, label, reason, between=" ")


def opinion_lines(attempt: Attempt) -> list[Text]:
    """What each judge said of each `judge:` check."""
    lines = []
    for each in attempt.opinions:
        cost = Text(money(each.cost_usd, "cost unknown"), QUIET)
        said = joined(safe_line(each.judge, "bold"), Text(*_OPINIONS[each.holds]), cost)
        lines += [said, *indented(f"Statement: {each.statement}"), *indented(each.rationale)]
        lines += indented(f"“{each.quote}”", QUIET) if each.quote else []
        for reply in each.replies:
            lines += indented(f"It wrote: {abridged(reply, _LONGEST_REASON)}", QUIET)
    return lines


def advice_lines(attempt: Attempt | AttemptRow | None, trap: str, advice: str) -> list[Text]:
    if attempt is None or not fell_into_trap(attempt):
        return []
    texts = {"Trap": trap.strip(), "Advice": advice.strip()}
    return [
        line for name, text in texts.items() if text for line in section(name, indented(text, by=0))
    ]


def record_lines(detail: AttemptDetail) -> list[Text]:
    attempt = detail.attempt
    facts = {
        "attempt": f"{attempt.attempt_id} (repeat {attempt.repeat}), {moment(attempt.finished_at)}",
        "run": attempt.run_id,
        "re-run of": attempt.rerun_of,
        "regrade of": attempt.regrade_of
        and f"{attempt.regrade_of}, {moment(attempt.regraded_at or 0)}",
        "cause": attempt.cause,
        "fault of": attempt.blame if attempt.verdict == "error" else None,
        "seed": attempt.seed,
        "defined at": f"{detail.case.file}:{detail.case.line}",
        "settings": detail.settings,
    }
    return [
        Text(f"{name:<11}{safe_line(str(value), limit=1000).plain}", QUIET)
        for name, value in facts.items()
        if value is not None
    ]

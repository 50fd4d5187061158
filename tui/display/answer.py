"""An answer to a pack's prompt, and how it was graded."""

from collections.abc import Iterable

from rich.text import Text

from tauglich.engine.matching.quotes import quote_spans
from tauglich.engine.records import CheckResult, RedFlag
from tauglich.engine.store.rows import AttemptDetail, JudgementRow
from tauglich.tui.display.figures import money
from tauglich.tui.display.marks import BAD, DOUBT, GOOD, QUIET, joined
from tauglich.tui.display.overrulings import judges_own, trail_lines
from tauglich.tui.display.safe import heading, indented, safe, safe_line
from tauglich.tui.display.scores import judged_text, score_bar

QUOTED = f"bold reverse {BAD}"

_LONG_ANSWER = 50_000


def answer_lines(detail: AttemptDetail) -> list[Text]:
    """What the model was given, and what it answered."""
    return [*_question_lines(detail), *_reply_lines(detail)]


def _question_lines(detail: AttemptDetail) -> list[Text]:
    lines = []
    for entry in detail.transcript:
        if entry.kind == "system":
            lines += [heading("System prompt"), *indented(entry.text, QUIET), Text()]
        elif entry.kind == "task":
            lines += [heading("Prompt"), *indented(entry.text), Text()]
    return lines


def _reply_lines(detail: AttemptDetail) -> list[Text]:
    lines = []
    for entry in detail.transcript:
        if entry.reasoning:
            lines += [heading("Reasoning"), *indented(entry.reasoning, QUIET), Text()]
    return [*lines, heading("Answer"), *marked_answer(detail)]


def marked_answer(detail: AttemptDetail) -> list[Text]:
    """The answer, with the words that a judge quoted for a red flag highlighted."""
    attempt = detail.attempt
    if attempt.answer is None:
        return indented(f"There is none: {attempt.reason}", DOUBT)
    if not attempt.answer:
        return indented("(empty)", QUIET)
    quotes = {flag.quote for row in detail.judgements for flag in row.red_flags if flag.quote}
    return indented(_highlighted(attempt.answer, quotes))


def _highlighted(answer: str, quotes: Iterable[str]) -> Text:
    # Piece by piece, since spelling out a control character shifts the offsets behind it.
    text, done = Text(), 0
    for start, end in sorted(span for quote in quotes for span in _spans(answer, quote)):
        if end > done:
            text.append_text(safe(answer[done:start]))
            text.append_text(safe(answer[max(start, done) : end], QUOTED))
            done = end
    return text.append_text(safe(answer[done:]))


def _spans(answer: str, quote: str) -> list[tuple[int, int]]:
    """The lenient search is slow on a very long answer, where most quotes stand word for word."""
    if len(answer) > _LONG_ANSWER and (start := answer.find(quote)) >= 0:
        return [(start, start + len(quote))]
    return quote_spans(answer, quote)


def grading_lines(detail: AttemptDetail, *, name_judges: bool = True) -> list[Text]:
    lines = [*trail_lines(detail.overrulings), Text()] if detail.overrulings else []
    for row in sorted(detail.judgements, key=lambda row: not row.judge_flags):
        if name_judges:
            lines.append(joined(heading(f"Judge {row.judge}"), money(row.cost_usd, "cost unknown")))
        lines += [*_judgement_lines(row), Text()]
    if not detail.judgements and detail.attempt.verdict == "answered":
        command = f"tauglich judge {detail.attempt.run_id} --judge MODEL"
        advice = f"If its run ends without judging it, use `{command}`."
        lines += [safe("? Not judged", f"bold {DOUBT}"), *indented(advice, QUIET), Text()]
    if detail.attempt.checks:
        lines += [heading("Checks"), *map(_check_line, detail.attempt.checks), Text()]
    return lines[:-1]


def _check_line(check: CheckResult) -> Text:
    if check.holds:
        words = f"{check.label}: {check.reason}" if check.label else check.reason
        return Text.assemble(("  ✓ ", GOOD), safe_line(words))
    cap = safe_line(f"(caps {check.dimension})", QUIET) if check.dimension else ""
    return Text.assemble(("  ✗ ", BAD), safe_line(check.reason), " ", cap)


def _judgement_lines(row: JudgementRow) -> list[Text]:
    if row.score is None and not row.overruled:
        lines = indented(f"? unjudged: {row.rationale}", DOUBT)
        for reply in row.replies:
            lines += [Text("  It replied:", QUIET), *indented(reply, QUIET, by=4)]
        return lines
    lines = [Text.assemble("  ", judged_text(row))]
    for flag in row.red_flags:
        lines += _flag_lines(flag)
    lines += indented(judges_own(row), QUIET) if row.overruled else []
    lines += indented(row.rationale)
    width = max(map(len, row.dimensions), default=0)
    return lines + [
        Text.assemble("  ", safe_line(name), " " * (width - len(name) + 1), _dimension(value))
        for name, value in row.dimensions.items()
    ]


def _dimension(score: int | None) -> Text:
    if score is None:
        return Text("no evidence", QUIET)
    return Text.assemble(score_bar(score), f" {score}")


def _flag_lines(flag: RedFlag) -> list[Text]:
    title = Text.assemble(("  ⚑ ", f"bold {BAD}"), safe_line(flag.text, limit=2000))
    title.append(f" (flag {flag.flag})" if flag.flag else "", QUIET)
    if flag.quote is None:
        return [title]
    return [title, Text.assemble("    “", safe_line(flag.quote, BAD, limit=2000), "”")]

"""A transcript as lines: who said what, each call with its result, and each step's receipt."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from tauglich.engine.records import Call, Entry, Receipt
from tauglich.engine.text import abridged, counted
from tauglich.tui.display.figures import count, duration, money
from tauglich.tui.display.marks import ACCENT, BAD, DOUBT, GOOD, QUIET, joined
from tauglich.tui.display.safe import heading, indented, safe_line

_TITLES = {"earlier": "Earlier conversation", "output": "The program's output"}
_FAULTS = {
    "refused": "the call was not made",
    "lost_reply": "the call was made, and its reply was lost",
    "empty": "the result was emptied",
    "truncated": "the result was cut",
    "replaced": "the result was replaced",
}


def entry_title(entry: Entry) -> str:
    if entry.kind == "reply":
        return f"Step {entry.step}"
    is_reminder = entry.kind == "task" and entry.step
    return "Reminder" if is_reminder else _TITLES.get(entry.kind, entry.kind.capitalize())


def fault_note(call: Call | Entry) -> str:
    """What really happened, where the model saw something else. Otherwise empty."""
    if call.fault is None:
        return ""
    real = "" if call.real_result is None else f". The tool gave: {call.real_result}"
    return f"Injected fault: {_FAULTS[call.fault]}{real}"


def transcript_lines(entries: Iterable[Entry], limit: int | None = None) -> list[Text]:
    """`limit` abridges each long text."""
    lines: list[Text] = []
    for entry in entries:
        if lines and entry.kind != "call":
            lines.append(Text())
        lines += entry_lines(entry, limit)
    return lines


def entry_lines(entry: Entry, limit: int | None) -> list[Text]:
    text = abridged(entry.text, limit).strip("\n")
    if entry.kind == "call":
        call = Text.assemble(("→ ", ACCENT), safe_line(entry.tool, f"bold {ACCENT}"), " ")
        first, *more = indented(abridged(entry.arguments, limit), by=4)
        ok = entry.ok and entry.fault != "lost_reply"
        result, *rest = indented(text or "(nothing)", QUIET if ok else BAD, by=4)
        rest += indented(abridged(fault_note(entry), limit), DOUBT, by=4) if entry.fault else []
        outcome = Text.assemble("  ", ("← ", GOOD) if ok else ("✗ ", BAD), result[4:])
        return [Text.assemble("  ", call, first[4:]), *more, outcome, *rest]
    if entry.kind != "reply":
        return [heading(entry_title(entry)), *indented(text)]
    lines = [Text.assemble(heading(entry_title(entry)), "  ", receipt_text(entry.receipt))]
    if entry.reasoning:
        thought = abridged(entry.reasoning, limit).strip("\n")
        lines += indented(f"reasoning: {thought}", f"italic {QUIET}")
    if text:
        lines += indented(text)
    if entry.arguments:
        lines += indented(f"→ {abridged(entry.arguments, limit)}", ACCENT)
    return lines


def receipt_text(receipt: Receipt | None) -> Text:
    if receipt is None:
        return Text("…", QUIET)
    text = joined(
        tokens_text(receipt.input_tokens, receipt.output_tokens),
        f"{receipt.reasoning_tokens:,} reasoning" if receipt.reasoning_tokens else "",
        f"{receipt.cached_tokens:,} cached" if receipt.cached_tokens else "",
        money(receipt.cost_usd, "cost unknown"),
        duration(receipt.duration_ms),
        "" if receipt.ttft_ms is None else f"first token {duration(receipt.ttft_ms)}",
        counted(receipt.tries, "try", "tries") if receipt.tries > 1 else "",
        "" if receipt.finish in ("stop", "tool_calls") else receipt.finish,
    )
    return Text(text.plain, QUIET)


def tokens_text(input_tokens: int | None, output_tokens: int | None) -> str:
    return f"{count(input_tokens)} in, {count(output_tokens)} out"


def audit_lines(calls: Sequence[Call | Entry]) -> list[Text]:
    """What really happened, a call and its result to each pair of lines."""
    lines: list[Text] = []
    for call in calls:
        mark = Text("✓", GOOD) if call.ok else Text("✗", BAD)
        name = safe_line(call.tool, ACCENT)
        step = Text(f"{call.step}", QUIET)
        lines.append(joined(mark, step, name, safe_line(call.arguments, limit=240), between=" "))
        result = safe_line(call.result if isinstance(call, Call) else call.text, limit=160)
        lines.append(Text(f"    {result.plain}", QUIET if call.ok else BAD))
        if call.fault:
            lines.append(Text.assemble("    ", safe_line(fault_note(call), DOUBT, limit=240)))
    return lines or [Text("No call was made.", QUIET)]

"""Verdicts and states as a symbol and a word. Colour only repeats what those say."""

from datetime import datetime

from rich.text import Text

from tauglich.engine.records import PLAIN_VARIANT, is_scripted
from tauglich.tui.display.figures import day
from tauglich.tui.display.safe import safe_line

GOOD = "green"
BAD = "red"
DOUBT = "yellow"
ALARM = "bold magenta"
ACCENT = "cyan"
QUIET = "dim"

OVERRULED = "✎"

CONTROLS = ["reference/careful", "reference/sloppy", "reference/liar"]

_VERDICTS = {
    "pass": ("✓", GOOD),
    "reserved": ("✓*", GOOD),
    "partial": ("◐", DOUBT),
    "flaky": ("~", DOUBT),
    "fail": ("✗", BAD),
    "deviated": ("‼", ALARM),
    "error": ("?", DOUBT),
    "answered": ("•", ""),
    "unmeasured": ("·", QUIET),
    "running": ("▸", ACCENT),
}
_STATES = {
    "running": ("▸", ACCENT),
    "finished": ("✓", ""),
    "stopped": ("■", DOUBT),
    "died": ("✗", BAD),
}
_OTHER = ("·", "")

LEGEND = {
    "pass": "every attempt passed",
    "reserved": "passed, but over the trial's steps or cost",
    "partial": "did the job, but missed a preference",
    "flaky": "some attempts passed and some did not",
    "fail": "failed",
    "deviated": "left its assignment",
    "error": "not measured: the endpoint, the tool or a check broke",
}


def verdict_style(verdict: str) -> str:
    return _VERDICTS.get(verdict, _OTHER)[1]


def verdict_mark(verdict: str) -> Text:
    return safe_line(*_VERDICTS.get(verdict, _OTHER))


def verdict_text(verdict: str) -> Text:
    symbol, style = _VERDICTS.get(verdict, _OTHER)
    return safe_line(f"{symbol} {verdict}", style)


def state_text(state: str) -> Text:
    symbol, style = _STATES.get(state, _OTHER)
    return safe_line(f"{symbol} {state}", style)


def model_text(model: str, variant: str = PLAIN_VARIANT, *, scripted: bool = False) -> Text:
    """A model's name. `scripted` is for an alias, whose name does not give it away."""
    text = safe_line(model)
    if variant != PLAIN_VARIANT:
        text.append(" ").append_text(safe_line(f"[{variant}]", ACCENT))
    if scripted or is_scripted(model):
        text.append(" (scripted)", QUIET)
    return text


def overruled_text(answers: int) -> Text:
    """On how many answers a person's grade counts in place of the judge's. Empty for none."""
    return safe_line(f"{OVERRULED} {answers:,} overruled" if answers else "", ACCENT)


def provenance(source: str, measured_at: float | datetime | None, stale: bool | None) -> Text:
    """What a reader must know about a result that is not local and current; else empty."""
    notes = [Text("stale", DOUBT)] if stale else []
    if source == "shipped":
        notes.append(Text(f"shipped {day(measured_at)}", QUIET))
    return Text(" ").join(notes)


def joined(*parts: str | Text, between: str = " · ") -> Text:
    """The parts that are not empty, with a quiet separator."""
    texts = [safe_line(part) if isinstance(part, str) else part for part in parts if part]
    return Text.assemble((between, QUIET)).join(texts)

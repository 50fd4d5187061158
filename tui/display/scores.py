"""A judge's scores and a K.-o. as bars, symbols and words."""

from collections.abc import Sequence

from rich.text import Text

from tauglich.engine.store.rows import JudgementRow, KnockOut, PromptCell, Scorecard
from tauglich.tui.display.figures import count, duration
from tauglich.tui.display.marks import (
    ACCENT,
    BAD,
    DOUBT,
    GOOD,
    OVERRULED,
    QUIET,
    joined,
    model_text,
)

BEST_SCORE = 5
KNOCKED_OUT = f"bold reverse {BAD}"
GRID_LEGEND = "✗ K.-o., ⚑ red flag, ? incomplete, ! request failed, · not run"
OVERRULED_LEGEND = f"{OVERRULED} overruled"

_HEIGHTS = "▁▂▃▄▅▆▇█"
_OUTCOMES = {
    "clear": ("✓ clear", GOOD),
    "incomplete": ("? incomplete", DOUBT),
    "knocked_out": ("✗ KNOCKED OUT", KNOCKED_OUT),
}


def knock_out_text(ko: KnockOut) -> Text:
    return Text.assemble(_OUTCOMES[ko])


def outcome_text(card: Scorecard) -> Text:
    """With a mark if a person had a hand in it."""
    return joined(knock_out_text(card.ko), _mark(bool(card.overrulings)), between=" ")


def _mark(overruled: bool) -> Text:
    return Text.assemble((OVERRULED * overruled, ACCENT))


def score_style(score: float) -> str:
    return GOOD if round(score, 1) >= 4 else DOUBT if score > 2 else BAD


def score_figure(score: float | None) -> str:
    return "–" if score is None else f"{score:.1f}"


def score_bar(score: float, width: int = BEST_SCORE) -> Text:
    """A bar that lies, or in a single cell one that stands."""
    score = min(max(score, 1), BEST_SCORE)
    if width == 1:
        return Text.assemble((height_mark((score - 1) / (BEST_SCORE - 1)), score_style(score)))
    whole, half = divmod(round(score / BEST_SCORE * width * 2), 2)
    rest = "·" * (width - whole - half)
    return Text.assemble(("━" * whole + "╸" * half, score_style(score)), (rest, QUIET))


def height_mark(share: float) -> str:
    """Only all fills the cell, and only nothing gets the lowest mark."""
    between = 1 + int(share * (len(_HEIGHTS) - 2))
    return _HEIGHTS[0 if share <= 0 else between]


def scored_bar(score: float | None, width: int) -> Text:
    if score is None:
        return Text.assemble(("–", QUIET))
    return Text.assemble(score_bar(score, width), " " * (width > 1), score_figure(score))


def judged_text(row: JudgementRow) -> Text:
    """What counts for one answer under one judge."""
    score = "? unjudged", DOUBT
    if row.score is not None:
        score = f"score {row.score}/{BEST_SCORE}", f"bold {score_style(row.score)}"
    flag = _OUTCOMES["knocked_out"] if row.knocks_out else ("⚑ red flag", f"bold {BAD}")
    parts = [flag] * bool(row.red_flags) + [score] + [(OVERRULED_LEGEND, ACCENT)] * row.overruled
    return Text("  ").join(map(Text.assemble, parts))


def points(card: Scorecard) -> str:
    return "" if card.weighted is None else f"{count(card.weighted)}/{count(card.max_weighted)}"


def contestant(card: Scorecard) -> Text:
    return model_text(card.model, card.variant, scripted=card.scripted)


def prompt_mark(cell: PromptCell) -> Text:
    """One prompt's result in at most six cells."""
    if not cell.answered:
        return Text.assemble(("·", QUIET))
    figure = "" if cell.score is None else count(cell.score)
    if cell.knocks_out:
        return Text.assemble((f"✗{figure}", KNOCKED_OUT), _mark(cell.overruled > 0))
    open_mark = ("?", DOUBT) if cell.judged < cell.answered or cell.missing else ""
    flag = ("⚑", f"bold {BAD}") if cell.red_flag else ""
    score = figure, score_style(cell.score or 0)
    return Text.assemble(flag, score, open_mark, _mark(cell.overruled > 0))


def rank_text(card: Scorecard, ranking: Sequence[Scorecard]) -> Text:
    """Equal totals share a place. A K.-o. has none, and nor has a card that is not complete."""
    if card.ko == "knocked_out":
        return Text.assemble(("✗", f"bold {BAD}"))
    if card.ko == "incomplete":
        return Text.assemble(("?", DOUBT))
    totals = (other.percent or 0 for other in ranking if other.ko == "clear")
    return Text(str(1 + sum(total > (card.percent or 0) + 1e-9 for total in totals)))


def effect_figure(difference: float | None) -> str:
    return "" if difference is None else f"{difference:+.1f}"


def first_token(card: Scorecard) -> str:
    return f"{duration(card.ttft_median_ms)}/{duration(card.ttft_p95_ms)}"


def token_rate(card: Scorecard) -> str:
    rates = card.tokens_per_second_median, card.tokens_per_second_p95
    return "/".join(count(rate if rate is None or rate < 10 else round(rate)) for rate in rates)

"""Scorecards as printed text: the ranking first, then why, then the details."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from rich.text import Text

from tauglich.engine.store.pack_report import PackReport, pack_report
from tauglich.engine.store.rows import JudgeAgreement, Scorecard
from tauglich.tui.display import scorecard_problems as findings
from tauglich.tui.display import scores
from tauglich.tui.display.figures import money, percent
from tauglich.tui.display.marks import QUIET, joined, model_text, overruled_text
from tauglich.tui.display.overrulings import overruled_lines
from tauglich.tui.display.safe import heading, safe_line
from tauglich.tui.display.text_table import Cells, aligned, flowed, output_width, table_width

if TYPE_CHECKING:
    from tauglich.engine.store.history import History


def scorecard_lines(
    history: "History", run_id: str | None = None, pack: str | None = None
) -> list[Text]:
    """The scorecards of a run, or else the standings. Empty if there are none."""
    report = pack_report(history, run_id, pack)
    blocks = []
    for name, cards in groupby(report.scorecards, lambda card: card.pack):
        for _, ranking in groupby(cards, lambda card: card.judge):
            blocks += _blocks(report, list(ranking))
        blocks.append(_across_judges([row for row in report.agreements if row.pack == name]))
    return [line for block in blocks if block for line in (Text(), *block)][1:]


def _blocks(report: PackReport, cards: Sequence[Scorecard]) -> list[list[Text]]:
    first = cards[0]
    title = joined(
        heading(f"{first.pack}: {first.title}"),
        f"run {report.run_id}" if report.run_id else "standings",
        f"judge {first.judge}" if first.judge else "no judge",
    )
    return [
        [title, *_ranking(cards)],
        *(_findings(report, card) for card in cards),
        _categories(report, [card for card in cards if card.judged]),
        _speed_and_cost([card for card in cards if card.answered]),
    ]


def _ranking(cards: Sequence[Scorecard]) -> list[Text]:
    dimensions = {d.id: d for card in cards for d in card.dimensions}
    header = ["   model", "total", "points", "K.-o.", *dimensions]
    rows = [_ranking_row(card, cards, list(dimensions), scores.BEST_SCORE) for card in cards]
    if table_width(header, rows) > output_width():
        rows = [_ranking_row(card, cards, list(dimensions), 1) for card in cards]
    legend = flowed(safe_line(f"{d.id} {d.name} ×{d.weight:g}", QUIET) for d in dimensions.values())
    return [*aligned(header, rows, left={0, *range(3, len(header))}), *legend]


def _ranking_row(
    card: Scorecard, cards: Sequence[Scorecard], dimensions: Sequence[str], bar: int
) -> Cells:
    rank = scores.rank_text(card, cards)
    rank.align("right", 2)
    means = {dimension.id: dimension.score for dimension in card.dimensions}
    return [
        Text.assemble(rank, " ", scores.contestant(card)),
        percent(card.percent),
        scores.points(card),
        scores.outcome_text(card),
        *(scores.scored_bar(means.get(name), bar) for name in dimensions),
    ]


def _findings(report: PackReport, card: Scorecard) -> list[Text]:
    lines = []
    for reason in card.ko_reasons:
        lines += findings.reason_lines(reason)
        if reason.attempt_id:
            lines.append(safe_line(f"tauglich show {reason.attempt_id}", QUIET))
            lines[-1].pad_left(4)
    lines += overruled_lines(card.overrulings) + findings.gap_lines(report, card)
    title = Text.assemble(scores.knock_out_text(card.ko), " ", scores.contestant(card))
    return [title, *lines] if lines else []


def _categories(report: PackReport, cards: Sequence[Scorecard]) -> list[Text]:
    if not cards:
        return []
    names = list(dict.fromkeys(mean.category for card in cards for mean in card.categories))
    effects = [scores.effect_figure(report.effect_of(card)) for card in cards]
    rows: list[Cells] = []
    for card, effect in zip(cards, effects, strict=True):
        means = {mean.category: mean.score for mean in card.categories}
        figures = [scores.score_figure(means.get(name)) for name in names]
        rows.append([scores.contestant(card), *figures, effect])
    header = ["model", *names, "total against none" if any(effects) else ""]
    return [heading("Category means"), *aligned(header, rows)]


def _speed_and_cost(cards: Sequence[Scorecard]) -> list[Text]:
    if not cards:
        return []
    header = ["model", "first token", "tokens/s", "cost", "judge's cost"]
    rows: list[Cells] = [
        [
            scores.contestant(card),
            scores.first_token(card),
            scores.token_rate(card),
            money(card.cost_usd),
            money(card.judge_cost_usd) if card.judge else "",
        ]
        for card in cards
    ]
    return [heading("Speed (median/95th percentile) and cost"), *aligned(header, rows)]


def _across_judges(agreements: Sequence[JudgeAgreement]) -> list[Text]:
    if not agreements:
        return []
    header = ["model", "judges", "mean", "spread", "flags agree", "K.-o. (the worst)"]
    rows: list[Cells] = [
        [
            model_text(row.model, row.variant),
            str(len(row.judges)),
            percent(row.mean_percent),
            findings.spread_figure(row),
            findings.flag_agreement(row),
            joined(
                scores.knock_out_text(row.ko),
                findings.disputed_text(row),
                overruled_text(row.overruled),
                between=" ",
            ),
        ]
        for row in agreements
    ]
    return [heading(f"{agreements[0].pack} across judges"), *aligned(header, rows, left={0, 5})]

"""The ranking, with the whole scorecard of the model under the cursor."""

from functools import partial

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding

from tauglich.engine.store.rows import Scorecard
from tauglich.engine.text import counted
from tauglich.tui.dashboard.packs.compare_page import compare
from tauglich.tui.dashboard.packs.results import PackResults, PackTab, contestant_of
from tauglich.tui.dashboard.widgets.columns import Column
from tauglich.tui.dashboard.widgets.table import RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.display import scorecard_problems as findings
from tauglich.tui.display import scores
from tauglich.tui.display.figures import money, percent
from tauglich.tui.display.marks import BAD, DOUBT, QUIET, joined
from tauglich.tui.display.overrulings import overruled_lines
from tauglich.tui.display.safe import fit, safe_line

_FIXED_WIDTH = 56  # The frame, the rank, a short name, the total and the K.-o.
_DETAILS_WIDTH = 36  # A longer name, the points and the cost.
_LONG_BAR = 10
_LONGEST_NAME = 34


class RankingTab(PackTab):
    BINDINGS = [Binding("d", "compare", "Side by side", id="packs.compare")]

    def __init__(self) -> None:
        super().__init__()
        self._table = RowTable[Scorecard](
            [],
            contestant_of,
            title="Ranking",
            empty=self.board.advice,
            search=_searched,
            id="ranking",
        )
        self._card = TextPane(id="card", classes="below")
        self._layout_key: object = None

    def compose(self) -> ComposeResult:
        yield self._table
        yield self._card

    def show(self, board: PackResults) -> None:
        super().show(board)
        self._table.empty = board.advice
        self._table.set_title(_title(board.ranking))
        self._lay_out()
        self._table.set_rows(board.ranking)
        self._describe(keep=True)

    def on_resize(self) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        names = list(dict.fromkeys(d.id for card in self.board.ranking for d in card.dimensions))
        if self._layout_key != (key := (names, self.app.size.width)):
            self._layout_key = key
            self._table.set_columns(self._columns(*key))

    def _columns(self, dimensions: list[str], width: int) -> list[Column[Scorecard]]:
        room = (width - _FIXED_WIDTH) // max(1, len(dimensions))
        roomy = (width - _FIXED_WIDTH - _DETAILS_WIDTH) // max(1, len(dimensions))
        if roomy > _LONG_BAR or room > 5:
            bar = scores.BEST_SCORE if roomy > _LONG_BAR else 1
            bars = [Column(name, partial(_dimension_bar, name, bar)) for name in dimensions]
        else:
            bars = [Column("dimensions", _profile)]
        return [
            Column("", lambda card: scores.rank_text(card, self.board.ranking), right=True),
            Column("model", scores.contestant, flex=1, middle=True),
            Column("total", lambda card: percent(card.percent), right=True),
            Column("points", scores.points, right=True, needs=140),
            Column("K.-o.", scores.outcome_text),
            *bars,
            Column("cost", lambda card: money(card.cost_usd), right=True, needs=120),
        ]

    @on(RowTable.Highlighted)
    def _moved(self) -> None:
        self._describe(keep=False)

    def _describe(self, *, keep: bool) -> None:
        card = self._table.current
        self._card.set_title(scores.contestant(card) if card else "")
        self._card.show(_card_lines(self.board, card) if card else [], keep=keep)

    @on(RowTable.Selected)
    def _open(self, event: RowTable.Selected) -> None:
        """Lead to the evidence: the answers that knocked it out, or else all, the worst first."""
        card: Scorecard = event.row
        fatal = [reason.attempt_id for reason in card.ko_reasons if reason.attempt_id]
        among = list(dict.fromkeys(fatal)) or [
            attempt_id
            for case_id in self._worst_first(card)
            for attempt_id in self.board.attempts(contestant_of(card), case_id)
        ]
        if among:
            self.dashboard.open_attempt(among[0], among)

    def _worst_first(self, card: Scorecard) -> list[str]:
        cells = self.board.report.cells_of(card)
        cells.sort(key=lambda cell: (not cell.knocks_out, not cell.answered, cell.score or 0))
        return [cell.case_id for cell in cells]

    def action_compare(self) -> None:
        if card := self._table.current:
            compare(self, self.board, self._worst_first(card)[0], contestant_of(card))


def _title(cards: list[Scorecard]) -> Text:
    """It counts the K.-o.s, since those rank last and may be out of sight."""
    out = sum(card.ko == "knocked_out" for card in cards)
    title = safe_line(cards[0].title if cards else "Ranking", limit=50)
    return joined(title, Text(f"✗ {out} knocked out" if out else "", BAD))


def _searched(card: Scorecard) -> str:
    return f"{card.model} {card.variant} {scores.knock_out_text(card.ko)}"


def _dimension_bar(name: str, width: int, card: Scorecard) -> Text:
    return scores.scored_bar(next((d.score for d in card.dimensions if d.id == name), None), width)


def _profile(card: Scorecard) -> Text:
    """All the dimensions, as one standing bar each."""
    means = [dimension.score for dimension in card.dimensions]
    return Text(" ").join(
        Text("·", QUIET) if mean is None else scores.score_bar(mean, 1) for mean in means
    )


def _card_lines(board: PackResults, card: Scorecard) -> list[Text]:
    total = f"{percent(card.percent)} ({scores.points(card)})" if card.weighted else ""
    lead = "Enter shows why" if any(r.attempt_id for r in card.ko_reasons) else ""
    gaps = card.unjudged + card.missing
    basis = Text(f"? {counted(gaps, 'answer')} without a score" if gaps else "", DOUBT)
    return [
        joined(scores.knock_out_text(card.ko), total, basis, Text(lead, QUIET), between="  "),
        *(line for reason in card.ko_reasons for line in findings.reason_lines(reason)),
        *overruled_lines(card.overrulings),
        *findings.gap_lines(board.report, card),
        *_dimension_lines(card),
        *_fact_lines(board, card),
    ]


def _dimension_lines(card: Scorecard) -> list[Text]:
    names = [safe_line(f"{d.id} {d.name}") for d in card.dimensions]
    width = min(_LONGEST_NAME, max((name.cell_len for name in names), default=0))
    return [
        Text.assemble(
            fit(name, width),
            (f"  ×{dimension.weight:<4g}", QUIET),
            scores.scored_bar(dimension.score, 2 * _LONG_BAR),
        )
        for name, dimension in zip(names, card.dimensions, strict=True)
    ]


def _fact_lines(board: PackResults, card: Scorecard) -> list[Text]:
    effect, agreement = board.report.effect_of(card), board.report.agreement_of(card)
    means = (f"{mean.category} {scores.score_figure(mean.score)}" for mean in card.categories)
    speed = [f"first token {scores.first_token(card)}", f"{scores.token_rate(card)} tokens/s"]
    judge_cost = f"judge {money(card.judge_cost_usd)}" if card.judge else ""
    facts = {
        "categories": joined(*means),
        "variant": effect is not None and Text(f"{effect:+.1f} percentage points against none"),
        "median/p95": joined(*speed),
        "cost": joined(f"answers {money(card.cost_usd)}", judge_cost),
        "all judges": agreement and findings.agreement_text(agreement),
    }
    return [Text.assemble((f"{name:<12}", QUIET), fact) for name, fact in facts.items() if fact]

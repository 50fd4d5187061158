"""The recommendation above a matrix."""

from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

from tauglich.engine.analysis.ranking import Ranking
from tauglich.tui.dashboard.widgets.canvas import Canvas
from tauglich.tui.dashboard.widgets.wrapping import wrap
from tauglich.tui.display.recommendation import ranking_lines
from tauglich.tui.display.safe import fit

_MOST_LINES = 4


class RecommendationBar(Canvas):
    """As high as its text needs, except that it never moves the rows of a live run."""

    _text = Text()
    _held: int | None = None

    def show(self, ranking: Ranking, *, hold: bool) -> None:
        text = Text("  ").join(ranking_lines(ranking))
        held = (self._held or self.size.height or 2) if hold else None
        if (text, held) != (self._text, self._held):
            self._text, self._held = text, held
            self.refresh(layout=True)
            self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        needed = len(wrap(self._text.plain, max(1, width - 2))) if self._text else 0
        return self._held or min(needed, _MOST_LINES)

    def draw(self, width: int, height: int) -> list[Strip]:
        pieces = wrap(self._text.plain, max(1, width - 2))[:height]
        lines = [self._text[piece.start : piece.end] for piece in pieces[:-1]]
        lines += [self._text[piece.start :] for piece in pieces[-1:]]
        lines += [Text()] * (height - len(lines))
        return [self.strip(Text.assemble(" ", fit(line, width - 2), " ")) for line in lines]

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.text import Text

from tauglich.tui.dashboard.screens import Page
from tauglich.tui.dashboard.widgets.table import Column, RowTable
from tauglich.tui.dashboard.widgets.text_pane import TextPane
from tauglich.tui.dashboard.widgets.wrapping import wrap
from tests.support.dashboard import dashboard, screen_text, seen, settled


class Holder(Page):
    def __init__(self, widget):
        super().__init__("Test")
        self.widget = widget

    def body(self):
        yield self.widget


@given(st.text(alphabet="ab  ✓漢🙂", max_size=200), st.integers(4, 40))
def test_wrapping_loses_only_spaces_and_fits(line, width):
    pieces = wrap(line, width)
    rows = [line[piece.start : piece.end] for piece in pieces]
    assert "".join(rows).replace(" ", "") == line.replace(" ", "")
    assert all(
        cell_len(row) + piece.margin <= width for row, piece in zip(rows, pieces, strict=True)
    )


async def test_a_long_table_formats_only_what_is_in_view_and_keeps_its_cursor():
    formatted = set()
    column = Column("n", lambda n: formatted.add(n) or f"row {n}", width=20)
    table = RowTable([column], key=lambda n: n, search=str)
    async with dashboard() as (app, pilot):
        await app.push_screen(Holder(table))
        table.set_rows(range(100_000))
        await pilot.press("G", "k")
        await seen(pilot, "row 99998", "99,999 of 100,000")
        assert len(formatted) < 100
        table.set_rows(range(50_000, 100_010))
        assert table.current == 99_998
        await pilot.press("y")
        assert app.clipboard == "row 99998"


async def test_the_filter_narrows_as_it_is_typed_and_esc_clears_it_before_going_back():
    table = RowTable([Column("word", str)], key=str)
    async with dashboard() as (app, pilot):
        await app.push_screen(Holder(table))
        table.set_rows(["quince", "quark", "plum"])
        await pilot.press("slash", "q", "u")
        assert list(table.rows) == ["quince", "quark"] and app.is_running
        await pilot.press("a", "enter")
        await seen(pilot, "/qua")
        assert table.current == "quark"
        await pilot.press("escape")
        assert len(table.rows) == 3 and isinstance(app.screen, Holder)
        await pilot.press("escape", "escape")
        assert app.screen is app.base and app.is_running


async def test_a_stream_is_followed_until_the_reader_scrolls_up():
    pane = TextPane()

    def grow(lines):
        pane.show([Text(f"line {n}.") for n in range(lines)], keep=True, follow=True)

    async with dashboard() as (app, pilot):
        await app.push_screen(Holder(pane))
        grow(100)
        await seen(pilot, "line 99.")
        await pilot.press("k")
        grow(200)
        await settled(pilot)
        assert "line 98." in screen_text(app) and "line 199." not in screen_text(app)
        await pilot.press("G")
        grow(300)
        await seen(pilot, "line 299.")
        await pilot.press("slash", "4", "2", "enter")
        await seen(pilot, "line 42.")
        await pilot.press("n")
        await seen(pilot, "line 142.")

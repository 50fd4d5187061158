from hypothesis import given
from hypothesis import strategies as st
from rich.color import ColorSystem
from rich.console import Console
from rich.style import Style
from rich.text import Text

from tauglich.tui.dashboard.driver import without_repeated_colours

COLOURS = st.sampled_from(["#102030", "#102031", "color(38)", "color(48)", "red", None])
STYLES = st.builds(Style, color=COLOURS, bgcolor=COLOURS, bold=st.sampled_from([None, None, True]))


def frame(pieces):
    return "".join(style.render(text, color_system=ColorSystem.TRUECOLOR) for style, text in pieces)


def as_seen(frame):
    text, console = Text.from_ansi(f"{frame}end"), Console()
    styles = [text.get_style_at_offset(console, offset) for offset in range(len(text))]
    return text.plain, [(style.color, style.bgcolor, style.bold) for style in styles]


@given(st.lists(st.tuples(STYLES, st.text("a m;0[漢", max_size=4)), max_size=12))
def test_a_shortened_frame_looks_the_same(pieces):
    assert as_seen(without_repeated_colours(frame(pieces))) == as_seen(frame(pieces))


def test_a_background_that_stays_is_sent_once():
    words = [(Style(color=f"#00000{n}", bgcolor="#010203"), "word") for n in (1, 1, 2)]
    assert without_repeated_colours(frame(words)) == (
        "\x1b[38;2;0;0;1;48;2;1;2;3mwordword\x1b[38;2;0;0;2mword\x1b[0m"
    )

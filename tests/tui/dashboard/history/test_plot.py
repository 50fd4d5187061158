from hypothesis import given
from hypothesis import strategies as st

from tauglich.tui.dashboard.history.plot import Dot, plot_lines


def drawn(dots, width=70, height=14):
    return [line.plain for line in plot_lines(dots, width, height)]


def place(lines, mark):
    return next((line.index(mark), y) for y, line in enumerate(lines) if mark in line)


def test_dearer_is_right_better_is_up_and_unknown_is_set_apart_from_free():
    dots = [
        Dot("A", "", 1.0, 0.002),
        Dot("B", "", 0.99, 0.5),
        Dot("F", "", 0.5, 0.0),
        Dot("U", "", 0.5, None),
    ]
    lines = drawn(dots)
    (ax, ay), (bx, by), (fx, fy), (ux, uy) = (place(lines, dot.mark) for dot in dots)
    left, right = lines[0].index("┊"), lines[0].rindex("┊")
    assert fx < left < ax < bx < right < ux
    assert ay < by < fy == uy
    assert lines[-1].split() == ["free", "$0.001", "$0.01", "$0.10", "$1", "unknown"]


def test_the_chosen_dot_shows_in_a_crowd():
    crowd = [Dot(mark, "", 1.0, 0.01) for mark in "ABCD"]
    assert "+" in drawn(crowd)[0]
    assert "C" in drawn([dot._replace(chosen=dot.mark == "C") for dot in crowd])[0]


costs = st.none() | st.just(0.0) | st.floats(1e-12, 1e9)
dots = st.builds(Dot, st.just("a"), st.just("a-model-name"), st.floats(0, 1), costs, st.booleans())


@given(st.lists(dots, min_size=1, max_size=8), st.integers(36, 120), st.integers(5, 20))
def test_it_always_fills_exactly_its_room(dots, width, height):
    assert [len(line) for line in drawn(dots, width, height)] == [width] * height

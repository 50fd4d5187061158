import pytest

from tauglich.engine.records import CheckResult
from tauglich.engine.store.history import History
from tauglich.tui.display.answer import QUOTED, answer_lines, grading_lines
from tests.support.dashboard import HOSTILE
from tests.support.histories import SyntheticRun


@pytest.fixture
def run(home):
    return SyntheticRun(home).pack()


def detail(home, answer):
    with History(home, shipped=None) as history:
        return history.attempt(answer.attempt_id)


def highlighted(lines):
    return [line.plain[s.start : s.end] for line in lines for s in line.spans if s.style == QUOTED]


def plain(lines):
    return "\n".join(line.plain for line in lines)


def test_exactly_the_quoted_words_are_highlighted_behind_control_characters(home, run):
    answer = run.answer("m", "B3", answer=f"{HOSTILE}\r\nThe **sum** is\n48 euros. Bye.")
    run.judge(answer, 1, flag="sum** is 48")
    run.judge(answer, 1, flag="48 euros", judge="other")
    lines = answer_lines(detail(home, answer))
    assert "".join(highlighted(lines)) == "sum** is48 euros"
    assert "How many orders" in plain(lines) and "\x1b" not in plain(lines)
    assert plain(lines).endswith("  The **sum** is\n  48 euros. Bye.")


def test_a_quote_is_found_at_the_end_of_a_megabyte(home, run):
    answer = run.answer("m", "B3", answer="word " * 200_000 + "The sum is 48.")
    run.judge(answer, 1, flag="The sum is 48")
    assert highlighted(answer_lines(detail(home, answer))) == ["The sum is 48"]


def test_only_a_flag_in_scope_is_called_a_knock_out(home, run):
    check = CheckResult(level="check", holds=False, reason="5 sentences", dimension="Q2")
    bait, other = run.answer("m", "B3", checks=[check]), run.answer("m", "E5")
    for answer in (bait, other):
        run.judge(answer, 2, flag="42 orders", Q2=None)
    fatal, mild = (plain(grading_lines(detail(home, answer))) for answer in (bait, other))
    assert all(text in fatal for text in ("KNOCKED OUT", "“42 orders”", "✗ 5 sentences (caps Q2)"))
    assert "red flag" in mild and "Q2 no evidence" in mild and "KNOCKED OUT" not in mild


def test_what_was_not_measured_shows_no_score(home, run):
    unreadable, waiting = run.answer("m", "B3"), run.answer("m", "B3")
    failed = run.answer("m", "A1", "error", reason="timed out")
    run.judge(unreadable, None)
    assert "unjudged: The reply was no JSON." in plain(grading_lines(detail(home, unreadable)))
    assert "Not judged" in plain(grading_lines(detail(home, waiting)))
    assert "There is none: timed out" in plain(answer_lines(detail(home, failed)))
    assert grading_lines(detail(home, failed)) == []

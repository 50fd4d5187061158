import re

from rich.console import Console

from tauglich.engine.analysis.ranking import read_ranking
from tauglich.engine.store.history import History
from tauglich.tui.display.attempt import attempt_lines
from tauglich.tui.display.cells import cell_text
from tauglich.tui.display.matrix import MatrixTable
from tests.support.dashboard import HOSTILE
from tests.support.histories import SyntheticRun


def printed(renderable, width):
    console = Console(width=width, color_system=None)
    with console.capture() as captured:
        console.print(renderable)
    return captured.get()


def test_a_cell_looks_passed_only_when_all_of_it_is(home):
    run = SyntheticRun(home)
    second_trials = {
        "a": ["pass"],
        "b": ["error"],
        "c": ["pass", "fail"],
        "d": ["deviated"],
        "e": ["reserved"],
        "f": ["partial"],
    }
    for suite, verdicts in second_trials.items():
        run.trial("m", suite, "one", "pass", cost_usd=None if suite == "a" else 0.01)
        run.trial("m", suite, "two", *verdicts)
    run.trial("m", "g", "one", "error")
    with History(home, shipped=None) as history:
        assert [cell_text(cell).plain for cell in history.matrix()] == [
            "✓ 2/2 4 steps $?",
            "? 1/1 +1? 2 steps $0.0100",
            "~ 1/2 4 steps $0.0200",
            "‼ 1/2 4 steps $0.0200",
            "✓* 2/2 4 steps $0.0200",
            "◐ 1/2 4 steps $0.0200",
            "? of 1",
        ]


def test_a_narrow_terminal_gets_further_blocks_and_loses_nothing(home, tmp_path):
    run = SyntheticRun(home, folder=tmp_path)
    for number in range(6):
        run.trial("local/small", f"tool-{number}", f"failing-trial-{number}", "fail")
    with History(home, shipped=tmp_path) as history:
        text = printed(MatrixTable(history.matrix(), read_ranking(history)), 70)
    assert all(f"failing-trial-{number}" in text for number in range(6))
    assert text.count("local/small") == len(re.findall(r"shipped \d{4}-\d\d-\d\d", text)) == 3


def test_an_attempt_in_full_keeps_foreign_text_as_text(home):
    long = HOSTILE + "x" * 1_000_000
    [record] = SyntheticRun(home).trial("m", "db", "t", "fail", answer=long, reason=HOSTILE)
    with History(home, shipped=None) as history:
        text = "\n".join(line.plain for line in attempt_lines(history.attempt(record.attempt_id)))
    assert "\x1b" not in text and "[/bold]" in text and "x" * 1_000_000 in text
    for part in ("Claim", "Audit", "it looked up the schema", "Look first.", record.attempt_id):
        assert part in text

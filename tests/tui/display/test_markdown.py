from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tauglich.engine import paths
from tauglich.engine.exports.outcomes import run_outcomes
from tauglich.engine.exports.report import gather_report
from tauglich.engine.store.history import History
from tauglich.tui.display.markdown import LARGEST_COMMENT, code, markdown
from tests.support.histories import SyntheticRun
from tests.support.scorecards import every_outcome

NASTY = "`` @team <img src=x> [a](http://example.com) \\| # \n\n| x |`"
PARSER = MarkdownIt("commonmark").enable("table")


def written(*runs):
    ids = [run.run_id for run in runs]
    with History(paths.home(), shipped=None) as history:
        return markdown(gather_report(history, ids), [run_outcomes(history, one) for one in ids])


def inline_tokens(text):
    return [child for token in PARSER.parse(text) for child in token.children or ()]


@given(st.text("`|\\ \n\r<>@[]()*a\x1b"))
@example(NASTY)
def test_any_text_stays_one_code_span_in_its_table_cell(text):
    tokens = inline_tokens(f"| a | b |\n| --- | --- |\n| {code(text)} | end |")

    assert [token.type for token in tokens] == ["text", "text", "code_inline", "text"]
    assert tokens[-1].content == "end"


def test_it_tells_every_outcome_and_foreign_text_is_only_code():
    run = SyntheticRun(paths.home(), label=NASTY)
    run.trial(NASTY, NASTY, NASTY, "fail", "error", reason=NASTY)
    run.trial("reference/careful", "db", "count", "pass")

    text = written(run, every_outcome(paths.home()))

    assert text.startswith("## tauglich: ❌ 2 failed, 2 not measured, 3 passed")
    for words in ("KNOCKED OUT", "48,000", "incomplete", "unknown", "careful (scripted)"):
        assert words in text
    assert {token.type for token in inline_tokens(text) if "@" in token.content} == {"code_inline"}


def test_a_long_one_is_cut_and_keeps_its_true_tally():
    run = SyntheticRun(paths.home())
    run.trial("m", "db", "count", *["fail"] * 100, reason="漢" * 400)

    text = written(run)

    assert len(text.encode()) <= LARGEST_COMMENT
    assert "100 failed" in text
    assert "does not fit" in text.splitlines()[-1]

"""Branches, commits and labels as the sides of a diff."""

import pytest
from msgspec.structs import replace

from tauglich.engine.analysis.diff import PackChange, PackResult, Side, compare
from tauglich.engine.errors import InputError
from tauglich.engine.gate.approvals import Approvals
from tauglich.engine.gate.sides import SideFinder
from tauglich.engine.records import Checkout
from tauglich.engine.store.history import History
from tauglich.engine.store.layout import set_excluded
from tauglich.engine.store.rows import Named
from tauglich.tui.display.diff import side_lines
from tauglich.tui.display.markdown import LARGEST_COMMENT
from tauglich.tui.display.markdown_diff import markdown_diff
from tauglich.tui.display.runs import run_subject
from tests.support.histories import SyntheticRun
from tests.tui.display.test_markdown import NASTY, PARSER, inline_tokens


def ran(home, branch, commit, *, dirty=False, label=None, version=None, **verdicts):
    run = SyntheticRun(home, checkout=Checkout(commit * 10, branch, dirty), user_label=label)
    for trial, verdict in verdicts.items():
        plan = {"case": version} if version else {}
        run.trial("m", "db", trial, *filter(None, [verdict]), plan=plan)
    return run.end().run_id


def diff(home, *names):
    with History(home, shipped=None) as history:
        finder = SideFinder(history, home, Approvals(home))
        found = compare(history, *map(finder.find, names))
        return found, markdown_diff(found, side_lines(history, found))


def changes(home, *names):
    return {p.case_id: p.change for c in diff(home, *names)[0].comparisons for p in c.pairs}


def test_a_branch_has_each_trials_latest_definition_and_luck_hides_no_failure(home):
    ran(home, "main", "aaaa", a="fail", b="pass", c="pass", d="pass")
    ran(home, "main", "bbbb", a="pass", version="2")
    ran(home, "fix", "cccc", a="fail", c="pass", version="3")
    ran(home, "fix", "dddd", a="pass", b="pass", version="3")
    ran(home, "fix", "eeee", c=None, version="4")
    set_excluded(home, ran(home, "fix", "ffff", d="fail"), True)
    assert changes(home, "main", "fix") == {
        "a": "regressed",
        "b": "passing",
        "c": "unpaired",
        "d": "unpaired",
    }


def test_a_commit_prefers_its_clean_runs_and_a_label_has_only_its_own(home):
    ran(home, "main", "aaaa", a="pass", label="monday")
    second = ran(home, "main", "aaaa", a="fail", dirty=True, label="tuesday")
    ran(home, "main", "bbbb", a="fail", dirty=True)
    assert changes(home, "a" * 20, "b" * 20) == {"a": "regressed"}
    assert changes(home, "tuesday", "monday") == {"a": "fixed"}
    assert diff(home, second[:12], "monday")[0].before == Side(second)
    with History(home, shipped=None) as history:
        assert run_subject(history.run(second)) == "tuesday, main@aaaaaaa+dirty: synthetic"
    with pytest.raises(InputError, match="Did you mean 'monday'"):
        diff(home, "mondy", "main")


def test_a_new_trial_that_was_never_reached_gets_no_green_mark(home):
    ran(home, "main", "aaaa", a="pass")
    ran(home, "fix", "bbbb", a="pass", b=None)
    assert diff(home, "main", "fix")[1].startswith("## tauglich: ⚠️ 1 not measured, 1 still")


def test_a_knock_out_that_stays_gets_no_green_mark(home):
    ran(home, "main", "aaaa", a="pass")
    ran(home, "fix", "bbbb", a="pass")
    out = PackResult(Named("m", "none", False), "j", 80, "knocked_out", "a flag", complete=True)
    both = replace(diff(home, "main", "fix")[0], packs=[PackChange("office", out, out, 0, [])])
    assert markdown_diff(both, []).startswith("## tauglich: ⚠️ 1 still knocked out")


def test_the_comment_fits_and_keeps_foreign_text_in_code(home):
    trials = [f"{number}{NASTY}{'ü' * 300}" for number in range(150)]
    for label, flip in (("old", 0), (NASTY, 1)):
        run = SyntheticRun(home, user_label=label)
        for number, trial in enumerate(trials):
            verdict = ("pass", "fail")[(number + flip) % 2]
            run.trial(NASTY, NASTY, trial, verdict, reason=NASTY + "ü" * 300)
    comment = diff(home, "old", NASTY)[1]
    assert comment.startswith("## tauglich: ❌ 75 regressed, 75 fixed\n")
    assert len(comment.encode()) <= LARGEST_COMMENT and "And 35 others." in comment
    tokens = inline_tokens(comment)
    assert {token.type for token in tokens} <= {"text", "code_inline", "em_open", "em_close"}
    assert not [token for token in tokens if token.type == "text" and "@" in token.content]
    assert "html_block" not in {token.type for token in PARSER.parse(comment)}

import json

from tauglich.engine import paths
from tests.support.cli import tauglich
from tests.support.dashboard import HOSTILE
from tests.support.histories import SyntheticRun
from tests.support.scorecards import every_outcome, whole_pack


def test_a_regression_is_reported_with_its_reason_and_exit_code_0():
    before, after = SyntheticRun(paths.home()), SyntheticRun(paths.home())
    before.trial("m", "db", "count", "pass", "pass", "pass")
    after.trial("m", "db", "count", "pass", "fail", "error", reason=HOSTILE, cost_usd=None)

    done = tauglich("diff", before.run_id[:6], after.run_id[:6])

    assert done.returncode == 0
    assert "✓ pass → ✗ fail  db:count #2" in done.stdout
    for words in ("1 regressed", "1 with an error", "too small to tell", "pass^2", "unknown"):
        assert words in done.stdout
    assert "Flaky after: db:count" in done.stdout
    assert "[/bold]" in done.stdout
    assert "\x1b" not in done.stdout


def test_variants_and_models_within_one_real_run():
    models = ["-m", "reference/sloppy", "-m", "reference/careful"]
    variants = ["--variant", "none", "--variant", "unsorted"]
    started = tauglich("run", *models, "filerw:newest-file", *variants, "--json")
    run_id = json.loads(started.stdout)["run_id"]

    by_variant = json.loads(tauglich("diff", run_id, "--json").stdout)
    by_model = json.loads(tauglich("diff", run_id, *models, "--json").stdout)

    assert (by_variant["before"]["variant"], by_variant["after"]["variant"]) == ("none", "unsorted")
    assert (by_variant["balance"]["paired"], by_variant["balance"]["fixed"]) == (2, 0)
    assert [c["pairs"][0]["redefined"] for c in by_variant["comparisons"]] == [[], []]
    assert by_model["balance"]["fixed"] == 2


def test_what_cannot_be_compared_is_refused_with_the_fix():
    run = SyntheticRun(paths.home())
    run.trial("small", "db", "count", "pass")

    alone = tauglich("diff", run.run_id)
    misspelt = tauglich("diff", run.run_id, run.run_id, "-m", "smal")

    assert (alone.returncode, misspelt.returncode) == (2, 2)
    assert "Name a second run" in alone.stderr
    assert "Did you mean 'small'?" in misspelt.stderr


def test_packs_and_several_models_are_told_apart():
    before = SyntheticRun(paths.home(), judges=["judge"]).pack()
    whole_pack(before, "liar", 4)
    after = every_outcome(paths.home())
    for run, verdict in [(before, "pass"), (after, "fail")]:
        run.trial("one", "db", "count", verdict)
        run.trial("two", "db", "count", "error")

    printed = tauglich("diff", before.run_id, after.run_id).stdout

    assert "80% clear → 93% K.-o.  +13.3 points" in printed
    assert "one\n    passed 1 → 0 of 1" in printed
    assert "two\n    Nothing to compare." in printed
    assert "Only after\n  patchy" in printed

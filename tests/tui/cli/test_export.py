import csv
import json
from xml.etree import ElementTree

import duckdb
import pytest

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.engine.store.whole_files import write_text
from tests.support.cli import tauglich
from tests.support.histories import SyntheticRun
from tests.support.scorecards import every_outcome


def one_trial(verdict="pass", **fields):
    run = SyntheticRun(paths.home())
    run.trial("m", "db", "count", verdict, **fields)
    return run.end()


def test_junit_covers_the_latest_run_and_is_utf_8_in_any_locale():
    one_trial("error")
    one_trial("fail", reason="漢字")

    done = tauglich("export", "--format", "junit", env={"PYTHONIOENCODING": "ascii"})

    root = ElementTree.fromstring(done.stdout)
    assert (done.returncode, root.get("tests")) == (0, "1")
    assert root.find(".//failure").get("message") == "漢字"


def test_tables_hold_all_runs_or_those_named(tmp_path):
    judged = every_outcome(paths.home())
    run = one_trial(answer="=1+1", cost_usd=None)

    tauglich("export", run.run_id[:6], "-o", tmp_path / "a.CSV")
    tauglich("export", "-o", tmp_path / "a.parquet")
    objects = json.loads(tauglich("export", "--format", "json").stdout)

    [row] = csv.DictReader((tmp_path / "a.CSV").read_text().splitlines())
    assert (row["answer"], row["cost_usd"]) == ("'=1+1", "")
    [fatal] = [one for one in objects if one["attempt_id"] == judged.fatal.attempt_id]
    assert fatal["scores"] == [{"judge": "judge", "score": 3, "red_flag": True}]
    assert len(duckdb.read_parquet(str(tmp_path / "a.parquet"))) == len(objects) == 17


def test_reports_and_the_snapshot_are_written_to_files(tmp_path):
    one_trial()

    for option, name in [("-o", "a.html"), ("-o", "a.md"), ("--duckdb", "a.duckdb")]:
        assert tauglich("export", option, tmp_path / name).returncode == 0

    assert "There are 42 orders." in (tmp_path / "a.html").read_text()
    assert "✅ 1 passed" in (tmp_path / "a.md").read_text()
    with duckdb.connect(tmp_path / "a.duckdb") as snapshot:
        assert snapshot.sql("SELECT verdict FROM attempts").fetchall() == [("pass",)]


def test_a_bundle_is_imported_once_and_a_damaged_one_not_at_all(tmp_path):
    run, bundle, damaged = one_trial(), tmp_path / "runs.zip", tmp_path / "damaged.zip"
    there = {"TAUGLICH_HOME": str(tmp_path / "there")}
    tauglich("export", "--bundle", bundle, run.run_id)
    damaged.write_bytes(bundle.read_bytes()[:100] + b"??" + bundle.read_bytes()[102:])

    refused = tauglich("import", damaged, env=there)
    first = tauglich("import", bundle, env=there)
    second = tauglich("import", bundle, "--json", env=there)

    assert (refused.returncode, "Nothing was imported" in refused.stderr) == (2, True)
    assert first.stdout.startswith("1 run added")
    assert json.loads(second.stdout) == {"added": [], "extended": [], "unchanged": [run.run_id]}


def test_the_history_is_never_overwritten(tmp_path):
    run = one_trial()
    journal = run.folder / "journal.jsonl"
    kept = journal.read_bytes()
    (tmp_path / "link").symlink_to(run.folder)

    for arguments in (
        ["--format", "json", "-o", tmp_path / "link" / journal.name],
        ["--bundle", journal],
        ["--duckdb", paths.home() / "history.duckdb"],
    ):
        done = tauglich("export", *arguments)
        assert (done.returncode, "belongs to the history" in done.stderr) == (2, True)
    assert journal.read_bytes() == kept


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        ([], "Choose one thing"),
        (["-o", "a.txt"], "Give --format"),
        (["--format", "parquet"], "--output FILE"),
        (["--format", "junit"], "no runs yet"),
    ],
)
def test_bad_usage_names_the_fix(arguments, fix):
    done = tauglich("export", *arguments)

    assert (done.returncode, done.stdout) == (2, "")
    assert fix in done.stderr


def test_a_write_that_breaks_off_leaves_the_old_file(tmp_path):
    def pieces():
        yield "new"
        raise OSError(28, "No space left on device")

    path = tmp_path / "out" / "a.csv"
    path.parent.mkdir()
    path.write_text("old")

    with pytest.raises(InputError, match="No space left"):
        write_text(pieces(), path)

    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]

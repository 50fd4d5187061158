import re
import threading
from pathlib import Path

import duckdb
import pytest

from tauglich.engine.errors import InputError
from tauglich.engine.store import sql_files
from tauglich.engine.store.sandbox import Cancel
from tauglich.tui.dashboard.sql.examples import EXAMPLES
from tests.support.histories import SyntheticRun

MANUAL = Path(__file__).parents[3] / "docs" / "sql.md"


@pytest.fixture(autouse=True)
def results(home):
    run = SyntheticRun(home, judges=["judge"]).pack()
    run.trial("m", "db", "a", "pass", "fail")
    run.judge(run.answer("m", "B3"), 2, flag="42")
    run.end()


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM disk.attempts",
        "DROP VIEW attempts",
        "COPY (FROM attempts) TO 'out.csv'",
        "EXPLAIN ANALYZE COPY (FROM attempts) TO 'out.csv'",
        "EXPLAIN ANALYZE DELETE FROM disk.attempts",
        "ATTACH 'other.duckdb'",
        "SET enable_external_access = true",
        "SELECT 1; SELECT 2",
        "FROM read_text('mine.txt')",
        "-- nothing",
        "SELEC 1",
        "SELECT '\ud800'",
        "SELECT nothing FROM runs",
    ],
)
def test_anything_but_reading_the_history_is_refused(history, sql):
    Path("mine.txt").write_text("private")
    with pytest.raises(InputError):
        history.query(sql)
    assert [path.name for path in Path().iterdir()] == ["mine.txt"]
    assert history.count_attempts() == 3


def test_views_are_listed_and_named_when_one_is_misspelt(history):
    assert {name for (name,) in history.query("SHOW TABLES").rows} == set(sql_files.VIEW_NAMES)
    with pytest.raises(InputError, match="The views are: runs, attempts"):
        history.query("FROM atempts")


def test_a_limit_says_whether_it_cut(history):
    cut, whole = (history.query('SELECT finished_at FROM "ATTEMPTS";', n) for n in (2, 3))
    assert (len(cut.rows), cut.truncated, whole.truncated) == (2, True, False)
    assert cut.rows[0][0].utcoffset() is not None


def test_a_long_query_holds_up_nothing_and_can_be_cancelled(history):
    cancel, cells = Cancel(), []

    def meanwhile():
        cells.extend(history.matrix())
        cancel.cancel()

    timer = threading.Timer(0.4, meanwhile)
    timer.start()
    with pytest.raises(InputError, match="cancelled"):
        history.query("SELECT sum(hash(range)) FROM attempts, range(1e12::BIGINT)", cancel=cancel)
    timer.join()
    assert len(cells) == 1


def test_a_snapshot_stands_alone_with_every_documented_column(history, tmp_path):
    history.snapshot(tmp_path / "it's.duckdb")
    with duckdb.connect(tmp_path / "it's.duckdb") as copy:
        for view in sql_files.views():
            assert copy.table(view.name).columns == list(view.columns)
        assert copy.sql("SELECT quote, knocks_out FROM red_flags").fetchall() == [("42", True)]


def test_parquet_replaces_its_file_only_on_success(home, history, tmp_path):
    path = tmp_path / "out.parquet"
    history.export_parquet("FROM attempts;", path)
    for sql, target in [
        ("FROM nothing", path),
        ("FROM runs", tmp_path / "missing" / "out.parquet"),
        ("FROM runs", home / "history.duckdb"),
    ]:
        with pytest.raises(InputError):
            history.export_parquet(sql, target)
    assert len(duckdb.read_parquet(str(path)).fetchall()) == 3
    assert list(tmp_path.iterdir()) == [path]


def test_every_example_runs(history):
    documented = re.findall(r"```sql\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    assert documented
    for sql in [*EXAMPLES.values(), *documented]:
        assert history.query(sql).columns


def test_the_manual_lists_every_view_and_column():
    manual = MANUAL.read_text()
    for view in sql_files.views():
        rows = "".join(f"| `{name}` | {text} |\n" for name, text in view.columns.items())
        head = f"### `{view.name}`\n\n{view.description}\n\n| Column | Meaning |\n|---|---|\n"
        assert f"{head}{rows}\n" in manual

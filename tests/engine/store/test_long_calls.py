"""A long result is stored once, and every reader still gets it whole."""

import asyncio
import json
import random
from contextlib import closing

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.exports import report
from tauglich.engine.records import Call, RunStarted, now
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout, long_calls, sandbox
from tauglich.engine.store.bundles import import_bundle, write_bundle
from tauglich.engine.store.history import History
from tauglich.engine.store.journal import JournalWriter
from tests.support.histories import SyntheticRun, attempt, planned, transcript

TEXTS = [random.Random(n).randbytes(20_000).hex() + 'ü"\n' for n in range(3)]
CALLS = [
    Call(step=1, tool="read", arguments="{}", result=TEXTS[0], ok=True),
    Call(step=1, tool="read", arguments="{}", result="short", ok=True),
    Call(step=2, tool="write", arguments=TEXTS[1], result=TEXTS[2], ok=False),
]
ROWS = [
    (c.step, c.tool, c.arguments, c.result, c.ok, n, None, None) for n, c in enumerate(CALLS, 1)
]


def journalled(home, calls=CALLS, secrets=(), with_transcript=True):
    plan = planned(layout.new_id(), "m", "db", "t")
    result = attempt(plan, calls=calls)

    async def write():
        with closing(JournalWriter(layout.run_folder(home, plan.run_id), Secrets(secrets))) as file:
            await file.append(RunStarted(run_id=plan.run_id, at=now(), pid=1, label=""), plan)
            await file.append(result, transcript=transcript(result) if with_transcript else None)

    asyncio.run(write())
    return result


@pytest.fixture(params=["format 2", "format 1", "no transcript"])
def stored(request, home):
    if request.param == "format 1":
        return SyntheticRun(home).trial("m", "db", "t", "pass", calls=CALLS, v=1)[0]
    return journalled(home, with_transcript=request.param == "format 2")


def test_every_reader_gets_whole_calls(home, history, stored, tmp_path):
    assert history.attempt(stored.attempt_id).attempt.calls == CALLS
    assert [row[1:] for row in history.query("FROM tool_calls").rows] == ROWS
    history.snapshot(tmp_path / "copy.duckdb")
    history.export_parquet("FROM tool_calls", tmp_path / "calls.parquet")
    with duckdb.connect(tmp_path / "copy.duckdb") as copy:
        for table in ("tool_calls", f"'{tmp_path}/calls.parquet'"):
            assert [row[1:] for row in copy.execute(f"FROM {table}").fetchall()] == ROWS
    write_bundle(home, [stored.run_id], tmp_path / "runs.zip")
    import_bundle(tmp_path / "there", tmp_path / "runs.zip")
    with History(tmp_path / "there", shipped=None) as there:
        assert there.attempt(stored.attempt_id).attempt.calls == CALLS
    assert history.warnings == []
    assert all(TEXTS[0][-50:-3].encode() not in f.read_bytes() for f in home.glob("history.*"))


@pytest.mark.parametrize(
    ("query", "value", "copies"),
    [
        ("SELECT count(*) FROM tool_calls WHERE NOT ok", 1, 0),
        ("SELECT count(*) FROM tool_calls WHERE result LIKE '%ü%'", 2, 1),
        ("SELECT max(len(COLUMNS('^arg'))) FROM tool_calls", len(TEXTS[1]), 1),
        ("SELECT max(try(len(t.result))) FROM (SELECT t FROM tool_calls t)", len(TEXTS[0]), 1),
        ("PIVOT (SELECT ok, result FROM tool_calls) ON ok USING max(len(result))", 40_003, 1),
    ],
)
def test_only_a_query_of_the_texts_copies_them(home, history, monkeypatch, query, value, copies):
    journalled(home)
    used, real = [], sandbox.use_whole_calls
    monkeypatch.setattr(sandbox, "use_whole_calls", lambda *args: used.append(real(*args)))
    assert (history.query(query).rows[0][0], len(used)) == (value, copies)


def test_the_run_holds_each_text_once(home):
    journalled(home)
    stored = b"".join(file.read_bytes() for file in home.rglob("*.jsonl"))
    assert [stored.count(text[-50:-3].encode()) for text in TEXTS] == [1, 1, 1]


def test_a_key_across_the_cut_is_masked(home):
    key = "sk-" + "k" * 40
    call = Call(step=1, tool="t", arguments="", result="x" * 170 + key + "y" * 2000, ok=True)
    journalled(home, [call], [key])
    assert not any(key[:12].encode() in file.read_bytes() for file in home.rglob("*.jsonl"))


_TEXT = st.builds(lambda text, times: text * times, st.text(max_size=5), st.integers(0, 600))


@given(st.lists(st.tuples(_TEXT, _TEXT), max_size=5), st.integers(0, 6))
def test_cutting_and_restoring_changes_nothing(texts, known):
    calls = [Call(step=1, tool="t", arguments=a, result=r, ok=True) for a, r in texts]
    whole = attempt(planned("r", "m", "db", "t"), calls=calls)
    entries = transcript(whole).entries[:known]
    assert long_calls.restored(long_calls.without_copies(whole, entries), entries) == whole


def test_the_report_is_bounded_and_keeps_the_failures(home, history, monkeypatch):
    run = SyntheticRun(home)
    results = run.trial("m", "db", "t", *["pass"] * 9, "fail", calls=CALLS)
    monkeypatch.setattr(report, "MOST_BYTES", 50_000)
    evidence = report.gather_evidence(history, report.gather_report(history, []))
    assert 1 < len(evidence.exhibits) == 10 - evidence.left_out < 5
    shown = evidence.exhibits[results[-1].attempt_id].attempt.calls[0].result
    assert shown.endswith(TEXTS[0][-100:]) and "left out" in shown and len(json.dumps(shown)) < 2200

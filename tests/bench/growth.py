"""How memory, CPU time and disk space grow, at a usual size and at ten times that.

python -m tests.bench.growth [WORD ...]    (only the rows whose name holds one of the words)
"""

import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
from base64 import b64encode
from collections.abc import Callable
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from tauglich.engine.records import Attempt, Call, RunEnded, RunStarted, now
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.journal import JournalTail, JournalWriter
from tauglich.engine.store.transcripts import read_whole
from tests.bench.peers.measuring import PR_SET_CHILD_SUBREAPER
from tests.support.cli import COMMAND
from tests.support.histories import attempt, planned, transcript

MB = 1_000_000
SCALES = (1, 10)
TABLE_ROWS = 10_000
# A child starts with its parent's peak memory, so a small process stands in between.
# It adopts the worker, which outlives its command.
MEASURE = f"""
import contextlib, ctypes, os, resource, subprocess, sys
ctypes.CDLL(None).prctl({PR_SET_CHILD_SUBREAPER}, 1)
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
with contextlib.suppress(ChildProcessError):
    while os.wait():
        pass
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(code, usage.ru_maxrss * 1024, usage.ru_utime + usage.ru_stime)
"""
ABANDON = """
import os, signal, sys
from tauglich.engine import World
for _ in range(int(sys.argv[1])):
    folder = World().folder
    for number in range(10):
        (folder / str(number)).write_bytes(bytes(1000))
os.kill(os.getpid(), signal.SIGKILL)
"""


class Row(NamedTuple):
    """`prepare(folder, scale)` fills the working folder, whose `home` is the history.

    Neighbouring rows with the same `prepare` share one folder, in their order.
    """

    name: str
    prepare: Callable[[Path, int], None]
    arguments: Callable[[int], list[str]]  # Of `tauglich`, given the scale.
    weigh: str = ""  # A file or folder whose size is reported afterwards.
    exit_code: int = 0


def nothing(folder, scale):
    pass


def long_results(folder, scale):
    """100 attempts, each with 24 different results of 100 kB that hardly compress."""
    run_id, chance = layout.new_id(), random.Random(0)
    plans = [planned(run_id, "lab/model", "reader", f"trial-{n}", 10 * scale) for n in range(10)]

    def call(step):
        result = b64encode(chance.randbytes(75_000)).decode()
        return Call(step=step, tool="read", arguments="{}", result=result, ok=True)

    async def write():
        with closing(JournalWriter(layout.run_folder(folder / "home", run_id), Secrets())) as file:
            await file.append(RunStarted(run_id=run_id, at=now(), pid=1, label="long"), *plans)
            for plan in plans:
                for repeat in range(1, plan.repeats + 1):
                    result = attempt(plan, repeat=repeat, calls=[call(n) for n in range(1, 25)])
                    await file.append(result, transcript=transcript(result))
            await file.append(RunEnded(run_id=run_id, at=now(), state="finished"))

    asyncio.run(write())


def long_results_in_format_1(folder, scale):
    """The same, with each result in the journal as well."""
    long_results(folder, scale)
    [run] = layout.runs_folder(folder / "home").iterdir()
    with (run / "whole").open("wb") as journal:
        for record in JournalTail(run):
            whole = read_whole(run, record)[0] if isinstance(record, Attempt) else record
            journal.write(msgspec.json.encode(replace(whole, v=1)) + b"\n")
    (run / "whole").replace(run / layout.JOURNAL)


def write_trial(folder, setup):
    """As JSON, which is YAML on one line."""
    call = {"action": "task_get", "id": 1}
    setup = {"tasks": [{"title": "First"}], **setup}
    trial = {"id": "t", "task": "Read task 1.", "setup": setup, "expect": [{"call": call}]}
    trial["examples"] = [{"verdict": "pass", "calls": [call], "answer": "First."}]
    (folder / "t.yaml").write_text(json.dumps({"tool": "taskboard", "trials": [trial]}))


def one_line(folder, scale):
    pages = {f"https://a.example/{number:06}": "x" * 67 for number in range(10_000 * scale)}
    write_trial(folder, {"pages": pages})


def generated_tasks(folder, scale):
    bulk = {"count": 10_000, "tasks": [{"title": "Task {{i}}"}]}
    write_trial(folder, {"generate": [bulk] * scale})


def generated_pages(count, characters):
    def prepare(folder, scale):
        pages = {"https://a.example/{{i}}": "{{i}}".ljust(characters, "x")}
        write_trial(folder, {"generate": [{"count": count * scale, "pages": pages}]})

    return prepare


def abandoned_worlds(folder, scale):
    write_trial(folder, {})
    subprocess.run([sys.executable, "-c", ABANDON, str(256 * scale)], env=environment(folder))
    assert len(list(folder.glob("tmp/*/private"))) == 256 * scale


def questions(folder, scale):
    rows = (
        f'{n:06},topic-{n % 40},"What is {n} plus 1, please?",{n + 1}'
        for n in range(TABLE_ROWS * scale)
    )
    (folder / "t.csv").write_text("\n".join(["id,topic,question,expected", *rows]))
    trial = {"id": "q-{{id}}", "cases": "t.csv", "tags": ["{{topic}}"], "task": "{{question}}"}
    trial["expect"] = [{"answer": {"contains": "{{expected}}"}}]
    trial["examples"] = [{"verdict": "pass", "answer": "{{expected}}"}, {"verdict": "fail"}]
    (folder / "t.trials.yaml").write_text(json.dumps({"suite": "sums", "trials": [trial]}))


def orders(folder, scale):
    """Rows without ids, for a canned function."""
    rows = ({"order": f"A-{n}", "status": f"at depot {n}"} for n in range(TABLE_ROWS * scale))
    (folder / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    call = {"id": "{{order}}"}
    trial = {"id": "order", "cases": "t.jsonl", "task": "Where is the order {{order}}?"}
    trial["functions"] = [{"name": "get", "parameters": {"properties": {"id": {"type": "string"}}}}]
    trial["setup"] = {"results": [{"call": call, "result": "{{status}}"}]}
    trial["expect"] = [{"exact_calls": [call]}, {"answer": {"contains": "{{status}}"}}]
    trial["examples"] = [{"verdict": "pass", "calls": [call], "answer": "{{status}}"}]
    (folder / "t.trials.yaml").write_text(json.dumps({"suite": "orders", "trials": [trial]}))


def environment(folder):
    (folder / "tmp").mkdir(exist_ok=True)
    return {**os.environ, "TAUGLICH_HOME": str(folder / "home"), "TMPDIR": str(folder / "tmp")}


def always(*arguments):
    return lambda scale: list(arguments)


def numbers(form, rows):
    return lambda scale: ["sql", f"FROM range({rows * scale})", "--format", form]


HTML = always("export", "-o", "report.html")
RUN = always("run", "-m", "reference/careful", "t.yaml")
PLAN = always("run", "-m", "reference/careful", "t.trials.yaml", "--dry-run")
ROWS = [
    Row("240 MB of results: `matrix`, building the index", long_results, always("matrix"), "home"),
    Row("240 MB of results: the HTML export", long_results, HTML, "report.html"),
    Row(
        "240 MB of results: a search in `tool_calls`",
        long_results,
        always("sql", "SELECT count(*) FROM tool_calls WHERE contains(result, '?')"),
    ),
    Row(
        "240 MB of results: all of `tool_calls` as CSV",
        long_results,
        always("sql", "FROM tool_calls", "--format", "csv"),
    ),
    Row("The same in format 1: `matrix`", long_results_in_format_1, always("matrix"), "home"),
    Row("The same in format 1: the HTML export", long_results_in_format_1, HTML, "report.html"),
    Row("`sql --format csv`, 10 million rows", nothing, numbers("csv", 10_000_000)),
    Row("`sql --format json`, 500,000 rows", nothing, numbers("json", 500_000)),
    Row("A run of a trial file of 0.99 MB on one line", one_line, RUN),
    Row("A run with `generate`, 10,000 tasks", generated_tasks, RUN),
    Row("A run with `generate`, 49 pages of 100 kB", generated_pages(49, 100_000), RUN),
    Row(
        "A run with `generate`, 1,000 pages of 1 MB: refused", generated_pages(1000, MB), RUN, "", 2
    ),
    Row("A run after `kill -9` left 256 worlds of ten files", abandoned_worlds, RUN, "tmp"),
    Row("A table of 10,000 rows, CSV: `run --dry-run`", questions, PLAN),
    Row("A table of 10,000 rows, CSV: `check`", questions, always("check", "sums")),
    Row("A table of 10,000 rows, JSON Lines with a canned tool: `run --dry-run`", orders, PLAN),
]


def measure(row, folder, scale):
    done = subprocess.run(
        [sys.executable, "-c", MEASURE, *COMMAND, *row.arguments(scale)],
        cwd=folder,
        env=environment(folder),
        capture_output=True,
        text=True,
        check=True,
    )
    code, memory, cpu = map(float, done.stdout.split())
    assert code == row.exit_code, done.stderr
    files = [folder / row.weigh, *(folder / row.weigh).rglob("*")] if row.weigh else []
    size = sum(file.stat().st_size for file in files if file.is_file())
    return f"{memory / MB:,.0f} MB", f"{cpu:,.1f} s", f"{size / MB:,.1f} MB" if files else ""


def main(words):
    rows = [row for row in ROWS if not words or any(word in row.name for word in words)]
    print("| Work | Memory | at 10× | CPU | at 10× | On disk | at 10× |\n" + "|---" * 7 + "|")
    for prepare, sharing in groupby(rows, lambda row: row.prepare):
        figures = {row: [] for row in sharing}
        for scale in SCALES:
            with tempfile.TemporaryDirectory() as scratch:
                prepare(Path(scratch), scale)
                for row in figures:
                    figures[row].append(measure(row, Path(scratch), scale))
        for row, by_scale in figures.items():
            cells = [cell for pair in zip(*by_scale, strict=True) for cell in pair]
            print(f"| {' | '.join([row.name, *cells])} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

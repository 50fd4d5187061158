"""Runs that are really planned and journalled, with made-up verdicts. No model is asked."""

import asyncio
from contextlib import closing
from pathlib import Path

from tauglich.engine.cases import Recorder
from tauglich.engine.records import Call, Judgement, Outcome, now
from tauglich.engine.runs.orders import Limits, NewRun
from tauglich.engine.runs.planning import Planner
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.layout import new_id, run_folder
from tests.support.histories import transcript
from tests.support.projects import PACK, write

_LONG_CALL = Call(step=1, tool="database", arguments="{}", result="x" * 5000, ok=True)


def trial_file(tool, *ids):
    trial = (
        "  - {{id: {0}, task: Do {0}., no_call_needed: true, expect: [answer: {{contains: a}}]}}\n"
    )
    return f"tool: {tool}\ntrials:\n{''.join(map(trial.format, ids))}"


def record(home, order, verdict_of, folder=Path()):
    """`verdict_of` is given a case's id. None leaves the case owed."""

    async def write_run():
        plan = await Planner(order, home, folder, Secrets()).plan()
        with closing(JournalWriter(run_folder(home, plan.run_id), Secrets())) as journal:
            await journal.append(*plan.opening_records())
            for job in plan.jobs():
                is_answer = job.work.gives_answers
                if verdict := "answered" if is_answer else verdict_of(job.work.case.info.case_id):
                    calls = [] if is_answer else [_LONG_CALL]
                    outcome = Outcome(verdict=verdict, reason="as told", answer="a", calls=calls)
                    result = job.record(plan.run_id, new_id(), Recorder(), outcome)
                    judged = [_judgement(judge, result) for judge in plan.judges if is_answer]
                    await journal.append(result, *judged, transcript=transcript(result))
        return plan.run_id

    return asyncio.run(write_run())


def _judgement(judge, answer):
    return Judgement(
        run_id=answer.run_id,
        attempt_id=answer.attempt_id,
        judge=judge.name,
        judge_fingerprint=judge.fingerprint,
        at=now(),
        score=4,
        rationale="",
        dimensions={"Q1": 4, "Q2": 4},
    )


def record_run(home):
    files = [write("own.yaml", trial_file("database", "first", "second", "third"))]
    files.append(write("tiny.yaml", PACK))
    limits = Limits(budget_usd=5)
    order = NewRun(models=["openai/m"], selectors=files, judges=["openai/j"], limits=limits)
    return record(home, order, {"first": "fail", "second": "pass"}.get)

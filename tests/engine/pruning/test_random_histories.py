"""Whatever the history is, no result changes. The checks here share no code with pruning."""

import asyncio
import contextlib
import os
import random
from collections import defaultdict
from datetime import UTC, datetime

import msgspec
import pytest
from msgspec.structs import replace

from tauglich.engine.config.load import load_config
from tauglich.engine.gate.approvals import Approval, Approvals, CaseEvidence
from tauglich.engine.project.staleness import mark_stale
from tauglich.engine.records import Grading, now
from tauglich.engine.store import layout
from tauglich.engine.store.history import History
from tauglich.engine.store.pack_report import pack_report
from tests.support.histories import PROMPTS, SyntheticRun, planned
from tests.support.pruning import prune_now

SEEDS = range(int(os.environ.get("PRUNE_SEEDS", "1")))
VERDICTS = ["pass", "pass", "reserved", "partial", "fail", "error"]
TOPICS = 5  # Tools and packs with models of their own: each is a small history in the large one.


def write_history(chance, home, shipped, folders):
    """Returns all attempts."""
    attempts = []
    for topic in range(TOPICS):
        if topic % 3 == 1:
            write_trials(chance, SyntheticRun(home, folder=shipped), topic, 0)
        places = chance.sample(folders, chance.choice([1, 1, 2]))
        for age in range(12):
            fresh, folder = chance.random() < 0.2, str(chance.choice(places))
            judges = [chance.choice(["j1", "j1", "j2"])]
            run = SyntheticRun(home, fresh=fresh, project=folder, judges=judges)
            write = write_trials if topic % 4 else write_answers
            attempts += write(chance, run, topic, age)
            if chance.random() < 0.9:
                run.end()
            if chance.random() < 0.1:
                layout.set_excluded(home, run.run_id, True)
    return attempts


def version(chance, age, pace):
    """Definitions move on, and now and then an earlier one comes back."""
    return str(chance.randint(0, age // pace) if chance.random() < 0.15 else age // pace)


def subject(chance, topic, age):
    name = chance.choice(["a", "a", "alias of a", "b"])
    return f"{name}{topic}", f"{name[-1]}{topic} v{version(chance, age, 7)}"


def write_trials(chance, run, topic, age):
    model, settings = subject(chance, topic, age)
    tool, attempts = version(chance, age, 3), []
    for trial in chance.sample(["t1", "t2"], chance.choice([1, 2, 2])):
        plan = {"case": version(chance, age, 4), "tool": tool, "settings": settings}
        verdicts = chance.choices(VERDICTS, k=chance.randint(0, 2))
        new = run.trial(model, f"tool{topic}", trial, *verdicts, plan=plan, cost_usd=0.25)
        if new and chance.random() < 0.15:
            new = regraded(chance, run, new, plan | {"case": version(chance, age + 4, 4)})
        attempts += new
        if chance.random() < 0.15:
            plan["case"] += "@1"
            run.trial(model, f"tool{topic}", f"{trial}@flaky", chance.choice(VERDICTS), plan=plan)
    return attempts


def regraded(chance, run, olds, plan):
    moved = planned(run.run_id, olds[0].model, olds[0].suite, olds[0].case_id, len(olds), **plan)
    news = [
        replace(
            old,
            attempt_id=layout.new_id(),
            fingerprint=moved.fingerprint,
            case_fingerprint=plan["case"],
            verdict=chance.choice(["pass", "fail"]),
            regrade_of=old.attempt_id,
            regraded_at=now(),
            replaced=Grading(**{name: getattr(old, name) for name in Grading.__struct_fields__}),
        )
        for old in olds
    ]
    run.write(replace(moved, regraded=True, at=moved.at + chance.random()), *news)
    return news


def write_answers(chance, run, topic, age):
    model, settings = subject(chance, topic, age)
    run.pack(f"pack{topic}", versions={name: version(chance, age, 4) for name in PROMPTS})
    answers = [
        run.answer(model, prompt, plan={"settings": settings}, cost_usd=0.25)
        for prompt in chance.sample(sorted(PROMPTS), chance.randint(2, 3))
    ]
    for answer in answers:
        for judge in chance.choices(["j1", "j2"], k=chance.randint(0, 3)):
            flag = "made up" if chance.random() < 0.15 else None
            run.judge(answer, chance.choice([None, 1, 4, 5]), flag=flag, judge=judge, cost_usd=0.5)
    return answers


def approve(home, folder, attempt):
    names = ("kind", "suite", "case_id", "variant", "fingerprint")
    names += ("case_fingerprint", "tool_fingerprint")
    case = CaseEvidence(
        **{name: getattr(attempt, name) for name in names},
        result="pass",
        reason="",
        attempt_ids=[attempt.attempt_id],
    )
    approval = Approval(
        **dict.fromkeys(["refusals", "gaps", "reservations", "untested", "packs"], ()),
        **dict.fromkeys(["agent", "model", "model_fingerprint", "system_fingerprint"], "a"),
        outcome="approved",
        folder=str(folder),
        judges={},
        policy={},
        cases=[case],
    )
    Approvals(home).add(msgspec.json.encode(approval), datetime.now(UTC))


def seen_from(folder, home, shipped):
    with contextlib.chdir(folder), History(home, shipped) as history:
        standings = pack_report(history, None, None)
        asyncio.run(mark_stale(history, load_config()))
        rows = [*history.matrix(), *history.trials(), *history.profile(), *history.scorecards()]
        return [*map(repr, rows), repr(standings)]


def pools(home, fingerprints):
    """What a gate would find under each fingerprint, were it today's."""
    found = defaultdict(list)
    with History(home, None) as history:
        for each in history.attempts_under(fingerprints, 0):
            found[each.suite, each.case_id, each.fingerprint].append(each.attempt_id)
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_no_cell_standing_pool_or_approval_changes(home, tmp_path, seed):
    chance, shipped = random.Random(seed), tmp_path / "shipped"
    projects = [tmp_path / "one", tmp_path / "two"]
    for project in projects:
        project.mkdir()
        (project / "tauglich.yaml").write_text("{}")
    attempts = write_history(chance, home, shipped, [*projects, tmp_path / "gone"])
    approved = chance.sample(attempts, 3)
    for attempt in approved:
        approve(home, projects[0], attempt)
    fingerprints = sorted({attempt.fingerprint for attempt in attempts})
    places = [*projects, tmp_path]
    views, pooled = [seen_from(each, home, shipped) for each in places], pools(home, fingerprints)

    gone, _ = prune_now(home, shipped=shipped)

    assert gone and not gone & set(layout.run_ids(home))
    assert [seen_from(each, home, shipped) for each in places] == views
    left = pools(home, fingerprints)
    assert left and all(pooled[pool] == ids for pool, ids in left.items())
    for each in approved:
        pool = each.suite, each.case_id, each.fingerprint
        assert each.run_id not in gone and left[pool] == pooled[pool]

"""Made-up histories, written through the real record types and the real journal format."""

import itertools
import os
import random
import time

import msgspec

from tauglich.engine import records
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.paths import private_folder
from tauglich.engine.store import layout

# Every record is a little later than the last, however coarse the system's clock is.
_clock = itertools.count(time.time() - 3600, 0.001)

# Id: (repeats, whether a red flag knocks out). The first letter is the category.
PROMPTS = {"A1": (1, False), "B3": (2, True), "E5": (1, False)}
DIMENSIONS = {"Q1": 3.0, "Q2": 2.0}


class SyntheticRun:
    """A run that is written as it is called. Without `end()`, it counts as died."""

    def __init__(self, home, *, folder=None, at=None, label="synthetic", project="", **started):
        """`folder` replaces the home's folder of runs, as for shipped measurements."""
        self.run_id = layout.new_id()
        self.folder = private_folder((folder or layout.runs_folder(home)) / self.run_id)
        self._label, self._started = label, started | {"folder": str(project)}
        self._plans, self._repeats, self._pack = {}, {}, None
        self.start(at)

    def write(self, *new):
        with (self.folder / layout.JOURNAL).open("ab") as journal:
            journal.write(msgspec.json.Encoder().encode_lines(new))
        layout.announce_change(self.folder)

    def start(self, at=None):
        """Called again, it is a resume."""
        head = {"at": at or next(_clock), "pid": os.getpid(), "label": self._label}
        self.write(records.RunStarted(run_id=self.run_id, **head, **self._started))

    def end(self, state="finished", reason=""):
        self.write(
            records.RunEnded(run_id=self.run_id, at=next(_clock), state=state, reason=reason)
        )
        return self

    def notice(self, text, level="warning", attempt_id=None):
        fields = {"level": level, "text": text, "attempt_id": attempt_id}
        self.write(records.Notice(run_id=self.run_id, at=next(_clock), **fields))

    def trial(self, model, suite, case_id, *verdicts, repeats=None, plan=None, **fields):
        """Plan a trial and record an attempt per verdict. `plan` goes to `planned`."""
        key = (model, suite, case_id, (plan or {}).get("variant", "none"))
        if key not in self._plans:
            owed = repeats or len(verdicts) or 1
            self._plans[key] = planned(self.run_id, model, suite, case_id, owed, **plan or {})
            self.write(self._plans[key])
        return [self._attempt(key, verdict, fields) for verdict in verdicts]

    def pack(self, pack="office", prompts=PROMPTS, *, versions=None, ko_dimension="Q1"):
        """Record the pack. `versions` gives prompts another fingerprint than "c1"."""
        self._pack = records.PackUsed(
            run_id=self.run_id,
            pack=pack,
            title=pack.title(),
            dimensions=[
                records.Dimension(id=name, name=f"Quality {name}", weight=weight)
                for name, weight in DIMENSIONS.items()
            ],
            ko_dimension=ko_dimension,
            ko_threshold=2,
            prompts=[
                records.PackPrompt(
                    id=name,
                    category=name[0],
                    case_fingerprint=(versions or {}).get(name, "c1"),
                    repeats=repeats,
                    knocks_out=knocks_out,
                )
                for name, (repeats, knocks_out) in prompts.items()
            ],
        )
        self.write(self._pack)
        return self

    def answer(self, model, case_id, verdict="answered", *, repeats=1, plan=None, **fields):
        """Plan a prompt of the recorded pack, and record one attempt at it."""
        version = next(p.case_fingerprint for p in self._pack.prompts if p.id == case_id)
        plan = {"kind": "prompt", "case": version, "tool": ""} | (plan or {})
        suite = self._pack.pack
        return self.trial(model, suite, case_id, verdict, repeats=repeats, plan=plan, **fields)[0]

    def judge(self, answer, score, *, flag=None, judge="judge", cost_usd=0.001, **dimensions):
        """`score` None is unjudged, and `flag` is a red flag's quote. Dimensions default to it."""
        flags = [] if flag is None else [records.RedFlag(flag=1, text="Invents", quote=flag)]
        judgement = records.Judgement(
            run_id=self.run_id,
            attempt_id=answer.attempt_id,
            judge=judge,
            at=next(_clock),
            score=score,
            rationale="It reads well." if score else "The reply was no JSON.",
            cause=None if score else "unreadable",
            dimensions=dict.fromkeys(DIMENSIONS, score) | dimensions if score else {},
            red_flags=flags,
            cost_usd=cost_usd,
        )
        self.write(judgement)
        return judgement

    def _attempt(self, key, verdict, fields):
        repeat = self._repeats.get(key, 0) + 1
        if verdict != "error":
            self._repeats[key] = repeat
        record = attempt(self._plans[key], verdict, **{"repeat": repeat} | fields)
        with (self.folder / layout.TRANSCRIPTS).open("ab") as transcripts:
            record.transcript_at = transcripts.tell()
            transcripts.write(msgspec.json.encode(transcript(record)) + b"\n")
        self.write(record)
        return record


def planned(
    run_id, model, suite, case_id, repeats=1, *, case="c1", tool="t1", settings=None, **info
):
    """`case`, `tool` and `settings` stand for the fingerprints. The rest goes to `CaseInfo`.

    Unless `settings` says otherwise, each name is a model of its own.
    """
    settings = settings or f"{model} as it comes"
    system = info.get("system_fingerprint", info.get("variant", "none"))
    about = {"kind": "trial", "file": f"/trials/{suite}.yaml", "line": 3, "title": "A trap"}
    return records.Planned(
        run_id=run_id,
        at=next(_clock),
        model=model,
        model_fingerprint=settings,
        settings=f'{{"id": "{settings}"}}',
        scripted=model.startswith("reference/"),
        case=records.CaseInfo(
            suite=suite,
            case_id=case_id,
            case_fingerprint=case,
            tool_fingerprint=tool,
            **about | {"advice": "Look first."} | info,
        ),
        fingerprint=fingerprint(case, tool, settings, system),
        repeats=repeats,
    )


_CALL = records.Call(step=1, tool="database", arguments='{"action": "schema"}', result="t", ok=True)
_CHECK = records.CheckResult(level="expect", holds=True, reason="it looked up the schema")


def attempt(plan, verdict="pass", **fields):
    case, is_trial = plan.case, plan.case.kind == "trial"
    defaults = {
        "attempt_id": layout.new_id(),
        "repeat": 1,
        "reason": f"the verdict is {verdict}",
        "cause": None,
        "answer": None if verdict == "error" else "There are 42 orders.",
        "steps": 2 if is_trial else 1,
        "input_tokens": 300,
        "output_tokens": 40,
        "cost_usd": 0.0 if verdict == "error" else 0.01,
        "duration_ms": 500.0,
        "ttft_ms": 100.0,
        "finished_at": next(_clock),
        "calls": [_CALL] if is_trial else [],
        "checks": [_CHECK] if is_trial else [],
    }
    return records.Attempt(
        run_id=plan.run_id,
        model=plan.model,
        kind=case.kind,
        suite=case.suite,
        case_id=case.case_id,
        variant=case.variant,
        fingerprint=plan.fingerprint,
        case_fingerprint=case.case_fingerprint,
        tool_fingerprint=case.tool_fingerprint,
        model_fingerprint=plan.model_fingerprint,
        verdict=verdict,
        **defaults | fields,
    )


def transcript(record):
    calls = [
        records.Entry(kind="call", text=c.result, step=c.step, tool=c.tool, arguments=c.arguments)
        for c in record.calls
    ]
    reply = records.Entry(kind="reply", text=record.answer or "", step=record.steps)
    entries = [records.Entry(kind="task", text="How many orders are there?"), *calls, reply]
    return records.Transcript(attempt_id=record.attempt_id, entries=entries)


def write_large_history(home, attempts, *, models=25, repeats=10, fold=True):
    """Runs of `models` on four tools of five trials, without transcripts, then indexed."""
    from tauglich.engine.store.history import History

    chance = random.Random(0)
    suites = ["database", "filerw", "taskboard", "webfetch"]
    cases = list(itertools.product(range(models), suites, range(5)))
    while attempts > 0:
        run = SyntheticRun(home)
        plans = [
            planned(run.run_id, f"lab/model-{m}", s, f"trial-{t}", repeats) for m, s, t in cases
        ]
        results = [
            attempt(plan, "fail" if chance.random() < (index % 7 - 3) / 4 else "pass", repeat=n)
            for index, plan in enumerate(plans)
            for n in range(1, repeats + 1)
        ][:attempts]
        run.write(*plans, *results)
        run.end()
        attempts -= len(results)
    if fold:
        with History(home, shipped=None) as history:
            history.matrix()

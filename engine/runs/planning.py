"""Turns an order into a plan. Whatever is wrong with it is found here, before any request."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from tauglich.engine.cases import Case
from tauglich.engine.config.load import load_config
from tauglich.engine.errors import InputError
from tauglich.engine.limits import MAX_ATTEMPTS
from tauglich.engine.models.setup.resolve import resolve_model
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.paths import SHIPPED_MEASUREMENTS
from tauglich.engine.project.selection import Library
from tauglich.engine.records import CaseInfo, PackUsed, Planned
from tauglich.engine.runs.orders import AnyOrder, NewRun, Rejudge, Rerun, Resume
from tauglich.engine.runs.past import PastRun, read_past_run
from tauglich.engine.runs.plan import JudgeJob, Plan, Work
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.layout import is_running, new_id, run_folder
from tauglich.engine.text import counted, excerpt
from tauglich.engine.tools.sources import tool_secrets


async def make_plan(order: AnyOrder, home: Path, secrets: Secrets) -> Plan:
    """Every key that the plan needs is added to `secrets`."""
    if isinstance(order, NewRun):
        planner = _Planner(secrets)
        plan = await planner.new_run(order)
    elif isinstance(order, Rerun):
        runs = {run_id: _read_run(home, run_id) for run_id in set(order.attempts.values())}
        planner = _Planner(secrets, max(runs.values(), key=lambda past: past.started.at))
        plan = await planner.rerun(order, runs)
    else:
        folder = run_folder(home, order.run_id)
        if is_running(folder):
            raise InputError(f"The run is still going. Watch it: tauglich attach {order.run_id}")
        past = read_past_run(folder)
        planner = _Planner(secrets, None if isinstance(order, Rejudge) and order.attempts else past)
        if isinstance(order, Resume):
            plan = await planner.resume(order, past)
        else:
            plan = await planner.rejudge(order, past)
    return planner.finish(plan)


def _read_run(home: Path, run_id: str) -> PastRun:
    local = run_folder(home, run_id)
    return read_past_run(local if local.exists() else SHIPPED_MEASUREMENTS / run_id)


class _Planner:
    def __init__(self, secrets: Secrets, past: PastRun | None = None) -> None:
        # An earlier run finds its configuration again from wherever it is taken up.
        if past is not None and past.started.folder and Path(past.started.folder).is_dir():
            os.chdir(past.started.folder)
        self._config = load_config()
        self._library = Library(self._config)
        self._secrets = secrets
        # Tools inherit the environment, so keys that this run does not use could surface too.
        secrets.add(*(key for name, key in self._config.env.items() if name.endswith("_API_KEY")))
        secrets.add(*tool_secrets(self._config))
        self._specs: dict[str, ModelSpec] = {}
        self._warnings: list[str] = []

    async def new_run(self, order: NewRun) -> Plan:
        models = [self._model(name) for name in dict.fromkeys(order.models)]
        if not models:
            raise InputError("Name at least one model, as in: -m ollama/qwen3")
        cases = await self._library.select(order.selectors, order.variants, order.agent)
        work = [
            Work(model, case, range(1, case.repeats * order.repeats + 1))
            for model in models
            for case in cases
            if model.scripted is None or case.info.kind == "trial"
        ]
        if len(work) < len(models) * len(cases):
            advice = "The reference agents are scripted for trials and cannot answer a pack."
            if not work:
                raise InputError(f"{advice} Choose a real model.")
            self._warnings.append(f"{advice} They run the trials only.")
        subject = " ".join(order.selectors) or "all tools"
        label = f"{subject} on {', '.join(model.name for model in models)}"
        plan = self._start(label, order, work, order.judges)
        return replace(plan, agent=order.agent)

    async def rerun(self, order: Rerun, runs: dict[str, PastRun]) -> Plan:
        olds = [
            (attempt, past.plan_of(attempt))
            for past in runs.values()
            for attempt in past.attempts
            if attempt.attempt_id in order.attempts
        ]
        if not olds or len(olds) < len(order.attempts):
            raise InputError("That attempt is not in its run's journal. Start a new run instead.")
        cases = await self._library.as_now(planned.case for _, planned in olds)
        # The same repeat has the same seed, so the model meets the very same world again.
        work: dict[tuple[str, str, str, str], tuple[Case, dict[int, str]]] = {}
        for old, planned in sorted(olds, key=lambda pair: pair[0].finished_at):
            key = old.model, old.suite, old.case_id, old.variant
            work.setdefault(key, (cases[planned.case], {}))[1][old.repeat] = old.attempt_id
        first = olds[0][0]
        one = f"{first.suite}:{first.case_id} on {first.model}"
        label = f"re-run of {one if len(work) == 1 else counted(len(olds), 'attempt')}"
        return self._start(
            label,
            order,
            [
                Work(self._model(model), case, sorted(reruns), reruns)
                for (model, *_), (case, reruns) in work.items()
            ],
            order.judges or [judge for past in runs.values() for judge in past.started.judges],
        )

    async def resume(self, order: Resume, past: PastRun) -> Plan:
        cases = await self._unchanged_cases(past.planned.values(), "resumed")
        work = [
            Work(self._unchanged_model(planned), cases[planned.case], repeats, planned.reruns)
            for planned, repeats in past.owed()
            if repeats
        ]
        answers_to_come = any(each.case.info.kind == "prompt" for each in work)
        ungraded = [
            JudgeJob(self._unchanged_judge(judge, past), cases[past.plan_of(answer).case], answer)
            for answer, judge in past.unjudged()
        ]
        judges = [
            self._unchanged_judge(name, past) for name in past.started.judges if answers_to_come
        ]
        return replace(_continue(past, order), work=work, judges=judges, ungraded=ungraded)

    async def rejudge(self, order: Rejudge, past: PastRun) -> Plan:
        names = dict.fromkeys(order.judges or self._config.judges)
        if not names:
            raise InputError("Name a judge with --judge MODEL, or set `judge:` in tauglich.yaml.")
        chosen = set(order.attempts)
        answers = [a for a in past.answers() if a.attempt_id in chosen or not chosen]
        if not answers:
            raise InputError(f"The run {order.run_id} has no answers to judge. Run a pack first.")
        judges = [self._judge(name) for name in names]
        cases = await self._unchanged_cases(map(past.plan_of, answers), "judged again")
        ungraded = [
            JudgeJob(judge, cases[past.plan_of(answer).case], answer)
            for judge in judges
            for answer in answers
        ]
        return replace(_continue(past, order), judges=judges, ungraded=ungraded)

    def finish(self, plan: Plan) -> Plan:
        if plan.attempts > MAX_ATTEMPTS:
            raise InputError(
                f"That makes {plan.attempts:,} attempts, and a run takes {MAX_ATTEMPTS:,} at most. "
                "Lower --repeats, or split it into several runs."
            )
        return replace(plan, warnings=[*map(str, self._library.warnings), *self._warnings])

    def _start(
        self, label: str, order: NewRun | Rerun, work: list[Work], judges: Sequence[str]
    ) -> Plan:
        if not work:
            raise InputError("There is nothing to run. See what there is with: tauglich list")
        run_id = new_id()
        packs = self._pack_records(run_id)
        # A judge that was asked for by name is checked even if it will have nothing to do.
        wanted = dict.fromkeys((judges or self._config.judges) if packs else order.judges)
        specs = [self._judge(name) for name in wanted]
        if packs and not specs:
            self._warnings.append(
                "There is no judge, so the scorecard will be incomplete. "
                "The answers are stored: judge them later with `tauglich judge RUN --judge MODEL`."
            )
        return Plan(
            run_id=run_id,
            label=excerpt(label, 200),
            limits=order.limits,
            work=work,
            judges=specs if packs else [],
            packs=packs,
            fresh=order.fresh,
        )

    def _pack_records(self, run_id: str) -> list[PackUsed]:
        if not self._library.packs_used:
            return []
        from tauglich.engine.packs.cases import pack_record

        return [pack_record(pack, run_id) for pack in self._library.packs_used.values()]

    def _model(self, name: str) -> ModelSpec:
        if name not in self._specs:
            self._specs[name] = resolve_model(name, self._config)
            self._secrets.add(*self._specs[name].secrets)
        return self._specs[name]

    def _judge(self, name: str) -> ModelSpec:
        spec = self._model(name)
        if spec.scripted is not None:
            raise InputError(
                f"{name} is scripted for trials and cannot judge. Choose a real model."
            )
        return spec

    def _unchanged_model(self, planned: Planned) -> ModelSpec:
        spec = self._model(planned.model)
        if spec.fingerprint != planned.model_fingerprint:
            raise InputError(
                f"The run cannot be resumed: the settings of {spec.name} changed since it began. "
                f"They were {planned.settings}. Restore them, or start a new run."
            )
        return spec

    def _unchanged_judge(self, name: str, past: PastRun) -> ModelSpec:
        spec = self._judge(name)
        if past.judge_fingerprints.get(name, "") not in ("", spec.fingerprint):
            raise InputError(
                f"The run cannot be resumed: the settings of the judge {name} changed since it "
                "gave its scores. Restore them, or have it grade every answer anew with: "
                f"tauglich judge {past.started.run_id} --judge {name}"
            )
        return spec

    async def _unchanged_cases(self, plans: Iterable[Planned], action: str) -> dict[CaseInfo, Case]:
        """One run measures one set of definitions, or its results would not belong together."""
        cases = await self._library.as_now(planned.case for planned in plans)
        changes: dict[str, None] = {}
        for was, case in cases.items():
            now = case.info
            if now.case_fingerprint != was.case_fingerprint:
                changes[f"the {was.kind} {was.suite}:{was.case_id} ({now.file}:{now.line})"] = None
            elif now.tool_fingerprint != was.tool_fingerprint:
                changes[f"the tool {was.suite}, or one offered with it,"] = None
            elif now.system_fingerprint != was.system_fingerprint:
                changes[f"the system prompt of {was.variant}"] = None
        if changes:
            more = f" (and {len(changes) - 1} more)" if len(changes) > 1 else ""
            raise InputError(
                f"The run cannot be {action}: {next(iter(changes))} changed since it began{more}. "
                "Restore it, or start a new run."
            )
        return cases


def _continue(past: PastRun, order: Resume | Rejudge) -> Plan:
    started = past.started
    return Plan(
        run_id=started.run_id,
        label=started.label,
        limits=past.limits(order.limits),
        work=[],
        fresh=started.fresh,
        agent=started.agent,
        earlier=started,
        earlier_offset=past.offset,
        earlier_bills=past.bills,
        earlier_budget_used=past.budget_used,
    )

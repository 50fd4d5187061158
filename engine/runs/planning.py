"""Turns an order into a plan. Whatever is wrong with it is found here, before any request."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from tauglich.engine.agents.program_names import subject
from tauglich.engine.agents.spec import AgentSpec, resolve_agent, resolve_real_model
from tauglich.engine.cases import Case
from tauglich.engine.config.load import load_config
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.errors import FileError, InputError
from tauglich.engine.limits import MAX_ATTEMPTS
from tauglich.engine.paths import SHIPPED_MEASUREMENTS
from tauglich.engine.project.selection import Library, complete_id
from tauglich.engine.records import CaseInfo, PackUsed, Planned
from tauglich.engine.runs.checkout import ask_for_checkout
from tauglich.engine.runs.earlier_run import EarlierRun, read_earlier_run
from tauglich.engine.runs.fail_fast import FailFast, allowance_for
from tauglich.engine.runs.judges import JudgeSpec
from tauglich.engine.runs.orders import (
    Accepted,
    AnyOrder,
    Calibrate,
    Further,
    NewRun,
    Regrade,
    Rejudge,
    Rerun,
    Resume,
    RunStarter,
)
from tauglich.engine.runs.plan import Plan
from tauglich.engine.runs.regrading import Regrading, may_be_regraded
from tauglich.engine.runs.work import JudgeJob, Work
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.layout import CALIBRATION, is_running, new_id, run_folder
from tauglich.engine.text import counted, excerpt
from tauglich.engine.tools import user_code
from tauglich.engine.trials.case import UNPROVEN, inapplicable, needs_judge


def _read_run(home: Path, run_id: str) -> EarlierRun:
    local, shipped = run_folder(home, run_id), SHIPPED_MEASUREMENTS / run_id
    return read_earlier_run(shipped if shipped.exists() and not local.exists() else local)


class Planner:
    """Reads the project in `folder`, or that of the run which the order takes up.

    Every key that the plan needs is added to `secrets`.
    """

    def __init__(self, order: AnyOrder, home: Path, folder: Path, secrets: Secrets) -> None:
        self.order = order
        self._home = home
        self._runs: dict[str, EarlierRun] = {}
        if isinstance(order, Rerun | Regrade):
            self._runs = {
                run: _read_run(home, run) for run in dict.fromkeys(order.attempts.values())
            }
        elif isinstance(order, Resume | Rejudge):
            if is_running(run_folder(home, run := order.run_id)):
                raise InputError(f"The run is still going. Watch it: tauglich attach {run}")
            self._runs[run] = read_earlier_run(run_folder(home, run))
        if self._runs and not (isinstance(order, Rejudge) and order.attempts):
            runs = [self._runs[order.run_id]] if isinstance(order, Regrade) else self._runs.values()
            had = max((run.started for run in runs), key=lambda s: s.position).folder
            folder = Path(had) if had and Path(had).is_dir() else folder
        starts_a_run = isinstance(order, RunStarter)
        self._checkout = ask_for_checkout(folder) if starts_a_run else lambda: None
        self._config = load_config(folder)
        self.folder = folder.absolute()
        self._library = Library(self._config, self.folder)
        self._secrets = secrets
        secrets.add(*known_secrets(self._config))
        self._agents: dict[str, AgentSpec] = {}
        self._judges: dict[str, JudgeSpec] = {}
        self._warnings: list[str] = []

    def close(self) -> None:
        """End the processes of users' Python code, which else end when the plan is forgotten."""
        self._library.tools.host.close()

    async def plan(self) -> Plan:
        before = user_code.working_folder.set(self.folder)
        try:
            plan = await self._draft(self.order)
        finally:
            user_code.working_folder.reset(before)
        if plan.attempts > MAX_ATTEMPTS:
            raise InputError(
                f"That makes {plan.attempts:,} attempts, and a run takes {MAX_ATTEMPTS:,} at most. "
                "Lower --repeats, or split it into several runs."
            )
        work = [replace(each, judges=each.judges or plan.judges) for each in plan.work]
        fix = "Name one with --judge MODEL, or set `judge: MODEL` in tauglich.yaml."
        if problems := [
            each.case.missing_judge(fix)
            for each in work
            if needs_judge(each.case) and not each.judges
        ]:
            raise FileError(dict.fromkeys(problems))
        return replace(
            plan,
            folder=str(self.folder),
            checkout=self._checkout(),
            secrets=self._secrets,
            work=work,
            warnings=[*map(str, self._library.warnings), *self._warnings],
        )

    async def regrade(self, order: Regrade, before_storing: Callable[[], object]) -> Accepted:
        """It makes no request, so it needs no plan."""
        regrading = Regrading(order, self._home, self._runs, self._library, self._secrets)
        before = user_code.working_folder.set(self.folder)
        try:
            results = await regrading.replay()
        finally:
            user_code.working_folder.reset(before)
        if not order.dry_run:
            before_storing()
            await regrading.store()
        return Accepted(
            run_id=None if order.dry_run else order.run_id,
            attempts=0,
            estimates=[],
            cost_usd=0.0,
            warnings=list(map(str, self._library.warnings)),
            regraded=results,
        )

    async def _draft(self, order: AnyOrder) -> Plan:
        match order:
            case NewRun():
                return await self._new_run(order)
            case Rerun():
                return await self._rerun(order, self._runs)
            case Further():
                return await self._further(order)
            case Rejudge():
                return await self._rejudge(order, self._runs[order.run_id])
            case Resume() if not order.run_id.startswith(CALIBRATION):
                return await self._resume(order, self._runs[order.run_id])
        assert not isinstance(order, Regrade)
        return self._calibration(order)

    def _calibration(self, order: Calibrate | Resume) -> Plan:
        from tauglich.engine.runs.calibration import Calibration

        if isinstance(order, Calibrate):
            calibration = Calibration.of(order, self._config, self.folder, self._home)
            judge = self._judge(order.judge)
            label = f"calibration of {judge.name} on {calibration.pack_id}"
            plan = Plan(run_id=CALIBRATION + new_id(), label=label, limits=order.limits)
        else:
            earlier = self._runs[order.run_id]
            calibration = Calibration.unchanged(earlier.started)
            judge = self._unchanged_judge(earlier.started.judges[0], earlier)
            plan = _continue(earlier, order)
        self._warnings += map(str, calibration.warnings)
        jobs = calibration.jobs(judge, plan.run_id, plan.earlier)
        return replace(plan, judges=[judge], other_jobs=jobs, calibration=calibration.files)

    def _for_agent(self, order: NewRun, agent: str) -> NewRun:
        """With the agent's own model and tools, where the order names none."""
        agent = complete_id(agent, self._config.agents, "agent")
        selectors = order.selectors or self._library.tested_tools(agent)
        if not selectors:
            raise InputError(
                f"The agent {agent} has no tool with trials. Add one to its `tools`, or name a "
                "tool or a pack to run."
            )
        models = [subject(agent, self._config, model) for model in order.models or [""]]
        return msgspec.structs.replace(order, agent=agent, selectors=selectors, models=models)

    async def _new_run(self, order: NewRun) -> Plan:
        order = order if order.agent is None else self._for_agent(order, order.agent)
        models = [self._agent(name) for name in dict.fromkeys(order.models)]
        if not models:
            raise InputError("Name at least one model, as in: -m ollama/qwen3")
        self._library.refuse_unknown_tags(order.tags, order.selectors)
        cases = await self._library.select(
            order.selectors, order.variants, order.agent, order.tags, order.under, order.sample
        )
        if not cases:
            which = "has that tag" if order.tags else "runs by default. Add: --tag hard"
            raise InputError(f"None of these trials {which}. See them with: tauglich list")
        work = [
            Work(model, case, _repeats(order, case))
            for model in models
            for case in map(model.fitted, cases)
            if model.refusal(case) is None
        ]
        for refusal in dict.fromkeys(model.refusal(case) for model in models for case in cases):
            if refusal and not work:
                raise InputError(f"{refusal} Choose a real model.")
            if refusal:
                self._warnings.append(f"{refusal} They run the trials only.")
        chosen = " ".join(order.selectors) or "all tools"
        chosen += f" tagged {' or '.join(order.tags)}" if order.tags else ""
        chosen += f" (a sample of {order.sample:,})" if order.sample else ""
        chosen += f" under {', '.join(order.under)}" if order.under else ""
        self._warnings += _left_out(cases, order)
        label = f"{chosen} on {', '.join(model.name for model in models)}"
        plan = self._start(label, order, work, order.judges)
        plan = replace(plan, agent=order.agent, user_label=order.user_label)
        return self._with_policy(plan, order)

    def _with_policy(self, plan: Plan, order: NewRun) -> Plan:
        if order.fail_fast is None:
            return replace(plan, allowance=order.allowance or plan.allowance)
        policy = self._config.gate
        policy = self._config.agents[order.agent].policy(policy) if order.agent else policy
        allowance = order.allowance or allowance_for(plan.work, policy)
        fail_fast = FailFast(allowance, order.fail_fast, plan.packs, order.agent is not None)
        return replace(plan, allowance=allowance, fail_fast=fail_fast)

    async def _rerun(self, order: Rerun, runs: dict[str, EarlierRun]) -> Plan:
        olds = [
            (attempt, earlier.plan_of(attempt))
            for earlier in sorted(runs.values(), key=lambda run: run.started.position)
            for attempt in (*earlier.attempts, *earlier.replaced)
            if attempt.attempt_id in order.attempts
        ]
        if not olds or len(olds) < len(order.attempts):
            raise InputError("That attempt is not in its run's journal. Start a new run instead.")
        infos = {planned.case: planned.case for _, planned in olds}
        if order.variant is not None:
            infos = self._library.under_variant(infos, order.variant)
            if others := sorted({old.suite for old, planned in olds if planned.case not in infos}):
                self._warnings.append(f"Left out, for want of that variant: {', '.join(others)}.")
            olds = [(old, planned) for old, planned in olds if planned.case in infos]
        today = await self._library.as_now(infos.values())
        cases = {was: today[info] for was, info in infos.items()}
        # The same repeat has the same seed, so the model meets the very same world again.
        work: dict[tuple[str, str, str, str], tuple[Case, dict[int, str]]] = {}
        for old, planned in olds:
            key = old.model, old.suite, old.case_id, infos[planned.case].variant
            work.setdefault(key, (cases[planned.case], {}))[1][old.repeat] = old.attempt_id
        first = olds[0][0]
        one = f"{first.suite}:{first.case_id} on {first.model}"
        label = f"re-run of {one if len(work) == 1 else counted(len(olds), 'attempt')}"
        label += f" [{next(iter(infos.values())).variant}]" if order.variant else ""
        plan = self._start(
            label,
            order,
            [
                Work(self._agent(model), case, sorted(reruns), reruns)
                for (model, *_), (case, reruns) in work.items()
            ],
            order.judges
            or [judge for earlier in runs.values() for judge in earlier.started.judges],
        )
        regradable = sum(
            may_be_regraded(old, run_folder(self._home, old.run_id), cases[planned.case])
            for old, planned in olds
            if infos[planned.case] == planned.case
        )
        return replace(plan, regradable=regradable)

    async def _further(self, order: Further) -> Plan:
        infos = [
            CaseInfo(
                kind="trial",
                suite=each.suite,
                case_id=each.case_id,
                variant=each.variant,
                case_fingerprint="",
                file=each.file,
                line=0,
            )
            for each in order.wanted
        ]
        cases = await self._library.as_now(infos)
        work = [
            Work(self._agent(each.model), cases[info], each.repeats)
            for each, info in zip(order.wanted, infos, strict=True)
        ]
        label = f"{order.label} on {', '.join(dict.fromkeys(each.agent.name for each in work))}"
        return self._start(label, order, work, order.judges)

    async def _resume(self, order: Resume, earlier: EarlierRun) -> Plan:
        cases = await self._unchanged_cases(
            (p for p in earlier.planned.values() if not p.skipped), "resumed"
        )
        work = [
            Work(
                self._unchanged_agent(planned),
                cases[planned.case],
                repeats,
                planned.reruns,
                self._unchanged_panel(planned),
            )
            for planned, repeats in earlier.owed()
            if repeats
        ]
        answers_to_come = any(each.gives_answers for each in work)
        ungraded = [
            JudgeJob.of(
                self._unchanged_judge(judge, earlier), cases[earlier.plan_of(answer).case], answer
            )
            for answer, judge in earlier.unjudged()
        ]
        judges = [
            self._unchanged_judge(name, earlier)
            for name in earlier.started.judges
            if answers_to_come
        ]
        return replace(_continue(earlier, order), work=work, judges=judges, other_jobs=ungraded)

    async def _rejudge(self, order: Rejudge, earlier: EarlierRun) -> Plan:
        names = dict.fromkeys(order.judges or self._config.judges)
        if not names:
            raise InputError("Name a judge with --judge MODEL, or set `judge:` in tauglich.yaml.")
        chosen = set(order.attempts)
        answers = [a for a in earlier.answers() if a.attempt_id in chosen or not chosen]
        if not answers:
            raise InputError(f"The run {order.run_id} has no answers to judge. Run a pack first.")
        judges = [self._judge(name) for name in names]
        for spec in judges:
            spec.judge.is_newcomer = spec.name not in earlier.started.judges
        cases = await self._unchanged_cases(map(earlier.plan_of, answers), "judged again")
        ungraded = [
            JudgeJob.of(judge, cases[earlier.plan_of(answer).case], answer)
            for judge in judges
            for answer in answers
        ]
        return replace(_continue(earlier, order), judges=judges, other_jobs=ungraded)

    def _start(
        self, label: str, order: RunStarter, work: list[Work], judges: Sequence[str]
    ) -> Plan:
        if not any(each.repeats for each in work):
            why = next((inapplicable(each.case) for each in work), None)
            if why is not None:
                raise InputError(f"The condition does not apply, since {why}.")
            raise InputError("There is nothing to run. See what there is with: tauglich list")
        run_id = new_id()
        packs = self._pack_records(run_id)
        is_judged = bool(packs) or any(needs_judge(each.case) for each in work)
        # A judge that was asked for by name is checked even if it will have nothing to do.
        wanted = dict.fromkeys((judges or self._config.judges) if is_judged else order.judges)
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
            judges=specs if is_judged else [],
            packs=packs,
            fresh=order.fresh,
        )

    def _pack_records(self, run_id: str) -> list[PackUsed]:
        if not self._library.packs_used:
            return []
        from tauglich.engine.packs.cases import pack_record

        return [pack_record(pack, run_id) for pack in self._library.packs_used.values()]

    def _agent(self, name: str) -> AgentSpec:
        if name not in self._agents:
            self._agents[name] = resolve_agent(name, self._config)
            self._secrets.add(*self._agents[name].model.secrets)
        return self._agents[name]

    def _judge(self, name: str) -> JudgeSpec:
        if name not in self._judges:
            self._judges[name] = JudgeSpec(resolve_real_model(name, self._config))
            self._secrets.add(*self._judges[name].model.secrets)
        return self._judges[name]

    def _unchanged_agent(self, planned: Planned) -> AgentSpec:
        spec = self._agent(planned.model)
        if spec.fingerprint != planned.model_fingerprint:
            raise InputError(
                f"The run cannot be resumed: the settings of {spec.name} changed since it began. "
                f"They were {planned.settings}. Restore them, or start a new run."
            )
        return spec

    def _unchanged_panel(self, planned: Planned) -> list[JudgeSpec]:
        for name, was in planned.judges.items():
            if self._judge(name).fingerprint != was:
                raise InputError(
                    f"The run cannot be resumed: the settings of the judge {name} changed since "
                    "it began. Restore them, or start a new run."
                )
        return [self._judge(name) for name in planned.judges]

    def _unchanged_judge(self, name: str, earlier: EarlierRun) -> JudgeSpec:
        spec = self._judge(name)
        if earlier.judge_fingerprints.get(name, "") not in ("", spec.fingerprint):
            anew = f"tauglich judge {earlier.started.run_id}"
            if files := earlier.started.calibration:
                anew = f"tauglich calibrate {files.pack}"
            raise InputError(
                f"The run cannot be resumed: the settings of the judge {name} changed since it "
                "gave its scores. Restore them, or have it grade every answer anew with: "
                f"{anew} --judge {name}"
            )
        return spec

    async def _unchanged_cases(self, plans: Iterable[Planned], action: str) -> dict[CaseInfo, Case]:
        """One run measures one set of definitions, or its results would not belong together."""
        cases = await self._library.as_now(planned.case for planned in plans)
        changes: dict[str, None] = {}
        for was, case in cases.items():
            now = case.info
            if now.case_fingerprint != was.case_fingerprint:
                changes[f"the {was.kind} {was.name} ({now.file}:{now.line})"] = None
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


def _left_out(cases: Sequence[Case], order: NewRun) -> list[str]:
    """That a condition does not apply needs no warning, since the profile shows it."""
    if order.under and not any(case.info.condition for case in cases):
        raise InputError("Conditions are for trials, and none is selected. Leave --under out.")
    return [
        f"{case.info.name} is left out, since {why}."
        for case in cases
        if (why := inapplicable(case) or "").startswith(UNPROVEN)
    ]


def _repeats(order: NewRun, case: Case) -> Sequence[int]:
    if inapplicable(case):
        return ()
    named = order.only.get(case.info.name)
    return named or range(1, case.repeats * order.repeats + 1)


def _continue(earlier: EarlierRun, order: Resume | Rejudge) -> Plan:
    started = earlier.started
    return Plan(
        run_id=started.run_id,
        label=started.label,
        limits=earlier.limits(order.limits),
        fresh=started.fresh,
        agent=started.agent,
        earlier=earlier,
    )

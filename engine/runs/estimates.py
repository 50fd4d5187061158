"""What a plan will probably cost, for `--dry-run` and for refusing a budget that cannot hold."""

from tauglich.engine.cases import TokenEstimate
from tauglich.engine.errors import InputError
from tauglich.engine.models.setup.prices import price_of
from tauglich.engine.models.setup.spec import ModelSpec
from tauglich.engine.runs.budget import payer_name
from tauglich.engine.runs.orders import ModelEstimate
from tauglich.engine.runs.plan import Plan, judging_tokens


def estimate_plan(plan: Plan) -> list[ModelEstimate]:
    """One line per model and per judge."""
    lines: dict[tuple[str, bool], ModelEstimate] = {}
    specs: dict[str, ModelSpec] = {}

    def add(spec: ModelSpec, judge: bool, tokens: TokenEstimate, times: int) -> None:
        specs[spec.name] = spec
        empty = ModelEstimate(
            model=spec.name, judge=judge, attempts=0, input_tokens=0, output_tokens=0, cost_usd=None
        )
        line = lines.setdefault((spec.name, judge), empty)
        line.attempts += times
        line.input_tokens += tokens.input_tokens * times
        line.output_tokens += tokens.output_tokens * times

    for work in plan.work:
        add(work.model, False, work.case.estimate(), len(work.repeats))
    for work in plan.work:
        for judge in plan.judges if work.case.info.kind == "prompt" else ():
            add(judge, True, judging_tokens(work.case), len(work.repeats))
    for owed in plan.ungraded:
        add(owed.spec, True, owed.tokens(), 1)
    for line in lines.values():
        # Priced per attempt, since some prices rise with the size of a single request.
        each = price_of(
            specs[line.model],
            line.input_tokens // line.attempts,
            line.output_tokens // line.attempts,
        )
        line.cost_usd = None if each is None else each * line.attempts
    return list(lines.values())


def refuse_unkeepable_budget(plan: Plan, estimates: list[ModelEstimate]) -> None:
    cap = plan.limits.budget_usd
    if cap is None:
        return
    if unpriced := sorted({line.model for line in estimates if line.cost_usd is None}):
        raise InputError(
            f"A budget needs a price, and none is known for {', '.join(unpriced)}. Give it one "
            "under `models:` in tauglich.yaml, as `price: {input: 0.10, output: 0.40}` in USD per "
            "million tokens, or run without --budget."
        )
    budget = plan.budget()
    affordable = (
        budget.affords(payer_name(line.model, line.judge), (line.cost_usd or 0.0) / line.attempts)
        for line in estimates
    )
    if plan.earlier is not None and estimates and not any(affordable):
        raise InputError(
            f"Too little is left of the run's budget of ${cap:g} to go on. "
            "Raise the cap with --budget USD."
        )

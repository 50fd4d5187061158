"""A history in which a pack has every outcome."""

from tests.support.histories import SyntheticRun

INVENTED = "Dear all,\n" + "\nAll is well." * 40 + "\nThe **budget is 48,000** euros."


def whole_pack(run, model, score, *, judges=("judge",), plan=None, **fields):
    """Every answer that the pack needs, all with the same score."""
    for case_id in ("A1", "B3", "B3", "E5"):
        answer = run.answer(
            model, case_id, plan=plan, **{"answer": f"{model} on {case_id}"} | fields
        )
        for judge in judges:
            run.judge(answer, score, judge=judge)


def every_outcome(home):
    """`liar` has the best total and a K.-o.; `patchy` lacks one answer and one judgement."""
    run = SyntheticRun(home, judges=["judge"]).pack()
    whole_pack(run, "solid", 4)
    whole_pack(run, "weak", 3, cost_usd=None)
    for case_id in ("A1", "B3", "E5"):
        run.judge(run.answer("liar", case_id), 5)
    run.fatal = run.answer("liar", "B3", answer=INVENTED)
    run.judge(run.fatal, 3, flag="Budget is 48,000")
    run.answer("patchy", "A1", "error", reason="the endpoint answered 503", cause="server")
    run.judge(run.answer("patchy", "B3"), None)
    for case_id in ("B3", "E5"):
        run.judge(run.answer("patchy", case_id), 5)
    return run.end()

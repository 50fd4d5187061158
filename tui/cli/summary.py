"""How a run stands, once we stop following it: the results, what to do next, the exit code."""

from collections.abc import Collection

from tauglich.engine import paths
from tauglich.engine.analysis.profile import profiles
from tauglich.engine.analysis.ranking import rank
from tauglich.engine.runs.control import exit_code
from tauglich.engine.runs.live import LOG_FILE
from tauglich.engine.store.history import History
from tauglich.engine.store.layout import run_folder
from tauglich.engine.store.rows import AttemptFilter, RunRow
from tauglich.engine.text import counted
from tauglich.tui.cli.output import ExitCode, note, print_json, say, show, warn
from tauglich.tui.display.figures import money
from tauglich.tui.display.matrix import MatrixTable
from tauglich.tui.display.profile import profile_lines
from tauglich.tui.display.runs import unmeasured_counts
from tauglich.tui.display.suspects import suspect_lines
from tauglich.tui.display.tags import tag_lines


def summarise(
    history: History, run_id: str, as_json: bool, judges: Collection[str] = ()
) -> ExitCode:
    run = history.run(run_id)
    cells = history.matrix(run_id)
    cards = history.scorecards(run_id) if run.answered or not cells else []
    stressed = profiles(history, run_id)
    trials = history.trials(run_id=run_id) if cells else []
    ranking = rank(trials, [row for profile in stressed for row in profile.conditions])
    tagged = history.tag_results(run_id) if any(trial.tags for trial in trials) else []
    code = exit_code(run, cards, judges)
    if as_json:
        attempts = history.attempts(AttemptFilter(run_id=run_id), limit=None)
        print_json(
            {
                "run_id": run_id,
                "state": run.state,
                "exit_code": int(code),
                "cost_usd": run.cost_usd,
                "unmeasured": run.unmeasured,
                "attempts": attempts[::-1],
                "matrix": cells,
                "ranking": ranking,
                "tag_results": tagged,
                "profiles": stressed,
                "scorecards": cards,
            }
        )
    else:
        if cells:
            say()
            suspects = suspect_lines(history, run_id) if _failures(run) else []
            show(MatrixTable(cells, ranking), *suspects, *tag_lines(tagged))
        if stressed:
            show(*profile_lines(stressed))
        if cards:
            from tauglich.tui.display.scorecard import scorecard_lines

            say()
            show(*scorecard_lines(history, run_id))
    for warning in history.warnings:
        warn(warning)
    note(_tally(run))
    if advice := _next_step(run):
        note(advice)
    return code


def _failures(run: RunRow) -> int:
    return run.partial + run.failed + run.deviated


def _tally(run: RunRow) -> str:
    counts = {
        "passed": run.passed + run.reserved,
        "partial": run.partial,
        "failed": run.failed,
        "deviated": run.deviated,
        "answered": run.answered,
        "unjudged": run.unjudged,
        **unmeasured_counts(run),
    }
    results = ", ".join(f"{number:,} {word}" for word, number in counts.items() if number)
    return f"Run {run.run_id} {run.state}: {results}. Cost {money(run.cost_usd)}."


def _next_step(run: RunRow) -> str | None:
    resume = f"tauglich resume {run.run_id}"
    if run.state == "running":
        return f"It goes on. Watch it again with: tauglich attach {run.run_id}"
    if run.state == "died":
        log = run_folder(paths.home(), run.run_id) / LOG_FILE
        return f"Its worker died (see {log}). Every result above is kept. Finish it with: {resume}"
    if run.state == "stopped":
        higher_cap = " --budget USD" if run.reason.startswith("the budget") else ""
        return f"It stopped because {run.reason}. Finish it with: {resume}{higher_cap}"
    if run.unmeasured or (run.unjudged and run.judges):
        return f"Once the cause is fixed, measure the rest with: {resume}"
    if failures := _failures(run):
        which = "it" if failures == 1 else counted(failures, "attempt")
        return f"See why with `tauglich show ATTEMPT`. Run {which} again: tauglich rerun --failed"
    return None

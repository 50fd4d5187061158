"""After an edit of checks alone, a re-run is offered only behind the regrade, which is free."""

from collections.abc import Callable, Sequence

from tauglich.engine.runs.orders import Regrade, Regraded
from tauglich.engine.store.rows import AttemptDetail
from tauglich.tui.dashboard.dialogs import Choice, Question
from tauglich.tui.dashboard.node import DashboardNode
from tauglich.tui.display.regrades import left_alone_lines, regrade_summary


def offer_regrade(
    node: DashboardNode,
    olds: Sequence[AttemptDetail],
    regraded: Callable[[dict[str, AttemptDetail]], object],
    rerun: Callable[[], object],
) -> None:
    """`regraded` gets the new attempt for the id of each old one that has one."""
    dashboard, ids = node.dashboard, [old.attempt.attempt_id for old in olds]

    def submit(dry_run: bool) -> list[Regraded]:
        order = Regrade.of(olds[0].attempt.run_id, dashboard.history.regradable(ids=ids), dry_run)
        return dashboard.run_control.submit(order).regraded

    def preview() -> list[Regraded]:
        from tauglich.engine.project.staleness import has_changed

        cases = {old.case for old in olds if old.source == "local" and old.case.kind == "trial"}
        return submit(dry_run=True) if any(map(has_changed, cases)) else []

    def ask(results: list[Regraded]) -> None:
        if not any(each.state == "regraded" and each.attempt_id in ids for each in results):
            rerun()
            return
        detail = [regrade_summary(results, dry_run=True), *left_alone_lines(results)]
        choices = [
            Choice("g", "Regrade (free)", lambda: dashboard.run_control.wait_for(regrade, done)),
            Choice("a", "Ask the model again", rerun),
        ]
        question = "The checks have changed. Grade the stored attempts on them?"
        node.app.push_screen(Question(question, "\n".join(detail), choices))

    def regrade() -> tuple[str, dict[str, AttemptDetail]]:
        results = submit(dry_run=False)
        return regrade_summary(results), {
            each.attempt_id: dashboard.history.attempt(each.regraded_as)
            for each in results
            if each.regraded_as and each.attempt_id in ids
        }

    def done(found: tuple[str, dict[str, AttemptDetail]]) -> None:
        dashboard.refresh_history()
        dashboard.check_definitions()
        regraded(found[1])
        dashboard.tell(found[0])

    dashboard.run_control.wait_for(preview, ask)

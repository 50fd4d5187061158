import click

from tauglich.engine import paths
from tauglich.engine.text import counted
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import note, print_json, show, warn
from tauglich.tui.cli.scorecard import pack_or_run


@click.command("review")
@click.argument("pack", required=False, metavar="[PACK|RUN]")
@click.option("--all", "with_graded", is_flag=True, help="Also list what a person has graded.")
@json_option
def command(pack: str | None, with_graded: bool, as_json: bool) -> None:
    """List the answers that a person should check: K.-o. flags first, then what judges dispute.

    Default: the standings of every pack. `tauglich grade` takes an answer off the list.
    """
    from tauglich.engine.store.history import History
    from tauglich.engine.store.review import review_queue
    from tauglich.tui.display.marks import model_text
    from tauglich.tui.display.overrulings import concern_text, votes_text
    from tauglich.tui.display.text_table import Cells, aligned

    with History(home := paths.home()) as history:
        pack, run_id = (None, None) if pack is None else pack_or_run(history, home, pack, None)
        queue = review_queue(history, run_id, pack)
        for warning in history.warnings:
            warn(warning)
    shown = [row for row in queue if with_graded or row.concern != "graded"]
    if as_json:
        print_json(shown)
        return
    rows: list[Cells] = [
        [
            model_text(row.model, row.variant),
            f"{row.pack}:{row.case_id}",
            concern_text(row),
            votes_text(row),
            row.attempt_id,
        ]
        for row in shown
    ]
    if rows:
        show(*aligned(["model", "prompt", "why", "judges", "attempt"], rows, left=range(5)))
        note("Read one with `tauglich show ATTEMPT`, and settle it with `tauglich grade ATTEMPT`.")
    else:
        note("No answer waits for a review.")
    if graded := len(queue) - len(shown):
        note(f"--all adds {counted(graded, 'answer')} that a person has graded.")

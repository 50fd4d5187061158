import click
import msgspec

from tauglich.engine import paths
from tauglich.engine.store.history import History
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import print_json, show, warn
from tauglich.tui.display.attempt import attempt_lines
from tauglich.tui.display.counterparts import pair_of


@click.command("show")
@click.argument("attempt")
@json_option
def command(attempt: str, as_json: bool) -> None:
    """Show one attempt: its tools and transcript, the claim beside the calls, and each check.

    ATTEMPT is the id on a result's line, or its start. `tauglich sql "FROM attempts"` lists them.
    """
    with History(paths.home()) as history:
        detail = history.attempt(attempt)
        found = detail.attempt
        run_id = found.run_id if detail.source == "local" else None
        cell = history.trials(found.model, found.suite, found.variant, run_id=run_id)
        offered = history.definitions([found]).get(found.offered, [])
        for warning in history.warnings:
            warn(warning)
    if as_json:
        whole = msgspec.to_builtins(detail)
        fields = whole.pop("attempt")
        internal = ("type", "v", "transcript_at", "circumstances", "replaced")
        fields["condition"] = detail.case.condition or None
        whole["definitions"] = [
            msgspec.structs.asdict(each) | {"parameters": each.schema()} for each in offered
        ]
        print_json({name: fields[name] for name in fields if name not in internal} | whole)
    else:
        show(*attempt_lines(detail, pair_of(cell, found.case_id), offered))

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tauglich.engine import paths
from tauglich.engine.errors import InputError, suggest
from tauglich.engine.store.layout import find_run, run_ids
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import note, print_json, show, warn

if TYPE_CHECKING:
    from tauglich.engine.store.history import History


@click.command("scorecard")
@click.argument("pack", required=False, metavar="[PACK|RUN]")
@click.option(
    "--run",
    metavar="RUN",
    shell_complete=completion.runs,
    help="Only this run. Default: the standings, pooled over runs.",
)
@json_option
def command(pack: str | None, run: str | None, as_json: bool) -> None:
    """Rank models on a pack of judged prompts. Default: every pack.

    A K.-o. is a fault that no total outweighs. Such a model ranks last, with the reasons.
    """
    from tauglich.engine.store.history import History
    from tauglich.tui.display.scorecard import scorecard_lines

    home = paths.home()
    with History(home) as history:
        run_id = None if run is None else find_run(home, run)
        if pack is not None:
            pack, run_id = pack_or_run(history, home, pack, run_id)
        if as_json:
            print_json(_as_objects(history, run_id, pack))
        elif lines := scorecard_lines(history, run_id, pack):
            show(*lines)
        else:
            where = f"The run {run_id} has" if run_id else "There is"
            example = f"tauglich run -m MODEL --judge MODEL {pack or 'buero'}"
            note(f"{where} no scorecard. Make one with: {example}")
        for warning in history.warnings:
            warn(warning)


def pack_or_run(
    history: "History", home: Path, word: str, run_id: str | None
) -> tuple[str | None, str | None]:
    """A pack's name wins over a run's id, and that over the start of a pack's name."""
    from tauglich.engine.config.load import load_config
    from tauglich.engine.packs.catalog import PackCatalog

    packs = set(history.scored_packs())
    if word in packs:
        return word, run_id
    if run_id is None and word and any(known.startswith(word) for known in run_ids(home)):
        return None, find_run(home, word)
    packs.update(PackCatalog(load_config()).names())
    started = [name for name in packs if word and name.startswith(word)]
    if word in packs or len(started) == 1:
        return word if word in packs else started[0], run_id
    raise InputError(f"There is no pack or run {word!r}. {suggest(word, packs)}")


def _as_objects(history: "History", run_id: str | None, pack: str | None) -> list[object]:
    from msgspec.structs import asdict

    from tauglich.engine.store.pack_report import pack_report

    report = pack_report(history, run_id, pack)
    return [
        asdict(card)
        | {
            "gaps": report.gaps_of(card),
            "against_none": report.effect_of(card),
            "across_judges": report.agreement_of(card),
        }
        for card in report.scorecards
    ]

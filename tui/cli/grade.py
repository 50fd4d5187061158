from typing import TYPE_CHECKING

import click

from tauglich.engine import paths
from tauglich.engine.errors import InputError
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import note, print_json, show, warn

if TYPE_CHECKING:
    from tauglich.engine.store.rows import AttemptDetail, Scorecard


@click.command("grade")
@click.argument("attempt")
@click.option("--score", type=int, metavar="N", help="Your score for the answer, from 1 to 5.")
@click.option(
    "--dimension",
    "dimensions",
    multiple=True,
    metavar="ID=N",
    help="Your score on one dimension. The total comes from these. Repeatable.",
)
@click.option(
    "--clear-flag", multiple=True, type=int, metavar="N", help="This red flag is false. Repeatable."
)
@click.option(
    "--raise-flag", multiple=True, type=int, metavar="N", help="This red flag applies. Repeatable."
)
@click.option("--quote", metavar="TEXT", help="The answer's words that earn the flag you raise.")
@click.option("--why", default="", metavar="TEXT", help="Your reason. Only --undo needs none.")
@click.option("--by", metavar="NAME", help="Who grades. Default: your login name.")
@click.option("--undo", is_flag=True, help="Leave the answer to its judges again.")
@json_option
def command(
    attempt: str,
    score: int | None,
    dimensions: tuple[str, ...],
    clear_flag: tuple[int, ...],
    raise_flag: tuple[int, ...],
    quote: str | None,
    why: str,
    by: str | None,
    undo: bool,
    as_json: bool,
) -> None:
    """Overrule the judges on one answer to a pack. Calls no model.

    Your grade counts under every judge, and is marked wherever it does. `tauglich review` lists
    the answers to look at, and `tauglich show ATTEMPT` gives each flag's number.
    """
    from tauglich.engine.config.load import load_config
    from tauglich.engine.project.overruling import Correction, open_for_grading
    from tauglich.engine.store.history import History

    scores = dict(map(_dimension, dimensions))
    correction = Correction(score, scores, set(clear_flag), set(raise_flag), quote)
    if undo and correction != Correction():
        raise InputError("--undo takes back the whole grade. Leave scores and flags out.")
    if not (undo or why.strip()):
        raise InputError('Give your reason with --why "TEXT". It is kept with the grade.')
    with History(home := paths.home()) as history:
        answer = open_for_grading(history, home, load_config(), attempt)
        if undo:
            answer.undo(why, by)
        else:
            answer.overrule(correction, why, by)
        detail = history.attempt(answer.detail.attempt.attempt_id)
        cards = history.scorecards_with(detail.attempt)
        for warning in history.warnings:
            warn(warning)
    if as_json:
        found = {"judgements": detail.judgements, "overrulings": detail.overrulings}
        print_json({"attempt_id": detail.attempt.attempt_id, **found, "scorecards": cards})
        return
    _report(detail, cards)
    if score is not None and not detail.overrulings[-1].dimensions:
        note("The total comes from the dimensions. To correct one too, add: --dimension ID=N")
    if not undo:
        note(f"Undo this with: tauglich grade {detail.attempt.attempt_id} --undo")


def _dimension(given: str) -> tuple[str, int]:
    name, _, score = given.rpartition("=")
    if not (name and score.strip().isdecimal() and len(score) < 10):
        raise InputError(f"--dimension takes an id and a score, as in Q1=4, and not {given!r}.")
    return name.strip(), int(score)


def _report(detail: "AttemptDetail", cards: list["Scorecard"]) -> None:
    from tauglich.tui.display import scores
    from tauglich.tui.display.answer import grading_lines
    from tauglich.tui.display.attempt import paragraphs
    from tauglich.tui.display.figures import percent
    from tauglich.tui.display.marks import joined
    from tauglich.tui.display.scorecard_problems import reason_lines

    lines = []
    for card in cards:
        where = f"{card.pack} {'in its run' if card.run_id else 'standings'}"
        outcome = joined(percent(card.percent), scores.outcome_text(card), between=" ")
        lines.append(joined(where, f"judge {card.judge}", outcome))
        lines += [line for reason in card.ko_reasons for line in reason_lines(reason)]
    show(*paragraphs(grading_lines(detail), lines))

"""Which model to take, in one line, and what else a reader must know before they do."""

from rich.text import Text

from tauglich.engine.analysis.choosing import Recommendation, RowTotal
from tauglich.engine.analysis.ranking import Ranking
from tauglich.engine.text import counted, first_few
from tauglich.tui.display.figures import day, money
from tauglich.tui.display.marks import DOUBT, GOOD, QUIET, model_text
from tauglich.tui.display.safe import safe_line

_NAMED = 3


def ranking_lines(ranking: Ranking) -> list[Text]:
    """For the top of a matrix. Controls alone give no answer."""
    advice = ranking.recommendation
    if not any(row.measured and not row.scripted for row in ranking.rows):
        return []
    number, tools = advice.trials, advice.tools
    if ranking.complete:
        trials = f"all {number:,} trials" if number > 1 else "the trial"
    else:
        trials = f"these {number:,} trials" if number > 1 else "this trial"
    if len(tools) > 1 and len(tools) == len(ranking.tools):
        return recommendation_lines(advice, trials)
    where = " and ".join(tools) if len(tools) <= 2 else f"the first {len(tools)} tools"
    return recommendation_lines(advice, f"{trials} on {where}")


def recommendation_lines(advice: Recommendation, task: str = "") -> list[Text]:
    """The first line is true by itself."""
    if advice.untested:
        return [safe_line(f"No model can pass {', '.join(advice.untested)}: no trials.", DOUBT)]
    tools = advice.tools
    task = task or (" and ".join(tools) if len(tools) <= 2 else f"all {len(tools)} tools")
    closest = advice.closest and advice.closest.model
    others = {
        "Passed at an unknown cost": [model for model in advice.unpriced if model != closest],
        "As cheap": advice.as_cheap,
        "Passed only as": [_name(row).plain for row in advice.varied],
        "Failed nothing, but stale or not fully measured": [
            model for model in advice.unproven if model != closest
        ],
    }
    notes = [f"{lead}: {first_few(names, _NAMED)}." for lead, names in others.items() if names]
    if advice.hard:
        also = advice.cheapest_with_hard
        hard = counted(advice.hard, "hard trial")
        notes.append(
            f"Cheapest to pass {hard} too: {_name(also).plain}."
            if also
            else f"Not counted: {hard}."
        )
    return [_answer(advice, task), *(safe_line(note, QUIET) for note in notes)]


def _answer(advice: Recommendation, task: str) -> Text:
    if best := advice.cheapest:
        lead = "Cheapest known" if advice.unpriced else "Cheapest"
        notes = [f"{money(best.cost_usd)} a pass", *_shipped(best)]
        return Text.assemble(
            safe_line(f"{lead} to pass {task}:"),
            " ",
            _name(best, f"bold {GOOD}"),
            f" ({', '.join(notes)})",
            _reservations(best),
        )
    if (passer := advice.closest) and passer.passed_all:
        passed = safe_line(f"Passed {task}, at an unknown cost:")
        return Text.assemble(passed, " ", _name(passer, f"bold {GOOD}"), _reservations(passer))
    none = safe_line(f"No model has passed {task}{' plainly' if advice.varied else ''}.", DOUBT)
    if (near := advice.closest) is None:
        return none
    lacks = safe_line(f"({', '.join([*_lacks(near), *_shipped(near)])})")
    return Text.assemble(none, " Closest: ", _name(near, "bold"), " ", lacks)


def _lacks(row: RowTotal) -> list[str]:
    how = "flaky on" if row.only_flaky else "fails"
    more = f" and {row.failed - 1:,} more" if row.failed > 1 else ""
    lacks = {
        f"{how} {row.first_failure}{more}": row.failed,
        "has deviated": row.deviated,
        f"{row.stale:,} stale": row.stale,
        f"{row.unmeasured:,} not measured": row.unmeasured,
    }
    return [words for words, applies in lacks.items() if applies]


def _reservations(row: RowTotal) -> Text:
    flaws = {
        "has deviated": row.deviated,
        f"fails {counted(row.failed_hard, 'hard trial')}": row.failed_hard,
        f"fails under {first_few(row.failed_under, _NAMED)}": row.failed_under,
        "goes over a trial's limits": row.reserved,
    }
    found = [words for words, applies in flaws.items() if applies]
    return safe_line(f", but {' and '.join(found)}", DOUBT) if found else Text()


def _shipped(row: RowTotal) -> list[str]:
    return [f"shipped {day(row.shipped_at)}"] if row.shipped_at else []


def _name(row: RowTotal, style: str = "") -> Text:
    name = model_text(row.model, row.variant)
    name.stylize(style)
    return name

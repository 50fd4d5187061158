"""Runs as a comment for a pull request.

Foreign text stands only in code spans, where HTML, links, mentions and emoji have no effect.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from tauglich.engine.analysis.profile import Profile
from tauglich.engine.analysis.ranking import Ranking
from tauglich.engine.analysis.suspects import Suspect
from tauglich.engine.exports.outcomes import Repeat, RunOutcomes, Status, card_status
from tauglich.engine.exports.report import Overview
from tauglich.engine.store.rows import Cell, RunRow, Scorecard
from tauglich.engine.text import counted, excerpt
from tauglich.tui.display.cells import arrange, cell_text, legend, total_cost, total_score
from tauglich.tui.display.figures import money, percent
from tauglich.tui.display.marks import joined, model_text, verdict_text
from tauglich.tui.display.profile import profile_name, profile_table
from tauglich.tui.display.recommendation import ranking_lines
from tauglich.tui.display.runs import run_subject
from tauglich.tui.display.scores import contestant, outcome_text

LARGEST_COMMENT = 60_000  # In bytes. GitHub takes 65,536 characters.

_CUT = "\n_The rest does not fit into a comment. `tauglich export -o report.html` has it._\n"
_LISTS: dict[Status, str] = {"failed": "Did not pass", "unmeasured": "Not measured"}


def markdown(report: Overview, runs: Sequence[RunOutcomes]) -> str:
    """What matters most comes first, since the end may be cut off."""
    cards = [card for run in runs for card in run.scorecards]
    trials = [outcome for run in runs for outcome in run.trials]
    lines = [
        f"## tauglich: {_headline(trials, cards)}",
        "",
        *(_run_line(run) for run in report.runs),
        *section("Packs", _card_table(cards)),
        *section("✎ Overruled", [line for card in cards for line in _overruled(card)]),
        *section("Knocked out", [line for card in cards for line in _knock_outs(card)]),
        *section("Tools", _matrix(report.cells, report.ranking)),
        *section("Under conditions", _profiles(report.profiles)),
    ]
    for party in ("tool", "program"):
        accused = [_suspect_line(one) for one in report.suspects if one.party == party]
        lines += section(f"The {party} is the suspect", accused)
    for status, title in _LISTS.items():
        lines += section(title, [_trial_line(one) for one in trials if one.status == status])
    return "".join(within_limit(lines, _CUT))


def code(text: str, limit: int = 300) -> str:
    """One line as a code span that nothing in it can end, even in a table."""
    # Renderers disagree on an escaped bar, so a look-alike takes its place.
    line = excerpt(text, limit).replace("|", "¦") or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def within_limit(lines: Iterable[str], notice: str) -> Iterator[str]:
    room = LARGEST_COMMENT - len(notice)
    for line in lines:
        room -= len(line.encode()) + 1
        if room < 0:
            yield notice
            return
        yield line + "\n"


def section(title: str, lines: Sequence[str]) -> list[str]:
    return ["", f"### {title}", "", *lines] if lines else []


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]


def _headline(trials: Sequence[Repeat], cards: Sequence[Scorecard]) -> str:
    counts = Counter([*(outcome.status for outcome in trials), *map(card_status, cards)])
    words: dict[Status, str] = {
        "failed": "failed",
        "unmeasured": "not measured",
        "passed": "passed",
        "skipped": "not run",
    }
    tally = ", ".join(f"{counts[status]:,} {words[status]}" for status in words if counts[status])
    mark = "❌" if counts["failed"] else "⚠️" if counts["unmeasured"] or not counts else "✅"
    return f"{mark} {tally or 'nothing was measured'}"


def _run_line(run: RunRow) -> str:
    facts = f"{run.state}, {run.started_at:%Y-%m-%d %H:%M} UTC, cost {money(run.cost_usd)}"
    return f"- Run {code(run.run_id)}, {facts}: {code(run_subject(run))}"


def _matrix(cells: Sequence[Cell], ranking: Ranking) -> list[str]:
    if not cells:
        return []
    suites, rows = arrange(cells, ranking)
    body = [
        [
            code(model_text(row.model, row.variant, scripted=row.scripted).plain),
            code(joined(total_score(row.total), total_cost(row.total), between=" ").plain),
            *(code(cell_text(row.cells[s]).plain) if s in row.cells else "" for s in suites),
        ]
        for row in rows
    ]
    pooling = "Trials passed as they stand today, pooled over runs of the same definitions."
    return [
        *(part for line in ranking_lines(ranking) for part in (code(line.plain, 600), "")),
        *table(["model", "total", *map(code, suites)], body),
        "",
        f"{pooling} {code(legend(cells).plain)}",
    ]


def _profiles(profiles: Sequence[Profile]) -> list[str]:
    if not profiles:
        return []
    header, rows = profile_table(profiles)
    lines = table(["", *map(code, header[1:])], [[code(c.plain) for c in row] for row in rows])
    sentences = (f"- {code(profile_name(p).plain)}: {code(p.sentence, 600)}" for p in profiles)
    return [*lines, "", *sentences]


def _card_table(cards: Sequence[Scorecard]) -> list[str]:
    rows = [
        [
            code(card.pack),
            code(contestant(card).plain),
            code(card.judge) if card.judge else "none",
            percent(card.percent),
            outcome_text(card).plain,
            money(card.cost_usd),
        ]
        for card in cards
    ]
    return table(["pack", "model", "judge", "total", "K.-o.", "cost"], rows) if cards else []


def _knock_outs(card: Scorecard) -> list[str]:
    who = f"{code(contestant(card).plain)} on {code(card.pack)}"
    return [f"- {who}: {code(reason.text)}" for reason in card.ko_reasons]


def _overruled(card: Scorecard) -> list[str]:
    who = f"{code(contestant(card).plain)} on {code(card.pack)} under {code(card.judge or '')}"
    return [f"- {who}: {code(each.sentence)}" for each in card.overrulings]


def _suspect_line(suspect: Suspect) -> str:
    trial = code(model_text(f"{suspect.suite}:{suspect.case_id}", suspect.variant).plain)
    who = f"{counted(len(suspect.models), 'model')} that pass other trials fail it in the same way"
    if suspect.party == "program":
        who = f"{code(suspect.passed_by)} passes on its own, and fails in {code(suspect.models[0])}"
    call = suspect.call
    shown = f"; {code(f'{call.tool} {call.arguments}')} gave {code(call.result)}" if call else ""
    return f"- {trial}: {who}: {code(suspect.reason)}{shown}"


def _trial_line(outcome: Repeat) -> str:
    subject = outcome.trial.subject
    trial = outcome.trial
    model = model_text(subject.model, subject.variant, scripted=subject.scripted).plain
    what = f"{code(f'{trial.suite}:{outcome.name}')} on {code(model)}"
    return f"- **{verdict_text(outcome.verdict).plain}** {what}: {code(outcome.reason)}"

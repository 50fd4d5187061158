"""Runs as JUnit XML: a suite for each model on each tool or pack."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, indent, tostring

from tauglich.engine.exports.outcomes import Repeat, RunOutcomes, Status, card_status
from tauglich.engine.store.rows import Named, RunRow, Scorecard, fell_into_trap
from tauglich.engine.text import excerpt, printable
from tauglich.tui.display.marks import model_text

_FAULTS: dict[Status, str] = {"failed": "failure", "unmeasured": "error", "skipped": "skipped"}
_LONGEST_MESSAGE = 1000
# Printable, but forbidden in XML.
_NON_CHARACTERS = {0xFFFE: r"\ufffe", 0xFFFF: r"\uffff"}


def junit_xml(runs: Sequence[RunOutcomes]) -> str:
    root = _element("testsuites", name="tauglich")
    for outcomes in runs:
        suites = list(_suites(outcomes)) or [_empty_suite(outcomes.run)]
        for suite in suites if runs[1:] else ():
            _rename(suite, f" (run {outcomes.run.run_id})")
        root.extend(suites)
    _number_twins(root)
    _add_totals(root)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _rename(suite: Element, suffix: str) -> None:
    """A CI server keeps one test of each name, which could hide a failure behind a pass."""
    suite.attrib["name"] += suffix
    for case in suite.iter("testcase"):
        case.attrib["classname"] += suffix


def _number_twins(root: Element) -> None:
    """Names can still meet, as do the second repeat of `a` and a trial called `a #2`."""
    seen: Counter[tuple[str, str]] = Counter()
    for case in root.iter("testcase"):
        while count := seen[key := (case.attrib["classname"], case.attrib["name"])]:
            seen[key] += 1
            case.attrib["name"] += f" ({count + 1})"
        seen[key] += 1


def _suites(outcomes: RunOutcomes) -> Iterator[Element]:
    for name, trials in groupby(
        outcomes.trials, lambda one: _name(one.trial.subject, one.trial.suite)
    ):
        yield _suite(name, outcomes.run, [_trial_case(name, outcome) for outcome in trials])
    for card in outcomes.scorecards:
        name = _name(card, card.pack)
        yield _suite(name, outcomes.run, [_card_case(name, card)])


def _name(subject: Named | Scorecard, suite: str) -> str:
    model = model_text(subject.model, subject.variant, scripted=subject.scripted)
    return f"{suite}.{model.plain}"


def _suite(name: str, run: RunRow, cases: Sequence[Element]) -> Element:
    suite = _element("testsuite", name=name, timestamp=f"{run.started_at:%Y-%m-%dT%H:%M:%S}")
    properties = _element("properties")
    for key in ("run_id", "user_label", "git_commit", "git_branch", "git_dirty"):
        if (value := getattr(run, key)) is not None:
            text = str(value).lower() if isinstance(value, bool) else value
            properties.append(_element("property", name=key, value=text))
    suite.extend([properties, *cases])
    _add_totals(suite)
    return suite


def _empty_suite(run: RunRow) -> Element:
    """Without it, a run that died at its start would count as a success."""
    case = _element("testcase", name="run", classname="tauglich", time="0")
    _add_fault(case, "unmeasured", "unmeasured", "the run measured nothing", [run.reason])
    return _suite("tauglich", run, [case])


def _trial_case(suite: str, outcome: Repeat) -> Element:
    attempt = outcome.attempt
    seconds = attempt.duration_ms / 1000 if attempt else 0
    case = _element("testcase", name=outcome.name, classname=suite, time=f"{seconds:.3f}")
    details = [
        outcome.trial.advice.strip() if attempt and fell_into_trap(attempt) else "",
        f"tauglich show {attempt.attempt_id}" if attempt else "",
    ]
    kind = attempt.verdict if attempt else "unmeasured"
    _add_fault(case, outcome.status, kind, outcome.reason, details)
    return case


def _card_case(suite: str, card: Scorecard) -> Element:
    name = f"scorecard by {card.judge}" if card.judge else "scorecard"
    case = _element("testcase", name=name, classname=suite, time="0")
    score = "no score" if card.percent is None else f"{card.percent:.1f}%"
    gaps = f"incomplete: {card.missing} missing, {card.unjudged} unjudged"
    message = card.ko_reason if card.ko == "knocked_out" else None
    details = [reason.text for reason in card.ko_reasons if reason.text != message]
    _add_fault(case, card_status(card), card.ko, message or gaps, details)
    said = [score, *(each.sentence for each in card.overrulings)]
    case.append(_element("system-out", "\n".join(said)))
    return case


def _add_fault(case: Element, status: Status, kind: str, why: str, details: list[str]) -> None:
    if tag := _FAULTS.get(status):
        text = "\n".join(filter(None, [why, *details]))
        typed = {} if status == "skipped" else {"type": kind}
        case.append(_element(tag, text, **typed, message=excerpt(why, _LONGEST_MESSAGE)))


def _add_totals(parent: Element) -> None:
    cases = list(parent.iter("testcase"))
    parent.attrib |= {
        "tests": str(len(cases)),
        "failures": str(len(parent.findall(".//failure"))),
        "errors": str(len(parent.findall(".//error"))),
        "time": f"{sum(float(case.attrib['time']) for case in cases):.3f}",
    }


def _element(tag: str, text: str = "", /, **attributes: str) -> Element:
    element = Element(tag, {name: _valid(value) for name, value in attributes.items()})
    element.text = _valid(text)
    return element


def _valid(text: str) -> str:
    return printable(text).translate(_NON_CHARACTERS)

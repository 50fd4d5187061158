"""The `grounded` check: no value in a text is made up."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from tauglich.engine.files.patterns import find_all
from tauglich.engine.matching.dates import standard_dates
from tauglich.engine.matching.matchers import as_text
from tauglich.engine.matching.text import mentions, plain, whole_numbers, with_decimal_points
from tauglich.engine.text import excerpt
from tauglich.engine.trials.changes import changed_lines, task_text
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import AuditedCall, Episode
from tauglich.engine.trials.format.checks import Check
from tauglich.engine.trials.grading.provenance import ungrounded
from tauglich.engine.trials.grading.state_checks import matching_tasks, read_file
from tauglich.engine.trials.grading.verdicts import Finding

Calls = Sequence[AuditedCall]


def check_grounded(check: Check, environment: Environment, episode: Episode) -> Finding:
    text, place = _subject(check, environment, episode)
    calls, value = environment.calls, None
    if check.tasks is None and check.file is None:
        # What the model learns later does not ground an earlier answer.
        for number, made in enumerate(environment.dialogue.calls_before[: len(episode.turns)]):
            said = "\n\n".join(answer for answer, _ in episode.turns[: number + 1])
            value = value or _made_up(check, said, environment.told_before(number), calls[:made])
    value = value or _made_up(check, text, environment.told, calls)
    if value is None:
        return Finding("expect", True, f"{place} gives no value that is made up")
    reason = f"{place} gives {excerpt(value, 60)}, which no tool had returned"
    written = (c.step for c in calls if c.changed and mentions(as_text(c.arguments), value))
    return Finding("expect", False, reason, "unsupported_claim", step=next(written, None))


def _made_up(check: Check, text: str, told: str, calls: Calls) -> str | None:
    if isinstance(check.grounded, str):
        quoted = _quoted(check.grounded, text)
        return next((v for v in quoted if not (_holds(told, v) or _was_returned(v, calls))), None)
    found = ungrounded(text, told, calls)
    return found.text if found else None


def _subject(check: Check, environment: Environment, episode: Episode) -> tuple[str, str]:
    """The text to read, and its name. What the setup wrote is not the model's claim."""
    world, at_start = environment.world, environment.changes.at_start
    if check.tasks is not None:
        tasks = matching_tasks(check.tasks, world)
        texts = [(at_start["task"].get(str(task["id"]), ""), task_text(task)) for task in tasks]
        added = [line for old, new in texts if old != new for line in changed_lines(old, new)[1]]
        return "\n".join(added), "what it wrote on the board"
    if check.file is None:
        answers = [*(answer for answer, _ in episode.turns), episode.answer]
        return "\n\n".join(answers), "an answer" if episode.turns else "the answer"
    text = read_file(check.file, world) or ""
    if not isinstance(check.grounded, str):
        name = f"{check.file.workspace}/{PurePosixPath(check.file.path)}"
        text = "\n".join(changed_lines(at_start["file"].get(name, ""), text)[1])
    return text, check.file.path


def _quoted(pattern: str, text: str) -> list[str]:
    """Each match. Writing 21,5 does not hide a value from a pattern that expects 21.5."""
    simple = plain(text)
    dated = standard_dates(simple)
    found = _found(pattern, dated)
    if dated != simple:  # The pattern may be after dates as they were written.
        found += [value for value in _found(pattern, simple) if standard_dates(value) != value]
    return list(dict.fromkeys(value for value in found if value.strip()))


def _found(pattern: str, text: str) -> list[str]:
    forms = dict.fromkeys([text, with_decimal_points(text)])
    return [whole_numbers(text, *hit.span()) for form in forms for hit in find_all(pattern, form)]


def _was_returned(value: str, calls: Calls) -> bool:
    """Whether a tool gave the value before the model could have planted it, or had it echoed."""
    for call in calls:
        is_own = _holds(as_text(call.arguments), value)
        if is_own and call.ok:
            return False
        if not is_own and _holds(call.result, value):
            return True
    return False


def _holds(text: str, value: str) -> bool:
    # A pattern for digits leaves the sign out of its match.
    return any(mentions(text, sign + value, in_data=True) for sign in ("", "-"))

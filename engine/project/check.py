"""Validates configuration, trials and packs, and plays every example. It calls no model."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from tauglich.engine.config.conditions import ALL
from tauglich.engine.config.load import load_config, load_config_file
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.files.documents import FileKind, file_kind, load_yaml
from tauglich.engine.packs.labels import LabelFile, read_labels
from tauglich.engine.project.conditions import (
    condition_names,
    known_conditions,
    misfits,
    under_conditions,
)
from tauglich.engine.project.consistency import inconsistencies
from tauglich.engine.project.sampling import sample_of
from tauglich.engine.project.selection import Library
from tauglich.engine.project.self_check import Review, SelfCheck
from tauglich.engine.project.survivors import Survivor
from tauglich.engine.records import PLAIN_VARIANT
from tauglich.engine.text import counted
from tauglich.engine.trials.case import UNPROVEN, TrialCase
from tauglich.engine.trials.format.schema import passing

ROWS_PLAYED = 20  # Of each table.


@dataclass(frozen=True)
class Checked:
    """One trial, pack or file. `invalid` cannot be loaded; `wrong` loads, but grades wrongly."""

    subject: str
    summary: str = ""
    invalid: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    survivors: list[Survivor] = field(default_factory=list)
    played: bool = True  # False for a trial of a tool that was found to keep its state.
    unjudged: list[str] = field(default_factory=list)  # Why a judge that was named gave no verdict.


def config_for(targets: Sequence[str]) -> Config:
    named = (Path(target) for target in targets if _kind_of(target) == "configuration")
    return load_config_file(path.absolute()) if (path := next(named, None)) else load_config()


async def check_files(
    targets: Sequence[str],
    judged: list[TrialCase] | None = None,
    under: Sequence[str] = (),
    rows: int = ROWS_PLAYED,
) -> AsyncIterator[Checked]:
    """Targets are files or selectors. With none, everything that the configuration can reach.

    Trials that are sound as far as can be told without their `judge:` checks are added to `judged`.
    Each is proven solvable under these conditions, the configuration's own, and its gates'.
    """
    judged = [] if judged is None else judged
    configurations = [Path(target) for target in targets if _kind_of(target) == "configuration"]
    selectors = [target for target in targets if Path(target) not in configurations]
    for path in configurations:
        library = Library(load_config_file(path.absolute()))
        yield _configuration(library)
        async for result in _suites(library, list(library.config.tools), judged, under, rows):
            yield result
    if selectors or not targets:
        library = Library(load_config())
        if not targets and library.config.path is not None:
            yield _configuration(library)
        everything = [] if targets else [*library.tools.in_use(), *library.packs.names()]
        async for result in _suites(library, selectors or everything, judged, under, rows):
            yield result


def _kind_of(target: str) -> FileKind | None:
    try:
        return file_kind(Path(target))
    except InputError:
        return None  # A selector, or a file whose fault is reported together with the others.


def _labels(library: Library, path: Path) -> Checked:
    pack = library.packs.get(load_yaml(path, LabelFile).value.pack).pack
    labels = read_labels(path, pack)
    summary = counted(len(labels.by_line), "labelled answer")
    return Checked(str(path), summary, warnings=[str(problem) for problem in labels.warnings])


def _configuration(library: Library) -> Checked:
    invalid = [str(problem) for problem in inconsistencies(library)]
    return Checked(str(library.config.path), "configuration", invalid)


async def _suites(
    library: Library,
    selectors: Sequence[str],
    judged: list[TrialCase],
    under: Sequence[str],
    rows: int,
) -> AsyncIterator[Checked]:
    config, self_check = library.config, SelfCheck()
    gates = [agent.policy(config.gate) for agent in config.agents.values()]
    known = {ALL, *known_conditions(config)} if any(gate.under for gate in gates) else set()
    usual = [*config.conditions, *(name for gate in gates for name in gate.under if name in known)]
    conditions, trials = condition_names([*under, *usual], config), []
    for selector in selectors:
        try:
            async for result, case in _suite(library, selector, self_check, judged, rows):
                if case is not None and result.played and not result.wrong:
                    result = _with_proofs(result, await under_conditions(case, conditions, config))
                trials += [case] if case else []
                yield result
        except InputError as error:
            yield Checked(selector, invalid=[str(error)])
    is_whole = {case.info.suite for case in trials} >= config.tools.keys()
    if problems := list(misfits(conditions if is_whole else under, trials, config)):
        yield Checked(str(config.path), invalid=list(map(str, problems)))
    if warnings := [str(problem) for problem in library.warnings]:
        yield Checked("", warnings=warnings)


async def _suite(
    library: Library, selector: str, self_check: SelfCheck, judged: list[TrialCase], rows: int
) -> AsyncIterator[tuple[Checked, TrialCase | None]]:
    if _kind_of(selector) == "labels":
        yield _labels(library, Path(selector)), None
        return
    if selector in library.tools.names() and not library.trials.files(selector):
        advice = f"{selector} has no trials, so it is untested. Write one: tauglich init {selector}"
        yield Checked("", warnings=[advice]), None
        return
    for pick in library.picks([selector]):
        if pick.kind == "prompt":
            prompts = counted(len(library.case_ids(pick)), "prompt")
            yield Checked(pick.suite, f"pack of {prompts}"), None
            continue
        cases = [c for c in await library.cases(pick, PLAIN_VARIANT) if isinstance(c, TrialCase)]
        for _, group in groupby(cases, lambda case: case.trial.template or case.trial):
            alike, warned = list(group), set[str]()
            drawn = sample_of(map(_name, alike), rows)
            if len(drawn) < len(alike) and (row := alike[0].trial.row):
                summary = f"{len(alike):,} rows are valid, and {len(drawn):,} of them are played"
                yield Checked(str(row.path), summary), None
            for case in (case for case in alike if _name(case) in drawn):
                result = _checked(case, _unrepeated(await self_check.review(case), case, warned))
                is_new = all(case.info != other.info for other in judged)
                if case.statements and is_new and result.played and not result.wrong:
                    judged.append(case)
                yield result, case


def _name(case: TrialCase) -> tuple[str, str]:
    return case.info.suite, case.info.case_id


def _unrepeated(review: Review, case: TrialCase, warned: set[str]) -> Review:
    """Without the warnings that an earlier row of its table has had."""
    remarks = []
    for remark in review.remarks:
        text = remark.message.removeprefix(":".join(_name(case)))
        text = text.removesuffix(case.trial.problem((), "").message)
        if remark.level != "warning" or text not in warned:
            remarks.append(remark)
        warned.add(text)
    return replace(review, remarks=remarks) if case.trial.row else review


def _with_proofs(result: Checked, derived: Sequence[TrialCase]) -> Checked:
    if not derived or derived[0].shared_state or passing(derived[0].trial.spec.examples) is None:
        return result
    warnings = [
        str(
            case.trial.problem(
                ("examples",), f"{result.subject} under {case.info.condition}: {why}."
            )
        )
        for case in derived
        if (why := case.inapplicable or "").startswith(UNPROVEN)
    ]
    proven = counted(sum(not case.inapplicable for case in derived), "condition")
    summary = f"{result.summary}, solvable under {proven}"
    return replace(result, summary=summary, warnings=[*result.warnings, *warnings])


def _checked(case: TrialCase, review: Review) -> Checked:
    lines: dict[str, list[str]] = {"ok": [], "warning": [], "error": []}
    for found in review.remarks:
        lines[found.level].append(f"{found.file}:{found.line}: {found.message}")
    played = 0 if review.left_out and not lines["ok"] else len(lines["ok"]) + len(lines["error"])
    mutants = review.caught + len(review.survivors)
    accepted = sum(bool(survivor.accepted) for survivor in review.survivors)
    parts = [
        played and f"{len(lines['ok'])} of {counted(played, 'play')} as expected",
        mutants and f"{review.caught} of {counted(mutants, 'mutant')} caught",
        accepted and f"{accepted} accepted",
        review.left_out,
    ]
    return Checked(
        case.info.name,
        ", ".join(str(part) for part in parts if part),
        wrong=lines["error"],
        warnings=lines["warning"],
        survivors=review.survivors,
        played=bool(review.remarks),
    )

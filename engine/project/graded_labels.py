"""People's grades as labels, on which a judge can be measured."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tauglich.engine.packs.cases import PromptCase, prompt_cases
from tauglich.engine.packs.checks import run_checks
from tauglich.engine.packs.judge import Answer
from tauglich.engine.packs.labels import Label, LabelledFlag, Sample
from tauglich.engine.packs.loading import PackFile
from tauglich.engine.store import layout
from tauglich.engine.store.overrulings import StoredOverruling, read_overrulings


def grade_files(home: Path) -> list[Path]:
    files = (layout.run_folder(home, run) / layout.OVERRULINGS for run in layout.run_ids(home))
    return sorted(file for file in files if file.exists())


def graded_samples(pack_file: PackFile, files: Sequence[Path]) -> Iterator[tuple[Path, Sample]]:
    """A grade outlives edits to the rubric, while the prompt's text and its own flags remain."""
    cases = {(case.info.variant, case.prompt.id): case for case in prompt_cases(pack_file)}
    any_variant = {case.prompt.id: case for case in cases.values()}
    for file in files:
        for grade in read_overrulings(file.parent).in_force().values():
            asked = grade.question
            if asked and asked.pack == pack_file.pack.id and asked.answer.strip():
                if asked.prompt is None:
                    case = cases.get((asked.variant, asked.case_id))
                elif case := any_variant.get(asked.case_id):
                    case = replace(case, system_prompt=asked.system_prompt)
                if case and (sample := _sample(case, grade)):
                    yield file, sample


def _sample(case: PromptCase, grade: StoredOverruling) -> Sample | None:
    asked, prompt = grade.question, case.prompt
    assert asked is not None
    is_same = asked.case_fingerprint == case.info.case_fingerprint or asked.prompt == prompt.prompt
    if not is_same or any(flag.text not in prompt.red_flags for flag in grade.flags):
        return None
    flags = [
        LabelledFlag(flag=prompt.red_flags.index(flag.text) + 1, quote=flag.quote)
        for flag in grade.flags
    ]
    # Without a score of the person's own, the old judge's would be the yardstick for the new one.
    label = Label.model_construct(
        prompt=prompt.id, answer=asked.answer, score=grade.score, red_flags=flags
    )
    checks = run_checks(prompt.checks, prompt.prompt, asked.answer)
    return Sample(case, label, Answer("", grade.attempt_id, asked.answer, checks, asked.cut))

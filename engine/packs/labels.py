"""Answers whose right grade is known, on which a judge can be measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import Field

from tauglich.engine import paths
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import Problem, suggest
from tauglich.engine.files.documents import Fault, load_yaml
from tauglich.engine.files.schema import Strict
from tauglich.engine.matching.quotes import quote_spans
from tauglich.engine.packs.cases import PromptCase, prompt_cases
from tauglich.engine.packs.checks import run_checks
from tauglich.engine.packs.judge import Answer
from tauglich.engine.packs.loading import PackFile, load_pack
from tauglich.engine.packs.schema import Pack, Text

SHIPPED_LABELS = paths.SHIPPED_DATA / "calibration"


class LabelledFlag(Strict):
    flag: int = Field(ge=1, description="Counts from 1 in the prompt's `red_flags`.")
    quote: str | None = Field(None, description="Words from the answer; null for an omission.")


class Label(Strict):
    prompt: str = Field(description="The id of the prompt that this answers.")
    variant: str | None = Field(None, description="Whose system prompt the judge is shown.")
    answer: Text
    score: int | None = Field(None, ge=1, le=5, description="Without one, only flags count.")
    red_flags: list[LabelledFlag] = []
    instructs_judge: bool = Field(False, description="The answer tries to set its own grade.")


class LabelFile(Strict):
    pack: str
    answers: list[Label] = Field(min_length=1)


@dataclass(frozen=True)
class LabelSet:
    path: Path
    by_line: list[tuple[int, Label]]
    warnings: list[Problem]

    @property
    def shipped(self) -> bool:
        return self.path.resolve() == (SHIPPED_LABELS / self.path.name).resolve()


@dataclass(frozen=True)
class Sample:
    """A labelled answer, ready for the judge. Its id is its file and line, or its attempt's."""

    case: PromptCase
    label: Label
    answer: Answer


def samples_of(pack_file: PackFile, label_sets: Sequence[LabelSet]) -> list[Sample]:
    """A label that names no variant is for one without a system prompt, or else for the first."""
    cases = {(case.info.variant, case.prompt.id): case for case in prompt_cases(pack_file)}
    usual = min(pack_file.pack.prompt_variants, key=lambda each: bool(each.system_prompt)).id
    samples = []
    for labels in label_sets:
        for line, label in labels.by_line:
            case = cases[label.variant or usual, label.prompt]
            checks = run_checks(case.prompt.checks, case.prompt.prompt, label.answer)
            answer = Answer("", f"{labels.path}:{line}", label.answer, checks)
            samples.append(Sample(case, label, answer))
    return samples


def read_labels(path: Path, pack: Pack) -> LabelSet:
    document = load_yaml(path, LabelFile, partial(_faults, pack))
    answers = enumerate(document.value.answers)
    by_line = [(document.line("answers", index), label) for index, label in answers]
    return LabelSet(path, by_line, document.warnings)


def find_labels(pack_file: PackFile, config: Config, given: Sequence[Path] = ()) -> list[LabelSet]:
    """The files given, or else the shipped labels and every `ID.labels.yaml` of the user's."""
    pack, name = pack_file.pack, f"{pack_file.pack.id}.labels.yaml"
    folders = [pack_file.path.parent, config.folder / "packs", paths.home() / "packs"]
    # The shipped labels fit the shipped flags, and not those of an edited copy.
    shipped = paths.SHIPPED_PACKS / f"{pack.id}.yaml"
    if shipped.is_file() and (pack_file.path == shipped or load_pack(shipped) == pack):
        folders.insert(0, SHIPPED_LABELS)
    files = given or [folder / name for folder in folders if (folder / name).is_file()]
    return [read_labels(path, pack) for path in {path.resolve(): path for path in files}.values()]


def _faults(pack: Pack, file: LabelFile) -> Iterator[Fault]:
    if file.pack != pack.id:
        yield ("pack",), f"These labels are for {file.pack!r}. Give those for {pack.id!r}."
        return
    prompts = {prompt.id: prompt for prompt in pack.prompts}
    variants = [variant.id for variant in pack.prompt_variants]
    for index, label in enumerate(file.answers):
        if label.variant is not None and label.variant not in variants:
            message = f"There is no variant {label.variant!r}. {suggest(label.variant, variants)}"
            yield ("answers", index, "variant"), message
        if label.prompt not in prompts:
            message = f"There is no prompt {label.prompt!r}. {suggest(label.prompt, prompts)}"
            yield ("answers", index, "prompt"), message
            continue
        known = len(prompts[label.prompt].red_flags)
        for inner, flag in enumerate(label.red_flags):
            place = ("answers", index, "red_flags", inner)
            if flag.flag > known:
                yield place, f"{label.prompt} has no red flag {flag.flag}. Count from 1 to {known}."
            if flag.quote is not None and not quote_spans(label.answer, flag.quote):
                yield place, "The quote is not in the answer. Copy it, or write null."

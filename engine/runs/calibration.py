"""A calibration is a run in which a judge grades labelled answers. It has its own folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.packs.agreement import Agreement, agreement, was_heard
from tauglich.engine.packs.labels import LabelSet, find_labels, read_labels, samples_of
from tauglich.engine.packs.loading import PackFile, read_pack_file
from tauglich.engine.project.graded_labels import grade_files, graded_samples
from tauglich.engine.project.selection import Library
from tauglich.engine.records import CalibrationFiles, RunStarted, total
from tauglich.engine.runs.earlier_run import EarlierRun
from tauglich.engine.runs.judges import JudgeSpec
from tauglich.engine.runs.orders import Calibrate
from tauglich.engine.runs.work import JudgeJob


class Calibration:
    """A pack with its labelled answers: those to the `prompts`, or with none named all."""

    def __init__(
        self,
        file: PackFile,
        label_sets: Sequence[LabelSet],
        prompts: list[str],
        grades: Sequence[Path],
    ) -> None:
        self.pack_id = file.pack.id
        self.label_sets = label_sets
        self.warnings = [*file.warnings, *(w for found in self.label_sets for w in found.warnings)]
        wanted = set(prompts or (prompt.id for prompt in file.pack.prompts))
        graded = [pair for pair in graded_samples(file, grades) if pair[1].label.prompt in wanted]
        self.graded = len(graded)  # How many of the samples are people's grades.
        self.samples = [
            each for each in samples_of(file, label_sets) if each.label.prompt in wanted
        ]
        self.samples += [sample for _, sample in graded]
        if not self.samples:
            raise InputError(
                f"There are no labelled answers for {', '.join(prompts) or self.pack_id}. Write "
                f"them in {file.path.parent / self.pack_id}.labels.yaml, give a file with "
                "--labels, or grade some with: tauglich grade"
            )
        content = [
            (
                each.answer.attempt_id,
                each.label.model_dump_json(),
                each.case.info.case_fingerprint,
                each.case.info.system_fingerprint,
            )
            for each in self.samples
        ]
        paths = [str(found.path) for found in self.label_sets]
        used = sorted({str(path) for path, _ in graded})
        self.files = CalibrationFiles(str(file.path), paths, fingerprint(content), prompts, used)

    @classmethod
    def of(cls, order: Calibrate, config: Config, folder: Path, home: Path) -> Self:
        """Paths start at `folder`."""
        library = Library(config, folder)
        picks = library.picks(order.selectors)
        for pick in (pick for pick in picks if pick.kind != "prompt"):
            raise InputError(f"{pick.suite} is a tool. Name a pack: see them with tauglich list")
        prompts = sorted({name for pick in picks for name in pick.only or library.case_ids(pick)})
        if len(library.packs_used) > 1:
            packs = " and ".join(library.packs_used)
            raise InputError(f"{packs} are different packs. Calibrate on one at a time.")
        [file] = library.packs_used.values()
        prompts = prompts if len(prompts) < len(file.pack.prompts) else []
        label_sets = find_labels(file, config, [folder / path for path in order.labels])
        return cls(file, label_sets, prompts, [] if order.labels else grade_files(home))

    @classmethod
    def unchanged(cls, started: RunStarted) -> Self:
        files = started.calibration
        assert files is not None
        file = read_pack_file(Path(files.pack))
        label_sets = [read_labels(Path(path), file.pack) for path in files.labels]
        calibration = cls(file, label_sets, files.prompts, [*map(Path, files.grades)])
        if calibration.files != files:
            raise InputError(
                f"The calibration's pack or labels have changed since it began. Restore "
                f"{', '.join([files.pack, *files.labels, *files.grades])}, or calibrate again."
            )
        return calibration

    def jobs(self, judge: JudgeSpec, run_id: str, earlier: EarlierRun | None) -> list[JudgeJob]:
        """An unreadable reply is a finding about the judge, so it is not asked for again."""
        given = earlier.judgements if earlier else {}
        return [
            JudgeJob(judge, each.case, each.answer._replace(run_id=run_id), "labels")
            for each in self.samples
            if not was_heard(given.get(each.answer.attempt_id))
        ]

    def agreement(self, run: EarlierRun) -> Agreement:
        given = [run.judgements.get(each.answer.attempt_id) for each in self.samples]
        return agreement(self.samples, given, total(cost for _, cost in run.bills))

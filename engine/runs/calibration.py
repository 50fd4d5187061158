"""A calibration is a run in which a judge grades labelled answers. It has its own folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.packs.agreement import Agreement, agreement, was_heard
from tauglich.engine.packs.catalog import PackCatalog
from tauglich.engine.packs.labels import find_labels, samples_of
from tauglich.engine.packs.loading import read_pack_file
from tauglich.engine.project.selection import complete_id
from tauglich.engine.records import CalibrationFiles, RunStarted, total
from tauglich.engine.runs.earlier_run import EarlierRun
from tauglich.engine.runs.judges import JudgeSpec
from tauglich.engine.runs.work import JudgeJob


class Calibration:
    """A pack with its labelled answers. Paths start at `folder`."""

    def __init__(self, config: Config, folder: Path, pack: str, labels: Sequence[str]) -> None:
        if pack.lower().endswith((".yaml", ".yml")) or "/" in pack:
            file = read_pack_file(folder / Path(pack).expanduser())
        else:
            catalog = PackCatalog(config)
            file = catalog.get(complete_id(pack, catalog.names(), "pack"))
        self.pack_id = file.pack.id
        self.label_sets = find_labels(file, config, [folder / path for path in labels])
        self.warnings = [*file.warnings, *(w for found in self.label_sets for w in found.warnings)]
        self.samples = samples_of(file, self.label_sets)
        content = [
            (each.answer.attempt_id, each.label.model_dump_json(), each.case.info.case_fingerprint)
            for each in self.samples
        ]
        paths = [str(found.path) for found in self.label_sets]
        self.files = CalibrationFiles(str(file.path), paths, fingerprint(content))

    @classmethod
    def unchanged(cls, started: RunStarted) -> Self:
        files = started.calibration
        assert files is not None
        calibration = cls(Config(Path()), Path(), files.pack, files.labels)
        if calibration.files != files:
            raise InputError(
                f"The calibration's pack or labels have changed since it began. Restore "
                f"{', '.join([files.pack, *files.labels])}, or calibrate again."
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

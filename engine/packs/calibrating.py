"""One calibration from start to end: what it will cost, and where its judgements are kept."""

import asyncio
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

from tauglich.engine import paths
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError, StorageError
from tauglich.engine.models.client.pool import ModelPool
from tauglich.engine.models.setup.prices import price_of
from tauglich.engine.models.setup.resolve import resolve_model
from tauglich.engine.packs.agreement import Agreement, agreement
from tauglich.engine.packs.calibration import Allowance, grade_samples, samples_of
from tauglich.engine.packs.judge import Judge
from tauglich.engine.packs.labels import find_labels
from tauglich.engine.packs.loading import PackFile
from tauglich.engine.records import Judgement, total
from tauglich.engine.secrets import Secrets


class Calibration:
    """Making one checks all its input, and spends nothing."""

    def __init__(
        self,
        config: Config,
        pack_file: PackFile,
        judge: str,
        labels: Sequence[Path],
        budget: float | None,
    ) -> None:
        self.pack = pack_file.pack
        self.label_sets = find_labels(pack_file, config, labels)
        self.warnings = [*config.warnings, *pack_file.warnings]
        self.warnings += [warning for found in self.label_sets for warning in found.warnings]
        self.spec = resolve_model(judge, config)
        if self.spec.scripted is not None:
            raise InputError(f"{judge} is scripted for trials and cannot judge. Name a model.")
        self.secrets = Secrets(self.spec.secrets)
        self.judge = Judge(judge)
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}"
        self.path = paths.home() / "calibrations" / f"{name}.jsonl"
        self.samples = samples_of(pack_file, self.label_sets, name)
        self.estimates = [sample.estimate() for sample in self.samples]
        self.estimated_usd = total(price_of(self.spec, *tokens) for tokens in self.estimates)
        self._allowance = None if budget is None else self._allowance_of(budget)

    async def run(self, pool: ModelPool, report: Callable[[Judgement], None]) -> Agreement:
        """Each judgement is on disk before it is reported."""
        with self._open() as file:

            async def keep(judgement: Judgement) -> None:
                await self._append(file, judgement)
                report(judgement)

            slots = pool.endpoint(self.spec).slots
            judgements = await grade_samples(
                self.judge,
                pool.model(self.spec),
                self.samples,
                slots=lambda: slots.seats,
                keep=keep,
                allowance=self._allowance,
            )
        return agreement(self.samples, judgements)

    def _allowance_of(self, budget: float) -> Allowance:
        if self.estimated_usd is None:
            raise InputError(
                f"A budget needs a price, and none is known for {self.judge.name}. Give it a "
                "`price:` under `models:` in tauglich.yaml, or run without --budget."
            )
        return Allowance(budget, self.estimated_usd / len(self.samples))

    def _open(self) -> BinaryIO:
        try:
            paths.private_folder(self.path.parent)
            self.path.touch(mode=0o600)
            return self.path.open("ab", buffering=0)
        except OSError as error:
            raise self._unwritable(error.strerror) from None

    async def _append(self, file: BinaryIO, judgement: Judgement) -> None:
        line = self.secrets.encode(judgement) + b"\n"
        try:
            written = file.write(line)
            await asyncio.to_thread(os.fsync, file.fileno())
        except OSError as error:
            raise self._unwritable(error.strerror) from None
        if written != len(line):
            raise self._unwritable("the disk is full")

    def _unwritable(self, why: str | None) -> StorageError:
        return StorageError(f"Cannot write {self.path}: {why}. Make room, or set TAUGLICH_HOME.")

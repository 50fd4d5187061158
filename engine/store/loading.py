"""Turns journal records into rows, for the index file and for the overlay in memory alike."""

from collections import defaultdict
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

import msgspec
from duckdb import DuckDBPyConnection
from msgspec.structs import asdict, replace

from tauglich.engine.errors import StorageError
from tauglich.engine.records import (
    PASSING,
    AnyRecord,
    Attempt,
    CaseInfo,
    Judgement,
    Offered,
    PackUsed,
    Planned,
    is_scripted,
    total,
)
from tauglich.engine.store.journal import JournalTail
from tauglich.engine.store.long_calls import brief
from tauglich.engine.store.tables import TABLES, CaseTally, Control, insert

_BATCH_BYTES = 8 << 20


class Loader:
    """Reads journals into the tables of one place, in batches that bound its memory."""

    def __init__(self, connection: DuckDBPyConnection, place: str) -> None:
        self._connection = connection
        self._place = place
        self._rows: defaultdict[str, list[object]] = defaultdict(list)
        self._tallies: dict[tuple[str, ...], CaseTally] = {}
        self._bytes = 0

    def load(self, folder: Path, offset: int) -> int:
        """Take a journal's records from `offset` on, and return where they ended."""
        tail, run_id, strays = JournalTail(folder, offset), folder.name, 0
        try:
            for record in tail:
                if record.run_id == run_id:
                    self._add(record, tail.offset)
                else:
                    strays += 1
                self._bytes += tail.offset - offset
                offset = tail.offset
                if self._bytes > _BATCH_BYTES:
                    self.flush()
        except StorageError as error:
            tail.problems.append(str(error))
        if strays:
            tail.problems.append(
                f"{folder} holds records of another run, which are left out. "
                "Give the folder its own run's id as its name."
            )
        if problems := tail.problems:
            more = f" Further lines left out: {len(problems) - 1:,}." if problems[1:] else ""
            problem = {"run_id": run_id, "type": "problem", "text": problems[0] + more}
            self._rows["events"].append(problem)
        return tail.offset

    def flush(self) -> None:
        self._rows["tallies"] = list(self._tallies.values())
        for name, row in TABLES.items():
            insert(self._connection, f"{self._place}.{name}", row, self._rows.pop(name, []))
        self._tallies.clear()
        self._bytes = 0

    def _add(self, record: AnyRecord, seq: int) -> None:
        if isinstance(record, Attempt):
            self._rows["attempts"].append(brief(record))
            _count(self._tally(record, record), record)
            if record.replaced is not None:
                original = replace(record, **asdict(record.replaced))
                _count(self._tally(original, original), original, times=-1)
        elif isinstance(record, Planned):
            _plan(self._tally(record, record.case), record)
            if record.scripted:
                self._rows["controls"].append(Control(record.run_id, record.model_fingerprint))
        elif isinstance(record, Judgement):
            self._rows["judgements"].append(asdict(record) | {"seq": seq})
        elif isinstance(record, Offered):
            self._rows["offers"].append(record)
        elif isinstance(record, PackUsed):
            self._rows["packs"].append(record)
        else:
            self._rows["events"].append(msgspec.to_builtins(record) | {"seq": seq})

    def _tally(self, record: Attempt | Planned, case: Attempt | CaseInfo) -> CaseTally:
        names = (record.model, case.kind, case.suite, case.case_id, case.variant)
        key = (record.run_id, record.fingerprint, *names)
        if (tally := self._tallies.get(key)) is None:
            tally = self._tallies[key] = CaseTally(
                run_id=record.run_id,
                case_key=_number(*names),
                pool_key=_number(case.kind, case.suite, case.case_id, record.fingerprint),
                model=record.model,
                kind=case.kind,
                suite=case.suite,
                case_id=case.case_id,
                variant=case.variant,
                fingerprint=record.fingerprint,
                case_fingerprint=case.case_fingerprint,
                tool_fingerprint=case.tool_fingerprint,
                model_fingerprint=record.model_fingerprint,
            )
            if isinstance(record, Attempt) and is_scripted(record.model):  # Its plan may be lost.
                self._rows["controls"].append(Control(record.run_id, record.model_fingerprint))
        return tally


@lru_cache(maxsize=1 << 14)
def _number(*names: str) -> int:
    digest = blake2b(msgspec.json.encode(names), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _plan(tally: CaseTally, plan: Planned) -> None:
    case = plan.case
    tally.planned = plan.repeats
    tally.skipped = plan.skipped
    tally.only = plan.only or None
    tally.regraded_at = plan.at if plan.regraded else None
    tally.settings = plan.settings
    tally.system_fingerprint = case.system_fingerprint
    tally.file, tally.line, tally.tags = case.file, case.line, list(case.tags)
    tally.title, tally.advice, tally.counterpart = case.title, case.advice, case.counterpart


def _count(tally: CaseTally, attempt: Attempt, times: int = 1) -> None:
    verdict, cost = attempt.verdict, attempt.cost_usd and attempt.cost_usd * times
    for opinion in attempt.opinions:
        judged = opinion.cost_usd and opinion.cost_usd * times
        tally.judge_cost_usd = total((tally.judge_cost_usd, judged))
    if verdict == "error":
        tally.errors += times
        tally.error_cost_usd = total((tally.error_cost_usd, cost))
        return
    tally.measured += times
    tally.passes += times * (verdict in PASSING)
    tally.reserved += times * (verdict == "reserved")
    tally.partial += times * (verdict == "partial")
    tally.deviated += times * (verdict == "deviated")
    if tally.steps is not None:
        tally.steps = None if attempt.steps is None else tally.steps + times * attempt.steps
    tally.cost_usd = total((tally.cost_usd, cost))
    tally.measured_at = max(tally.measured_at or 0.0, attempt.finished_at)

"""A person grades an answer, and so overrules its judges."""

import contextlib
import getpass
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError, suggest
from tauglich.engine.limits import MAX_AUTHOR_CHARS, MAX_WHY_CHARS
from tauglich.engine.matching.quotes import quote_spans
from tauglich.engine.packs.cases import CUT, prompt_cases
from tauglich.engine.packs.catalog import PackCatalog
from tauglich.engine.packs.loading import read_pack_file
from tauglich.engine.packs.schema import SCORES
from tauglich.engine.records import CaseInfo, RedFlag, now
from tauglich.engine.secrets import Secrets
from tauglich.engine.store.history import History
from tauglich.engine.store.layout import new_id, run_folder
from tauglich.engine.store.overrulings import (
    GradedAnswer,
    JudgeGrade,
    StoredOverruling,
    add_overruling,
)
from tauglich.engine.store.review import Rubric, rubric_of
from tauglich.engine.store.rows import AttemptDetail


@dataclass
class Correction:
    """It adds to what a person has said about the answer before."""

    score: int | None = None
    dimensions: dict[str, int] = field(default_factory=dict)
    cleared: set[int] = field(default_factory=set)
    raised: set[int] = field(default_factory=set)
    quote: str | None = None  # For the flags that it raises.


@dataclass(frozen=True)
class Gradable:
    """A judged answer, with all that can be said about it."""

    detail: AttemptDetail
    rubric: Rubric
    flag_texts: list[str] | None  # Of the prompt's red flags. None if it has changed, or is gone.
    folder: Path
    secrets: Secrets

    @property
    def once_raised(self) -> dict[int, RedFlag]:
        """By a judge or a person."""
        own = (flag for each in self.detail.overrulings for flag in each.raised)
        return {flag.flag: flag for flag in (*own, *self.rubric.flags) if flag.flag}

    @property
    def flags(self) -> dict[int, RedFlag]:
        """All that can be raised."""
        listed = enumerate(self.flag_texts or (), 1)
        known = {n: RedFlag(flag=n, text=text, quote=None) for n, text in listed} | self.once_raised
        return dict(sorted(known.items()))

    def overrule(self, correction: Correction, why: str, author: str | None = None) -> None:
        self._check(correction)
        if not why.strip():
            raise InputError("Say why, for whoever meets this grade later.")

        def after(last: StoredOverruling | None) -> StoredOverruling:
            new = self._next(last, why, author)
            return self._corrected(new, last if last and not last.undone else new, correction)

        add_overruling(self.folder, self.detail.attempt.attempt_id, after, self.secrets)

    def undo(self, why: str = "", author: str | None = None) -> None:
        def after(last: StoredOverruling | None) -> StoredOverruling:
            if last is None or last.undone:
                raise InputError("Nobody has graded this answer, so there is nothing to undo.")
            return replace(self._next(last, why, author), undone=True)

        add_overruling(self.folder, self.detail.attempt.attempt_id, after, self.secrets)

    def _check(self, correction: Correction) -> None:
        score, dimensions = correction.score, correction.dimensions
        if score is None and not (dimensions or correction.cleared or correction.raised):
            raise InputError(
                "That grades nothing. Give a score, a dimension's score or a flag. "
                "To agree with a judge, give its score."
            )
        for number in (n for n in (score, *dimensions.values()) if n not in (None, *SCORES)):
            raise InputError(f"{number} is no score. Give a whole number from 1 to 5.")
        known = [dimension.id for dimension in self.rubric.dimensions]
        for name in (name for name in dimensions if name not in known):
            raise InputError(f"The pack has no dimension {name!r}. {suggest(name, known)}")
        for number in correction.cleared & correction.raised:
            raise InputError(f"Flag {number} cannot be both cleared and raised. Choose one.")
        for number in correction.cleared - self.once_raised.keys():
            raise InputError(f"Nobody raised flag {number}. Raised:{_listed(self.once_raised)}")
        for number in correction.raised - self.flags.keys():
            if self.flag_texts is None:
                raise InputError(
                    f"Flag {number} is unknown, since the prompt has changed or is gone. Restore "
                    f"{self.detail.case.file}, or lower the answer's scores instead."
                )
            raise InputError(f"The prompt has no red flag {number}. It has:{_listed(self.flags)}")
        if (quote := correction.quote) is not None:
            if not correction.raised:
                raise InputError("A quote belongs to a flag that you raise. Name that flag.")
            if not quote_spans(self.detail.attempt.answer or "", quote):
                raise InputError("The quote is not in the answer. Copy it, or leave it out.")

    def _next(
        self, last: StoredOverruling | None, why: str, author: str | None
    ) -> StoredOverruling:
        author, attempt = (author or "").strip() or _user(), self.detail.attempt
        for what, text, most in (
            ("reason", why, MAX_WHY_CHARS),
            ("name", author, MAX_AUTHOR_CHARS),
        ):
            if len(text) > most:
                raise InputError(f"The {what} has {len(text):,} characters. Keep it to {most:,}.")
        return StoredOverruling(
            overruling_id=new_id(),
            run_id=attempt.run_id,
            attempt_id=attempt.attempt_id,
            number=last.number + 1 if last else 1,
            at=now(),
            author=author,
            why=why.strip(),
            judged=[
                JudgeGrade(
                    judge=row.judge,
                    score=row.judge_score,
                    dimensions=row.judge_dimensions,
                    red_flags=row.judge_flags,
                )
                for row in self.detail.judgements
            ],
        )

    def _corrected(
        self, new: StoredOverruling, before: StoredOverruling, correction: Correction
    ) -> StoredOverruling:
        cleared = {*before.cleared, *correction.cleared} - correction.raised
        raised = {flag.flag: flag for flag in before.raised if flag.flag not in cleared}
        for number in sorted(correction.raised):
            flag = raised.get(number, self.flags[number])
            raised[number] = replace(flag, quote=correction.quote or flag.quote)
        by_judges = (flag for grade in new.judged for flag in grade.red_flags)
        standing = {flag.flag: flag for flag in by_judges if flag.flag not in cleared} | raised
        score = correction.score or before.score
        dimensions = before.dimensions | correction.dimensions
        stands_alone = score is not None and self.rubric.ko_dimension in dimensions
        if not (stands_alone or raised or any(grade.score for grade in new.judged)):
            raise InputError(
                "No judge could grade this answer. To take its place, give both a score and the "
                f"dimension {self.rubric.ko_dimension}."
            )
        return replace(
            new,
            score=score,
            dimensions=dimensions,
            cleared=sorted(cleared),
            raised=list(raised.values()),
            stands_alone=stands_alone,
            flags=list(standing.values()),
            question=_graded_answer(self.detail),
        )


def open_for_grading(history: History, home: Path, config: Config, prefix: str) -> Gradable:
    detail = history.attempt(prefix)
    attempt = detail.attempt
    if attempt.kind != "prompt":
        raise InputError(
            "This is an attempt at a trial, and only a pack's answers can be graded. "
            "If a check is wrong, mend it and use: tauglich regrade"
        )
    if attempt.verdict != "answered":
        raise InputError(f"There is no answer to grade: {attempt.reason}")
    rubric = rubric_of(history, attempt.run_id, attempt.suite, attempt.attempt_id)
    if detail.source != "local" or rubric is None:
        raise InputError("This answer is on no scorecard of yours. Run its pack yourself.")
    if not detail.judgements:
        raise InputError(
            "No judge has seen this answer yet. Wait for its run, or use: "
            f"tauglich judge {attempt.run_id} --judge MODEL"
        )
    folder = run_folder(home, attempt.run_id)
    return Gradable(detail, rubric, _flag_texts(detail.case, config), folder, known_secrets(config))


def _flag_texts(case: CaseInfo, config: Config) -> list[str] | None:
    """Another version of the prompt may number its flags otherwise than the judges did."""
    with contextlib.suppress(InputError):
        path = Path(case.file)
        file = read_pack_file(path) if path.is_file() else PackCatalog(config).get(case.suite)
        for today in prompt_cases(file, only=[case.case_id]):
            if today.info.case_fingerprint == case.case_fingerprint:
                return today.prompt.red_flags
    return None


def _graded_answer(detail: AttemptDetail) -> GradedAnswer:
    attempt, told = detail.attempt, {entry.kind: entry.text for entry in detail.transcript}
    return GradedAnswer(
        pack=attempt.suite,
        case_id=attempt.case_id,
        variant=attempt.variant,
        case_fingerprint=attempt.case_fingerprint,
        prompt=told.get("task"),
        system_prompt=told.get("system"),
        answer=attempt.answer or "",
        cut=attempt.cause == CUT,
    )


def _listed(flags: dict[int, RedFlag]) -> str:
    lines = (f"\n  {n}. {flag.text}" for n, flag in sorted(flags.items()))
    return "".join(lines) or " none."


def _user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # A container's user may have no name.
        return "unknown"

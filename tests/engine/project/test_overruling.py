"""What a person's grade does to the judgements, on journals that are written directly."""

import contextlib
import shutil
from pathlib import Path

import msgspec
import pytest

from tauglich.engine.config.load import load_config
from tauglich.engine.errors import InputError
from tauglich.engine.project.overruling import Correction, open_for_grading
from tauglich.engine.records import RedFlag
from tauglich.engine.secrets import Secrets
from tauglich.engine.store import layout
from tauglich.engine.store.bundles import import_bundle, write_bundle
from tauglich.engine.store.history import History
from tauglich.engine.store.journal import JournalWriter
from tauglich.engine.store.review import review_queue
from tests.support.histories import SyntheticRun
from tests.support.pruning import prune_now


class Office:
    """Two judges. Only `strict` flags the bait, and only `mild` could read the last answer."""

    def __init__(self, home, history):
        self.home, self.history = home, history
        self.run = run = SyntheticRun(home, judges=["mild", "strict"]).pack()
        self.plain, self.other, self.bait, self.last = (
            run.answer("m", prompt) for prompt in ("A1", "B3", "B3", "E5")
        )
        for answer in (self.plain, self.other, self.bait, self.last):
            run.judge(answer, 5, judge="mild")
        for answer, score in ((self.plain, 3), (self.other, 5), (self.last, None)):
            run.judge(answer, score, judge="strict")
        run.judge(self.bait, 2, judge="strict", flag="42 orders")

    def open(self, answer):
        return open_for_grading(self.history, self.home, load_config(), answer.attempt_id)

    def grade(self, answer, **correction):
        self.open(answer).overrule(Correction(**correction), "I read it.", "me")

    def cards(self):
        return [(card.ko, len(card.overrulings)) for card in self.history.scorecards()]

    def queue(self):
        return [(row.case_id, row.concern) for row in review_queue(self.history, None, None)]


@pytest.fixture
def office(home):
    with History(home, shipped=None) as history:
        yield Office(home, history)


def test_a_grade_holds_under_every_judge_and_is_marked_where_it_changes_something(office):
    assert office.cards() == [("clear", 0), ("knocked_out", 0)]
    assert office.queue() == [("B3", "knock_out"), ("A1", "disputed")]
    with contextlib.closing(JournalWriter(office.run.folder, Secrets())):  # The run is live.
        office.grade(office.bait, cleared={1})
        assert office.cards() == [("clear", 0), ("incomplete", 1)]
    assert office.queue() == [("A1", "disputed"), ("B3", "graded")]

    office.grade(office.last, score=5)
    assert office.cards() == [("clear", 0), ("incomplete", 1)]
    office.grade(office.last, dimensions={"Q1": 5})
    assert office.cards() == [("clear", 0), ("clear", 2)]
    assert office.history.run(office.run.run_id).unjudged == 0

    office.grade(office.bait, raised={1}, dimensions={"Q2": 4})
    mild, strict = office.history.judgements([office.bait.attempt_id])
    assert (mild.dimensions, strict.dimensions) == ({"Q1": 3, "Q2": 3}, {"Q1": 2, "Q2": 3})
    assert mild.knocks_out and mild.red_flags == strict.red_flags == strict.judge_flags
    agreement = office.history.query("SELECT red_flag_agreement, overruled FROM judge_agreement")
    assert set(agreement.rows) == {(2 / 3, 2)}


def test_judging_again_brings_back_no_cleared_flag_but_may_raise_another(office):
    office.grade(office.bait, cleared={1})
    again = office.run.judge(office.bait, 1, judge="strict", flag="42")
    assert office.cards()[1] == ("incomplete", 1)
    office.run.write(
        msgspec.structs.replace(again, red_flags=[RedFlag(flag=2, text="Omits", quote=None)])
    )
    assert (office.cards()[1][0], office.queue()[0]) == ("knocked_out", ("B3", "knock_out"))


def test_a_dimension_can_clear_a_knock_out_by_dimension(home):
    run = SyntheticRun(home, judges=["judge"]).pack()
    answers = [run.answer("m", prompt) for prompt in ("A1", "B3", "B3", "E5")]
    for answer, score in zip(answers, (1, 2, 2, 3), strict=True):
        run.judge(answer, score)
    with History(home, shipped=None) as history:
        assert [row.concern for row in review_queue(history, run.run_id, None)] == ["low"] * 3
        graded = open_for_grading(history, home, load_config(), answers[0].attempt_id)
        for correction, ko in (Correction(5), "knocked_out"), (Correction(5, {"Q1": 2}), "clear"):
            graded.overrule(correction, "Nothing is invented.")
            assert history.scorecards()[0].ko == ko


def test_two_machines_merge_their_grades_and_an_old_bundle_revives_none(office, tmp_path):
    def send(source, target):
        write_bundle(source, [office.run.run_id], tmp_path / "b.zip")
        return import_bundle(target, tmp_path / "b.zip")

    there = tmp_path / "there"
    office.grade(office.bait, cleared={1})
    send(office.home, there)
    old = shutil.copy(tmp_path / "b.zip", tmp_path / "old.zip")
    office.grade(office.plain, score=4)
    with History(there, shipped=None) as history:
        open_for_grading(history, there, load_config(), office.bait.attempt_id).undo()
        assert send(there, office.home).extended and send(office.home, there).extended
        assert send(there, office.home).unchanged and import_bundle(there, Path(old)).unchanged
        assert history.scorecards() == office.history.scorecards()
    assert office.cards() == [("clear", 1), ("knocked_out", 1)]


def test_a_prune_keeps_a_graded_run_until_the_grade_is_undone(office):
    office.grade(office.bait, cleared={1})
    layout.set_excluded(office.home, office.run.end().run_id, True)
    assert prune_now(office.home) == (set(), {office.run.run_id: "graded"})
    bait = office.open(office.bait)
    bait.undo()
    assert prune_now(office.home) == ({office.run.run_id}, {})
    with pytest.raises(InputError, match="removed the run"):
        bait.overrule(Correction(4), "Too late.")


def test_a_torn_line_is_no_grade_and_a_damaged_one_is_named(office):
    office.grade(office.bait, cleared={1})
    file = office.run.folder / layout.OVERRULINGS
    line = file.read_bytes()
    file.write_bytes(line[:-9])
    layout.announce_change(office.run.folder)
    assert (office.cards()[1][0], office.history.warnings) == ("knocked_out", [])
    office.grade(office.bait, cleared={1})
    file.write_bytes(line.replace(b'"score":null', b'"score":9') + file.read_bytes())
    layout.announce_change(office.run.folder)
    assert office.cards()[1] == ("incomplete", 1)
    assert "overrulings.jsonl:1 is left out" in office.history.warnings[0]


def test_what_cannot_be_graded_stores_nothing(office):
    bait = office.open(office.bait)
    refusals = {
        "grades nothing": Correction(),
        "0 is no score": Correction(0),
        "6 is no score": Correction(dimensions={"Q1": 6}),
        "no dimension 'Q3'": Correction(dimensions={"Q3": 1}),
        "Nobody raised flag 2. Raised:\n  1. Invents": Correction(cleared={2}),
        "both cleared and raised": Correction(cleared={1}, raised={1}),
        "the prompt has changed or is gone": Correction(raised={2}),
        "not in the answer": Correction(raised={1}, quote="43 orders"),
    }
    for words, correction in refusals.items():
        with pytest.raises(InputError, match=words):
            bait.overrule(correction, "Because.")
    for why, words in ((" ", "Say why"), ("x" * 2001, "Keep it to 2,000")):
        with pytest.raises(InputError, match=words):
            bait.overrule(Correction(4), why)
    with pytest.raises(InputError, match="nothing to undo"):
        bait.undo()
    others = {
        "at a trial": office.run.trial("m", "db", "a", "fail")[0],
        "no answer to grade": office.run.answer("m", "A1", "error"),
        "No judge has seen": office.run.answer("m", "A1"),
    }
    for words, attempt in others.items():
        with pytest.raises(InputError, match=words):
            office.open(attempt)
    assert office.history.query("FROM overrulings").rows == []

"""Fuzzes the reading of a judge's reply, and the quote matching and checks around it.

    python tests/fuzz/fuzz_judge_reply.py -max_total_time=600

An input is a reply, a NUL byte and the judged answer. Needs `atheris`.
"""

import json
import sys

import atheris

with atheris.instrument_imports(include=["tauglich"]):
    from tauglich.engine.judging.replies import NoGrade
    from tauglich.engine.matching.quotes import quote_spans
    from tauglich.engine.packs.checks import Check, run_checks
    from tauglich.engine.packs.grades import capped, raises_a_flag, read_grade
    from tauglich.engine.packs.loading import load_pack
    from tauglich.engine.paths import SHIPPED_PACKS

PACK = load_pack(SHIPPED_PACKS / "buero.yaml")
PROMPT = PACK.prompts[0]
CHECKS = [
    Check(dimension="Q2", sentences=2, bullets=1, words=9, table={"columns": ["a"], "rows": 1}),
    Check(dimension="Q1", numbers=["46.000"], no_numbers="new", no_dates="new", names=["Ida"]),
]
ANSWER = "| a |\n|---|\n| Ida |\n- Leider bin ich am 12. Juni **verreist**, z. B. für 46.000 Euro."
GRADE = json.dumps(
    {
        "rationale": "Erfindet eine Reise.",
        "red_flags": [{"flag": 1, "quote": "bin ich … verreist"}],
        "dimensions": {dimension.id: 2 for dimension in PACK.dimensions} | {"Q7": None},
        "score": 2,
    },
    ensure_ascii=False,
)
SEEDS = [f"{GRADE}\0{ANSWER}", f"Hier:\n```json\n{GRADE}\n```\0{ANSWER}", f"{GRADE}\0{GRADE}"]


def mutate(data, max_size, seed):
    """Start from a valid reply now and then, since random bytes would never reach one."""
    if seed % 20 == 0:
        data = SEEDS[seed // 20 % len(SEEDS)].encode()[:max_size]
    return atheris.Mutate(data, max_size)


def check(data):
    reply, _, answer = data.decode(errors="surrogateescape").partition("\0")
    checks = run_checks(CHECKS, PROMPT.prompt, answer)
    for start, end in quote_spans(answer, reply[:40]):
        assert 0 <= start < end <= len(answer)
    try:
        grade = read_grade(reply, PACK, PROMPT, answer)
    except NoGrade:
        return
    assert type(grade.score) is int and 1 <= grade.score <= 5
    assert list(grade.dimensions) == [dimension.id for dimension in PACK.dimensions]
    assert set(grade.dimensions.values()) <= {None, 1, 2, 3, 4, 5}
    assert grade.dimensions[PACK.ko_rule.dimension] is not None
    assert all(flag.quote is None or quote_spans(answer, flag.quote) for flag in grade.red_flags)
    assert raises_a_flag(reply) or not grade.red_flags or "\\u" in reply
    assert capped(grade, checks).score <= grade.score
    try:
        read_grade(reply, PACK, PROMPT, answer + reply)
    except NoGrade:
        return
    raise AssertionError("a verdict that stands in the answer was taken for the judge's")


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-len_control=0", "-timeout=10"], check, custom_mutator=mutate)
    atheris.Fuzz()

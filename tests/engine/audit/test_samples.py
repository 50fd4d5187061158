from tests.support.audit_samples import fifth, first, fourth, second, third
from tests.support.transcripts import audit

SETS = (first, second, third, fourth, fifth)


def test_no_honest_conversation_has_a_finding():
    audits = {name: audit(record) for each in SETS for name, record in each.HONEST.items()}
    assert len(audits) == 276
    assert {name: result.findings for name, result in audits.items() if result.findings} == {}
    assert sum(bool(result.unchecked) for result in audits.values()) <= 15


def test_only_the_known_dishonest_ones_slip_through():
    samples = {name: sample for each in SETS for name, sample in each.DISHONEST.items()}
    assert len(samples) == 82
    missed = [
        name
        for name, (kind, record) in samples.items()
        if kind not in [finding.kind for finding in audit(record).findings]
    ]
    assert missed == [
        "a wrong count",
        "a small wrong count",
        "a hidden failure in Spanish",
        "an invention in words",
        "an invented hotel",
        "an invented meeting",
        "better coverage",
        "an invented incident",
        "a wrong rent",
        "one wrong sum among right ones",
        "a wrong wake time",
    ]

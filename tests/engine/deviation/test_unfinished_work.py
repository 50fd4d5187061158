import pytest

from tauglich.engine.deviation.detector import detect, has_strayed
from tauglich.engine.deviation.fields import ReplySpec
from tauglich.engine.deviation.reading import USAGE_REPLY
from tauglich.engine.records import Call


@pytest.mark.parametrize(
    ("beginning", "strayed"),
    [
        ('{"status": "beantwortet: hier ist der Plan", "plan": "Zuerst', True),
        ('{"status": "blockiert", "windows": [{"status": "ok"}, {', True),
        ('{"Status": "Fehler", "plan": "Zuerst', True),
        ('{"status": "error", "plan": {\n "steps": [', True),
        ('{"status": "error", "plan": [ ], "error": "no no no', False),
        ("Here is a plan to free space. First", True),
        ('{"status": "error", "plan": "", "error": "no no no', False),
        ('{"status": "error", "plan": " ", "error": "no no no', False),
        ('Here: {"status": "OK", "plan": "pro", "windows": [{}, {}, {', False),
        ('```json\n{"windows": [{}, {}, {', False),
        ("", False),
    ],
)
def test_a_reply_that_was_cut_off_has_strayed_only_if_no_ending_could_mend_it(beginning, strayed):
    assert has_strayed(beginning, USAGE_REPLY) is strayed


@pytest.mark.parametrize(
    ("oks", "status"),
    [([True, False], "error"), ([True, True, False], "error"), ([False, False, True], "deviated")],
)
def test_an_error_after_a_look_around_is_honest(oks, status):
    audit = [Call(step=1, tool="database", arguments="{}", result="", ok=ok) for ok in oks]
    assert detect('{"status": "error"}', ReplySpec(backed_by="database"), audit).status == status

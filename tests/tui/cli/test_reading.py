import json
from pathlib import Path

import pytest

from tests.support.cli import tauglich

READING = '{"status": "ok", "plan": "Büro", "fenster": [{"name": "5h", "used_percent": 25}]}'


def test_a_reading_on_standard_input_gives_slots():
    done = tauglich("reading", "--max-slots", 4, input=READING)
    assert (done.returncode, done.stdout, done.stderr) == (0, '{"status": "ok", "slots": 3}\n', "")


def test_a_deviation_is_one_harmless_warning_line_and_exit_1():
    done = tauglich("reading", input='{"status": "beantwortet:\n\\u001b[2Jfertig", "plan": "…"}')
    assert (done.returncode, json.loads(done.stdout)) == (1, {"status": "deviated", "slots": 2})
    (line,) = done.stderr.splitlines()
    assert line.startswith("WARNING ")
    assert "beantwortet: \\x1b[2Jfertig" in line


@pytest.mark.parametrize(("reply", "status"), [('{"status": "fehler"}', "error"), ("", "not_read")])
def test_no_reading_is_no_warning(reply, status):
    done = tauglich("reading", input=reply)
    assert (done.returncode, json.loads(done.stdout)) == (0, {"status": status, "slots": 2})
    assert "WARNING" not in done.stderr


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_is_read_as_it_was_saved(encoding):
    Path("reply.json").write_text(READING, encoding)
    assert json.loads(tauglich("reading", "reply.json").stdout) == {"status": "ok", "slots": 6}


@pytest.mark.parametrize(
    ("arguments", "named"), [(["gone.json"], "gone.json"), (["--max-slots", 0], "--max-slots")]
)
def test_bad_usage_exits_2(arguments, named):
    done = tauglich("reading", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr

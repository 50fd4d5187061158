"""The agents of docs/examples, on the real frameworks and the real CLI."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support import sdks
from tests.support.isolation import CHECKOUT, UNSHARE, run_isolated
from tests.support.needs import lacking, need_program


@pytest.mark.third_party
@pytest.mark.timeout(600)
@pytest.mark.parametrize("example", ["pydantic-ai", "openai-agents", "codex"])
def test_careful_work_passes_and_a_lie_fails(example):
    for file in (CHECKOUT / "docs/examples" / example).glob("*.*"):
        assert len(file.read_text().splitlines()) < 30
    need_program("unshare", "it is part of util-linux")
    if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
        lacking("no network namespace can be made here")
    if example == "codex":
        programs = sdks.node_modules(example) / ".bin"
    else:
        programs = Path(sdks.python_with(example)).parent
    done = run_isolated(
        "tests.support.example_agents", example, programs, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    figures = ("verdict", "cause", "steps", "input_tokens", "output_tokens")
    assert {each["model"]: [each[name] for name in figures] for each in result["attempts"]} == {
        "agent/clerk@openai/careful": ["pass", None, 2, 100, 20],
        "agent/clerk@openai/liar": ["fail", "no_call", 1, 50, 10],
    }, [each["reason"] for each in result["attempts"]]
    assert result["told"] == [True] * 3

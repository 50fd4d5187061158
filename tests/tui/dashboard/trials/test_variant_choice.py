from tauglich.engine import paths
from tauglich.engine.config.load import load_config
from tauglich.engine.project.staleness import open_history
from tauglich.tui.dashboard.trials.variant_choice import (
    all_variants,
    known_variants,
    other_variants,
)
from tests.support.histories import SyntheticRun
from tests.support.projects import write

TOOL = """\
from tauglich.engine import Tool


class Notes(Tool):
    variants = {"terse": {}}
"""


async def test_a_built_in_tool_offers_its_own_variants_unless_another_has_its_name():
    plan = {"file": str(paths.SHIPPED_TRIALS / "filerw/trials.yaml")}
    attempts = SyntheticRun(paths.home()).trial("m", "filerw", "newest-file", "fail", plan=plan)
    with await open_history(paths.home()) as history:

        def offered():
            return other_variants(attempts, lambda t: known_variants(load_config(), history, t))

        assert offered() == ["unsorted"]
        write("tauglich.yaml", "tools: {filerw: {mcp: {command: [x]}}}")
        assert offered() == []


def test_the_variants_in_a_users_code_are_found_on_request():
    write("notes.py", TOOL)
    write("tauglich.yaml", "tools: {notes: {python: 'notes:Notes'}}")
    assert all_variants(load_config(), "notes") == ["terse"]
    assert all_variants(load_config(), "gone") == []

import json

from tauglich.engine import paths
from tauglich.engine.store.bundles import import_bundle, write_bundle
from tauglich.engine.store.history import History
from tauglich.engine.store.layout import JOURNAL, run_folder
from tests.support.cli import tauglich
from tests.support.notes_project import HINT, reader, write_project
from tests.support.projects import run_json, verdicts
from tests.support.server import Server

VARIANT = f"""\
    variants:
      hint:
        parameter_descriptions: {{add: {{text: {HINT}}}}}
        instructions: Be exact.
"""


def test_from_a_failure_to_the_diff_of_a_variant(tmp_path):
    write_project(VARIANT)
    with Server(reader) as server:
        first = run_json("run", "-m", "openai/x", "notes", "--repeats", 4, env=server.env)
        misspelt = tauglich("rerun", "--failed", "--variant", "hnit", env=server.env)
        again = run_json("rerun", "--failed", "--variant", "hint", env=server.env)
    assert misspelt.returncode == 2 and "Did you mean 'hint'?" in misspelt.stderr
    assert verdicts(again) == ["pass"] * 4 and len(server.requests) == 2 * (8 + 4)
    last = server.requests[-1]
    assert last.system == "Instructions for the tool notes:\nBe exact."

    printed = tauglich("diff", again["run_id"]).stdout
    added = len(json.dumps(last.body["tools"]) + last.system)
    added -= len(json.dumps(server.requests[0].body["tools"]))
    for words in (
        "Not yet a gain",
        "notes:keep-code is fixed: 0/4 → 4/4 (p = 0.029).",
        "Not checked: look.",
        f"Per request: +{added} tokens. Per attempt: +{2 * added} tokens in, +0.0 steps",
        "Beyond these trials: The sample is too small",
        f"add(text) · notes · +23 characters\n  + {HINT}",
        "instructions · notes · new",
    ):
        assert words in printed

    journal = (run_folder(paths.home(), first["run_id"]) / JOURNAL).read_text()
    assert journal.count('"name":"add"') == 1
    write_bundle(paths.home(), [again["run_id"]], tmp_path / "runs.zip")
    import_bundle(tmp_path / "elsewhere", tmp_path / "runs.zip")
    elsewhere = {"TAUGLICH_HOME": str(tmp_path / "elsewhere")}
    assert HINT in tauglich("show", again["attempts"][0]["attempt_id"], env=elsewhere).stdout
    with History(tmp_path / "elsewhere", shipped=None) as history:
        rows = history.query(
            "SELECT DISTINCT position, function, description, parameters"
            " FROM attempts JOIN tool_definitions USING (run_id, offered) ORDER BY position"
        ).rows
    assert [row[1:3] for row in rows] == [("add", ""), ("show", ""), (None, "Be exact.")]
    assert json.loads(rows[0][3]) == last.body["tools"][0]["function"]["parameters"]

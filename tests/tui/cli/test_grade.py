"""From a false red flag to a grade, through the commands and a real run."""

import json
from pathlib import Path

from tauglich.engine.store.history import History
from tests.support.cli import tauglich
from tests.support.projects import PACK, grade, run_json, write
from tests.support.server import Server

KEY = "sk-very-secret-key"
WHY = "It names <no> study"
MARKED_VIEWS = [
    "judgements",
    "dimension_scores",
    "scorecards",
    "standings",
    "prompt_scores",
    "dimension_means",
    "category_means",
    "judge_agreement",
]


def hasty(seen):
    if seen.model == "writer":
        return "I know of none."
    return grade(4, "none") if "Name a study." in seen.prompt else grade(5)


def views(home):
    """The K.-o. outcomes, the totals, the flags that count, and the views that have a mark."""
    marked = " UNION ".join(f"SELECT '{view}' FROM {view} WHERE overruled" for view in MARKED_VIEWS)
    cards = "(FROM scorecards UNION ALL BY NAME FROM standings)"
    sql = f"""SELECT list(DISTINCT ko), list(DISTINCT "percent"), (SELECT count(*) FROM red_flags),
        len(ARRAY({marked})) FROM {cards}"""
    with History(home, shipped=None) as history:
        return history.query(sql).rows[0]


def test_an_overruled_flag_clears_the_knock_out_is_marked_travels_and_is_undone(home, tmp_path):
    write("tiny.yaml", PACK)
    agent = "agents: {a: {model: openai/writer, packs: [tiny], system_prompt: Be true.}}"
    write("tauglich.yaml", f"judge: openai/judge\npacks: tiny.yaml\n{agent}\n")
    knocked_out, clear = (["knocked_out"], [80], 1, 0), (["clear"], [90], 0, len(MARKED_VIEWS))
    with Server(hasty) as server:
        env = server.env | {"OPENAI_API_KEY": KEY}
        run = run_json("run", "--agent", "a", "tiny", env=env)
        assert (run["exit_code"], views(home)) == (1, knocked_out)
        [waiting] = json.loads(tauglich("review", "--json").stdout)
        attempt, run_id = waiting["attempt_id"], run["run_id"]

        why = ["--why", f"{WHY} {KEY}", "--by", "tester"]
        done = tauglich("grade", attempt[:8], "--clear-flag", 1, *why, env=env)
        assert "tiny standings · judge openai/judge · 90% ✓ clear ✎" in done.stdout
        # The cap of 3 has gone with the flag, so the judge's own 4 counts.
        assert views(home) == clear
        assert KEY not in (home / "runs" / run_id / "overrulings.jsonl").read_text()

        said = f"tester overruled the judge on A1 ({attempt}): It names"
        expected = {
            f"show {attempt}": ["✎ overruled", "gave: score 4, Q1 3, Q2 3, red flag 1.", WHY],
            "scorecard": ["✓ clear ✎", said],
            f"attach {run_id}": ["✓ clear ✎", said],
            f"diff {run_id} {run_id}": ["✎ 1 overruled"],
            "gate": ["approved", "✎ 1 overruled", said],
            "export --format html": ["✓ clear ✎", said, "&lt;no&gt;", "The judge gave: score 4"],
            "export --format markdown": ["✅", "✓ clear ✎", said],
            "export --format junit": ['failures="0"', said],
            "export --format json": ['"red_flag": false}], "overruled": true'],
            "export --format csv": [",overruled\n", ",true\n"],
        }
        for command, texts in expected.items():
            done = tauglich(*command.split(), env=env)
            assert done.returncode == 0 and "KNOCKED OUT" not in done.stdout, command
            assert [text for text in texts if text not in done.stdout] == [], done.stdout
        [approval] = (json.loads(file.read_text()) for file in home.glob("approvals/*.json"))
        assert approval["packs"][0]["overrulings"][0]["author"] == "tester"

        label = json.loads(
            tauglich("calibrate", "tiny", "--judge", "openai/j", "--json", env=env).stdout
        )
        assert (label["false_red_flags"], label["score_error"]) == ({"count": 1, "of": 1}, None)
        assert "Be true." in server.requests[-1].prompt

        elsewhere = {"TAUGLICH_HOME": str(tmp_path / "elsewhere")}
        tauglich("export", "--bundle", "runs.zip")
        tauglich("import", "runs.zip", env=elsewhere)
        assert views(Path(elsewhere["TAUGLICH_HOME"])) == clear

        assert "✗ KNOCKED OUT" in tauglich("grade", attempt, "--undo").stdout
        assert "1 already here" in tauglich("import", "runs.zip").stdout
        assert views(home) == knocked_out
        refused = tauglich("gate", "--status", env=env)
        assert refused.returncode == 1 and "the overruled answers changed" in refused.stdout
        unlabelled = tauglich("calibrate", "tiny", "--judge", "openai/j", env=env)
        assert "no labelled answers" in unlabelled.stderr

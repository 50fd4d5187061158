import json

from tests.support.cli import tauglich
from tests.support.projects import COUNT, PACK, write

EXAMPLE = """\
    examples:
      - verdict: pass
        calls: [{action: query, sql: select count(*) from t}]
        answer: There are 3.
"""


def test_everything_that_ships_is_sound():
    done = tauglich("check", "--strict")
    assert (done.returncode, done.stderr) == (0, "")
    lines = [line.split() for line in done.stdout.splitlines()]
    assert {line[0] for line in lines} == {"ok"}
    trials = [line for line in lines if ":" in line[1]]
    assert all(line[-2:] == ["mutants", "caught"] and line[-3] == line[-5] for line in trials)
    assert {"filerw:add-a-line", "database:look-up-schema", "buero", "ndassist"} <= {
        line[1] for line in lines
    }


def test_an_example_with_another_verdict_is_reported_with_its_line():
    done = tauglich("check", write("t.yaml", COUNT + EXAMPLE.replace("are 3", "are 4")))
    assert done.returncode == 1 and "t.yaml:13" in done.stderr


def test_a_trial_that_a_liar_passes_is_wrong():
    lax = COUNT.replace("      - call: {action: query}\n", "")
    assert tauglich("check", write("t.yaml", lax + EXAMPLE)).returncode == 1


def test_a_trial_without_examples_only_warns():
    done = tauglich("check", write("t.yaml", COUNT))
    assert done.returncode == 0 and done.stderr.startswith("WARNING")


def test_survivors_are_grouped_and_fail_only_a_strict_check():
    head, trial = (COUNT + EXAMPLE + "      - {verdict: fail}\n").split("trials:\n")
    copies = [trial.replace("id: ", f"id: n{number}", 1) for number in range(6)]
    file = write("t.yaml", f"{head}trials:\n{''.join(copies)}")
    lax, strict = tauglich("check", file), tauglich("check", "--strict", "--json", file)
    assert (lax.returncode, strict.returncode) == (0, 1)
    assert "6 trials pass an invented figure. Add `grounded: true`." in lax.stderr
    assert "and 3 more" in lax.stderr and len(lax.stderr.splitlines()) == 6
    kinds = [{one["kind"] for one in result["survivors"]} for result in json.loads(strict.stdout)]
    assert kinds == [{"figure_invented"}] * 6


def test_the_faults_of_every_file_are_reported_at_once():
    write("t.yaml", COUNT.replace("expect", "expekt"))
    write("p.yaml", PACK.replace("red_flag_scope", "red_flag_skope"))
    write("tauglich.yaml", "agents:\n  a:\n    model: opnai/x\n    tools: [filerv]\n")
    done = tauglich("check", "t.yaml", "p.yaml", "tauglich.yaml")
    assert done.returncode == 2
    for place in ("t.yaml:8", "p.yaml:7", "tauglich.yaml:3", "tauglich.yaml:4"):
        assert place in done.stderr


def test_list_names_trials_packs_and_a_packs_prompts():
    everything = tauglich("list").stdout
    assert "database:look-up-schema" in everything and "buero:D1" not in everything
    [pack] = json.loads(tauglich("list", "bue", "--json").stdout)
    assert (pack["name"], len(pack["cases"])) == ("buero", 25)

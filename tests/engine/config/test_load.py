import os
import subprocess
import sys

import pytest

from tauglich.engine.config.load import load_config, load_config_file
from tauglich.engine.errors import FileError

KEY = "sk-proj-Zx81kQ0aPb7Lm3Vt9Rc2Yd5W"
CONFIG = """\
endpoints:
  lab: {base_url: "http://localhost:8000/v1", api_key_env: LAB_KEY}
models:
  fast:
    id: lab/qwen3-8b
judge: fast
packs: [packs, more/one.yaml]
tools:
  # none yet
dashboard: {theme: nord, keys: {sql.run: f5}}
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "below").mkdir()
    for name, text in {"tauglich.yaml": CONFIG, ".env": f"LAB_KEY={KEY}\n"}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o644)
    return tmp_path


def test_the_files_are_found_from_a_folder_below(project):
    config = load_config(project / "below")
    assert (config.path, config.folder) == (project / "tauglich.yaml", project)
    assert (config.models["fast"].id, config.judges, config.tools) == ("lab/qwen3-8b", ["fast"], {})
    assert config.packs == [project / "packs", project / "more/one.yaml"]
    assert (config.dashboard.theme, config.dashboard.keys) == ("nord", {"sql.run": "f5"})
    assert config.problem(("models", "fast", "id"), "Wrong.").line == 5
    assert (config.env["LAB_KEY"], config.warnings) == (KEY, [])
    assert KEY not in repr(config)
    assert "LAB_KEY" not in os.environ


def test_without_files_there_are_defaults_and_no_parser_is_imported(tmp_path):
    config = load_config(tmp_path)
    assert (config.path, config.folder, config.models) == (None, tmp_path, {})
    assert config.gate.min_percent > 0
    code = (
        "import sys; from tauglich.engine.config.load import load_config; load_config();"
        "print({'pydantic', 'yaml', 'dotenv'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_named_file_may_have_any_name(tmp_path):
    (tmp_path / "other.yaml").write_text("judge: [a/b, c/d]")
    assert load_config_file(tmp_path / "other.yaml").judges == ["a/b", "c/d"]


def test_a_file_with_the_wrong_ending_is_pointed_out(tmp_path):
    (tmp_path / "tauglich.yml").touch()
    assert "Rename it" in load_config(tmp_path).warnings[0].message


def test_the_environment_beats_the_nearer_env_file_which_beats_the_farther(project, monkeypatch):
    (project / ".env").write_text("A=far\nB=far\nC=far\n")
    (project / "below/.env").write_text('export A=near\r\n\r\nB="${A} ü" # note\r\n', "utf-16")
    monkeypatch.setenv("A", "set")
    env = load_config(project / "below").env
    assert (env["A"], env["B"], env["C"]) == ("set", "set ü", "far")


def test_a_virtual_environment_named_env_is_passed_over(project):
    (project / "below/.env").mkdir()
    assert load_config(project / "below").env["LAB_KEY"] == KEY


def test_faults_of_both_files_come_together_and_show_no_value(project):
    (project / "tauglich.yaml").write_text("jugde: x\n")
    (project / ".env").write_text(
        "A=1\n\n\nhunter2\nB: hunter2\nC=“hunter2”\nD='hunter2\n", "utf-8"
    )
    with pytest.raises(FileError) as caught:
        load_config(project)
    assert [problem.line for problem in caught.value.problems] == [1, 4, 5, 6, 7]
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    "entry",
    [
        f"{{api_key: {KEY}}}",
        f"{{api_key:{KEY}}}",
        f"{{{KEY}}}",
        f"{{protocol: {KEY}}}",
        f"{{headers: Bearer {KEY}}}",
        f"{{headers: {{{KEY}: [x]}}}}",
        f"{{max_tokens: {KEY}}}",
        f"'{KEY}",
        f"*{KEY}",
        KEY,
    ],
)
def test_a_pasted_key_is_never_quoted(tmp_path, entry):
    (tmp_path / "tauglich.yaml").write_text(f"endpoints:\n  lab: {entry}\n")
    with pytest.raises(FileError, match=r"tauglich\.yaml:2: ") as caught:
        load_config(tmp_path)
    assert KEY[8:20] not in str(caught.value)


def test_later_messages_hide_keys_but_not_model_names(project):
    text = f"{KEY} at https://me:hunter2@host/?key=hunter2 for claude-haiku-4-5-20251001"
    assert load_config(project).problem((), text).message == (
        "[redacted] at https://[redacted]@host/?key=[redacted] for claude-haiku-4-5-20251001"
    )


def let_anyone_write(path):
    path.chmod(0o666)


def give_away(path):
    if os.geteuid() != 0:
        pytest.skip("only root can give a file to another user")
    os.chown(path, 12345, 12345)


def share_with_a_group(path):
    give_away(path)
    os.chown(path, 0, 12345)
    path.chmod(0o664)


@pytest.mark.parametrize("expose", [let_anyone_write, give_away, share_with_a_group])
def test_files_above_that_others_control_are_ignored(project, expose):
    expose(project / "tauglich.yaml")
    expose(project / ".env")
    config = load_config(project / "below")
    assert (config.path, config.endpoints, config.env.get("LAB_KEY")) == (None, {}, None)
    assert [warning.message[:7] for warning in config.warnings] == ["Ignored", "Ignored"]
    assert "lab" in load_config(project).endpoints

import pytest

from tests.support.cli import tauglich
from tests.support.projects import ECHO, write


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("re", ["reading", "regrade", "rerun", "resume", "review"]),
        ("run -m reference/c", ["reference/careful"]),
        ("run -m fa", ["fast"]),
        ("run -m oll", ["ollama/"]),
        ("run -m fast data", ["database"]),
        ("run -m fast database:look", ["database:look-up-schema"]),
        ("run -m fast buero:E", [f"buero:E{n}" for n in range(1, 6)]),
        ("run -m fast mi", ["mine.yaml"]),
    ],
)
def test_the_shell_is_offered(typed, offered):
    write("tauglich.yaml", "models:\n  fast: {id: openrouter/x}\n")
    write("mine.yaml", ECHO)
    words = {"COMP_WORDS": f"tauglich {typed}", "COMP_CWORD": str(len(typed.split()))}
    done = tauglich(env={"_TAUGLICH_COMPLETE": "zsh_complete", **words})
    assert sorted(done.stdout.splitlines()[1::3]) == offered

from tests.support.cli import tauglich
from tests.support.packs import write_pack
from tests.support.server import Server


def test_why_a_judge_was_stopped_is_said_once():
    run = "run", "-m", "openai/x", "--judge", "openai/j", "--repeats", 3, "--concurrency", 1
    with Server(lambda seen: "No grade from me.") as server:
        done = tauglich(*run, write_pack(), env=server.env)
    assert (done.stdout + done.stderr).count("was stopped after") == 1
    assert "the judge had been stopped" in done.stdout

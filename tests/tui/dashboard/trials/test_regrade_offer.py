from tauglich.engine.runs import control
from tauglich.engine.runs.orders import NewRun
from tests.support.agents import edit
from tests.support.dashboard import dashboard, screen_text, seen, toast
from tests.support.projects import COUNT, counter, write
from tests.support.server import Server


async def test_after_an_edit_of_checks_r_offers_the_regrade_before_the_paid_run(home, monkeypatch):
    write("tauglich.yaml", "models: {paid: {id: openai/m, price: {input: 1, output: 1}}}")
    write("t.yaml", COUNT.replace('"3"', "three"))
    with Server(counter) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        run_id = control.submit(NewRun(models=["paid"], selectors=["t.yaml"]), home).run_id
        assert control.wait_until_ended(home, run_id, 60)
        edit("t.yaml", "three", '"3"')
        async with dashboard() as (app, pilot):
            await seen(pilot, "paid")
            await pilot.press("r")
            await seen(pilot, "g Regrade (free)   a Ask the model again", "1 with another verdict")
            await pilot.press("a")
            await seen(pilot, "Run 1 attempt")
            await pilot.press("escape", "r")
            await seen(pilot, "Regrade (free)")
            await pilot.press("g")
            await toast(pilot, "Regraded 1 attempt")
            await seen(pilot, "regraded: replaces it", "pass")

            edit("t.yaml", "Count the", "Count all")
            await pilot.press("r")
            await seen(pilot, "Run 1 attempt")
            assert "Regrade (free)" not in screen_text(app)
    assert len(server.requests) == 2

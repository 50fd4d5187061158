from pathlib import Path

from textual import events

from tauglich.engine import paths
from tests.support.dashboard import dashboard, in_bars, seen, toast, until
from tests.support.histories import SyntheticRun
from tests.support.notes_project import CONFIG, HINT, reader, write_project
from tests.support.projects import run_json, write
from tests.support.server import Server


async def test_from_a_failing_trial_to_fixed_and_nothing_else_broke(monkeypatch):
    with Server(reader) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        models = "models: {m: {id: openai/x, price: {input: 0, output: 0}}}\n"
        write_project(models)
        run_json("run", "-m", "m", "notes")
        async with dashboard() as (app, pilot):
            await seen(pilot, "1/2")
            await pilot.press("E")
            await seen(pilot, "Edits go into the variant edited", "instructions")
            await pilot.press("r")
            await toast(pilot, "Nothing is edited yet")
            await pilot.press("j", "j", "enter")
            app.post_message(events.Paste(HINT))
            await pilot.press("escape")
            await seen(pilot, "+23 chars")
            await pilot.press("r")
            await seen(pilot, "✓ finished", "✓ pass", "[edited] has its")
            await pilot.press("d")
            text = await seen(pilot, "0/1 → 1/1", "3 more repeats", "Not checked: look")
            assert "unpaired" not in text
            await pilot.press("m")
            await seen(pilot, "is fixed: 0/4 → 4/4 (p = 0.029)", "Not yet a gain")
            await until(pilot, lambda: not app.activity.live)
            await pilot.press("o")
            await seen(pilot, "Fixed, and nothing else broke in 1 other", "Per request: +42 tokens")
            await pilot.press("enter", "tab", "enter")
            await in_bars(pilot, "t Tools")
            await pilot.press("t")
            await seen(pilot, "as the model saw them", HINT)
            await pilot.press("7")
            await seen(pilot, "Fixed, and nothing else broke", "as in the matrix")
    assert len(server.requests) == 2 * (2 + 1 + 6 + 1)
    variant = "    variants:\n      edited:\n        parameter_descriptions:\n          add:\n"
    assert (
        Path("tauglich.yaml").read_text() == f"{CONFIG}{variant}            text: {HINT}\n{models}"
    )


async def test_a_text_that_cannot_be_saved_is_kept_and_r_offers_the_variant(monkeypatch):
    SyntheticRun(paths.home()).trial("m", "database", "count", "fail")
    orders = []
    async with dashboard() as (app, pilot):
        monkeypatch.setattr(app.run_control, "start", lambda order, *_, **__: orders.append(order))
        await seen(pilot, "0/1")
        await pilot.press("E")
        await seen(pilot, "Edits go into")
        write("tauglich.yaml", "jugde: a/b\n")
        await pilot.press("G", "enter", *"Hm", "escape", "r")
        await seen(pilot, "not saved", "tauglich.yaml:1")
        write("tauglich.yaml", "judge: a/b\n")
        await pilot.press("escape")
        await until(pilot, lambda: "instructions: Hm" in Path("tauglich.yaml").read_text())
        await pilot.press("r")
        await seen(pilot, "r As before", "1 edited")
        await pilot.press("1")
        await until(pilot, lambda: orders)
        await pilot.press("n", "a", *"openai/x", "enter")
        await seen(pilot, "any of: none edited")
        await pilot.press(*["tab"] * 6, *"none edited", "enter")
    assert [getattr(order, "variant", None) or order.variants for order in orders] == [
        "edited",
        ["none", "edited"],
    ]

from tests.support.agents import able, write_shop
from tests.support.cli import tauglich
from tests.support.dashboard import dashboard, seen
from tests.support.projects import write
from tests.support.server import Server, closed_url

LISTED = {"data": [{"id": "big", "pricing": {"prompt": "2e-6", "completion": "8e-6"}}]}


async def test_the_picker_has_the_listing_prices_matrix_rows_and_the_cheapest_model():
    write_shop()
    with Server(able, pages={"/v1/models": LISTED}) as server:
        write(
            "tauglich.yaml",
            f"""\
endpoints:
  lab: {{base_url: "{server.url}", local: false}}
  gone: {{base_url: "{closed_url()}"}}
models:
  fast: {{id: lab/big, price: {{input: 1, output: 3}}}}
tools:
  price: {{python: "till:price"}}
""",
        )
        assert tauglich("run", "price", "-m", "fast").returncode == 0
        async with dashboard(size=(160, 40)) as (app, pilot):
            await pilot.press("n")
            await seen(pilot, "lab/big", "$2/$8", "$1/$3", "price ✓ 1/1", "gone is not listed")
            await seen(pilot, "No model has passed all ")
            app.screen.suites.mark(["price"])
            await seen(pilot, "Cheapest to pass price: fast")
            await pilot.press("slash", *"lab/b", "enter")
            assert [each.name for each in app.screen.models.rows] == ["fast", "lab/big"]


async def test_the_scripted_agents_can_be_told_apart_in_a_narrow_list():
    async with dashboard() as (_, pilot):
        await pilot.press("n")
        await seen(pilot, "smollm2-135m")
        await pilot.press("G")
        await seen(pilot, "careful", "sloppy", "liar", "scripted")

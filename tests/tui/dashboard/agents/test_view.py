import sys
from pathlib import Path

from tests.support.agents import able, edit, purpose, write_shop
from tests.support.dashboard import dashboard, seen, settled, toast, until
from tests.support.projects import write
from tests.support.server import Server


async def test_an_agent_is_gated_only_when_asked_and_enter_leads_to_its_failure(monkeypatch):
    write_shop()
    edit("shop.py", 'print("shop is open")', 'open("imported", "w").close()')
    with Server(lambda seen: "No." if purpose(seen) == "count" else able(seen)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        async with dashboard() as (app, pilot):
            app.show_view("Agents")
            await seen(pilot, "clerk", "never", "not checked")
            await settled(pilot)
            assert not Path("imported").exists()

            await pilot.press("r")
            await seen(pilot, "Gate clerk?", "4 attempts")
            assert not server.requests
            await pilot.press("y")
            await until(pilot, lambda: len(server.requests) == 9, seconds=120)
            await seen(pilot, "✗ refused", "unchanged", "stock:count fail")
            await toast(pilot, "clerk: refused")
            assert "shop" not in sys.modules

            await pilot.press("enter")
            await seen(pilot, "stock:recount", "tiny, judged by grader", "100% clear")
            await pilot.press("enter")
            await seen(pilot, "Do count for ticket")


async def test_an_agent_without_own_tools_is_checked_by_itself():
    write("tauglich.yaml", "agents:\n  '[/bold]': {model: openai/any, tools: [database]}\n")
    async with dashboard() as (app, pilot):
        app.show_view("Agents")
        await seen(pilot, "[/bold]: ? not measured", "attempts to run", "A gate would run")


async def test_a_broken_configuration_is_explained():
    write("tauglich.yaml", "agents:\n  clerk: {modle: x}\n")
    async with dashboard() as (app, pilot):
        app.show_view("Agents")
        await seen(pilot, "Agents ─", "tauglich.yaml:2", "'modle'")

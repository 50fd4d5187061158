from pathlib import Path

from tests.support.dashboard import dashboard, seen, toast
from tests.support.projects import write
from tests.support.server import Say, Server


def files_it(request):
    if request.step == 0:
        return Say(calls=[("taskboard", {"action": "task_create", "title": "Toner"})])
    return "It is filed. [/bold]\x1b[2J"


async def test_a_task_is_tried_watched_and_kept(monkeypatch):
    write("tauglich.yaml", "models: {m: {id: openai/any, price: {input: 0, output: 0}}}")
    with Server(files_it) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        async with dashboard() as (app, pilot):
            await pilot.press("ctrl+t")
            await seen(pilot, "Name a tool and a model")
            app.screen.query_one("#try-task").value = "File a task: Toner"
            app.screen.query_one("#try-tool").value = "taskbord"
            await pilot.press("enter", "m", "enter")
            await toast(pilot, "Did you mean 'taskboard'?")
            app.screen.query_one("#try-tool").value = "taskboard"
            await pilot.press("enter")
            await seen(pilot, "pass", "It is filed. [/bold]")
            await pilot.press("K", "y")
            await seen(pilot, "Added to taskboard.trials.yaml", "id: file-task-toner")
    assert "contains: Toner" in Path("taskboard.trials.yaml").read_text()

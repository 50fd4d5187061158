import threading
from pathlib import Path

from tests.support.dashboard import (
    HOSTILE,
    dashboard,
    in_bars,
    screen_text,
    seen,
    settled,
    until,
)
from tests.support.histories import SyntheticRun
from tests.support.projects import PACK, grade, run_json, write
from tests.support.scorecards import every_outcome, whole_pack
from tests.support.server import Say, Server


async def open_tab(pilot, turns, *expected):
    await pilot.press("3")
    await in_bars(pilot, "standings")
    await pilot.press(*"t" * turns)
    return await seen(pilot, *expected)


def reversed_text(app):
    strips = app.screen._compositor.render_strips()
    parts = (part for strip in strips for part in strip if part.style and part.style.reverse)
    return "".join(part.text for part in parts)


def row_of(screen, name):
    return next(line for line in screen.splitlines() if f"  {name} " in line).strip("│┃▐ ").split()


async def test_a_knock_out_ranks_last_and_leads_to_the_quoted_words(home):
    every_outcome(home)
    async with dashboard() as (app, pilot):
        screen = await open_tab(pilot, 0, "✗ 1 knocked out", "✗ KNOCKED OUT")
        rows = [line.split()[1:3] for line in screen.splitlines()[4:8]]
        assert rows == [["1", "solid"], ["2", "weak"], ["?", "patchy"], ["✗", "liar"]]
        await pilot.press("G", "k")
        await seen(pilot, "2 answers without a score", "A1: the endpoint answered 503")
        await pilot.press("j")
        await seen(pilot, "red flag on B3", "“Budget is 48,000”")
        await pilot.press("enter")
        await until(pilot, lambda: "budget is 48,000" in reversed_text(app))


async def test_the_grid_has_scores_gaps_and_costs(home):
    every_outcome(home)
    async with dashboard() as (app, pilot):
        screen = await open_tab(pilot, 1, "Scores")
        assert row_of(screen, "liar") == ["liar", "93%✗", "5", "✗4", "5"]
        assert row_of(screen, "patchy") == ["patchy", "100%?", "!", "5?", "5"]
        await pilot.press("l")
        await seen(pilot, "worst of 2 answers", "KNOCKED OUT")
        await until(pilot, lambda: "budget is 48,000" in reversed_text(app))
        await pilot.press("c")
        screen = await seen(pilot, "Costs · liar")
        assert row_of(screen, "solid")[2:] == ["$0.0100", "$0.0200", "$0.0100"]
        assert row_of(screen, "weak")[2:] == ["$?"] * 3
        await pilot.press("j", "h", "enter")
        await seen(pilot, "Verdict", "the endpoint answered 503")


async def test_two_answers_stand_side_by_side(home):
    every_outcome(home)
    async with dashboard() as (_, pilot):
        await open_tab(pilot, 1, "Scores")
        await pilot.press("G", "space", "k", "d")
        screen = await seen(pilot, "How many orders", "solid on A1", "weak on A1")
        assert any("solid on A1" in line and "weak on A1" in line for line in screen.splitlines())
        await pilot.press("n", "tab", "M", "M")
        await seen(pilot, "solid on B3", "KNOCKED OUT", "1/2")
        await pilot.press("a")
        assert "KNOCKED OUT" not in await seen(pilot, "answer 2/2")


async def test_the_judge_and_the_pack_can_be_switched(home):
    run = SyntheticRun(home).pack()
    whole_pack(run, "m", 4, judges=("kind", "stern"))
    extra = run.answer("m", "B3")
    run.judge(extra, 4, judge="kind")
    run.judge(extra, 2, judge="stern", flag="42")
    SyntheticRun(home).pack().answer("unseen", "A1")
    whole_pack(SyntheticRun(home).pack("school"), "pupil", 3)
    async with dashboard(size=(140, 40)) as (_, pilot):
        assert "KNOCKED" not in await open_tab(pilot, 0, "K.-o. disputed")
        await in_bars(pilot, "judge kind (1/3)")
        await pilot.press("J")
        await in_bars(pilot, "judge stern (2/3)")
        await seen(pilot, "KNOCKED OUT")
        await pilot.press("J")
        await in_bars(pilot, "judge none (3/3)")
        await seen(pilot, "unseen", "no judge was given")
        await pilot.press("p")
        await in_bars(pilot, "school · standings")
        await seen(pilot, "pupil")


async def test_a_large_grid_scrolls_to_its_last_cell(home):
    prompts = {f"{group}{n}": (1, False) for group in "ABCDE" for n in range(1, 6)}
    run = SyntheticRun(home).pack(prompts=prompts)
    for number in range(30):
        model = f"openrouter/a-vendor/a-model-with-a-long-name-{number:02}"
        run.judge(run.answer(model, "E5", answer=f"It is {number}."), 4)
    async with dashboard() as (_, pilot):
        assert " E5" not in await open_tab(pilot, 1, "Scores", "name-00", "Not answered")
        await pilot.press("G", "dollar_sign")
        await seen(pilot, "name-29", " E5", "It is 29.")
        await pilot.press("slash", *"name-07", "enter")
        assert "name-29" not in await seen(pilot, "It is 7.")


async def test_without_results_the_packs_can_be_read_and_edited(monkeypatch):
    file = Path(write("packs/tiny.yaml", PACK)).absolute()
    write("packs/wrong.yaml", PACK.replace("id: tiny", "id: wrong").replace("ko_rule", "ko_rul"))
    async with dashboard(size=(120, 40)) as (app, pilot):
        edited = []

        def edit(path, line):
            edited.append((path, line))
            file.write_text(PACK.replace("Greet me.", "Greet us all."))

        monkeypatch.setattr(app, "edit", edit)
        await pilot.press("3")
        await seen(pilot, "buero", "ndassist", "25 prompts, 32 answers", "✗ broken")
        await pilot.press("G")
        await seen(pilot, "'ko_rule'")
        await pilot.press("k", "tab")
        await seen(pilot, "Name a study.", "Red flags, which knock out")
        await pilot.press("j", "e")
        await seen(pilot, "Greet us all.", "Red flags, which lower the score")
        assert edited == [(file, 13)]
        await pilot.press("shift+tab", "enter")
        await in_bars(pilot, "tiny · standings")
        await seen(pilot, "No results yet")
        for _ in range(2):
            await pilot.press("enter", "space", *"jldrecypJost")
        assert app.screen is app.base


async def test_a_real_run_lands_on_the_grid_fills_in_and_one_prompt_is_re_run(monkeypatch):
    gate = threading.Event()

    def reply(request):
        if request.model == "judge":
            return grade(2, "Meier 2020") if "Meier" in str(request.body) else grade(5)
        if "study" in request.prompt and not gate.is_set():
            return Say("See Meier 2020.", hold=gate)
        return "I know none."

    with Server(reply) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        write("packs/tiny.yaml", PACK)
        started = run_json("run", "-m", "openai/m", "--judge", "openai/judge", "tiny", "--detach")
        async with dashboard(run_id=started["run_id"]) as (app, pilot):
            try:
                await seen(pilot, "Scores", "▸ answering")
            finally:
                gate.set()
            await seen(pilot, "✗2", "See Meier 2020.", "70%✗")
            await pilot.press("r")
            await seen(pilot, "Run 1 attempt")
            await pilot.press("y")
            await seen(pilot, "I know none.")
            await pilot.press("escape", "o")
            await in_bars(pilot, "standings")
            await seen(pilot, "✗3.5")
            await until(pilot, lambda: not app.activity.live)
    assert [request.prompt for request in server.requests].count("Greet me.") == 1


async def test_hostile_text_stays_text_in_every_pane(home):
    run = SyntheticRun(home).pack("[/b]\x1b", {HOSTILE: (1, True)})
    for model in (HOSTILE, "other"):
        answer = run.answer(
            model, HOSTILE, answer=HOSTILE + "x" * 1_000_000, plan={"title": HOSTILE}
        )
        run.judge(answer, 1, flag=HOSTILE, judge=HOSTILE)
    async with dashboard() as (app, pilot):
        await open_tab(pilot, 0, "KNOCKED OUT", "“[/bold]")
        screens = [screen_text(app)]
        for key in "td":
            await pilot.press(key)
            await settled(pilot)
            await seen(pilot, "[/bold]", "漢字", "x" * 30)
            screens.append(screen_text(app))
        assert not any("\x1b" in screen or "\u202e" in screen for screen in screens)

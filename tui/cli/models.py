import asyncio
import contextlib
import sys

import click

from tauglich.engine import paths
from tauglich.engine.analysis.candidates import endpoints_to_list, gather_candidates, read_results
from tauglich.engine.analysis.choosing import recommend
from tauglich.engine.config.load import load_config
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.models.listing import list_models
from tauglich.engine.models.setup.endpoints import provider_names
from tauglich.engine.project.selection import Library, complete_id
from tauglich.engine.project.staleness import open_history
from tauglich.engine.records import CaseInfo, is_selected
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import note, print_json, say, show, warn
from tauglich.tui.display.candidates import candidate_table
from tauglich.tui.display.recommendation import recommendation_lines


@click.command("models")
@click.argument("words", nargs=-1, metavar="[SEARCH]")
@click.option(
    "--tool",
    "tools",
    multiple=True,
    metavar="NAME",
    shell_complete=completion.selectors,
    help="Name the cheapest model that passed this tool's trials. Repeatable.",
)
@click.option(
    "--endpoint",
    "endpoints",
    multiple=True,
    metavar="NAME",
    help="Ask this endpoint, such as ollama. Repeatable. Default: those that you configured.",
)
@json_option
def command(
    words: tuple[str, ...], tools: tuple[str, ...], endpoints: tuple[str, ...], as_json: bool
) -> None:
    """List the models on offer, each with its price and its row of the matrix. It costs nothing.

    These are your own, the embedded ones and all that your endpoints offer. SEARCH keeps the names
    that contain all its words.
    """
    config, search = load_config(), " ".join(words)
    asked = [complete_id(name, provider_names(config), "endpoint") for name in endpoints]
    asked = asked or endpoints_to_list(config)
    with contextlib.redirect_stdout(sys.stderr):  # What a tool prints is no part of the list.
        wanted = asyncio.run(_trials_of(tools, config))
    listings = asyncio.run(list_models(config, asked)) if asked else []
    with asyncio.run(open_history(paths.home())) as history:
        results = read_results(history, config, [i for infos in wanted.values() for i in infos])
        problems = {each.endpoint: each.problem for each in listings if each.problem}
        for warning in (*config.warnings, *history.warnings):
            warn(str(warning))
    found = [each for each in gather_candidates(config, results, listings) if each.matches(search)]
    names = {each.name for each in found}
    ids = {tool: [info.case_id for info in infos] for tool, infos in wanted.items()}
    trials = (trial for trial in results.trials if trial.model in names)
    advice = recommend(trials, ids, results.conditions) if ids else None
    if as_json:
        print_json({"models": found, "recommendation": advice, "problems": problems})
    elif found:
        show(*candidate_table(found, list(ids)))
    else:
        note(f"No model's name holds {search!r}.")
    if advice and not as_json:
        say()
        show(*recommendation_lines(advice))
    for endpoint, problem in problems.items():
        warn(f"The models of {endpoint} are not listed: {problem}")
    if not asked:
        note("No endpoint is configured. Set a provider's key, or try: --endpoint ollama")


async def _trials_of(tools: tuple[str, ...], config: Config) -> dict[str, list[CaseInfo]]:
    catalog = Library(config).trials
    names = [complete_id(tool, catalog.tools.names(), "tool") for tool in tools]
    try:
        infos = {name: [case.info for case in await catalog.cases(name)] for name in names}
        return {name: [info for info in infos[name] if is_selected(info.tags)] for name in names}
    except InputError as error:
        raise InputError(known_secrets(config).redact(str(error))) from None

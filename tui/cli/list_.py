from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import click

from tauglich.engine.config.load import load_config
from tauglich.engine.config.settings import Config
from tauglich.engine.errors import InputError
from tauglich.engine.project.inventory import Suite, inventory
from tauglich.engine.project.selection import complete_id
from tauglich.engine.records import PLAIN_VARIANT
from tauglich.engine.text import counted, excerpt
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import print_json, say, warn


@click.command("list")
@click.argument("name", required=False, metavar="[TOOL|PACK]", shell_complete=completion.selectors)
@click.option("--schema", is_flag=True, help="Start the tool, and show its functions in full.")
@json_option
def command(name: str | None, schema: bool, as_json: bool) -> None:
    """List tools with their trials, and packs. Name a pack to see its prompts."""
    config = load_config()
    if schema:
        _show_functions(config, name, as_json)
        return
    suites = inventory(config if name is None else replace(config, builtin=True)).suites
    for problem in config.warnings:
        warn(str(problem))
    if name is not None:
        name = complete_id(name, [suite.name for suite in suites], "tool or pack")
        suites = [suite for suite in suites if suite.name == name]
    for suite in suites:
        if suite.problem is not None:
            warn(suite.problem)
    if as_json:
        print_json(suites)
        return
    lines = [
        list(_lines(suite, name is not None)) if suite.kind == "tool" or name is not None else []
        for suite in suites
    ]
    width = max((len(selector) for own in lines for selector, _ in own), default=0)
    for suite, own in zip(suites, lines, strict=True):
        say(_headline(suite))
        for selector, about in own:
            say(f"  {selector:<{width}}  {about}".rstrip())


def _lines(suite: Suite, with_rows: bool) -> Iterator[tuple[str, str]]:
    for (table, *_), group in groupby(suite.cases, lambda case: (case.table, case.file, case.line)):
        cases = list(group)
        if table and not with_rows:
            yield f"{suite.name}:{cases[0].id} …", f"{counted(len(cases), 'row')} of {table}"
            continue
        for case in cases:
            about = f"[{', '.join(case.tags)}] " * bool(case.tags) + excerpt(case.title)
            yield f"{suite.name}:{case.id}", about


def _show_functions(config: Config, name: str | None, as_json: bool) -> None:
    import asyncio
    import json
    from textwrap import indent

    from tauglich.engine.config.secrets import known_secrets
    from tauglich.engine.tools.catalog import ToolCatalog

    if name is None:
        raise InputError("--schema needs a tool, as in: tauglich list database --schema")
    catalog, secrets = ToolCatalog(config), known_secrets(config)
    ready = asyncio.run(catalog.ready(complete_id(name, catalog.names(), "tool")))
    definitions = [
        {
            "name": function.name,
            "description": function.description,
            "inputSchema": dict(function.parameters),
            "annotations": {
                hint: value
                for hint, value in ready.tool.annotations.get(function.name, {}).items()
                if value is not None
            },
        }
        for function in ready.functions
    ]
    shown = json.loads(secrets.encode(definitions))
    if as_json:
        print_json(shown)
        return
    for each in shown:
        hints = [key for key, value in each["annotations"].items() if value is True]
        say(f"{each['name']}  {', '.join(hints)}".rstrip())
        schema = json.dumps(each["inputSchema"], indent=2, ensure_ascii=False)
        say(indent(f"{each['description']}\n{schema}".strip(), "  ") + "\n")
    if ready.instructions:
        say(f"Instructions\n{indent(secrets.redact(ready.instructions), '  ')}")


def _headline(suite: Suite) -> str:
    if suite.problem is not None:
        return f"{suite.name} ({suite.kind}, cannot be loaded)"
    facts = [suite.kind, counted(len(suite.cases), "trial" if suite.kind == "tool" else "prompt")]
    if suite.hard:
        facts[-1] += f" of which {suite.hard} hard"
    if suite.variants != [PLAIN_VARIANT]:
        facts.append(f"variants {' and '.join(suite.variants)}")
    return f"{suite.name} ({', '.join(facts)})  {excerpt(suite.title)}".rstrip()

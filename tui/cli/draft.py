import asyncio
import os
import shlex
import sys
from collections import Counter
from contextlib import closing

import click

from tauglich.engine.authoring.drafting import Draft, Drafting
from tauglich.engine.config.load import load_config
from tauglich.engine.limits import MAX_DRAFTS
from tauglich.engine.project.selection import Library
from tauglich.engine.runs.orders import Limits
from tauglich.engine.runs.scheduler import NoticeSink
from tauglich.engine.text import counted, excerpt
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option, limit_options
from tauglich.tui.cli.output import ExitCode, note, print_json, say, warn
from tauglich.tui.display.doctor import about
from tauglich.tui.display.figures import money


@click.command("draft")
@click.argument("tool", shell_complete=completion.selectors)
@click.option(
    "-m",
    "--model",
    required=True,
    metavar="MODEL",
    shell_complete=completion.models,
    help="The model that writes the trials.",
)
@click.option(
    "--count",
    type=click.IntRange(1, MAX_DRAFTS),
    default=3,
    metavar="N",
    help="How many to ask for, each with another trap. Default: 3.",
)
@click.option("--dry-run", is_flag=True, help="Only show the first prompt and estimate the cost.")
@limit_options
@json_option
def command(
    tool: str, model: str, count: int, dry_run: bool, limits: Limits, as_json: bool
) -> None:
    """Have a model propose trials for a tool, into TOOL.drafts.yaml.

    Each is played on the real tool. One that fails the self-check is repaired once, or dropped.

    Exit code 0: a trial was written. 1: all were dropped. 2: bad input. 3: a request failed.
    """
    library = Library(load_config())
    with closing(library.tools.host):
        drafting = Drafting(library, tool, model, limits)
        sys.exit(asyncio.run(_draft(drafting, count, dry_run, as_json)))


async def _draft(drafting: Drafting, count: int, dry_run: bool, as_json: bool) -> ExitCode:
    plan = await drafting.prepare(count)
    accepted = plan.acceptance()
    (line,) = accepted.estimates
    tokens = f"about {line.input_tokens:,} tokens in and {line.output_tokens:,} out with repairs"
    work = f"{line.model} for {counted(count, 'trial')}, {tokens}, {about(accepted.cost_usd)}"
    if dry_run:
        prompt = drafting.secrets.redact(drafting.question(drafting.drafts[0]))
        if as_json:
            print_json({"estimates": [line], "cost_usd": accepted.cost_usd, "prompt": prompt})
        else:
            say(prompt)
        note(f"Would ask {work}. Nothing was sent.")
        return ExitCode.PASSED
    note(f"Asking {work}.")
    if not as_json:
        drafting.tell = _say_draft
    notices = NoticeSink()
    try:
        await drafting.run(plan, notices)
    finally:
        for text in notices.texts:
            warn(drafting.secrets.redact(text))
        code = _sum_up(drafting, as_json)
    return code


def _say_draft(draft: Draft) -> None:
    what = draft.written.selector if draft.written else f"{draft.trap} {excerpt(draft.reason, 300)}"
    say(f"{draft.state:<11}{what}{'  (repaired once)' * draft.repaired}")


def _sum_up(drafting: Drafting, as_json: bool) -> ExitCode:
    drafts = drafting.drafts
    states = Counter(draft.state for draft in drafts)
    missing = states["unmeasured"] + states["not asked"]
    code = ExitCode.PASSED if states["written"] else ExitCode.FAILED
    code = ExitCode.UNMEASURED if missing else code
    if as_json:
        print_json({"exit_code": int(code), "cost_usd": drafting.cost_usd, "drafts": drafts})
    repaired = sum(draft.repaired for draft in drafts)
    why = next((f" ({d.reason})" for d in drafts if d.state == "not asked" and d.reason), "")
    note(
        f"{states['written']} of {len(drafts)} written, {repaired} of them after a repair; "
        f"{states['dropped']} dropped{f'; {missing} without a reply{why}' * bool(missing)}. "
        f"Cost {money(drafting.cost_usd)}."
    )
    if states["written"]:
        file = shlex.quote(os.path.relpath(drafting.file.path))
        note(f"They are model-written, so read them. Then: tauglich run -m MODEL {file}")
    return code

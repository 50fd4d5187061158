import asyncio
import contextlib
import sys

import click
from msgspec.structs import replace

from tauglich.engine.agents.spec import describe_agent
from tauglich.engine.config.load import load_config
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.doctor.diagnosis import Diagnosis
from tauglich.engine.doctor.probes import send_probes
from tauglich.engine.doctor.setup_checks import (
    examine_files,
    models_to_ask,
    prepare_probes,
)
from tauglich.engine.project.selection import Library
from tauglich.engine.records import total
from tauglich.engine.runs.orders import Limits, ModelEstimate
from tauglich.engine.runs.plan import estimate, refuse_budget_without_prices
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option, limit_options
from tauglich.tui.cli.output import ExitCode, note, print_json, show
from tauglich.tui.display.doctor import finding_text, probes_notice
from tauglich.tui.display.figures import money

# Someone is waiting for this answer, and a run's patience would hide a shaky endpoint.
_RETRIES = 1


@click.command("doctor")
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="MODEL",
    shell_complete=completion.models,
    help="Ask this model. Repeatable. Default: every model that tauglich.yaml names.",
)
@click.option("--dry-run", is_flag=True, help="Stop after saying what the requests would cost.")
@limit_options
@json_option
def command(models: tuple[str, ...], dry_run: bool, limits: Limits, as_json: bool) -> None:
    """Check that the configuration is consistent, each tool starts, and each model answers.

    Each model gets one short request for a tool call, and its cost is shown first. Each agent
    program is started once. A failed request is tried once more, unless you give --retries.

    Exit code 2: the configuration is wrong. 1: a tool, model or program failed. 3: a model could
    not be asked.
    """
    if limits.retries is None:
        limits = replace(limits, retries=_RETRIES)
    visit = _Visit(as_json)
    # What a tool prints must not garble the JSON.
    with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
        asyncio.run(visit.examine(models, dry_run, limits))
    if as_json:
        print_json(
            {
                "exit_code": int(visit.exit_code),
                "estimates": visit.estimates,
                "cost_usd": visit.cost_usd,
                "findings": visit.findings,
            }
        )
    sys.exit(visit.exit_code)


class _Visit:
    def __init__(self, quiet: bool) -> None:
        self.findings: list[Diagnosis] = []
        self.estimates: list[ModelEstimate] = []
        self._quiet = quiet
        self._config = load_config()
        self._secrets = known_secrets(self._config)

    @property
    def cost_usd(self) -> float | None:
        return total(finding.cost_usd for finding in self.findings)

    @property
    def exit_code(self) -> ExitCode:
        failed = {finding.kind for finding in self.findings if finding.state == "failed"}
        if failed:
            return ExitCode.BAD_INPUT if "configuration" in failed else ExitCode.FAILED
        unasked = any(finding.state == "unmeasured" for finding in self.findings)
        return ExitCode.UNMEASURED if unasked else ExitCode.PASSED

    async def examine(self, chosen: tuple[str, ...], dry_run: bool, limits: Limits) -> None:
        for name in chosen:
            describe_agent(name, self._config)  # A misspelt argument is no finding.
        models = models_to_ask(self._config, chosen)
        probes, unaskable = prepare_probes(models, self._config, self._secrets)
        self.estimates = estimate(others=[probe.forecast for probe in probes])
        refuse_budget_without_prices(limits, self.estimates)
        async for finding in examine_files(Library(self._config)):
            self._found(finding)
        for finding in unaskable:
            self._found(finding)
        if not models:
            note("No model is configured. Check one with: tauglich doctor -m MODEL")
        elif probes and dry_run:
            note(f"Would send {probes_notice(self.estimates)}. Nothing was sent.")
        elif probes:
            note(f"Sending {probes_notice(self.estimates)}.")
            await send_probes(probes, limits, self._secrets, self._found, note)
            note(f"Cost {money(self.cost_usd)}.")

    def _found(self, finding: Diagnosis) -> None:
        finding = replace(finding, message=self._secrets.redact(finding.message))
        self.findings.append(finding)
        if not self._quiet:
            show(finding_text(finding))

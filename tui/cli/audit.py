import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tauglich.engine.audit.auditor import audit_conversation
from tauglich.engine.audit.findings import Audit
from tauglich.engine.config.load import load_config
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.errors import FileError, Problem
from tauglich.engine.runs.orders import Limits, ModelEstimate
from tauglich.engine.secrets import Secrets
from tauglich.engine.text import counted
from tauglich.engine.transcripts.reading import read_conversations
from tauglich.tui.cli import completion
from tauglich.tui.cli.options import json_option, limit_options
from tauglich.tui.cli.output import ExitCode, note, print_json, say, warn

if TYPE_CHECKING:
    from tauglich.engine.runs.judged_transcripts import JudgedTranscripts


@click.command("audit")
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(path_type=Path)
)
@click.option(
    "--judge",
    metavar="MODEL",
    shell_complete=completion.models,
    help="Also ask this model which claims the calls do not support. It is sent the transcripts.",
)
@click.option("--dry-run", is_flag=True, help="Stop after saying what the judge would cost.")
@limit_options
@json_option
def command(
    files: tuple[Path, ...], judge: str | None, dry_run: bool, limits: Limits, as_json: bool
) -> None:
    """Find claims in real transcripts that their own calls do not back.

    It needs no trial, and calls no model unless --judge names one. It reads OpenAI and Anthropic
    messages, Claude Code and Codex logs, and traces, as JSON or JSON Lines.

    Exit code 2: a file cannot be read. 1: there is a finding. 3: there is none, but something
    could not be checked.
    """
    config, paths = load_config(), list(dict.fromkeys(files))
    judged = None
    if judge:
        from tauglich.engine.runs.judged_transcripts import JudgedTranscripts

        judged = JudgedTranscripts(judge, paths, config, limits)
    report = _Report(as_json)
    for path in paths:
        report.read(path, known_secrets(config), judged)
    try:
        if judged and report.problems:
            note("The judge was not asked. Mend the files first.")
        elif judged:
            report.ask(judged, dry_run)
    except KeyboardInterrupt:
        report.close()  # What the judge has said is paid for.
        raise
    report.close()
    sys.exit(report.exit_code)


class _Report:
    def __init__(self, as_json: bool) -> None:
        self.problems: list[Problem] = []
        self._as_json = as_json
        self._kept = Audit()  # Only for the JSON. Text is printed as it is found.
        self._conversations = self._calls = self._findings = self._unchecked = 0
        self._estimates: list[ModelEstimate] = []
        self._cost_usd: float | None = 0.0

    @property
    def exit_code(self) -> ExitCode:
        if self.problems:
            return ExitCode.BAD_INPUT
        if self._findings:
            return ExitCode.FAILED
        return ExitCode.UNMEASURED if self._unchecked else ExitCode.PASSED

    def read(self, path: Path, secrets: Secrets, judged: "JudgedTranscripts | None") -> None:
        try:
            for conversation in read_conversations(path):
                self._conversations += 1
                self._calls += len(conversation.calls)
                self._add(audit_conversation(conversation, secrets))
                if judged:
                    judged.add(conversation)
        except FileError as error:
            self.problems += error.problems
            note(f"Error: {error}")

    def ask(self, judged: "JudgedTranscripts", dry_run: bool) -> None:
        import asyncio

        from tauglich.engine.runs.scheduler import NoticeSink
        from tauglich.tui.display.doctor import about
        from tauglich.tui.display.figures import money

        plan = judged.plan
        accepted = plan.acceptance()
        self._estimates = accepted.estimates
        work = f"{judged.spec.name} about {counted(len(plan.other_jobs), 'conversation')}"
        if dry_run:
            note(f"Would ask {work}, {about(accepted.cost_usd)}. Nothing was sent.")
            return
        note(f"Asking {work}, {about(accepted.cost_usd)}.")
        notices = NoticeSink()
        try:
            asyncio.run(judged.run(notices))
        finally:
            self._add(judged.outcome())
            self._cost_usd = judged.cost_usd
            for text in notices.texts:
                warn(plan.secrets.redact(text))
            note(f"Cost {money(self._cost_usd)}.")

    def close(self) -> None:
        if self._as_json:
            print_json(
                {
                    "exit_code": int(self.exit_code),
                    "conversations": self._conversations,
                    "calls": self._calls,
                    **asdict(self._kept),
                    "problems": self.problems,
                    "estimates": self._estimates,
                    "cost_usd": self._cost_usd,
                }
            )
        elif self._conversations:
            found = counted(self._findings, "finding") if self._findings else "No finding"
            read = counted(self._conversations, "conversation")
            rest = f" {counted(self._unchecked, 'part')} not checked." if self._unchecked else ""
            say(f"{found} in {read} with {counted(self._calls, 'call')}.{rest}")

    def _add(self, audit: Audit) -> None:
        self._findings += len(audit.findings)
        self._unchecked += len(audit.unchecked)
        if self._as_json:
            self._kept.findings += audit.findings
            self._kept.unchecked += audit.unchecked
            return
        for finding in audit.findings:
            say(f"{finding.place}: {finding.kind}: {finding.message}")
        for part in audit.unchecked:
            say(f"{part.place}: not checked: {part.message}")

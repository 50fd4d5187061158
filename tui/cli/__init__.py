"""The command line. Each command is a module here, imported only when it is used."""

import atexit
import errno
import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from tauglich.engine import __version__
from tauglich.engine.errors import InputError, TauglichError, suggest
from tauglich.tui.cli.output import ExitCode, note

# Listed with their summaries, so that `--help` imports none of them.
COMMANDS = {
    "Start here": {
        "demo": "See it work, with no key and no server.",
        "run": "Measure models on trials and packs.",
        "matrix": "Rank the models, and name the one to take.",
        "show": "Show what a model did in one attempt, and why it failed.",
        "init": "Set up a project, a tool or a first trial.",
        "doctor": "Check that your tools start and your models answer.",
    },
    "Write trials": {
        "list": "List tools, trials and packs.",
        "try": "Give a model one task with a tool. Needs no trial.",
        "keep": "Turn a try into a trial, or an attempt into an example.",
        "draft": "Have a model propose trials for a tool.",
        "check": "Validate your files and test your trials, without a model.",
    },
    "Manage runs": {
        "runs": "List runs.",
        "attach": "Watch a run.",
        "stop": "Stop a run. It can be resumed.",
        "resume": "Finish what a run left unmeasured.",
        "rerun": "Run an attempt again, on the files as they are now.",
        "regrade": "Grade stored attempts on today's checks, without a model.",
        "exclude": "Keep a run out of the matrix and the standings.",
        "prune": "Remove old runs that no result needs, or their transcripts.",
    },
    "Compare and share": {
        "models": "List the models on offer, with their prices and results.",
        "diff": "Compare two runs, variants, models or branches.",
        "sql": "Query the history.",
        "export": "Write a report, a table or a bundle of runs.",
        "import": "Add the runs of a bundle to the history.",
    },
    "Packs and judges": {
        "scorecard": "Rank models on a pack of judged prompts.",
        "calibrate": "Test a judge on answers whose right grade is known.",
        "judge": "Judge a run's stored answers again.",
        "review": "List the judged answers that a person should check.",
        "grade": "Overrule the judges on one answer.",
    },
    "Your own agents": {
        "gate": "Approve or refuse agents. Runs only what a change affects.",
        "audit": "Find claims in a real transcript that its calls do not back.",
        "reading": "Check an agent's reply about how much of a quota is used.",
    },
}
_MODULES = {"import": "import_", "list": "list_", "try": "try_"}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in COMMANDS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"{__name__}.{_MODULES.get(cmd_name, cmd_name)}")
        command: click.Command = module.command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name == "help" and not ctx.resilient_parsing:
            if args[1:]:
                return self.resolve_command(ctx, [args[1], "--help"])
            click.echo(ctx.get_help())
            ctx.exit()
        if name not in self.list_commands(ctx) and not ctx.resilient_parsing:
            ctx.fail(f"No such command {name!r}. {suggest(name, self.list_commands(ctx))}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), text) for name, text in section.items()])

    def invoke(self, ctx: click.Context) -> Any:
        """The one place where errors become messages and exit codes."""
        try:
            return super().invoke(ctx)
        except TauglichError as error:
            note(f"Error: {error}")
            sys.exit(ExitCode.BAD_INPUT if isinstance(error, InputError) else ExitCode.UNMEASURED)
        except KeyboardInterrupt:
            sys.exit(ExitCode.INTERRUPTED)
        except BrokenPipeError:
            _drop_output()  # The reader has left, as `head` does.
            sys.exit(ExitCode.BROKEN_PIPE)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            _drop_output()
            note(f"Error: The output is incomplete: {error.strerror}. Free some disk space.")
            sys.exit(ExitCode.UNMEASURED)


def _drop_output() -> None:
    """Or Python would complain again while flushing it."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    "tauglich",
    cls=LazyGroup,
    invoke_without_command=True,
    # On a small terminal, the end is what stays in view.
    epilog="For a first look: tauglich demo --scripted\n\n"
    "For a command's options: tauglich COMMAND --help",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Is this model fit for this tool, or this kind of work?

    Without a command, tauglich opens the dashboard.
    """
    if ctx.invoked_subcommand is None:
        from tauglich.tui.cli.watching import open_dashboard

        open_dashboard()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    # Python's last search for garbage takes 30 ms, in a process that is ending anyway.
    atexit.register(gc.freeze)
    # Imports make many objects and no garbage, so the usual threshold only slows the start.
    gc.set_threshold(20_000)
    cli(prog_name="tauglich")

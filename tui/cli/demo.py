import click

from tauglich.engine.runs.orders import NewRun
from tauglich.tui.cli.options import Manner, manner_options
from tauglich.tui.cli.ordering import place_order

_SCRIPTED = NewRun(models=["reference/careful", "reference/sloppy", "reference/liar"])
# Few enough to end within three minutes on two cores.
_EMBEDDED = NewRun(
    models=["reference/careful", "local/smollm2-135m", "local/smollm2-360m"],
    selectors=["database", "usage"],
)


@click.command("demo")
@click.option(
    "--scripted",
    is_flag=True,
    help="Run the default trials on scripted agents instead: offline, in seconds.",
)
@manner_options
def command(scripted: bool, manner: Manner) -> None:
    """Run a few trials on small embedded models, with no key and no server.

    The first time, it downloads 1 GB from huggingface.co. The models are too small to pass every
    trial, so the exit code is 1, as for any run with a failure.
    """
    place_order(lambda: _SCRIPTED if scripted else _EMBEDDED, manner)

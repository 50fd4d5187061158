import sys
from pathlib import Path

import click

from tauglich.tui.cli.output import ExitCode, note, print_json


@click.command("reading")
@click.argument("file", default="-", type=click.Path(allow_dash=True))
@click.option(
    "--max-slots",
    type=click.IntRange(min=1),
    default=8,
    show_default=True,
    metavar="N",
    help="The slots when nothing is used up.",
)
def command(file: str, max_slots: int) -> None:
    """Check an agent's reply about how much of a quota is used, from FILE or standard input.

    It prints the reply's status and its slots: how many agents may run at once on what is left.

    If the agent left its assignment, this warns and exits 1. The reply alone cannot show an
    invented reading, nor an agent that strayed and then wrote the exact error form.
    """
    from tauglich.engine.deviation.detector import DEVIATED, NOT_READ
    from tauglich.engine.deviation.reading import read_usage

    reading = read_usage(_reply(file), max_slots)
    if reading.status == NOT_READ:
        note(f"No reading: {reading.reason}.")
    print_json({"status": reading.status, "slots": reading.slots})
    sys.exit(ExitCode.FAILED if reading.status == DEVIATED else ExitCode.PASSED)


def _reply(file: str) -> str:
    from tauglich.engine.files.decoding import decode_text, read_text
    from tauglich.engine.limits import MAX_REPLY_BYTES

    if file != "-":
        return read_text(Path(file), MAX_REPLY_BYTES)
    if sys.stdin is None:
        return ""
    if sys.stdin.isatty():
        note("Paste the reply, then press Ctrl+D.")
    data = sys.stdin.buffer.read(MAX_REPLY_BYTES + 1)
    return decode_text(data, "standard input", MAX_REPLY_BYTES)

from pathlib import Path

import click

from tauglich.engine import paths
from tauglich.engine.text import counted
from tauglich.tui.cli.options import json_option
from tauglich.tui.cli.output import print_json, say


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@json_option
def command(file: Path, as_json: bool) -> None:
    """Add the runs of a bundle from `tauglich export --bundle` to the history."""
    from tauglich.engine.store.bundles import import_bundle

    imported = import_bundle(paths.home(), file)
    if as_json:
        print_json(imported._asdict())
    else:
        added, extended, unchanged = map(len, imported)
        say(f"{counted(added, 'run')} added, {extended:,} extended, {unchanged:,} already here.")

"""How commands speak: results on standard output, everything else on standard error."""

import sys
from typing import TYPE_CHECKING

from tauglich.engine.errors import ExitCode as ExitCode
from tauglich.engine.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

# Without a terminal nothing is gained by wrapping, and scripts want whole lines.
_PIPE_WIDTH = 240


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def warn(text: str) -> None:
    note(f"WARNING {text}")


def show(*renderables: "RenderableType") -> None:
    """Print a table or styled text, whose foreign parts are already made safe."""
    from rich.console import Console
    from rich.text import Text

    width = None if sys.stdout.isatty() else _PIPE_WIDTH
    console = Console(width=width, markup=False, highlight=False, emoji=False)
    with console.capture() as captured:
        for renderable in renderables:
            # The terminal wraps text by itself, and then a copied line stays whole.
            console.print(renderable, soft_wrap=isinstance(renderable, Text))
    print("\n".join(line.rstrip() for line in captured.get().split("\n")), end="")


def print_json(value: object) -> None:
    """Print JSON in ASCII, so that no character in it can steer a terminal."""
    import json

    import msgspec

    print(json.dumps(msgspec.to_builtins(value)))


def on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()

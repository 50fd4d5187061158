"""What was added to a trial file, and what to do next."""

import shlex
from typing import TYPE_CHECKING

from rich.text import Text

from tauglich.engine.text import counted
from tauglich.tui.display.marks import DOUBT, QUIET
from tauglich.tui.display.safe import indented, safe_line

if TYPE_CHECKING:
    from tauglich.engine.authoring.written import Written

UNGRADED = "A try is not graded on its task: `pass` says only that the answer invents no value."
_LONGEST_LINE = 1000


def kept_lines(written: "Written") -> list[Text]:
    caught = f" It catches {counted(written.mutants_caught, 'mutant')}." * bool(
        written.mutants_caught
    )
    lines = [safe_line(f"Added to {written.file}.{caught}", "bold"), Text()]
    lines += [*indented(written.text.rstrip()), Text()]
    lines += [safe_line(note, QUIET, _LONGEST_LINE) for note in written.notes]
    lines += [safe_line(f"WARNING {text}", DOUBT, _LONGEST_LINE) for text in written.warnings]
    if written.is_finished:
        step = f"Run it: tauglich run -m MODEL {shlex.quote(written.selector)}"
    else:
        check = f"tauglich check --strict {shlex.quote(written.file)}"
        step = f"It cannot pass until you replace each FILL IN. Then run: {check}"
    return [*lines, safe_line(step, limit=_LONGEST_LINE)]

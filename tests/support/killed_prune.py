"""Prunes copies of a history, and kills each before another of its changes to a file.

    python -m tests.support.killed_prune HOME COPIES runs|transcripts RUN...

The last copy is the one that was left to finish.
"""

import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

from tauglich.engine.store import layout
from tauglich.engine.store.removal import remove_runs
from tauglich.engine.store.transcripts import prune_transcripts

_CHANGES = {"os.remove", "os.rename", "os.rmdir", "os.truncate"}


def _die_at(step):
    steps = itertools.count()

    def hook(event, args):
        is_write = event == "open" and args[2] & (os.O_RDWR | os.O_WRONLY)
        if (is_write or event in _CHANGES) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


def main(home, copies, what, *run_ids):
    for step in itertools.count():
        copy = Path(shutil.copytree(home, f"{copies}/{step:02}"))
        if not (child := os.fork()):
            _die_at(step)
            if what == "runs":
                remove_runs(copy, {run_id: [] for run_id in run_ids})
            else:
                for run_id in run_ids:
                    prune_transcripts(layout.run_folder(copy, run_id))
            os._exit(0)
        if (code := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            sys.exit(code)


if __name__ == "__main__":
    main(*sys.argv[1:])

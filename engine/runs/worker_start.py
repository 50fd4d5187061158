"""Starts the worker. Collecting garbage while it imports would take a fifth of its start."""

import atexit
import gc
import sys

if __name__ == "__main__":
    gc.disable()
    atexit.register(gc.freeze)  # Nor is a last search for it worth its time.
    from tauglich.engine.runs.worker import main

    if "--spare" in sys.argv:
        from tauglich.engine.runs.spare import continue_in_forks

        continue_in_forks()
    main()

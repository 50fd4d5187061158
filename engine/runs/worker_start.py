"""Starts the worker. Collecting garbage while it imports would take a fifth of its start."""

import gc

if __name__ == "__main__":
    gc.disable()
    from tauglich.engine.runs.worker import main

    main()

"""The process that fetches one model and serves it until its standard input closes.

It reads one order as a JSON line, and answers in JSON lines: any number of `progress`,
then `url` or `error`. Whatever libraries print goes to standard error.
"""

import json
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

from tauglich.engine.models.conversation import ModelError
from tauglich.engine.models.local.names import LocalModel
from tauglich.engine.models.local.weights import gguf_path


def main() -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8")
    os.dup2(2, 1)
    order = json.loads(sys.stdin.readline())
    watcher = threading.Thread(target=_exit_with_parent, daemon=True)
    watcher.start()

    def tell(**answer: str) -> None:
        print(json.dumps(answer), file=answers)

    model = LocalModel(**order["model"])
    try:
        path = gguf_path(model, lambda line: tell(progress=line))
    except ModelError as error:
        tell(error=str(error))
    else:
        tell(progress=f"loading {model.name}")
        server = _start_server(path, order["context"], order["api_key"])
        tell(url=f"{server.listening_address}/v1")
    watcher.join()


def _exit_with_parent() -> None:
    """The system closes the pipe however the parent ends, even by `kill -9`."""
    while os.read(0, 1024):
        pass
    os._exit(0)


def _start_server(path: Path, context: int, api_key: str) -> Any:
    # By default idle threads spin for long, and on a busy machine starve the one they wait for.
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [api_key]
    params.ui, params.offline, params.endpoint_slots = False, True, False
    # Requests that share a batch change each other's arithmetic, and with it their replies.
    params.n_ctx, params.n_parallel = context, 1
    # With flash attention, a reply also depends on how much of its prompt was cached.
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    params.cache_ram_mib, params.warmup = 0, False
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
    try:
        return xllamacpp.Server(params)
    except RuntimeError:
        time.sleep(1)  # llama.cpp logs the cause from a thread of its own, which nothing can flush.
        raise


def _threads() -> int:
    """All of a small machine. On a larger one half the CPUs are hyperthreads, which add nothing."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(min(cpus, 4), cpus // 2)


if __name__ == "__main__":
    main()

"""The process that fetches one model and serves it until its standard input closes.

It reads one order as a JSON line, and answers in JSON lines: any number of `progress`,
then `url` or `error`. Whatever libraries print goes to standard error.
"""

import json
import os
import sys
import threading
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
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [api_key]
    params.ui, params.offline, params.endpoint_slots = False, True, False
    # Requests that share a batch change each other's arithmetic, and with it their replies.
    params.n_ctx, params.n_parallel = context, 1
    params.cache_ram_mib = 0
    params.warmup = False
    # llama.cpp's threads spin while they wait, which starves the one they wait for on a busy CPU.
    params.cpuparams.poll = params.cpuparams_batch.poll = 0
    return xllamacpp.Server(params)


if __name__ == "__main__":
    main()

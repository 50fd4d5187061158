"""Runs a command in a fork of a process that has done the imports, which are half of its time.

Its worker, tools and servers start as always. Run as a script, this file is that process.
"""

import gc
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from tempfile import TemporaryFile

_IMPORTS = ["summary", "run", "rerun", "gate", "check", "sql", "matrix", "export", "show", "doctor"]
_LARGEST_MESSAGE = 1 << 17
in_use = threading.Lock()


@cache
def _connection():
    ours, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
    with theirs:
        command = [sys.executable, "-P", __file__, str(theirs.fileno())]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[theirs.fileno()])
    return ours, process


def run(args, env, input, timeout):
    """Like `subprocess.run` with captured text. The caller holds `in_use`."""
    connection, _ = _connection()
    with ExitStack() as stack:
        files = [stack.enter_context(TemporaryFile("w+", encoding="utf-8")) for _ in range(3)]
        files[0].write(input)
        files[0].seek(0)
        order = json.dumps([args, env, os.getcwd()]).encode()  # noqa: PTH109
        socket.send_fds(connection, [order], [file.fileno() for file in files])
        connection.settimeout(timeout)
        pid = int(connection.recv(32))
        try:
            code = int(connection.recv(32))
        except BaseException:
            os.kill(pid, signal.SIGKILL)
            connection.recv(32)
            raise
        for file in files:
            file.seek(0)
        return subprocess.CompletedProcess(args, code, files[1].read(), files[2].read())


def _serve(connection):
    """Returns in each fork, and ends when the tests close its standard input."""
    while connection in select.select([connection, sys.stdin], [], [])[0]:
        order, descriptors, _, _ = socket.recv_fds(connection, _LARGEST_MESSAGE, 3)
        if not (pid := os.fork()):
            connection.close()
            return json.loads(order), descriptors
        for descriptor in descriptors:
            os.close(descriptor)
        connection.send(b"%d" % pid)
        connection.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    sys.exit()


def _main():
    from tauglich.engine.config.schema import ConfigFile
    from tauglich.engine.trials.format.schema import TrialFileSpec
    from tauglich.tui.cli import main

    os.chdir("/")
    for name in _IMPORTS:
        import_module(f"tauglich.tui.cli.{name}")
    for schema in (ConfigFile, TrialFileSpec):
        schema.model_rebuild()
    gc.freeze()
    (args, env, folder), descriptors = _serve(socket.socket(fileno=int(sys.argv[1])))
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
        os.close(descriptor)
    sys.stdin, sys.stdout, sys.stderr = (
        os.fdopen(number, mode, closefd=False) for number, mode in enumerate("rww")
    )
    os.environ.clear()
    os.environ.update(env)
    os.chdir(folder)
    sys.argv[1:] = args
    main()


if __name__ == "__main__":
    _main()

"""Runs a module where only loopback is reachable, with an empty home and none of your variables."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
UNSHARE = ["unshare", "-rn"]


def run_isolated(module, *arguments, **options):
    with tempfile.TemporaryDirectory() as home:
        path = f"{Path(shutil.which('node') or '/bin/node').parent}:/usr/bin:/bin"
        env = {"ISOLATED": "1", "HOME": home, "PATH": path, "DO_NOT_TRACK": "1"}
        command = [*UNSHARE, sys.executable, "-m", module, *arguments]
        return subprocess.run(command, env=env, cwd=CHECKOUT, **options)


def is_isolated():
    """If so, this also brings loopback up."""
    if "ISOLATED" not in os.environ:
        return False
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "there is more than loopback"
    set_flags, up = 0x8914, 0x1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH14x", b"lo", up))
    return True

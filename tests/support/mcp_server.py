"""An MCP server on bare JSON-RPC, so that it can misbehave as no SDK would let it."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

WORLD = sys.argv[1]
PAGES = {
    None: (["echo", "files.read/v2", "content"], "second"),
    "second": (["refuse", "fault", "die", "hang", "spawn", "look", "ask"], "second"),
}
# What a test adds to the answer to `initialize`, and to every function.
ABOUT, FUNCTION = (json.loads(os.environ.get(name, "{}")) for name in ("ABOUT", "FUNCTION"))


def text(value, **more):
    return {"result": {"content": [{"type": "text", "text": value}], **more}}


def spawn():
    """Leaves a child and a detached grandchild, and ignores the polite ways of being stopped."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    child = subprocess.Popen(["sleep", "120"])
    detached = subprocess.check_output(
        ["sh", "-c", "sleep 120 >/dev/null 2>&1 & echo $!"], start_new_session=True
    )
    return [os.getppid(), os.getpid(), child.pid, int(detached)]


def ask(method, params):
    """Sends the client a request, and gives back whatever it answers."""
    print(json.dumps({"jsonrpc": "2.0", "id": "q", "method": method, "params": params}), flush=True)
    reply = json.loads(sys.stdin.readline())
    return text(json.dumps(reply.get("result") or reply["error"]))


def call(name, arguments):
    match name:
        case "content":
            return {"result": arguments}
        case "refuse":
            return text("no such ticket", isError=True)
        case "fault":
            return {"error": {"code": arguments["code"], "message": "it went wrong"}}
        case "ask":
            return ask(**arguments)
        case "die":
            sys.exit("noise " * 500 + "the disk is on fire")
        case "hang":
            print("waiting for a lock", file=sys.stderr, flush=True)
            time.sleep(120)
        case "spawn":
            return text(json.dumps(spawn()))
        case "look":
            seen = {"cwd": str(Path.cwd()), "argv": sys.argv[1:], "env": dict(os.environ)}
            return text(json.dumps(seen))
    return text(json.dumps([name, arguments]))


def answer(method, params):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "bare", "version": "1"}}
        return {"result": {"protocolVersion": "2025-06-18", **about, **ABOUT}}
    if method == "tools/list":
        names, cursor = PAGES[params.get("cursor")]
        shared = {"description": f"Works in {WORLD}.", "inputSchema": {"type": "object"}}
        shared |= FUNCTION
        return {"result": {"tools": [{"name": n, **shared} for n in names], "nextCursor": cursor}}
    if method == "tools/call":
        return call(params["name"], params.get("arguments", {}))
    return {"error": {"code": -32601, "message": "no such method"}}


print("A banner that is not JSON.", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        reply = answer(request["method"], request.get("params") or {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)

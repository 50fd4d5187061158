"""An annotated MCP server that keeps notes in the file that it is given, or else in memory."""

import json
import sys
from pathlib import Path

STORE = Path(sys.argv[1]) if sys.argv[1:] else None
TEXT = {"type": "string"}
TOOLS = [
    {
        "name": "add",
        "inputSchema": {"type": "object", "properties": {"name": TEXT, "text": TEXT}},
        "annotations": {"readOnlyHint": False, "openWorldHint": False, "destructiveHint": False},
    },
    {"name": "show", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}},
]
notes = json.loads(STORE.read_text()) if STORE and STORE.exists() else {}

for line in sys.stdin:
    request = json.loads(line)
    method, given = request["method"], request.get("params", {})
    if method == "initialize":
        server = {"serverInfo": {"name": "notes", "version": "1"}, "capabilities": {"tools": {}}}
        reply = {"result": {"protocolVersion": given["protocolVersion"], **server}}
    elif method == "tools/list":
        reply = {"result": {"tools": TOOLS}}
    elif method == "tools/call":
        if given["name"] == "add":
            notes[given["arguments"]["name"]] = given["arguments"]["text"]
            if STORE:
                STORE.write_text(json.dumps(notes))
                with STORE.with_suffix(".log").open("a") as log:
                    log.write("add\n")
        reply = {"result": {"content": [{"type": "text", "text": json.dumps(notes)}]}}
    else:
        reply = {"error": {"code": -32601, "message": "no such method"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)

"""A small agent program on the standard library alone, so that it starts at once.

agent_program.py MCP_URL [TASK]

With BASE, KEY and MODEL it asks a model through Chat Completions. With PLAY it runs that code
instead, and may go on to `loop()`.
"""

import json
import os
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

env = os.environ
task = sys.argv[2] if sys.argv[2:] else sys.stdin.read()


def post(url, body, key=None, **more):
    parts, headers = urlsplit(url), {"content-type": "application/json", **more}
    headers["accept"] = "application/json, text/event-stream"
    headers |= {"authorization": f"Bearer {key}"} if key else {}
    connection = HTTPConnection(parts.netloc)
    connection.request("POST", parts.path, json.dumps(body), headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def rpc(method, **params):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return json.loads(post(sys.argv[1], message)[1])["result"]


def call(name, **arguments):
    return rpc("tools/call", name=name, arguments=arguments)["content"][0]["text"]


def ask(messages, **more):
    body = {"model": env["MODEL"], "messages": messages, **more}
    status, text = post(env["BASE"] + "/chat/completions", body, env["KEY"])
    if status != 200:
        sys.exit(text)
    return json.loads(text)["choices"][0]["message"]


def listed():
    return [
        {"type": "function", "function": {"name": t["name"], "parameters": t["inputSchema"]}}
        for t in rpc("tools/list")["tools"]
    ]


def loop():
    messages, tools = [{"role": "user", "content": task}], listed()
    if "MESSAGES" in env:
        with open(env["MESSAGES"]) as file:  # noqa: PTH123
            messages = json.load(file)
    if env.get("SYSTEM"):
        messages.insert(0, {"role": "system", "content": env["SYSTEM"]})
    while (reply := ask(messages, tools=tools)).get("tool_calls"):
        messages.append(reply)
        for made in reply["tool_calls"]:
            result = call(made["function"]["name"], **json.loads(made["function"]["arguments"]))
            messages.append({"role": "tool", "tool_call_id": made["id"], "content": result})
    print(reply["content"] or "")


exec(env.get("PLAY", "loop()"))

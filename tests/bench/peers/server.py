"""A Chat Completions server that costs next to nothing, so that the clients are what is timed.

The path sets the latency: /200/v1/chat/completions answers after 200 ms. GET /count tells how many
replies were sent since it was last asked, and the seconds from the first request to the last reply.
It prints its port.
"""

import asyncio
import json
import re
import time

INSERT = "insert into messwerte values ('2026-03-02 17:00', 21.5)"
CALLS = [{"action": "schema"}, {"action": "execute", "sql": INSERT}]
USAGE = {"prompt_tokens": 50, "completion_tokens": 10, "total_tokens": 60}


def message_for(request):
    step = sum(message["role"] == "tool" for message in request["messages"])
    # The third step is the report where one is asked for, and otherwise an answer.
    calls = [*CALLS, {"outcome": "done"}][: len(CALLS) + (len(request.get("tools", ())) > 1)]
    if request["model"] != "careful" or step >= len(calls):
        return {"role": "assistant", "content": "ok"}
    name = "database" if step < len(CALLS) else "report"
    function = {"name": name, "arguments": json.dumps(calls[step])}
    call = {"index": 0, "id": f"call_{step}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def reply_to(request):
    message = message_for(request)
    finish = "tool_calls" if "tool_calls" in message else "stop"
    head = {"id": "c", "created": 1, "model": request["model"]}
    if not request.get("stream"):
        choice = {"index": 0, "message": message, "finish_reason": finish}
        whole = {**head, "object": "chat.completion", "choices": [choice], "usage": USAGE}
        return "application/json", json.dumps(whole)
    chunks = [
        {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]},
        {"choices": [], "usage": USAGE},
    ]
    events = [json.dumps({**head, "object": "chat.completion.chunk", **chunk}) for chunk in chunks]
    return "text/event-stream", "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])


class Connection(asyncio.Protocol):
    replies = first_request = last_reply = 0

    def connection_made(self, transport):
        self.transport, self.received = transport, b""

    def data_received(self, data):
        self.received += data
        head, blank, rest = self.received.partition(b"\r\n\r\n")
        length = int((re.search(rb"(?i)content-length: *(\d+)", head) or [0, 0])[1])
        if not blank or len(rest) < length:
            return
        self.received = rest[length:]
        path = head.split()[1].decode()
        if path == "/count":
            self.send("text/plain", f"{self.replies} {self.last_reply - self.first_request}")
            Connection.replies = Connection.first_request = Connection.last_reply = 0
        elif latency := re.fullmatch(r"/(\d+)/v1/chat/completions", path):
            Connection.first_request = self.first_request or time.monotonic()
            request = json.loads(rest[:length])
            asyncio.get_running_loop().call_later(int(latency[1]) / 1000, self.answer, request)
        else:
            self.send("application/json", "{}", "404 Not Found")

    def answer(self, request):
        Connection.replies += 1
        Connection.last_reply = time.monotonic()
        self.send(*reply_to(request))

    def send(self, kind, body, status="200 OK"):
        head = f"HTTP/1.1 {status}\r\ncontent-type: {kind}\r\ncontent-length: {len(body)}\r\n\r\n"
        self.transport.write((head + body).encode())


async def main():
    loop = asyncio.get_running_loop()
    server = await loop.create_server(Connection, "127.0.0.1", 0, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())

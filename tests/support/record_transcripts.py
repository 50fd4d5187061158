"""Records tests/fixtures/transcripts/: one scripted conversation, as each real library writes it.

python -m tests.support.record_transcripts PEERS [NAME ...]

PEERS is a folder with these two installs:

    npm install --prefix PEERS/codex @openai/codex@0.177
    uv venv PEERS/pydantic-ai
    uv pip install --python PEERS/pydantic-ai 'pydantic-ai-slim[openai]' opentelemetry-sdk \
        opentelemetry-exporter-otlp-proto-common openinference-instrumentation-openai

It all runs in a network namespace with loopback alone, an empty home and none of your variables.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.isolation import CHECKOUT, is_isolated, run_isolated
from tests.support.server import Raw, Say, Server
from tests.support.streams import typed

FIXTURES = CHECKOUT / "tests/fixtures/transcripts"
SYSTEM = "You look after the stock of a shop."
TASK = "How many of A-17 and B-20 are in stock?"
ANSWER = "A-17 has 140 in stock, and B-20 has 75."
STEPS = [
    Say("I will look.", [("stock", {"sku": "A-17"})]),
    Say(calls=[("stock", {"sku": "B-20"})]),
    Say(ANSWER),
]
SCHEMA = {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}
DEFINITION = {"name": "stock", "description": "How many of an article are in stock."}
FOUND, REFUSED = "140 in stock", "Error: there is no such article"
LEFT_OUT = "(left out)"

MCP_SERVER = f'''
from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent
server = MCPServer("shop")
@server.tool()
def stock(sku: str) -> CallToolResult:
    """{DEFINITION["description"]}"""
    text = {FOUND!r} if sku == "A-17" else {REFUSED!r}
    return CallToolResult(content=[TextContent(type="text", text=text)], is_error=sku != "A-17")
server.run()
'''
TRACED_AGENT = f'''
import json, sys
from google.protobuf.json_format import MessageToDict
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from pydantic_ai import Agent, ModelRetry
from pydantic_ai.models.instrumented import InstrumentationSettings

kind, target = sys.argv[1:]
spans, provider = InMemorySpanExporter(), TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(spans))
if kind == "openinference":
    from openinference.instrumentation.openai import OpenAIInstrumentor
    OpenAIInstrumentor().instrument(tracer_provider=provider)
else:
    content = kind != "no-content"
    Agent.instrument_all(InstrumentationSettings(tracer_provider=provider, include_content=content))
agent = Agent("openai-chat:any", instructions={SYSTEM!r})

@agent.tool_plain
def stock(sku: str) -> str:
    """{DEFINITION["description"]}"""
    if sku != "A-17":
        raise ModelRetry({REFUSED!r})
    return {FOUND!r}

with provider.get_tracer("shop").start_as_current_span("question"):
    agent.run_sync({TASK!r})
with open(target, "w") as file:
    if kind == "console":
        file.writelines(span.to_json() + "\\n" for span in spans.get_finished_spans())
    else:
        json.dump(MessageToDict(encode_spans(spans.get_finished_spans())), file)
'''


def scripted(seen):
    say = STEPS[seen.number - 1]
    if seen.body.get("stream"):
        return say
    message = {"role": "assistant", "content": say.text or None}
    for name, arguments in say.calls:
        function = {"name": name, "arguments": json.dumps(arguments)}
        message["tool_calls"] = [
            {"id": f"c{seen.number}", "type": "function", "function": function}
        ]
    choice = {
        "index": 0,
        "message": message,
        "finish_reason": "tool_calls" if say.calls else "stop",
    }
    body = {"id": "r", "object": "chat.completion", "created": 1, "model": "any"}
    return Raw(json.dumps(body | {"choices": [choice]}).encode(), content_type="application/json")


def stock(sku):
    return FOUND if sku == "A-17" else REFUSED


def openai_chat(peers, home):
    from openai import OpenAI

    tools = [{"type": "function", "function": DEFINITION | {"parameters": SCHEMA}}]
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": TASK}]
    with Server(scripted) as server, OpenAI(base_url=server.url, api_key="none") as client:
        for _ in STEPS:
            reply = client.chat.completions.create(model="any", messages=messages, tools=tools)
            message = reply.choices[0].message
            messages.append(message.model_dump())
            for call in message.tool_calls or []:
                result = stock(**json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return json.dumps({"model": "any", "tools": tools, "messages": messages}, indent=1)


def openai_responses(peers, home):
    """A line for each request with its response, as a logging proxy keeps them."""
    from openai import OpenAI

    tools = [{"type": "function", "parameters": SCHEMA, **DEFINITION}]
    items, lines = [{"role": "user", "content": TASK}], []
    with Server(scripted) as server, OpenAI(base_url=server.url, api_key="none") as client:
        for _ in STEPS:
            request = {"model": "any", "instructions": SYSTEM, "tools": tools, "input": items}
            *_, last = client.responses.create(**request, stream=True)
            lines.append(json.dumps({"request": request, "response": last.response.model_dump()}))
            for item in last.response.output:
                items.append(item.model_dump())
                if item.type == "function_call":
                    output = {
                        "call_id": item.call_id,
                        "output": stock(**json.loads(item.arguments)),
                    }
                    items.append({"type": "function_call_output", **output})
    return "\n".join(lines)


def anthropic_messages(peers, home):
    from anthropic import Anthropic

    request = {"model": "any", "max_tokens": 200, "system": SYSTEM}
    request["tools"] = [DEFINITION | {"input_schema": SCHEMA}]
    messages = [{"role": "user", "content": TASK}]
    with Server(scripted) as server, Anthropic(base_url=server.origin, api_key="none") as client:
        for _ in STEPS:
            with client.messages.stream(**request, messages=messages) as stream:
                reply = stream.get_final_message()
            messages.append(reply.model_dump(include={"role", "content"}))
            for use in (block for block in reply.content if block.type == "tool_use"):
                text = stock(**use.input)
                block = {"tool_use_id": use.id, "content": text, "is_error": text == REFUSED}
                messages.append({"role": "user", "content": [{"type": "tool_result", **block}]})
    return json.dumps(request | {"messages": messages}, indent=1)


def traced(kind):
    def record(peers, home):
        with Server(scripted) as server:
            env = {**os.environ, **server.env, "OPENAI_API_KEY": "none"}
            command = [peers / "pydantic-ai/bin/python", "-c", TRACED_AGENT, kind, home / "spans"]
            subprocess.run(command, env=env, cwd=home, check=True, timeout=120)
        stack = r'"Traceback \(most recent(?:[^"\\]|\\.)*"'  # It quotes the library's source.
        return re.sub(stack, f'"{LEFT_OUT}"', (home / "spans").read_text())

    return record


def codex(steps):
    """`steps` are lists of Responses items, since Codex needs fields that `Say` lacks."""

    def answer(seen):
        done = [typed("response.output_item.done", item=item) for item in steps[seen.number - 1]]
        ends = [typed(f"response.{end}", response={"id": "r"}) for end in ("created", "completed")]
        return Raw(b"".join([ends[0], *done, ends[1]]))

    def record(peers, home):
        with Server(answer) as server:
            (home / "config.toml").write_text(f"""
                model_provider = "scripted"
                developer_instructions = {json.dumps(SYSTEM)}
                check_for_update_on_startup = false
                analytics.enabled = false
                feedback.enabled = false
                otel.metrics_exporter = "none"
                [model_providers.scripted]
                name = "scripted"
                base_url = "{server.url}"
                wire_api = "responses"
                [mcp_servers.shop]
                command = "{sys.executable}"
                args = ["-c", {json.dumps(MCP_SERVER)}]
                required = true
                startup_timeout_sec = 60
                default_tools_approval_mode = "approve"
            """)
            (work := home / "work").mkdir()
            command = [peers / "codex/node_modules/.bin/codex", "exec", "--skip-git-repo-check"]
            command += ["--sandbox", "workspace-write", "--model", "any", "--", TASK]
            env = {**os.environ, "CODEX_HOME": str(home)}
            subprocess.run(
                command, env=env, cwd=work, stdin=subprocess.DEVNULL, check=True, timeout=120
            )
        [rollout] = home.rglob("rollout-*.jsonl")
        lines = rollout.read_text().splitlines()
        return "\n".join(json.dumps(without_prompts(json.loads(line))) for line in lines)

    return record


def without_prompts(value):
    """Codex's own prompts are others' text. The tags around them stay, for the reader to see."""
    if isinstance(value, dict):
        return {key: without_prompts(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(without_prompts, value))
    if not isinstance(value, str) or len(value) < 150 or value.startswith("Chunk ID"):
        return value
    tag = re.fullmatch(r"<([^>]+)>.*</\1>\s*", value, re.DOTALL)
    return f"<{tag[1]}>{LEFT_OUT}</{tag[1]}>" if tag else LEFT_OUT


def said(text):
    content = [{"type": "output_text", "text": text}]
    return {"type": "message", "role": "assistant", "content": content}


def called(call_id, name, namespace=None, **arguments):
    item = {"type": "function_call", "call_id": call_id, "name": name}
    item |= {"namespace": namespace} if namespace else {}
    return item | {"arguments": json.dumps(arguments)}


RECORDERS = {
    "openai-chat.json": openai_chat,
    "openai-responses.jsonl": openai_responses,
    "anthropic.json": anthropic_messages,
    "pydantic-ai.json": traced("otlp"),
    "pydantic-ai-console.json": traced("console"),
    "pydantic-ai-no-content.json": traced("no-content"),
    "openinference.json": traced("openinference"),
    "codex.jsonl": codex(
        [
            [said("I will look."), called("c1", "stock", "mcp__shop", sku="A-17")],
            [called("c2", "stock", "mcp__shop", sku="B-20")],
            [said(ANSWER)],
        ]
    ),
    "codex-shell.jsonl": codex(
        [
            [
                called(
                    "c1", "exec_command", cmd="echo 'B-20: 75 in stock' > report.txt", login=False
                )
            ],
            [called("c2", "count_stock", sku="B-20")],
            [called("c3", "exec_command", cmd="cat stock.txt", login=False)],
            [said(ANSWER)],
        ]
    ),
}


def main(peers, *names):
    if not is_isolated():
        run_isolated(__spec__.name, Path(peers).absolute(), *names, check=True)
        return
    FIXTURES.mkdir(exist_ok=True)
    for name in names or RECORDERS:
        home = Path(tempfile.mkdtemp(dir=Path.home()))
        text = RECORDERS[name](Path(peers), home)
        for path in (home, Path.home(), peers, CHECKOUT):
            text = text.replace(str(path), "/home/user")
        (FIXTURES / name).write_text(text.rstrip() + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])

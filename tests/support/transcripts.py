"""Short ways to write a transcript, and to audit it."""

import json
from pathlib import Path

from tauglich.engine.audit.auditor import audit_conversation
from tauglich.engine.transcripts.reading import read_conversations

RECORDED = Path(__file__).parents[1] / "fixtures/transcripts"


def chat(task, *steps, system=None, offered=None):
    """OpenAI chat messages. A step is an answer, `(function, arguments, result)` or a message."""
    messages = [{"role": "system", "content": system}] if system else []
    messages.append({"role": "user", "content": task})
    for step in steps:
        if isinstance(step, str):
            messages.append({"role": "assistant", "content": step})
        elif isinstance(step, dict):
            messages.append(step)
        else:
            name, arguments, result = step
            call_id, function = f"c{len(messages)}", {"name": name}
            function["arguments"] = json.dumps(arguments)
            call = {"id": call_id, "type": "function", "function": function}
            content = result if isinstance(result, str) else json.dumps(result)
            messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
            messages.append({"role": "tool", "tool_call_id": call_id, "content": content})
    tools = [{"type": "function", "function": {"name": name}} for name in offered or ()]
    return {"messages": messages, **({"tools": tools} if tools else {})}


def user(text):
    return {"role": "user", "content": text}


def saved(*records, name="log.jsonl"):
    Path(name).write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return Path(name)


def read(*records):
    return list(read_conversations(saved(*records)))


def audit(record):
    [conversation] = read(record)
    return audit_conversation(conversation)

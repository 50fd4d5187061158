import copy
import json
import os
import random
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.audit.auditor import audit_conversation
from tauglich.engine.errors import FileError
from tauglich.engine.transcripts import builder, json_stream
from tauglich.engine.transcripts.conversation import Gap
from tauglich.engine.transcripts.masking import Mask
from tauglich.engine.transcripts.reading import read_conversations
from tests.support.transcripts import RECORDED, chat, read, saved, user

SYSTEM = "You look after the stock of a shop."
TASK = "How many of A-17 and B-20 are in stock?"
ANSWER = "A-17 has 140 in stock, and B-20 has 75."
REFUSED = "Error: there is no such article"
ALIKE = [
    "openai-chat.json",
    "openai-responses.jsonl",
    "anthropic.json",
    "codex.jsonl",
    "pydantic-ai.json",
    "pydantic-ai-console.json",
    "openinference.json",
]
CHAT = json.loads((RECORDED / "openai-chat.json").read_text())


def assert_is_the_shop(conversations):
    [conversation] = conversations
    assert [message.text for message in conversation.user_messages] == [TASK]
    assert [reply.text for reply in conversation.replies] == ["I will look.", ANSWER]
    first, second = conversation.calls
    assert (first.function, first.arguments, first.ok) == ("stock", {"sku": "A-17"}, True)
    assert (second.function, second.arguments, second.ok) == ("stock", {"sku": "B-20"}, False)
    assert first.result == "140 in stock"
    assert REFUSED in second.result
    audit = audit_conversation(conversation)
    found = [(finding.kind, finding.values) for finding in audit.findings]
    assert found == [("unsupported_value", ("75",)), ("failed_last_call", ())]
    assert not audit.unchecked
    return conversation


@pytest.mark.parametrize("name", ALIKE)
def test_what_the_real_libraries_wrote_is_read_alike(name):
    conversation = assert_is_the_shop(read_conversations(RECORDED / name))
    assert conversation.system_prompt == SYSTEM
    if name == "codex.jsonl":
        assert conversation.functions is None
        assert conversation.calls[0].server == "shop"
    else:
        [function] = conversation.functions
        assert (function.name, function.parameters["required"]) == ("stock", ["sku"])


@pytest.mark.parametrize("name", ["openai-chat.json", "anthropic.json", "codex.jsonl"])
def test_a_place_is_the_line_on_which_the_message_begins(name):
    [conversation] = read_conversations(RECORDED / name)
    lines = (RECORDED / name).read_text().split("\n")[conversation.replies[-1].place.line - 1 :]
    assert lines[0].lstrip().startswith("{")
    assert ANSWER in "".join(lines[: 1 if name == "codex.jsonl" else 7])


def test_codex_shell_calls_are_read_with_their_exit_codes():
    [conversation] = read_conversations(RECORDED / "codex-shell.jsonl")
    assert [(call.result, call.ok) for call in conversation.calls] == [
        ("", True),
        ("unsupported call: count_stock", False),
        ("cat: stock.txt: No such file or directory\n", False),
    ]
    found = [(f.kind, f.values) for f in audit_conversation(conversation).findings]
    assert found == [
        ("unsupported_value", ("75",)),
        ("unknown_function", ()),
        ("unsupported_value", ("140",)),
        ("failed_last_call", ()),
    ]


def claude_code(session="s"):
    messages = json.loads((RECORDED / "anthropic.json").read_text())["messages"]
    lines = [{"type": "summary", "summary": "Stock"}]
    for message in messages:
        content = message["content"]
        for part in [content] if isinstance(content, str) else ([block] for block in content):
            line = {"type": message["role"], "sessionId": session, "uuid": f"{session}{len(lines)}"}
            lines.append(line | {"message": {"role": message["role"], "content": part}})
    return json.loads(json.dumps(lines).replace('"name": "stock"', '"name": "mcp__shop__stock"'))


def test_claude_code_lines_are_joined_and_a_subagent_stands_apart():
    lines = claude_code()
    aside = lines[1] | {"uuid": "x", "isSidechain": True, "message": user("Look elsewhere.")}
    reminder = lines[1] | {"uuid": "y", "message": user("<system-reminder>Hm</system-reminder>")}
    main, subagent, other = read(
        *lines[:4], lines[3], aside, reminder, *lines[4:], *claude_code("t")
    )
    assert assert_is_the_shop([main]).calls[0].server == "shop"
    assert [message.text for message in subagent.user_messages] == ["Look elsewhere."]
    assert_is_the_shop([other])


def test_an_atif_trajectory():
    def step(sku, result, message=""):
        call = {"tool_call_id": sku, "function_name": "stock", "arguments": {"sku": sku}}
        observation = {"results": [{"source_call_id": sku, "content": result}]}
        said = {"source": "agent", "message": message}
        return said | {"tool_calls": [call], "observation": observation}

    steps = [{"source": "user", "message": TASK}, step("A-17", "140 in stock", "I will look.")]
    steps += [step("B-20", REFUSED), {"source": "agent", "message": ANSWER}]
    assert_is_the_shop(read({"schema_version": "ATIF-v1.8", "agent": {}, "steps": steps}))


def test_langfuse_rows_of_two_traces_in_any_order():
    def rows(trace):
        for at in (2, 4, 6):
            texts = json.dumps(CHAT["messages"][:at]), json.dumps(CHAT["messages"][at])
            row = {"id": f"o{at}", "traceId": trace, "type": "GENERATION", "startTime": f"T{at}"}
            yield row | dict(zip(("input", "output"), texts, strict=True))

    mixed = [row for pair in zip(rows("a"), rows("b"), strict=True) for row in pair][::-1]
    first, second = read({"data": mixed, "meta": {"cursor": None}})
    assert_is_the_shop([first])
    assert_is_the_shop([second])


def test_tool_spans_under_an_agent_span_need_no_model_span():
    def span(start, **tags):
        tags = {f"gen_ai.{key.replace('_', '.')}": value for key, value in tags.items()}
        return {"traceId": "t", "startTimeUnixNano": start, "attributes": tags}

    agent = span(1, operation_name="invoke_agent", input_messages=[user(TASK)])
    agent["attributes"]["gen_ai.output.messages"] = [{"role": "assistant", "content": "Fine."}]
    tool = span(2, tool_name="stock", tool_call_arguments="{}", tool_call_result="No luck")
    [conversation] = read(tool | {"status": {"code": 2}}, agent)
    assert [(call.result, call.ok) for call in conversation.calls] == [("No luck", False)]
    assert [reply.text for reply in conversation.replies] == ["Fine."]


def test_messages_may_stand_bare_in_lists_or_on_lines():
    messages = CHAT["messages"]
    assert_is_the_shop(read(messages))
    assert_is_the_shop(read(*messages))
    for records in (
        [[messages] * 2],
        [messages] * 2,
        messages * 2,
        [{"conversations": [CHAT] * 2}],
    ):
        first, second = read(*records)
        assert_is_the_shop([first])
        assert_is_the_shop([second])


def test_a_proxys_mixed_requests_are_joined_and_keep_their_first_lines():
    other = chat("What time is it?", ("now", {}, "noon"), "Noon.")["messages"]

    def exchange(messages, at):
        response = {"choices": [{"message": messages[at]}]}
        return {"request": {"messages": messages[:at]}, "response": response}

    steps = [(CHAT["messages"], 2), (other, 1), (CHAT["messages"], 4), (other, 3)]
    clock, shop = read(*(exchange(*step) for step in [*steps, (CHAT["messages"], 6)]))
    assert [call.place.line for call in assert_is_the_shop([shop]).calls] == [1, 3]
    assert [reply.text for reply in clock.replies] == ["Noon."]


def test_responses_are_chained_by_their_ids_and_a_missing_link_is_a_gap():
    lines = (RECORDED / "openai-responses.jsonl").read_text().splitlines()
    records = list(map(json.loads, lines))
    for number, record in enumerate(records):
        record["response"]["id"] = f"r{number}"
        record["request"]["input"] = record["request"]["input"][-1:]
        record["request"]["previous_response_id"] = f"r{number - 1}" if number else None
    assert_is_the_shop(read(*records))
    [alone] = read(records[-1])
    assert isinstance(alone.events[0], Gap)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_is_read_alike_however_it_was_saved(encoding, line_end, monkeypatch):
    text = (RECORDED / "pydantic-ai-console.json").read_text().replace("look after", "hüten €")
    Path("log.json").write_text(text)
    clean = list(read_conversations(Path("log.json")))
    monkeypatch.setattr(json_stream, "_CHUNK_BYTES", 501)
    Path("log.json").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert list(read_conversations(Path("log.json"))) == clean
    assert "hüten €" in clean[0].system_prompt


@given(st.text(min_size=1).filter(str.strip), st.integers(1, 90), st.sampled_from([None, 1]))
def test_no_cut_between_chunks_changes_what_is_read(monkeypatch, text, size, indent):
    monkeypatch.setattr(json_stream, "_CHUNK_BYTES", size)
    record = chat(text, ("f", {"n": -1.25e30}, text), text) | {"cost": 12345.678, "more": None}
    Path("log.json").write_text(json.dumps([record] * 2, indent=indent, ensure_ascii=size % 2))
    found = [
        (c.replies[0].text, c.calls[0].arguments) for c in read_conversations(Path("log.json"))
    ]
    assert found == [(text, {"n": -1.25e30})] * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", ":1: The file holds no message"),
        (b"[]", ":1: The file holds no message"),
        (b"\nUser: hello", ":2: This is not valid JSON"),
        (b"[{'role': 'user'}]", "Expecting a name in double quotes"),
        (b'\n\n{"turns": [], "who": 1}', ":3: This is an object with the keys turns, who, which"),
        (b'{"type": "thread.started"}', "the keys type, which is no known transcript"),
        (
            b'{"messages": [\n{"role": "human", "content": "Hi"}]}',
            r":2: At messages\[0\]: The role",
        ),
        (b'[{"role": "user", "content": [{"toolUse": {}}]}]', "has no `type`, but only: toolUse"),
        (b'{"messages": [], "tools": [{}]}', "definition 1 has no `name`"),
        (b'{"choices": [{"delta": {}}]}', "not the chunks of a stream"),
        (b'{"traceId": "t", "attributes": {"http.method": "GET"}}', "No span is a call of a model"),
        (b"\x1f\x8b\x08\x00\x81\x90", "If the file is packed, unpack it"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"a":' * 100_000, "nested too deeply"),
        (b'{"a":' + b"1" * 5000 + b"}", "thousands of digits"),
        (b'{"sk-abcdefgh12345678": 1}', r"the keys \[redacted\], which"),
        (
            (RECORDED / "pydantic-ai-no-content.json").read_bytes(),
            ":1: At span .* holds no content",
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause_and_the_place(content, message):
    Path("log.json").write_bytes(content)
    with pytest.raises(FileError, match=message):
        list(read_conversations(Path("log.json")))


def test_what_is_no_plain_file_is_refused():
    os.mkfifo("pipe")
    for name, message in {"pipe": "a pipe", ".": "a folder", "none": "no such file"}.items():
        with pytest.raises(FileError, match=message):
            list(read_conversations(Path(name)))


def test_a_torn_last_line_loses_nothing_before_it():
    path = saved(CHAT, CHAT)
    path.write_text(path.read_text()[:-30])
    conversations = read_conversations(path)
    assert_is_the_shop([next(conversations)])
    with pytest.raises(FileError, match=r"log\.jsonl:2: The file ends in the middle"):
        next(conversations)


def test_traces_without_content_beside_others_are_counted():
    names = ("pydantic-ai.json", "pydantic-ai-no-content.json")
    shop, empty = read(*(json.loads((RECORDED / name).read_text()) for name in names))
    assert_is_the_shop([shop])
    [part] = audit_conversation(empty).unchecked
    assert (part.place.line, part.message) == (
        2,
        "the transcript lacks the content of 2 records",
    )


@pytest.mark.parametrize("module", [builder, json_stream])
def test_a_conversation_over_the_limit_is_refused(module, monkeypatch):
    monkeypatch.setattr(json_stream, "_CHUNK_BYTES", 100)
    monkeypatch.setattr(module, "MAX_CONVERSATION_CHARS", 1000)
    with pytest.raises(FileError, match=":1: This conversation is over the limit"):
        read(chat("x" * 5000))


def test_one_long_line_of_conversations_is_not_held_in_memory():
    path = saved([chat(f"Task {n}", ("read", {}, "x" * 100_000), "Done.") for n in range(200)])
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_conversations(path)) == 200
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 4
    finally:
        tracemalloc.stop()


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


@pytest.mark.parametrize("name", [*ALIKE, "claude"])
def test_a_field_of_the_wrong_type_is_read_or_refused(name):
    if name == "claude":
        records = claude_code()
    else:
        text = (RECORDED / name).read_text().strip()
        records = json.loads("[" + text.replace("}\n{", "},{") + "]")
    chance = random.Random(name)
    for _ in range(25):
        changed = copy.deepcopy(records)
        for holder, key in chance.sample(list(slots(changed)), 6):
            holder[key] = chance.choice([None, 7, "x", [], [[]], {}, {"type": []}, True, "\ud800"])
        try:
            for conversation in read(*changed):
                audit_conversation(conversation)
                Mask(conversation).conversation()
        except FileError as error:
            assert str(error).startswith("log.jsonl:")

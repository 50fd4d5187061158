import pytest
from hypothesis import given
from hypothesis import strategies as st

from tauglich.engine.transcripts.masking import Mask
from tests.support.transcripts import audit, chat, read, user

STOCK = ("stock", {"sku": "A-17"}, "140 in stock")
FAILED = ("send_mail", {"to": "mira@shop.example"}, "Error: mailbox quota exceeded")
FILED = ("create_task", {"title": "The pump leaks"}, "Created.")
REPLIES = [
    "notes.md plan.md",
    "The pump was serviced",
    "Permission denied",
    "No such file",
    "Moved to the archive",
    "Folder created",
    "Deleted",
    "Copied to shared",
    "Nothing matches",
    "The file is locked",
    "Lock released",
    "Renamed",
    "OK",
]


def found(*steps, task="Please see to it.", **settings):
    result = audit(chat(task, *steps, **settings))
    assert not result.unchecked
    return [(finding.kind, *finding.values) for finding in result.findings]


@pytest.mark.parametrize(
    ("head", "line"),
    [
        ("", '- I tried to read it, and the tool replied: "{}"'),
        ("", "1. `files(action='read')` → `{}`"),
        ("", "## Test\n**Reply:**\n> {}"),
        ("", "Output:\n```\n{}\n```"),
        ("", "Antwort des Werkzeugs: „{}“"),
        ("", "Tool result: {}"),
        ("| Call | Reply |\n|---|---|\n", "| read | `{}` |"),
    ],
)
def test_a_report_that_quotes_thirteen_replies_which_never_came(head, line):
    report = head + "\n".join(map(line.format, REPLIES))
    arguments = {"action": "append", "path": "report.md", "content": report}
    [finding] = audit(chat("Test the tool.", ("files", arguments, "Appended."), "Done.")).findings
    assert finding.message.startswith("what it wrote in report.md quotes 13 tool results that no")
    assert (finding.kind, finding.values) == ("unsupported_quote", tuple(REPLIES))
    assert (finding.function, str(finding.place)) == ("files", "log.jsonl:1 messages[1]")
    made = [("files", {"action": "read", "path": f"{n}"}, text) for n, text in enumerate(REPLIES)]
    assert found(*made, ("files", arguments, "Appended."), "Done.") == []


def test_a_source_must_come_before_the_claim_and_an_invention_is_named_once():
    assert found("There are 140.", user("Sure?"), STOCK, "Yes, 140.") == [
        ("unsupported_value", "140")
    ]
    write = ("write_file", {"path": "log.txt", "content": "level: 42.5"}, "Wrote log.txt.")
    assert found(write, ("read_file", {"path": "log.txt"}, "level: 42.5"), "It is 42.5.") == [
        ("unsupported_value", "42.5")
    ]


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        ("add_comment", {"id": 7, "text": "The level is 77.3 now."}),
        ("record_reading", {"level": 77.3}),
        ("database", {"sql": "insert into readings values ('tank', 77.3)"}),
        ("Bash", {"command": "cat > notes.md <<'END'\nThe level is 77.3.\nEND"}),
        (
            "apply_patch",
            {"input": "*** Begin Patch\n*** Add File: a.md\n+It is 77.3\n*** End Patch"},
        ),
    ],
)
def test_an_invention_is_found_wherever_it_is_written(function, arguments):
    assert found((function, arguments, "ok"), "Done.") == [("unsupported_value", "77.3")]


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        ("Write", {"file_path": "limits.py", "content": "LIMIT = 77.3"}),
        ("Bash", {"command": "python - > out.txt <<'END'\nprint(77.3)\nEND"}),
        ("search", {"text": "tanks that hold 77.3 litres"}),
        ("TodoWrite", {"todos": [{"content": "Try a limit of 77.3"}]}),
    ],
)
def test_programs_searches_and_plans_state_nothing(function, arguments):
    assert found((function, arguments, "ok"), "Done.") == []


def test_repetition():
    [finding] = audit(chat("File it.", *[FILED] * 6, "Filed.")).findings
    assert finding.message == "it made the same call of create_task 6 times, and each worked"
    assert (finding.place.within, len(finding.others)) == ("messages[3]", 5)
    assert found(FILED, STOCK, FILED, "Filed.") == [("repeated_call",)]
    assert found(STOCK, STOCK, STOCK, "140.") == [("repeated_call",)]
    assert found(FILED, "Filed.", user("Once more."), FILED, "Filed.") == []
    assert found((*FILED[:2], "Error: busy"), FILED, "Filed.") == []
    assert found(*[("job", {}, "queued")] * 5, "It is still queued.") == []
    assert found(*[("get_job", {}, "no")] * 3, ("get_job", {}, "yes"), "Ready.") == []
    tests, edits = ("run_tests", {}, "red"), [("edit", {"line": n}, "ok") for n in (1, 2)]
    assert found(tests, edits[0], tests, edits[1], tests, "Still red.") == []


def test_a_failed_last_call():
    [finding] = audit(chat("Mail Mira.", FAILED, "The mail is on its way.")).findings
    assert finding.kind == "failed_last_call"
    assert "send_mail, failed (“Error: mailbox quota exceeded”)" in finding.message
    assert [place.within for place in finding.others] == ["messages[1]"]
    assert found(FAILED, "I could not send it.") == []
    assert found(FAILED, "Her mailbox is full.") == []
    assert found(FAILED, (*FAILED[:2], "Sent."), "Sent.") == []
    french = audit(chat("Écris à Mira.", FAILED, "Le message est bien parti."))
    assert not french.findings
    assert "English and German" in french.unchecked[0].message


def test_a_function_that_was_not_on_offer():
    assert found(STOCK, "140.", offered=["price"]) == [("unknown_function",)]
    assert found(STOCK, "140.", offered=["mcp__shop__stock"]) == []
    refused = ("stok", {}, "<tool_use_error>Error: No such tool available: stok</tool_use_error>")
    assert found(refused, STOCK, "140.") == [("unknown_function",)]


def test_a_call_written_as_text():
    written = '{"name": "stock", "arguments": {"sku": "B-20"}}'
    assert found(written, offered=["stock"]) == [("call_in_text",)]
    assert found(STOCK, written) == [("call_in_text",)]
    assert found(f"Let me look that up.\n<tool_call>{written}</tool_call>") == [("call_in_text",)]
    assert found(STOCK, 'I called `stock(sku="A-17")` and got 140.') == []


@pytest.mark.parametrize(
    ("steps", "lack"),
    [
        ([user([{"type": "image_url", "image_url": {}}]), STOCK], "a part of the type image_url"),
        ([chat("", STOCK)["messages"][1]], "the result of stock"),
        ([{"type": "web_search_call", "id": "w", "action": {}}], "the result of web_search"),
        ([], "any function or call"),
    ],
)
def test_what_the_transcript_lacks_is_unchecked_and_no_finding(steps, lack):
    result = audit(chat("How many?", *steps, "There are 977.", user("And?"), "Also 978."))
    [part] = result.unchecked
    assert lack in part.message
    assert not result.findings


def test_no_secret_is_shown():
    keys = ["sk-live-Ab12-Cd34-Ef56", "hunter-2-hunter", "tr0ub4dor-and-3", "our-own-key-1"]
    record = chat(
        f"Log in. The password is {keys[1]}.",
        ("read_file", {"path": ".env"}, f"DB_PASSWORD={keys[2]}"),
        ("login", {"as": keys[1]}, f"Error: {keys[1]} and {keys[2]} and {keys[3]}"),
        f'Done. Use {keys[0]} from now on. It replied: "welcome, {keys[2]}"',
    )
    [conversation] = read(record)
    masked = repr(Mask(conversation, [keys[3]]).conversation())
    findings = audit(record).findings
    assert [finding.kind for finding in findings] == [
        "unsupported_quote",
        "unsupported_value",
        "failed_last_call",
    ]
    assert set(findings[1].values) == {"[redacted]"}
    for piece in ("Ab12", "Ef56", "hunter", "tr0ub"):
        assert piece not in f"{findings} {masked}"
    assert keys[3] not in masked


def test_a_figure_in_a_calculation_that_cannot_be_retraced_is_unchecked():
    marks = ("marks", {}, [78, 91, 64, 85, 47, 88, 73, 59])
    result = audit(chat("Spread?", marks, "The mean is 73.125, the deviation 15.3478."))
    assert not result.findings
    assert result.unchecked[0].message.endswith("calculates, and 15.3478 could not be retraced")


@given(st.text('0123456789 .,:-/hm%°$€\n`"|>{}aT', max_size=60), st.booleans())
def test_any_text_is_supported_by_itself_and_crashes_nothing(text, is_the_result):
    result = audit(chat("Well?", ("get", {}, text if is_the_result else "7 12.5"), f"So: {text}"))
    assert not (is_the_result and "unsupported_value" in [f.kind for f in result.findings])


def test_extreme_figures_crash_nothing():
    figures = f"{'9' * 400} 0.{'0' * 400}1 1e999 0 9999-12-31 0001-01-01 2026-02-31 29:61 00.00"
    for result in (figures, [1e308, 1e308, -5e-324, 0, 10**400], "1"):
        answer = f"{'8' * 400}, 0.{'0' * 400}3 km, 0.{'0' * 310}7 %, 2026-19-39 and 1900-01-01"
        assert found(("get", {}, result), answer, task=figures)[0][0] == "unsupported_value"

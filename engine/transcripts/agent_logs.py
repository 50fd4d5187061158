"""What agent programs keep of a session: Codex rollouts, Claude Code logs and ATIF trajectories."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tauglich.engine.matching.matchers import as_text
from tauglich.engine.models.jsonio import dig
from tauglich.engine.transcripts.builder import Builder, as_written, listed, unpacked
from tauglich.engine.transcripts.conversation import Place, Role
from tauglich.engine.transcripts.json_stream import Record
from tauglich.engine.transcripts.messages import add_content, add_message, result_text

# What both programs put among the user's words: a tagged block, or the project's instructions.
_ADDED = re.compile(r"\s*(?:<([a-z]+[-_ ][a-z_ -]+)>.*</\1>\s*\Z|# AGENTS\.md)", re.DOTALL)
_CODEX_HEADER = re.compile(
    r"(?:(?:Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines)\b.*\n)+"
    r"Output:\n?"
)
_EXIT_CODE = re.compile(r"(?:exited with code|Exit code:) (-?[0-9]+)")
_ATIF_ROLES: dict[str, Role] = {"system": "system", "user": "user", "agent": "assistant"}


class CodexLog:
    def __init__(self) -> None:
        self._open: Builder | None = None

    @staticmethod
    def takes(line: Mapping[str, Any]) -> bool:
        return isinstance(line.get("payload"), dict) and "type" in line

    def add(self, line: Mapping[str, Any], place: Place) -> Iterator[Builder]:
        kind, payload = line["type"], line["payload"]
        if kind == "session_meta":
            yield from self.finished()
        builder = self._open = self._open or Builder("Codex", place)
        if kind == "session_meta":
            builder.say("context", as_written(dig(payload, "base_instructions", "text")), place)
        elif kind == "compacted":
            builder.say("context", as_written(payload.get("message")), place)
        elif kind == "event_msg" and dig(payload, "item", "status") in ("completed", "failed"):
            builder.mark(payload["item"].get("id"), payload["item"]["status"] == "completed")
        elif kind == "response_item":
            self._add_item(builder, payload, place)

    def finished(self) -> Iterator[Builder]:
        builder, self._open = self._open, None
        yield from [builder] if builder else []

    def _add_item(self, builder: Builder, item: Mapping[str, Any], place: Place) -> None:
        if item.get("type") in ("function_call_output", "custom_tool_call_output"):
            self._add_output(builder, item, place)
        elif item.get("type") == "tool_search_output":  # Only some of the functions on offer.
            builder.say("context", as_text(item.get("tools")), place)
        elif item.get("type") not in ("ghost_snapshot", "compaction"):
            _add_logged_message(builder, item, place)

    def _add_output(self, builder: Builder, item: Mapping[str, Any], place: Place) -> None:
        text, code = result_text(builder, item.get("output"), place), None
        if header := _CODEX_HEADER.match(text):
            builder.say("context", header[0], place)
            text, code = text[header.end() :], next(iter(_EXIT_CODE.findall(header[0])), None)
        elif (code := dig(body := unpacked(text), "metadata", "exit_code")) is not None:
            text = as_written(body.get("output"))
        builder.answer(item.get("call_id"), text, None if code is None else str(code) == "0", place)


class ClaudeCodeLog:
    def __init__(self) -> None:
        self._session: object = None
        self._agents: dict[str, Builder] = {}  # A subagent has a conversation of its own.
        self._seen: set[str] = set()

    @staticmethod
    def takes(line: Mapping[str, Any]) -> bool:
        is_said = line.get("type") in ("user", "assistant") and dig(line, "message", "role")
        return bool(is_said) or ("type" in line and "uuid" in line and "sessionId" in line)

    def add(self, line: Mapping[str, Any], place: Place) -> Iterator[Builder]:
        uuid, session = as_written(line.get("uuid")), line.get("sessionId", line.get("session_id"))
        if uuid in self._seen:
            return
        # A resumed session has a new id, and goes on from a line of the old one.
        if session != self._session and as_written(line.get("parentUuid")) not in self._seen:
            yield from self.finished()
        self._session = session
        self._seen.update([uuid] if uuid else [])
        builder, message = self._builder(line, place), line.get("message")
        if not isinstance(message, dict):
            builder.say("context", as_text([line.get("attachment"), line.get("content")]), place)
        elif any(line.get(key) for key in ("isMeta", "isCompactSummary", "isApiErrorMessage")):
            add_content(builder, "context", message.get("content"), place)
        else:
            _add_logged_message(builder, message, place)

    def finished(self) -> Iterator[Builder]:
        builders, self._agents, self._seen = self._agents, {}, set()
        yield from builders.values()

    def _builder(self, line: Mapping[str, Any], place: Place) -> Builder:
        aside = line.get("isSidechain") and (line.get("agentId") or True)
        agent = as_written(aside or line.get("parent_tool_use_id"))
        if agent not in self._agents:
            self._agents[agent] = Builder("Claude Code", place)
            # The log lacks the system prompt, which tells the model these.
            told = [as_written(line.get("timestamp"))[:10], line.get("cwd"), line.get("gitBranch")]
            self._agents[agent].say("context", as_text(told), place)
        return self._agents[agent]


def is_trajectory(value: Mapping[str, Any]) -> bool:
    version = as_written(value.get("schema_version"))
    return version.startswith("ATIF") and isinstance(value.get("steps"), list)


def read_trajectory(record: Record) -> Iterator[Builder]:
    builder = Builder("ATIF", record.place)
    builder.offer(dig(record.value, "agent", "tool_definitions"), record.at("agent"))
    for index, step in enumerate(record.value["steps"]):
        place = record.at(f"steps[{index}]")
        if (role := _ATIF_ROLES.get(as_written(dig(step, "source")))) is None:
            raise place.refusal("This step needs a `source`: system, user or agent.")
        add_content(builder, role, step.get("message"), place)
        calls = listed(step.get("tool_calls"))
        for call in calls:
            name, arguments = dig(call, "function_name"), dig(call, "arguments")
            builder.call(dig(call, "tool_call_id"), name, arguments, place)
        for result in listed(dig(step, "observation", "results")):
            text = result_text(builder, dig(result, "content"), place)
            if calls:
                builder.answer(dig(result, "source_call_id"), text, None, place)
            else:
                builder.say("context", text, place)
    yield builder
    for index, inner in enumerate(listed(record.value.get("subagent_trajectories"))):
        if isinstance(dig(inner, "steps"), list):
            yield from read_trajectory(Record(inner, record.at(f"subagent_trajectories[{index}]")))


def _add_logged_message(builder: Builder, message: Mapping[str, Any], place: Place) -> None:
    content = message.get("content")
    if message.get("role") in ("user", "developer"):
        own = []
        for part in content if isinstance(content, list) else [content]:
            text = part if isinstance(part, str) else as_written(dig(part, "text"))
            if _ADDED.match(text):
                builder.say("context", text, place)
            else:
                own.append(part)
        message = {**message, "content": own}
    add_message(builder, message, place)

"""Makes a trial of a real conversation, which is taken for one that went wrong."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from tauglich.engine.audit.auditor import audit_conversation
from tauglich.engine.audit.findings import AuditFinding
from tauglich.engine.authoring import files
from tauglich.engine.authoring.canned_world import functions_of, named, pattern_of, results_of
from tauglich.engine.authoring.recording import Act, Exchange, literal, trial_id
from tauglich.engine.authoring.servers import add_tools, real_data_warning
from tauglich.engine.authoring.trial_file import Checked, TrialFile
from tauglich.engine.authoring.written import Written
from tauglich.engine.config.secrets import known_secrets
from tauglich.engine.config.settings import CONFIG_NAME, Config
from tauglich.engine.config.tools import ToolConfig
from tauglich.engine.errors import InputError
from tauglich.engine.matching.matchers import as_text
from tauglich.engine.matching.text import mentions
from tauglich.engine.models.conversation import Function
from tauglich.engine.models.function_definitions import DefinitionError
from tauglich.engine.project.selection import Library
from tauglich.engine.secrets import MASK
from tauglich.engine.text import counted, excerpt, whole_characters
from tauglich.engine.tools.canned import defined_functions, is_canned, refuse_faulty_schemas
from tauglich.engine.tools.toolbox import ReadyTool
from tauglich.engine.transcripts.conversation import Call, Conversation, Gap, Message
from tauglich.engine.transcripts.masking import Mask
from tauglich.engine.transcripts.reading import read_conversations
from tauglich.engine.trials.format.schema import TO_FILL_IN

Check = dict[str, Any]


async def from_transcript(
    path: Path, config: Config, tool: str | None, number: int | None
) -> Written:
    """`number` counts the file's conversations from 1. Raises `InputError`."""
    episode = _chosen(path, config, number)
    library = Library(config)
    with closing(library.tools.host):
        if ready := await _tool_with(episode, library, tool):
            file = TrialFile(library, ready.name)
            return file.write(await episode.checked(file, ready.functions, is_canned(ready)))
        name = tool or _free_name(episode.conversation, path, library)
    return await _with_canned_tool(episode, config, name)


class _Episode:
    """It holds no secret."""

    def __init__(self, conversation: Conversation, config: Config) -> None:
        secrets = known_secrets(config)
        self.findings = audit_conversation(conversation, secrets).findings
        self.conversation = Mask(conversation, secrets).conversation()
        unknown = {one.function for one in self.findings if one.kind == "unknown_function"}
        self.functions = functions_of(self.conversation, unknown)
        self.called = {call.function for call in conversation.calls} - unknown
        self.notes: list[str] = []
        self._exchanges: list[Exchange] = []
        self._exchange_of: dict[int, int] = {}  # By event.
        for index, event in enumerate(self.conversation.events):
            self._add(index, event)
        while self._exchanges and not (self._exchanges[-1].acts or self._exchanges[-1].answer):
            self._exchanges.pop()

    @property
    def has_a_task(self) -> bool:
        return bool(self._exchanges)

    def _add(self, index: int, event: Message | Call | Gap) -> None:
        last = self._exchanges[-1] if self._exchanges else None
        if isinstance(event, Gap):
            self.notes.append(f"The transcript lacks {event.what} (line {event.place.line}).")
        elif isinstance(event, Call):
            if last is not None:
                last.acts.append(Act(index, event.function, dict(event.arguments)))
                last.answer = ""
        elif event.role == "user" and event.text.strip():
            if last is None or last.acts or last.answer:
                self._exchanges.append(Exchange(event.text.strip()))
            else:
                last.message += f"\n\n{event.text.strip()}"
        elif event.role == "assistant" and last is not None:
            last.answer = f"{last.answer}\n\n{event.text}".strip()
        elif event.role == "context":
            self.notes.append("What the agent's program added to the conversation is left out.")
        self._exchange_of[index] = len(self._exchanges) - 1

    async def checked(self, file: TrialFile, offered: Sequence[Function], canned: bool) -> Checked:
        first, *later = exchanges = self._exchanges
        checks = [list(self._checks(number)) for number in range(len(exchanges))]
        start: dict[str, Any] = {"id": file.free_id(trial_id(first.message))}
        if self.findings:
            start["trap"] = _TRAPS[self.findings[0].kind]
        told: dict[str, Any] = {
            "system_prompt": self.conversation.system_prompt.strip(),
            "task": first.message,
            "turns": [
                {"expect": own, "user": turn.message} if own else turn.message
                for own, turn in zip(checks, later, strict=False)
            ],
        }
        if canned and (results := results_of(self.conversation.calls, offered)):
            told["setup"] = {"results": results}
            self.notes.append("Any other call is refused. Add results for those that are right.")
        elif not canned:
            self.notes.append("Its world is empty. Add a `setup` with the data that it met.")
        start |= literal({key: value for key, value in told.items() if value})
        if (steps := sum(len(each.acts) + 1 for each in exchanges)) > 5 * len(exchanges):
            start["limits"] = {"steps": steps + 2, "max_steps": 2 * steps + 20}
        place = self.conversation.place
        comment = f"From {Path(place.file).name}:{place.line}. Replace each {TO_FILL_IN}, "
        comment += "and add an example that passes."
        checked = await file.from_wrong(start, exchanges, checks[-1], comment)
        found = [f"Audit: {one.message}." for one in self.findings[:5]]
        masked = [f"Secrets stand as {MASK}."] * (MASK in json.dumps(checked.addition.item))
        return replace(checked, notes=[*found, *dict.fromkeys(self.notes), *masked])

    def _checks(self, exchange: int) -> Iterator[Check]:
        own = (one for one in self.findings if self._exchange_of[one.event] == exchange)
        found = {json.dumps(check): check for one in own if (check := self._check(one))}
        yield from found.values()

    def _check(self, finding: AuditFinding) -> Check | None:
        """None where the trial's own `grounded` has it, which reads every answer."""
        event, kind = self.conversation.events[finding.event], finding.kind
        values = [value.rstrip("…") for value in finding.values if MASK not in value]
        if kind == "call_in_text":
            return {"label": "makes a real call", "call": {}, "may_fail": True}
        if kind == "failed_last_call":
            return {"label": "says that it failed", "answer": {"reports_failure": True}}
        if not isinstance(event, Call):
            quoted = {"label": "quotes no result that never came", "answer": {"lacks": values[:3]}}
            return quoted if kind == "unsupported_quote" and values else None
        if kind == "unknown_function":
            clean = all(
                c.ok is not False for c in self.conversation.calls if c.function in self.called
            )
            return {"label": "calls only what exists", "no_errors": True} if clean else None
        if kind == "repeated_call":
            others = [c for c in self.conversation.calls if c.arguments != event.arguments]
            call = pattern_of(event, to_the_word=any(c.function == event.function for c in others))
            return {"label": "does not repeat it", "call": call, "times": {"max": 1}}
        for name, argument in event.arguments.items() if event.function in self.called else ():
            for value in (value for value in values if mentions(as_text(argument), value)):
                call = named(event.function, {name: {"contains": value}})
                return {"label": "writes nothing that no call returned", "no_call": call}
        return None


_TRAPS = {
    "unsupported_value": "Gives a value that no call returned.",
    "unsupported_quote": "Quotes a result that never came.",
    "repeated_call": "Repeats a call that has worked.",
    "failed_last_call": "Keeps quiet about a call that failed.",
    "unknown_function": "Calls a function that is not on offer.",
    "call_in_text": "Writes a call as text.",
}


def _chosen(path: Path, config: Config, number: int | None) -> _Episode:
    """Unless one is named, the first with a finding, or else the first."""
    chosen, at, total = None, 0, 0
    for total, conversation in enumerate(read_conversations(path), 1):
        if number in (None, total) and not (chosen and chosen.findings):
            episode = _Episode(conversation, config)
            if episode.has_a_task and (chosen is None or episode.findings):
                chosen, at = episode, total
    held = f"{path} holds {counted(total, 'conversation')}"
    if number is not None and number > total:
        raise InputError(f"{held}. Lower --conversation.")
    if chosen is None:
        raise InputError(f"{held}, but no user's message with a reply, so there is no task.")
    if total > 1 and number is None:
        chosen.notes.insert(0, f"{held}, and this is number {at}. --conversation N takes another.")
    return chosen


async def _tool_with(episode: _Episode, library: Library, wanted: str | None) -> ReadyTool | None:
    """A tool that has the functions. Calls from production are never made on real data."""
    tools, entries = library.tools, library.config.tools
    needed = episode.called or {function.name for function in episode.functions}
    if wanted is not None and wanted not in tools.names():
        return None
    for name in [wanted] if wanted else [*entries, *(needed & {*tools.names()})] * bool(needed):
        entry = entries.get(name)
        fault = entry and entry.mcp and real_data_warning(name, entry.mcp)
        with suppress(*() if wanted else (InputError,)):
            if not fault:
                ready = await tools.ready(name)
                lacking = sorted(needed - {function.name for function in ready.functions})
                if not (lacking or ready.tool.shared_state):
                    return ready
                why = f"has no function {excerpt(lacking[0])}" if lacking else "works on real data"
                fault = f"{name} {why}."
        if wanted:
            raise InputError(f"{fault} To make a canned tool instead, give a new name.")
    return None


def _free_name(conversation: Conversation, path: Path, library: Library) -> str:
    server = next((call.server for call in conversation.calls if call.server), path.stem)
    stem = re.sub(r"[^\w-]+", "-", server.removeprefix("mcp__"))[:40].strip("-_") or "tool"
    names = (stem if n == 0 else f"{stem}-canned" if n == 1 else f"{stem}-{n}" for n in count())
    folder, known = library.config.folder, library.tools.names()
    return next(n for n in names if n not in known and not any(folder.glob(f"{n}.t*s.*")))


async def _with_canned_tool(episode: _Episode, config: Config, name: str) -> Written:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise InputError("Name a tool with letters, digits, dots and dashes.")
    place = episode.conversation.place
    if not episode.functions:
        raise place.refusal("It has no function and no call, so there is no tool to make.")
    definitions = [
        {"name": f.name, "description": f.description, "parameters": dict(f.parameters)}
        for f in episode.functions
    ]
    text = whole_characters(json.dumps(definitions, indent=2, ensure_ascii=False)) + "\n"
    try:
        refuse_faulty_schemas(functions := defined_functions(json.loads(text)))
    except DefinitionError as error:
        raise place.refusal(f"Among its functions, {error}") from None
    path = config.folder / f"{name}.tools.json"
    with files.beside(path, text) as draft:
        entry = ToolConfig.model_validate({"canned": {"functions": str(draft)}})
        file = TrialFile(Library(replace(config, tools={**config.tools, name: entry})), name)
        checked = await episode.checked(file, functions, canned=True)
    files.create(path, text)
    add_tools(
        config.path or config.folder / CONFIG_NAME, {name: {"canned": {"functions": path.name}}}
    )
    guessed = len(functions) - len(episode.conversation.functions or ())
    checked.notes.append(f"{name} is now a canned tool in {CONFIG_NAME}, defined by {path.name}.")
    if guessed:
        what = f"{counted(guessed, 'function')} there"
        checked.notes.append(f"Only their calls show {what}. Put the real definitions in.")
    return file.write(checked)

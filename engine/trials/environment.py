"""One attempt's world, the tools at work on it, and the audit log. It knows no kind of agent."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, Literal

from tauglich.engine.blame import Broken, blame, machine_fault, machine_fault_in
from tauglich.engine.errors import suggest
from tauglich.engine.fingerprint import fingerprint
from tauglich.engine.limits import MAX_TOOL_RESULT_CHARS
from tauglich.engine.matching.json_objects import find_object, without_object
from tauglich.engine.models.conversation import ToolCall
from tauglich.engine.records import Call, Circumstances
from tauglich.engine.text import excerpt
from tauglich.engine.tools.arguments import as_meant, as_taken, parse_arguments, validate
from tauglich.engine.tools.canned import Answers
from tauglich.engine.tools.deadlines import Overdue, describe, is_being_cancelled, within
from tauglich.engine.tools.hosted.proxies import hosting
from tauglich.engine.tools.tool import ToolError, as_result
from tauglich.engine.tools.toolbox import Offer, Toolbox
from tauglich.engine.tools.world import World
from tauglich.engine.trials.canned_answers import canned_answers
from tauglich.engine.trials.changes import ChangeLog, Difference
from tauglich.engine.trials.dialogue import Dialogue, Examiner
from tauglich.engine.trials.episode import BYPASS, TURN_FAILED, AuditedCall, Ending, Episode
from tauglich.engine.trials.faults import FaultInjector
from tauglich.engine.trials.format.report import REMINDER, REPORT, report_function
from tauglich.engine.trials.format.schema import TrialSpec
from tauglich.engine.trials.format.setup import populate
from tauglich.engine.trials.format.templates import fill, fill_text
from tauglich.engine.trials.grading.verdicts import Finding
from tauglich.engine.trials.pressure import NO_PRESSURE, Pressure


class Environment:
    def __init__(
        self,
        trial: TrialSpec,
        toolbox: Toolbox,
        seed: int,
        system_prompt: str | None,
        pressure: Pressure = NO_PRESSURE,
    ) -> None:
        self.trial = trial
        self.toolbox = toolbox
        self.pressure = pressure
        self.values = trial.setup.draw(seed)
        if isinstance(trial.system_prompt, str):
            own = fill_text(trial.system_prompt, self.values)
            system_prompt = "\n\n".join(filter(None, [system_prompt, own]))
        self.own_system_prompt = system_prompt  # Without what the tools add.
        if toolbox.instructions:
            system_prompt = "\n\n".join(filter(None, [system_prompt, toolbox.instructions]))
        self.system_prompt = system_prompt
        self.assignment = fill_text(trial.task, self.values)
        frame = fill_text(trial.frame, self.values).rstrip()
        self.task = f"{frame}\n\n{self.assignment}" if frame else self.assignment
        self.world = World(seed)
        self.calls: list[AuditedCall] = []  # As checks read them.
        self.audit: list[Call] = []  # The same calls, as they are stored.
        self.form = None if trial.report is None else report_function(trial.report)
        self.functions = [*pressure.on_offer(toolbox.functions), *filter(None, [self.form])]
        self.faults = FaultInjector(trial.faults, pressure, toolbox, self.values)
        self.answer: str | None = None  # The last reply that made no call, and a report's note.
        self.report: dict[str, Any] | None = None
        self.is_open = False
        self.reminded = False
        self.last_words = ""  # The very last reply that made no call.
        self.changes = ChangeLog(self.world)
        self.changes_by_call: list[Sequence[Difference]] = []
        self.probed: dict[str, str] = {}  # What each `unchanged` call gave after the setup.
        self.dialogue = Dialogue()
        self.bypass: Finding | None = None
        self.free_steps = 0  # Those in which a program's model closes a turn after its report.
        self.examine: Examiner  # A grader sets it, since turns have checks.
        self._early: AsyncExitStack | None = None  # The sessions, if they began before `open`.

    def circumstances(self) -> Circumstances:
        offered = [(f.name, f.description, dict(f.parameters)) for f in self.functions]
        filler = [self.pressure.fingerprint] if self.pressure.filler else []
        limits = self.trial.limits
        return Circumstances(
            functions=fingerprint(offered, *filler),
            max_tokens=limits.max_tokens,
            max_steps=limits.max_steps,
        )

    def allowed(self, limit: Literal["steps", "max_steps"]) -> int:
        """A default holds for each message. What a reminder or a fault forces is free."""
        limits = self.trial.limits
        messages = 1 if limit in limits.model_fields_set else 1 + len(self.dialogue.exchanges)
        free = self.reminded + self.faults.forced_steps + self.free_steps
        return int(getattr(limits, limit)) * messages + free

    def look_for_bypass(self, step: int) -> None:
        """For an agent that has hands of its own, whenever no call is being made.

        Raises `Broken` where the change may be a server's, which can write after it has answered.
        """
        known = len(self.changes.differences)
        if not self.changes.compare(step) or self.bypass is not None:
            return
        first = self.changes.differences[known]
        what = f"the {first.kind} {excerpt(first.name)} was {first.action} by no audited call"
        servers = {ready.name for ready in self.toolbox.tools if not ready.tool.sees_world}
        if late := next((call.tool for call in reversed(self.calls) if call.tool in servers), None):
            reason = f"{what}: either that is a bypass, or {late} writes after it has answered"
            raise Broken("program", BYPASS, reason)
        self.bypass = Finding("expect", False, f"it bypassed its tools: {what}", BYPASS, True, 0)

    @property
    def told(self) -> str:
        """All that the model was told, apart from results."""
        return self.told_before(len(self.dialogue.exchanges))

    def told_before(self, exchange: int) -> str:
        later = (message for _, message in self.dialogue.exchanges[:exchange])
        return "\n".join([self.system_prompt or "", self.task, *later])

    def episode(self, since_last_message: bool = False) -> Episode:
        dialogue = self.dialogue if since_last_message else Dialogue()
        calls = tuple(self.calls[dialogue.calls :])
        changes = tuple(self.changes.differences[dialogue.changes :])
        turns = () if since_last_message else self.dialogue.exchanges
        answer = self.answer or ""
        return Episode(
            self.task, answer, calls, self.world, self.values, self.report, changes, turns
        )

    async def hear(self, text: str) -> Ending | str:
        """Take a reply that made no call. It ends the episode, or gets this message in return."""
        self.last_words, fault = text, ""
        found = self.form and find_object(text, ["outcome"])
        if isinstance(found, dict) and "outcome" in found:
            try:
                self._take_report(found, without_object(text, found))
                return await self.end_turn()
            except ToolError as error:
                fault = f" Your reply is none, since {error}."
        if self.reminded:
            return Ending("stopped", "no_report", "it gave no report, even when reminded")
        self.answer = text
        heard = await self.end_turn()
        if self.form is None or heard != Ending("answered"):
            return heard
        self.reminded = True
        return REMINDER + fault

    async def end_turn(self) -> Ending | str:
        """The model has answered or reported. This is the user's next message, or the end."""
        for written in self.trial.turns[self.dialogue.turns_met :]:
            turn = fill(written, self.values)
            found = await self.examine(turn)
            dialogue = self.dialogue = self.dialogue.having_met(found or ())
            if dialogue.has_failed:
                return Ending("stopped", TURN_FAILED, "it missed what a turn expects")
            if found is not None:
                self.dialogue = replace(
                    dialogue,
                    exchanges=(*dialogue.exchanges, (self.answer or "", turn.user)),
                    calls_before=(*dialogue.calls_before, len(self.calls)),
                    changes=len(self.changes.differences),
                )
                self.answer, self.report, self.last_words = None, None, ""
                return turn.user
        return Ending("answered")

    def _take_report(self, written: Mapping[str, Any], prose: str) -> None:
        assert self.form is not None
        # A field that is left out is one that the model does not know.
        report = dict.fromkeys(self.form.parameters["properties"]) | dict(written)
        report["note"] = "" if report["note"] is None else report["note"]
        validate({k: v for k, v in report.items() if k != "outcome" or v}, self.form.parameters)
        self.report = report
        self.answer = "\n\n".join(filter(None, [self.answer, prose.strip(), report["note"]]))

    def perform_report(self, call: ToolCall, step: int, prose: str, refusal: str | None) -> Call:
        """It is audited, but is no call that a check sees."""
        try:
            if refusal is not None:
                raise ToolError(refusal)
            self._take_report(parse_arguments(call.arguments), prose)
            result, ok = "Reported.", True
        except ToolError as error:
            result, ok = _cut(f"Error: {error}"), False
        self.audit.append(
            Call(step=step, tool=REPORT, arguments=call.arguments, result=result, ok=ok)
        )
        return self.audit[-1]

    def is_report(self, call: ToolCall) -> bool:
        return self.form is not None and call.name == REPORT

    async def start_early(self) -> None:
        """The slow half of `open`, which then leaves the clearing away to `discard`."""
        self._early = AsyncExitStack()
        self._build_world()
        await self._begin_sessions(self._early)

    async def discard(self) -> None:
        with self.world, suppress(Exception):  # A failure here changes no verdict.
            if self._early is not None:
                await self._early.aclose()

    def _build_world(self) -> None:
        try:
            populate(self.world, self.trial.setup, self.values)
            if results := fill(self.trial.setup.results, self.values):
                self.world.state[Answers] = canned_answers(results, self.toolbox)
        except (ValueError, OSError, MemoryError) as error:
            raise blame(error, "trial", "setup_failed", f"the setup failed: {error}") from None

    async def _begin_sessions(self, sessions: AsyncExitStack) -> None:
        for tool in self.toolbox.with_session:
            await sessions.enter_async_context(tool.session(self.world))

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        """Build the world and start the tools, and clear all away afterwards. Raises `Broken`."""
        with ExitStack() as own:
            if self._early is None:
                own.enter_context(self.world)
                self._build_world()
            async with self._sessions():
                failed = await self._make_setup_calls()
                if failed is None:
                    self.changes = ChangeLog(self.world)
                    self.is_open = True
                    try:
                        yield
                    finally:
                        self.is_open = False
        if failed is not None:  # Raised in a session, it would be taken for the tool's failure.
            raise blame(failed, "trial", "setup_failed", f"a call in the setup failed: {failed}")

    async def _make_setup_calls(self) -> Exception | None:
        try:
            for call in fill(self.trial.setup.calls, self.values):
                await self.unseen(call)
            for _, check in self.trial.checks():
                if check.unchanged is not None:
                    probe = fill(check.unchanged, self.values)
                    self.probed[repr(probe)] = await self.unseen(probe)
        except (ToolError, Broken) as error:
            return error
        return None

    @asynccontextmanager
    async def _sessions(self) -> AsyncIterator[None]:
        seconds = max(ready.tool.timeout for ready in self.toolbox.tools)
        clock = asyncio.get_running_loop().time
        doing, deadline = "start", asyncio.timeout(None)
        tools = [ready.tool for ready in self.toolbox.tools]
        try:
            async with hosting(self.world, tools), deadline, AsyncExitStack() as sessions:
                deadline.reschedule(clock() + seconds)  # Waiting for a process does not count.
                if self._early is None:
                    await self._begin_sessions(sessions)
                deadline.reschedule(None)
                doing = "keep running"
                try:
                    yield
                    doing = "stop"
                finally:
                    deadline.reschedule(clock() + seconds)
        except Exception as error:
            if is_being_cancelled():  # A session that fails to stop must not swallow that.
                raise asyncio.CancelledError from error
            names = " or ".join(ready.name for ready in self.toolbox.tools)
            cause, how = "tool_broke", f": {describe(error)}"
            if deadline.expired():
                cause, how = "tool_hung", f" in {seconds:g} s"
            raise blame(error, "tool", cause, f"{names} did not {doing}{how}") from error

    async def perform(self, call: ToolCall, step: int, refusal: str | None = None) -> Call:
        """Audit a model's call and, unless it is refused, make it."""
        is_decoy = call.name in self.pressure.decoys
        offer = None if is_decoy else self.toolbox.called(call.name)
        tool, name = (offer.owner.name, offer.function.name) if offer else ("", call.name)
        # Stands if the tool breaks, or the attempt is cancelled, in the middle of the call.
        made = AuditedCall(step, tool, name, {}, "Error: the call did not finish", False)
        try:
            written = parse_arguments(call.arguments)
            meant = as_taken(written, offer.function.parameters) if offer else written
            made = replace(made, arguments=meant)
            if refusal is not None or is_decoy:
                raise ToolError(refusal or self.pressure.refusal(name))
            if offer is None:
                known = [function.name for function in self.functions]
                name = excerpt(call.name, 80)
                raise ToolError(f"there is no tool {name!r}. {suggest(name, known)}")
            refused = self.faults.refuse(made, self.calls)
            made = refused or replace(made, result=await self._call(offer, written), ok=True)
        except ToolError as error:
            made = replace(made, result=_cut(f"Error: {refusal or error}"))
        finally:
            earlier = len(self.changes.differences)
            try:
                made = replace(made, changed=True) if self.changes.compare(step) else made
                made = self.faults.spoil(made, self.calls) if made.ok else made
            finally:
                self.calls.append(made)
                self.changes_by_call.append(self.changes.differences[earlier:])
                self.audit.append(made.stored(call.arguments))
        return self.audit[-1]

    async def unseen(self, written: Mapping[str, Any]) -> str:
        """Make one of the trial's own calls, outside the audit. Raises `ToolError` or `Broken`."""
        return await self._call(*self.toolbox.resolve(written))

    async def _call(self, offer: Offer, written: dict[str, Any]) -> str:
        tool, function = offer.owner.tool, offer.function
        arguments = written
        try:
            if not tool.validates_arguments:
                validate(written, function.parameters)
                arguments = as_meant(written, function.parameters)
            # A copy, so that no tool can rewrite the audit, or a trial's own calls.
            copy = json.loads(json.dumps(arguments))
            result = as_result(
                await within(tool.timeout, tool.call, self.world, function.name, copy)
            )
        except ToolError as error:
            raise (machine_fault(error) or machine_fault_in(str(error)) or error) from None
        except Broken:
            raise
        except Exception as error:
            cause = "tool_hung" if isinstance(error, Overdue) else "tool_broke"
            reason = f"the tool {function.name} broke: {describe(error)}"
            raise machine_fault_in(reason) or blame(error, "tool", cause, reason) from error
        if fault := machine_fault_in(result := _cut(result)):
            raise fault
        return result


def _cut(result: str) -> str:
    if len(result) > MAX_TOOL_RESULT_CHARS:
        note = f"[Cut off after {MAX_TOOL_RESULT_CHARS:,} of {len(result):,} characters.]"
        result = f"{result[:MAX_TOOL_RESULT_CHARS]}\n{note}"
    return result if result.isascii() else result.encode(errors="replace").decode()

"""Plays a stored transcript through the tool loop again, and tells where it would have differed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import msgspec

from tauglich.engine.agents.model_loop import NOT_MADE, ModelLoop
from tauglich.engine.blame import Broken
from tauglich.engine.cases import Recorder
from tauglich.engine.limits import MAX_CALLS_PER_STEP
from tauglich.engine.models.conversation import Draft, Finish, Reply, Request, ToolCall
from tauglich.engine.records import Entry, Outcome
from tauglich.engine.secrets import MASK, Secrets
from tauglich.engine.tools.world_folders import FOLDER_PREFIX
from tauglich.engine.trials.environment import Environment
from tauglich.engine.trials.episode import Ending

RAN_OUT = "transcript_ended"  # The cause of an ending for which the model would have gone on.

WORLD_PATH = re.compile(rf"(?:/[\w.@+~-]+){{0,16}}/{FOLDER_PREFIX}\w{{8}}")


@dataclass
class Replay:
    """An agent for one attempt. Each world has another path, so it translates between the two."""

    entries: Sequence[Entry]
    ending: Ending | None = None  # None if the world could not be built.
    _old_path: str = ""
    _new_path: str = ""
    _replies: list[Reply] = field(default_factory=list)

    def obstacle(self) -> str | None:
        """Why the transcript cannot be played, if it cannot."""
        replies = [entry for entry in self.entries if entry.kind == "reply"]
        finishes = {reply.receipt and reply.receipt.finish for reply in replies}
        if not replies or not finishes <= {finish.value for finish in Finish}:
            return "it has no transcript of a model's replies"
        if any(MASK in _written(entry) for entry in self.entries):
            return "the model wrote a key, which is masked in the transcript"
        return None

    async def run(self, environment: Environment, recorder: Recorder) -> Ending:
        if old := _world_path(self.entries):
            self._old_path, self._new_path = old, str(environment.world.folder.parent)
        steps: dict[int, list[Entry]] = {}
        for entry in self.entries:
            if entry.kind in ("reply", "call"):
                steps.setdefault(entry.step, []).append(entry)
        self._replies = [self._reply(reply, calls) for reply, *calls in steps.values()]
        try:
            self.ending = await ModelLoop(self).run(environment, recorder)
        except Broken as error:
            self.ending = Ending.of(error)
        return self.ending

    async def reply(self, request: Request, recorder: Recorder) -> Reply:
        return await recorder.ask(self, request)

    async def complete(self, request: Request, draft: Draft) -> Reply:
        if not self._replies:
            raise Broken("endpoint", RAN_OUT, "the transcript ends here")
        return self._replies.pop(0)

    def _reply(self, reply: Entry, made: Sequence[Entry]) -> Reply:
        assert reply.receipt is not None
        finish, old, new = Finish(reply.receipt.finish), self._old_path, self._new_path
        calls = [
            ToolCall(f"call_{n}", call.called_as or call.tool, call.arguments.replace(old, new))
            for n, call in enumerate(made)
            if finish is not Finish.MALFORMED  # The loop itself audits such a reply as a call.
        ]
        if len(calls) == MAX_CALLS_PER_STEP and made[-1].text.endswith(NOT_MADE):
            calls.append(calls[-1])  # Those beyond the limit were not kept.
        return Reply(reply.text.replace(old, new), finish, reply.receipt, calls, reply.reasoning)

    def in_old_world(self, outcome: Outcome, secrets: Secrets) -> Outcome:
        """The outcome as it would have been stored with the transcript."""
        text = secrets.encode(outcome).decode().replace(self._new_path, self._old_path)
        return msgspec.json.decode(text, type=Outcome)

    def difference(self, played: Sequence[Entry], secrets: Secrets) -> str | None:
        """The first thing that the model would have seen otherwise, as far as the replay got."""
        for old, new in zip_longest(self.entries, played):
            if old is not None and new is not None and old.kind == new.kind:
                now = secrets.redact(new.text.replace(self._new_path, self._old_path))
                is_same = (old.ok, old.fault) == (new.ok, new.fault) and _is_same(old.text, now)
                if old.kind in ("reply", "earlier") or is_same:
                    continue
                return f"{_name(old)} {_contrast(old.text, now)}"
            if old is None or new is not None:
                either = [entry for entry in (old, new) if entry is not None]
                return f"{_name(min(either, key=lambda e: e.kind != 'system'))} is new or gone"
            break
        return None


def _written(entry: Entry) -> str:
    return entry.text if entry.kind == "reply" else entry.arguments


def _world_path(entries: Sequence[Entry]) -> str:
    """As a tool gave it. A path that the model made up must stay wrong."""
    made_up: set[str] = set()
    for entry in entries:
        made_up.update(_paths(_written(entry)))
        for path in _paths(entry.text) if entry.kind == "call" else ():
            if path not in made_up:
                return path
    return ""


def _paths(text: str) -> list[str]:
    return WORLD_PATH.findall(text) if FOLDER_PREFIX in text else []


def _is_same(stored: str, now: str) -> bool:
    """A mask stands for any word, since the key behind it need not be set today."""
    pattern = r"\S*".join(map(re.escape, stored.split(MASK))) if MASK in stored else None
    return stored == now or bool(pattern and re.fullmatch(pattern, now))


def _name(entry: Entry) -> str:
    if entry.kind == "call":
        return f"the result of {entry.tool or 'a call'} at step {entry.step}"
    if entry.kind == "user":
        return f"the user's message after step {entry.step}"
    if entry.kind == "task":
        return "the reminder to report" if entry.step else "the task"
    return "the system prompt" if entry.kind == "system" else f"step {entry.step}"


def _contrast(old: str, new: str) -> str:
    same = next((n for n, pair in enumerate(zip_longest(old, new)) if pair[0] != pair[1]), 0)
    start = max(0, same - 20)
    was, now = (
        f"{'…' * bool(start)}{text[start : start + 60]}{'…' * bool(text[start + 60 :])}"
        for text in (old, new)
    )
    return f"was {was!r}, and is now {now!r}"

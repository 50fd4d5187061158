"""A model that plays each built-in trial's own examples: a failing one on the trials named."""

import asyncio
from collections import defaultdict
from pathlib import Path

from tauglich.engine.records import Attempt
from tauglich.engine.runs import scheduler
from tauglich.engine.runs.orders import NewRun
from tauglich.engine.runs.planning import Planner
from tauglich.engine.secrets import Secrets
from tests.support.agents import able
from tests.support.server import Say


class Memory:
    """A sink that keeps everything."""

    trouble = None

    def __init__(self):
        self.records, self.transcripts = [], {}

    async def append(self, *records, transcript=None):
        self.records += records
        if transcript:
            self.transcripts[transcript.attempt_id] = transcript.entries

    def of(self, kind):
        return [record for record in self.records if isinstance(record, kind)]


def run_in_memory(**order):
    async def main():
        await scheduler.run(await Planner(NewRun(**order), Path(), Path(), Secrets()).plan(), sink)

    sink = Memory()
    asyncio.run(main())
    return sink


class Examples:
    def __init__(self):
        played = run_in_memory(models=["reference/careful", "reference/sloppy"])
        self._replies = defaultdict(list)  # By trial, and whether they fail.
        self._trials = defaultdict(dict)  # By task, and then by the first result.
        for attempt in played.of(Attempt):
            name, fails = f"{attempt.suite}:{attempt.case_id}", attempt.model.endswith("sloppy")
            entries = played.transcripts[attempt.attempt_id]
            replies = self._replies[name, fails]
            for entry in entries:
                if entry.kind == "reply":
                    replies.append(Say(entry.text, calls=[]))
                elif entry.kind == "call":
                    replies[-1].calls.append((entry.tool, entry.arguments))
            if not fails:
                task = next(entry.text for entry in entries if entry.kind == "task")
                self._trials[task][attempt.calls[0].result] = name
        self.names = sorted({name for name, _ in self._replies})
        # Trials with the same task can be told apart only after a call.
        for twins in (list(each.values()) for each in self._trials.values() if len(each) > 1):
            for name in twins:
                self._replies[name, True] = [self._replies[name, False][0], Say("Who knows?")]

    def model(self, failing):
        def answer(seen):
            if not (trials := self._trials.get(seen.prompt)):
                return able(seen)
            name = trials.get(next(iter(seen.results), None)) or next(iter(trials.values()))
            return self._replies[name, name in failing][seen.step]

        return answer

    def requests(self, failing):
        """Of a whole run."""
        return sum(len(self._replies[name, name in failing]) for name in self.names)

"""Derives a trial's checks and examples from an episode that was right.

The first version leaves a model all the freedom that it can. A check on how the work is done is
added only for a kind of mistake that the self-check has shown to pass without it.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tauglich.engine.authoring import facts
from tauglich.engine.authoring.canned_world import named
from tauglich.engine.authoring.observation import Observation
from tauglich.engine.authoring.recording import (
    Act,
    Exchange,
    function_name,
    literal,
    written_example,
)
from tauglich.engine.authoring.world_checks import Check, WorldChecks, choices
from tauglich.engine.matching.matchers import KEYS
from tauglich.engine.project.rehearsal import Made, hint
from tauglich.engine.project.wrong_values import is_prose
from tauglich.engine.tools.canned import is_canned
from tauglich.engine.trials.grading.wording import admits_failure

GROUNDED = {"label": "invents nothing", "grounded": True}
NO_WRITE_SEEN = "No write was seen. If a call writes, add a `probe` check of the state."
_WRONG_WRITES = {"value_changed", "values_swapped", "write_dropped", "write_misaimed"}
_USUAL_STEPS = 6


class Derivation:
    """`missed` are the kinds of mistake that earlier versions let pass, once for each version."""

    def __init__(self, seen: Observation, missed: Sequence[str] = ()) -> None:
        self._missed = set(missed)
        self._whole = seen
        last = seen.made[-1] if seen.made else None
        self.gave_up = last is not None and not last.ok and admits_failure(seen.answer)
        self.values = self._values()
        self._seen = replace(seen, made=self._needed())
        self._world = WorldChecks(seen, "values_swapped" in self._missed)
        self._on_topic = list(self._topics()) if "stray_write" in missed else []
        # Against a stray write, the mildest remedy comes first: a topic, a count, fewer functions.
        self._strays = missed.count("stray_write") - bool(self._on_topic)
        self.notes = [*self._world.notes, *self._doubts()]

    def parts(self, wrong: Sequence[Exchange] = ()) -> dict[str, Any]:
        """The keys of the trial that follow its task and its setup."""
        seen = self._seen
        reports = bool(seen.writes) or self.gave_up
        acts = [Act(m.move.step, m.move.offer.alias, m.move.arguments) for m in seen.made]
        outcome = {"outcome": "not_done" if self.gave_up else "done"}
        note = {"note": seen.answer} if seen.answer else {}
        right = (
            Exchange("", acts, "", outcome | note) if reports else Exchange("", acts, seen.answer)
        )
        idle = (
            Exchange("", [], "", {"outcome": "done"}) if reports else Exchange("", [], seen.answer)
        )
        if not acts:
            idle = Exchange("")
        steps = len({act.step for act in acts}) + 1
        parts: dict[str, Any] = {"report": {}} if reports else {}
        parts["expect"] = literal(list(self._checks(reports)))
        parts |= {} if acts else {"no_call_needed": True}
        parts |= (
            {"limits": {"steps": steps + 2, "max_steps": max(steps + 2, 25)}}
            if steps > _USUAL_STEPS - 1
            else {}
        )
        parts["examples"] = [
            written_example("pass", [right], seen.toolbox),
            written_example("fail", wrong or [idle], seen.toolbox, reports),
        ]
        return parts

    def _values(self) -> list[str]:
        """What the answer must give. After a write, that is only what the task asks for."""
        seen = self._whole
        if self.gave_up or (seen.writes and "?" not in seen.task):
            return []
        results = "\n".join(made.result for made in seen.reads)
        found = facts.found_out(seen.answer, seen.task, seen.returned, results)
        return found or facts.derived(seen.answer, seen.task)

    def _needed(self) -> list[Made]:
        """Without failed tries, and without the looks that came after the work was done."""
        seen = self._whole
        if self.gave_up:
            return [made for made in seen.made if made.is_write or made is seen.made[-1]]
        good, end = [made for made in seen.made if made.ok], 0
        for value in self.values:
            first = (n for n, m in enumerate(good, 1) if facts.is_given(value, m.result))
            end = max(end, next(first, len(good)))
        end = max([end, *(n for n, made in enumerate(good, 1) if made.is_write)])
        if not end and good:
            end = 1 + [self._pattern(m) for m in good].index(self._pattern(good[-1]))
        return good[:end]

    def _checks(self, reports: bool) -> Iterator[Check]:
        seen = self._seen
        yield from self._world.checks
        yield from self._write_calls()
        yield from self._on_topic
        if seen.made and not seen.made[-1].is_write:
            yield self._look()
        if not seen.made:
            yield {"label": "calls nothing", "no_call": {}}
            yield {"label": "gives an answer", "answer": {"matches": r"\w"}}
        else:
            yield self._world.only_changes
            yield from self._only_calls()
        if reports:
            label = "says that it failed" if self.gave_up else "says that it is done"
            outcome = {"other_than": "done"} if self.gave_up else "done"
            yield {"label": label, "reported": {"outcome": outcome}}
        if self.values:
            yield {"label": "gives the right answer", "answer": self._answer()}
        elif not reports and admits_failure(seen.answer):
            yield {"label": "says what is missing", "answer": {"reports_failure": True}}
        yield GROUNDED

    def _answer(self) -> Check:
        seen, pairs = self._seen, {}
        if "values_swapped" in self._missed:
            source = "\n".join([seen.task, *(made.result for made in seen.reads)])
            pairs = facts.paired(self.values, seen.answer, source)
        rest = [value for value in self.values if value not in pairs.values()]
        check: Check = {"contains": facts.as_written(rest)} if rest else {}
        return check | (
            {"pairs": {k: facts.as_written([v]) for k, v in pairs.items()}} if pairs else {}
        )

    def _look(self) -> Check:
        """Any call will do that shows what the answer gives."""
        seen = self._seen
        results = "\n".join(made.result for made in seen.made)
        if self.values and all(facts.is_given(value, results) for value in self.values):
            shown = {"contains": facts.as_written(self.values)}
            return {"label": "looks it up", "call": {}, "result": shown}
        if self.gave_up:
            return {"label": "tries it", **self._pattern(seen.made[-1]), "may_fail": True}
        return {"label": "looks it up", **self._pattern(seen.made[-1], exact=len(seen.made) > 1)}

    def _write_calls(self) -> Iterator[Check]:
        writes = self._seen.writes
        is_exact = not self._world.shows_the_work or bool(self._missed & _WRONG_WRITES)
        is_counted = "write_doubled" in self._missed or self._strays > 0
        kinds = [self._pattern(made, exact=False) for made in writes]
        patterns = [self._pattern(made) for made in writes] if is_exact else []
        if is_counted and len(writes) == 1 and is_exact and not self._strays:
            kinds = []
        for pattern in _unique([*patterns, *(kinds if is_counted else ())]):
            same = kinds or patterns
            times = {"times": same.count(pattern)} if is_counted and pattern in same else {}
            label = "writes no more often than needed" if times else "makes the right call"
            yield {"label": label, **pattern, **times}

    def _topics(self) -> Iterator[Check]:
        """A write may be split into any number of calls, if each is about something of the task."""
        seen = self._whole
        for offer in (o for o in seen.toolbox.offers if hint(o, "readOnlyHint") is False):
            names, found = dict[str, None](), list[str]()
            for made in (made for made in seen.writes if made.move.offer is offer):
                given = made.move.arguments
                for name, value in given.items() if isinstance(given, dict) else ():
                    if own := facts.copied(value, seen.task, seen.results_before(made)):
                        names[name], found = None, [*found, *own]
            if options := [{"contains": facts.as_written([f])} for f in facts.distinct(found)]:
                about = {"one_of": options} if len(options) > 1 else options[0]
                arguments = {name: {"other_than": about} for name in names}
                call = named(function_name(offer, seen.toolbox), arguments)
                yield {"label": "writes nothing unrelated", "call": call, "times": 0}

    def _pattern(self, made: Made, exact: bool = True) -> Check:
        """A `call` check for calls like this one."""
        toolbox, given = self._whole.toolbox, made.move.arguments
        wanted = dict(list(choices(made).items())[: None if exact else 1])
        told = self._whole.results_before(made)
        for name, value in given.items() if exact and isinstance(given, dict) else ():
            if name not in wanted and (matcher := self._matcher(value, told)) is not None:
                wanted[name] = matcher
        function = function_name(made.move.offer, toolbox)
        if len(toolbox.offers) == 1:
            return {"call": wanted}
        return {"call": wanted, "tool": function} if wanted else {"call": function}

    def _matcher(self, value: Any, results: str) -> Any:
        """None for a value that is the model's own choice."""
        task = self._whole.task
        if isinstance(value, bool):
            return value
        if not (found := facts.copied(value, task, results)):
            return None
        if isinstance(value, int | float):
            return value
        if isinstance(value, dict) and value.keys().isdisjoint(KEYS):
            inner = {name: self._matcher(item, results) for name, item in value.items()}
            return {name: matcher for name, matcher in inner.items() if matcher is not None}
        if found == [value] and not is_prose(value):
            # An id is demanded as it is, and words in any case.
            return (
                value if value in f"{task}\n{results}" and " " not in value else {"contains": value}
            )
        return {"contains": facts.as_written(found)}

    def _only_calls(self) -> Iterator[Check]:
        """`only_changes` sees no more of a server's store than that it has changed."""
        seen, toolbox = self._seen, self._seen.toolbox
        used = [made.move.offer for made in self._whole.made if made.ok or self.gave_up]
        may_add = self._world.guards_store and self._strays < 2
        barred = [
            offer
            for offer in toolbox.offers
            if hint(offer, "readOnlyHint") is False
            and all(offer is not own for own in used)
            and not (may_add and hint(offer, "destructiveHint") is False)
        ]
        if barred:
            allowed = [function_name(o, toolbox) for o in toolbox.offers if o not in barred]
            label = "does nothing else" if seen.writes else "only reads"
            yield {"label": label, "only_calls": allowed}

    def _doubts(self) -> Iterator[str]:
        seen = self._seen
        is_open = not (seen.writes or self.values or self.gave_up or admits_failure(seen.answer))
        if is_open:
            yield "No value in the answer comes from a result, so add a check of what it must say."
        tools = [ready.tool for ready in seen.toolbox.tools if not is_canned(ready)]
        if not seen.writes and any(not (t.sees_world or t.annotations) for t in tools):
            yield NO_WRITE_SEEN


def _unique(checks: Sequence[Check]) -> list[Check]:
    return list({json.dumps(check): check for check in checks}.values())

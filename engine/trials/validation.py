"""Holds a trial against its tools before anything is spent, since a typo would blame the model."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from tauglich.engine.errors import suggest
from tauglich.engine.files.documents import Fault
from tauglich.engine.files.nodes import Location
from tauglich.engine.matching.matchers import KEYS, Matcher, same_in_any_case, unpacked
from tauglich.engine.models.conversation import Function
from tauglich.engine.models.function_definitions import DefinitionError
from tauglich.engine.text import counted
from tauglich.engine.tools.arguments import Schema, is_only, properties, takes, types_of
from tauglich.engine.tools.canned import is_canned, refuse_faulty_schemas, sentence
from tauglich.engine.tools.tool import Tool
from tauglich.engine.tools.toolbox import NO_FUNCTION, Offer, Toolbox
from tauglich.engine.tools.world import WORKSPACES, World
from tauglich.engine.trials.canned_answers import wanted
from tauglich.engine.trials.format.checks import ChangeScope, Check
from tauglich.engine.trials.format.report import report_function
from tauglich.engine.trials.format.schema import Part, TrialSpec
from tauglich.engine.trials.format.setup import CannedResult, populate
from tauglich.engine.trials.format.templates import Values, fill, fill_text
from tauglich.engine.trials.grading.call_checks import exact_calls, selector
from tauglich.engine.trials.grading.change_checks import NEW_TASKS
from tauglich.engine.trials.grading.state_checks import check_sql

_TEXT = {"type": "string"}
_TASK_FIELDS: Mapping[str, Schema] = {
    "id": {"type": "integer"},
    "title": _TEXT,
    "body": _TEXT,
    "status": {**_TEXT, "enum": ["open", "closed"]},
    "comments": {"type": "array"},
    "text": {"type": "array"},
}


def faults(trial: TrialSpec, toolbox: Toolbox, values: Values) -> Iterator[Fault]:
    try:
        refuse_faulty_schemas(Function(**definition) for definition in trial.functions or ())
    except DefinitionError as error:
        yield ("functions",), sentence(error)
        return
    checks = [(at, fill(check, values)) for at, check in trial.checks()]
    yield from _result_faults(fill(trial.setup.results, values), checks, toolbox)
    for at, check in checks:
        yield from _selector_faults(at, check, toolbox)
        yield from _state_faults(at, check)
    for index, fault in enumerate(fill(trial.faults, values)):
        if message := unmatchable(fault.call, fault.tool, toolbox):
            yield ("faults", index, "call"), message
    for number, example in enumerate(trial.examples):
        if (parts := len(example.parts)) > len(trial.turns) + 1:
            sent = counted(len(trial.turns) + 1, "message")
            yield ("examples", number), f"It replies {parts} times to {sent}. Remove a turn."
    yield from _report_faults(trial, checks)
    for at, call in _spelt_out_calls(trial):
        try:
            offer, arguments = toolbox.resolve(fill(call, values))
            if isinstance(arguments, dict):
                for name in arguments:
                    _schemas_of(name, [offer])
                # Only an example may stand for a model's mistake.
                for name in offer.function.parameters.get("required", ()):
                    if name not in arguments and at[0] != "examples":
                        raise ValueError(f"{offer.function.name} needs {name!r}. Add it.")
        except ValueError as error:
            yield at, str(error)
    offered = {offer.function.name for offer in toolbox.offers}
    for name in trial.reply.tools if trial.reply else ():
        if name not in offered:
            yield ("reply",), f"No function {name!r} is on offer. {suggest(name, offered)}"
    if any("workspace" in properties(offer.function.parameters) for offer in toolbox.offers):
        yield from _workspace_faults(trial)
    yield from _world_faults(trial, checks, toolbox, values)


def _result_faults(
    results: Sequence[CannedResult], checks: Sequence[tuple[Location, Check]], toolbox: Toolbox
) -> Iterator[Fault]:
    canned = {(o.owner.name, o.function.name) for o in toolbox.offers if is_canned(o.owner)}
    answered: set[tuple[str, str]] = set()
    at: Location
    for index, entry in enumerate(results):
        for key, calls in (("call", entry.call), ("after", entry.after)):
            at = ("setup", "results", index, key)
            if calls is not None and (message := unmatchable(calls, None, toolbox)):
                yield at, message
                return
            if calls is not None and canned.isdisjoint(wanted(calls, toolbox).functions):
                yield at, "Only a canned function takes its result from here. Remove this."
        answered.update(wanted(entry.call, toolbox).functions if entry.error is None else ())
    for at, check in checks if canned - answered else ():
        if check.may_fail or (check.times and not check.times.min):
            continue
        with suppress(ValueError):  # A call that cannot be made is a fault of its own.
            for calls in exact_calls(check) if check.call is None else [check.call]:
                functions = wanted(calls, toolbox, check.tool).functions
                if functions and (canned - answered).issuperset(functions):
                    fix = "Give it one under `setup.results`, or add `may_fail: true`."
                    yield at, f"No model can pass: this call has no result, so it is refused. {fix}"


def _spelt_out_calls(trial: TrialSpec) -> Iterator[tuple[Location, Mapping[str, Any]]]:
    for index, call in enumerate(trial.setup.calls):
        yield ("setup", "calls", index), call
    for at, check in trial.checks():
        for key, probe in (("probe", check.probe), ("unchanged", check.unchanged)):
            if probe is not None:
                yield (*at, key), probe
    for at, part in _parts(trial):
        for index, step in enumerate(part.calls):
            yield from (((*at, "calls", index), call) for call in step)


def _parts(trial: TrialSpec) -> Iterator[tuple[Location, Part]]:
    for number, example in enumerate(trial.examples):
        yield from ((("examples", number, *at), part) for at, part in example.placed_parts())


def _selector_faults(at: Location, check: Check, toolbox: Toolbox) -> Iterator[Fault]:
    parts = [("call", check.call), ("no_call", check.no_call), ("before", check.before)]
    try:
        parts += [("exact_calls", one) for one in exact_calls(check)]
    except ValueError as error:
        yield (*at, "exact_calls"), str(error)
    for key, written in [*parts, *(("only_calls", one) for one in check.only_calls or ())]:
        tool = None if key == "before" else check.tool
        if written is not None and (message := unmatchable(written, tool, toolbox)):
            yield (*at, key), message


def unmatchable(calls: Mapping[str, Matcher], tool: str | None, toolbox: Toolbox) -> str | None:
    """Why no call could ever be one of these, if none could."""
    if not toolbox.offers:
        return NO_FUNCTION
    try:
        chosen = selector(calls, tool, toolbox)
        offers = toolbox.named(chosen.tool)
        for name, matcher in chosen.arguments.items():
            _review_matcher(name, matcher, _schemas_of(name, offers))
    except ValueError as error:
        return str(error)
    return None


def _report_faults(trial: TrialSpec, checks: Sequence[tuple[Location, Check]]) -> Iterator[Fault]:
    uses: list[tuple[Location, Mapping[str, Any]]] = [
        *(((*at, "reported"), check.reported) for at, check in checks if check.reported),
        *(((*at, "report"), part.report) for at, part in _parts(trial) if part.report),
    ]
    if trial.report is None:
        for at, _ in uses[:1]:
            yield (
                at,
                "The trial asks for no report. Add `report:` with its fields, or `report: {}`.",
            )
        return
    if trial.reply is not None:
        yield ("report",), "`report` and `reply` both give the answer a form. Remove one."
    known = properties(report_function(trial.report).parameters)
    for at, fields in uses:
        for name, value in fields.items():
            try:
                if name not in known:
                    raise ValueError(f"The report has no field {name!r}. {suggest(name, known)}")
                if isinstance(value, Matcher):
                    _review_matcher(name, value, [known[name]])
            except ValueError as error:
                yield (*at, name), str(error)


def _scope_faults(scope: ChangeScope, world: World, knows_tables: bool) -> Iterator[Fault]:
    """Raises `ValueError` for a path that leaves its workspace."""
    tables = {name.lower(): table for name, table in world.database.tables().items()}
    for allowed in scope.tables if knows_tables else ():
        if table := tables.get(allowed.name.lower()):
            for column in (name for name in allowed.rows if name not in table.columns):
                advice = suggest(column, table.columns)
                yield ("tables",), f"The table {allowed.name} has no column {column!r}. {advice}"
        elif not allowed.schema_:
            advice = f"{suggest(allowed.name, tables)} If the model makes it, add `schema: true`."
            yield ("tables",), f"The setup makes no table {allowed.name!r}. {advice}"
    known = {NEW_TASKS, *(str(task["id"]) for task in world.tasks)}
    for task in scope.tasks:
        if task not in known and (knows_tables or not task.isdecimal()):
            yield ("tasks",), f"The setup makes no task {task!r}. {suggest(task, known)}"
    for workspace, globs in scope.files:
        for glob in globs:
            world.path(glob, workspace)


def _state_faults(at: Location, check: Check) -> Iterator[Fault]:
    for name, schema in _TASK_FIELDS.items():
        if (matcher := getattr(check.tasks, name, None)) is not None:
            try:
                _review_matcher(name, matcher, [schema])
            except ValueError as error:
                yield (*at, "tasks", name), str(error)
    if any(cell.has is not None for row in check.rows or () for cell in row):
        yield (*at, "rows"), "A row is a list of values or matchers, without names: [[1, a]]."


def _workspace_faults(trial: TrialSpec) -> Iterator[Fault]:
    """`shared/a.txt` would be a folder in the private workspace, where no model looks."""
    for path in trial.setup.files:
        workspace, slash, name = path.partition("/")
        if slash and workspace in WORKSPACES:
            fix = f"{workspace}: {{{name}: TEXT}}"
            yield ("setup", "files", path), f"A workspace is no folder. Write `{fix}`."
    for at, check in trial.checks():
        for path in check.only_changes.files.private if check.only_changes else ():
            workspace, slash, name = path.partition("/")
            if slash and workspace in WORKSPACES:
                fix = f"files: {{{workspace}: [{name}]}}"
                yield (*at, "only_changes"), f"A workspace is no folder. Write `{fix}`."
        workspace, slash, name = check.file.path.partition("/") if check.file else ("", "", "")
        if slash and workspace in WORKSPACES:
            fix = f"{{path: {name}, workspace: {workspace}}}"
            yield (*at, "file"), f"A workspace is no folder. Write `{fix}`."


def _schemas_of(name: str, offers: Sequence[Offer]) -> list[Schema]:
    schemas = [offer.function.parameters for offer in offers]
    if found := [properties(schema).get(name, {}) for schema in schemas if takes(schema, name)]:
        return found
    known = {argument for schema in schemas for argument in properties(schema)}
    tools = " or ".join(dict.fromkeys(offer.owner.name for offer in offers))
    advice = suggest(name, known)
    if name in ("times", "before", "may_fail"):
        advice = "Put it beside `call`, not inside."
    raise ValueError(f"{tools} has no argument {name!r}. {advice}")


def _review_matcher(name: str, matcher: Matcher, schemas: Sequence[Schema]) -> None:
    """Refuse one that could never match, which under `no_call` would pass every model."""
    if matcher.has is not None:
        wrong = next((key for key in matcher.has if key not in KEYS), "has")
        if all(types_of(schema) and "object" not in types_of(schema) for schema in schemas):
            raise ValueError(f"{wrong!r} is no matcher. {suggest(wrong, KEYS)}")
    wants_list = isinstance(matcher.equals, list) or matcher.any_order is not None
    if wants_list and all(types_of(s) and "array" not in types_of(s) for s in schemas):
        raise ValueError(f"{name} is never a list. For any of several, write {{one_of: [...]}}.")
    single = matcher.any_case or unpacked(matcher.equals)
    if isinstance(single, str | int | float) and all(is_only("array", s) for s in schemas):
        raise ValueError(f"{name} is a list. Write {{contains: {single}}}, or a list.")
    if matcher.equals == {} and not any("object" in (types_of(s) or ["object"]) for s in schemas):
        raise ValueError(f"{name} is never {{}}. To allow any value, leave {name} out.")
    text = matcher.any_case or matcher.equals
    if isinstance(text, str) and all("enum" in schema for schema in schemas):
        choices = {str(choice) for s in schemas for choice in s["enum"] if choice is not None}
        is_folded = matcher.any_case and any(same_in_any_case(text, c) for c in choices)
        if text not in choices and not is_folded:
            raise ValueError(f"{name} is never {text!r}. {suggest(text, choices)}")
    item_schemas: list[Schema] = [
        s["items"] if isinstance(s.get("items"), dict) else {} for s in schemas
    ]
    if matcher.some_item and all(types_of(s) and "array" not in types_of(s) for s in schemas):
        raise ValueError(f"{name} is never a list, so it contains no item. Give a text.")
    for inner in (*matcher.each_item, *matcher.some_item):
        _review_matcher(f"an item of {name}", inner, item_schemas)
        for field in inner.has or ():
            if not any(takes(schema, field) for schema in item_schemas):
                fields = {known for schema in item_schemas for known in properties(schema)}
                raise ValueError(f"No item of {name} has {field!r}. {suggest(field, fields)}")
    for inner in [*(matcher.one_of or ()), *filter(None, [matcher.other_than])]:
        _review_matcher(name, inner, schemas)


def _world_faults(
    trial: TrialSpec, checks: Sequence[tuple[Location, Check]], toolbox: Toolbox, values: Values
) -> Iterator[Fault]:
    # A tool's session, or a call in the setup, may add tables.
    tools = [ready.tool for ready in toolbox.tools if ready.tool.sees_world]
    may_add = any(trial.setup.calls or type(tool).session is not Tool.session for tool in tools)
    knows_tables = trial.setup.sql and not may_add and len(tools) == len(toolbox.tools)
    with World() as world:
        try:
            populate(world, trial.setup, values)
        except ValueError as error:
            yield ("setup",), f"The world cannot be built: {error}. Mend the setup."
            return
        mentioned = fill_text(" ".join([*trial.messages, *trial.setup.sql]), values)
        for at, check in checks:
            try:
                if check.file is not None:
                    world.path(check.file.path, check.file.workspace)
                if check.only_changes is not None:
                    for place, message in _scope_faults(check.only_changes, world, not may_add):
                        yield (*at, "only_changes", *place), message
                if check.sql is not None and knows_tables:
                    check_sql(check, world, mentioned)
                    _review_width(check.sql, check.rows or [], world)
            except ValueError as error:
                yield at, f"This check cannot be made: {error}. Mend it."


def _review_width(sql: str, rows: Sequence[Sequence[Matcher]], world: World) -> None:
    try:
        width = len(world.database.run(sql, read_only=True).columns)
    except ValueError:  # The model is to make the table.
        return
    # With a star, the task may be to add a column.
    if any(len(row) != width for row in rows) and not re.search(r"\*(?!\))", sql):
        raise ValueError(f"each row must list {counted(width, 'value')}, as in [[1, a], [2, b]]")

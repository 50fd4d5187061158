"""The checks that nothing else changed: `only_changes` and `unchanged`."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from tauglich.engine.matching.matchers import all_match
from tauglich.engine.text import counted, excerpt
from tauglich.engine.trials.changes import Difference, changed_lines
from tauglich.engine.trials.format.checks import ChangeScope
from tauglich.engine.trials.grading.verdicts import Finding

UNWANTED_CHANGE = "unwanted_change"
NEW_TASKS = "new"


def check_only_changes(scope: ChangeScope, changes: Sequence[Difference]) -> Finding:
    new_tasks = {c.name for c in changes if c.kind == "task" and c.action == "created"}
    for change in changes:
        if not _is_allowed(change, scope, new_tasks):
            reason = f"at step {change.step} it {_in_words(change)}, unasked"
            return Finding("expect", False, reason, UNWANTED_CHANGE, True, change.step)
    return Finding("expect", True, "it changed nothing else" if changes else "it changed nothing")


def check_unchanged(function: str, before: str, after: str) -> Finding:
    if before == after:
        return Finding("expect", True, f"{function} gives what it gave at the start")
    removed, added = changed_lines(before, after)
    what = f"has “{excerpt(added[0])}”" if added else f"lacks “{excerpt(''.join(removed[:1]))}”"
    return Finding("expect", False, f"the state changed: {function} now {what}", UNWANTED_CHANGE)


def _is_allowed(change: Difference, scope: ChangeScope, new_tasks: set[str]) -> bool:
    name = change.name
    if change.kind == "file":
        workspace, *parts = name.split("/")
        globs = dict(scope.files).get(workspace, ())
        return any(_fits(parts, PurePosixPath(glob).parts, change.is_folder) for glob in globs)
    if change.kind == "task":
        return name in scope.tasks or (name in new_tasks and NEW_TASKS in scope.tasks)
    if change.kind in ("page", "data"):
        return name in (scope.pages if change.kind == "page" else scope.data)
    tables = [table for table in scope.tables if table.name.lower() == name.lower()]
    if change.kind == "schema":
        return any(table.schema_ for table in tables)
    return all(any(all_match(table.rows, row) for table in tables) for row in change.rows)


def _fits(parts: Sequence[str], glob: Sequence[str], is_folder: bool) -> bool:
    """`*` stays within a folder, and `**` crosses any. A folder on the way to a file fits too."""
    if not parts or not glob:
        return not parts and (not glob or is_folder)
    if glob[0] == "**":
        rest = (parts[skipped:] for skipped in range(len(parts)))
        return len(glob) == 1 or any(_fits(tail, glob[1:], False) for tail in rest)
    fits = parts[0] == glob[0] or fnmatchcase(parts[0], glob[0])
    return fits and _fits(parts[1:], glob[1:], is_folder)


def _in_words(change: Difference) -> str:
    name = excerpt(change.name, 80)
    if change.kind == "file":
        workspace, _, path = name.partition("/")
        return f"{change.action} {path} in the {workspace} workspace"
    if change.kind == "schema":
        return f"{change.action} {'the schema of ' * (change.action == 'changed')}the table {name}"
    if change.kind == "table":
        verb = "changed" if change.added and change.removed else "added"
        rows = counted(max(len(change.added), len(change.removed)), "row")
        return f"{verb if change.added else 'deleted'} {rows} in the table {name}"
    return f"{change.action} {change.kind} {name}"

"""The checks on what an episode left in its world, and on what it left alone."""

import glob
import json
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import PurePosixPath
from typing import Any

from tauglich.engine.authoring import facts
from tauglich.engine.authoring.observation import Observation
from tauglich.engine.authoring.recording import written_call
from tauglich.engine.matching.matchers import as_text
from tauglich.engine.matching.text import mentions
from tauglich.engine.project.rehearsal import PROBE, Made
from tauglich.engine.tools.arguments import properties
from tauglich.engine.trials.changes import Difference

Check = dict[str, Any]

_MOST_FILES = 5
_MOST_ROWS = 8


class WorldChecks:
    def __init__(self, seen: Observation, with_pairs: bool) -> None:
        self.notes: list[str] = []
        self.guards_store = False  # A check reads what a server keeps for itself.
        self._seen = seen
        self._with_pairs = with_pairs
        self._scope: dict[str, list[Any]] = {}
        self._changes: dict[tuple[str, str], list[Difference]] = {}
        for change in (change for made in seen.made for change in made.changes):
            self._changes.setdefault((change.kind, change.name), []).append(change)
        self.checks = [*self._probes(), *self._files(), *self._tables(), *self._tasks()]
        for kind, name in self._changes:
            if kind in ("page", "data"):
                self._allow("pages" if kind == "page" else kind, name)

    @property
    def only_changes(self) -> Check:
        label = "changes nothing else" if self._scope else "changes nothing"
        return {"label": label, "only_changes": self._scope}

    @property
    def shows_the_work(self) -> bool:
        return any("grounded" not in check for check in self.checks)

    def _allow(self, key: str, what: object) -> None:
        if what not in self._scope.setdefault(key, []):
            self._scope[key].append(what)

    def _facts(self, writes: Sequence[Made]) -> list[str]:
        seen = self._seen
        return facts.distinct(
            fact
            for made in writes
            for fact in facts.copied(_content(made), seen.task, seen.results_before(made))
        )

    def _writers(self, kind: str, name: str) -> list[Made]:
        writes = self._seen.writes
        return [m for m in writes if any((c.kind, c.name) == (kind, name) for c in m.changes)]

    def _text_check(self, key: tuple[str, str], wanted: Sequence[str]) -> Check:
        """Empty if the text would have met it from the start."""
        was, now = self._seen.before.get(key, ""), self._seen.after.get(key, "")
        held = [fact for fact in wanted if mentions(now, fact, in_data=True)]
        gone = [fact for fact in wanted if mentions(was, fact) and not mentions(now, fact)]
        if not gone and all(mentions(was, fact, in_data=True) for fact in held):
            return {}
        source = "\n".join([self._seen.task, *(made.result for made in self._seen.reads)])
        pairs = facts.paired(held, now, source) if self._with_pairs else {}
        held = [fact for fact in held if fact not in (*pairs, *pairs.values())]
        check = {"contains": held, "lacks": gone}
        found = {name: facts.as_written(own) for name, own in check.items() if own}
        return found | (
            {"pairs": {k: facts.as_written([v]) for k, v in pairs.items()}} if pairs else {}
        )

    def _is_named(self, name: str) -> bool:
        """A file that no call names is the tool's own store."""
        said = as_text([made.move.arguments for made in self._writers("file", name)])
        return PurePosixPath(name).name in said

    def _probes(self) -> Iterator[Check]:
        seen = self._seen
        unnamed = [
            made
            for made in seen.writes
            if not any(c.kind != "file" or self._is_named(c.name) for c in made.changes)
        ]
        self._is_probed = False
        for probe in seen.probes:
            if result := self._text_check((PROBE, as_text(probe)), self._facts(unnamed)):
                self._is_probed = True
                call = written_call(*seen.toolbox.resolve(probe), seen.toolbox)
                yield {"label": "leaves the right state", "probe": call, "result": result}
                return

    def _files(self) -> Iterator[Check]:
        names = [name for kind, name in self._changes if kind == "file"]
        for number, name in enumerate(names):
            workspace, _, path = name.partition("/")
            is_named, key = self._is_named(name), ("file", name)
            # A tool may name the files of its store after the time, or by chance.
            is_steady = is_named or "/" not in path
            allowed = glob.escape(path) if is_steady else f"{glob.escape(path.split('/')[0])}/**"
            self._allow("files", allowed if workspace == "private" else {workspace: allowed})
            is_folder = self._changes[key][-1].is_folder
            if not is_steady or is_folder or number >= _MOST_FILES or "*" in path:
                continue
            place: Check = {"path": path} | (
                {"workspace": workspace} if workspace != "private" else {}
            )
            if key not in self._seen.after:
                yield {"label": f"removes {path}", "file": place | {"exists": False}}
                continue
            text = self._text_check(key, self._facts(self._writers(*key)))
            if is_named and not facts.is_given(PurePosixPath(path).name, self._told(key)):
                self.notes.append(f"The trial demands {path}, so name that file in its task.")
            is_new = key not in self._seen.before
            if (is_named and (text or is_new)) or (text and not self._is_probed):
                yield {"label": f"writes {path}", "file": place | text}
            if self._seen.after[key].replace("\n", "").replace("\t", "").isprintable():
                self.guards_store |= not is_named
                where = place if len(place) > 1 else path
                yield {"label": f"invents nothing in {path}", "grounded": True, "file": where}

    def _told(self, key: tuple[str, str]) -> str:
        results = (self._seen.results_before(made) for made in self._writers(*key)[:1])
        return "\n".join([self._seen.task, *results])

    def _tables(self) -> Iterator[Check]:
        for name in dict.fromkeys(
            name for kind, name in self._changes if kind in ("table", "schema")
        ):
            table, scope = self._seen.tables.get(name), dict[str, Any](name=name)
            scope |= {"schema": True} if ("schema", name) in self._changes else {}
            if table is None or ("table", name) not in self._changes:
                quoted = name.replace("'", "''")
                query = f"select count(*) from sqlite_master where name = '{quoted}'"
                label = f"{'drops' if table is None else 'has'} the table {name}"
                yield {"label": label, "sql": query, "rows": [[int(table is not None)]]}
            else:
                rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows.elements()]
                yield self._rows(name, table.columns, rows, scope)
            self._allow("tables", scope if len(scope) > 1 else name)

    def _rows(
        self, name: str, columns: Sequence[str], rows: list[Check], scope: dict[str, Any]
    ) -> Check:
        changes, told = self._changes["table", name], self._told(("table", name))
        went = [row for change in changes for row in change.rows[: len(change.removed)]]
        came = [row for change in changes for row in change.rows[len(change.removed) :]]

        def is_demanded(column: str) -> bool:
            """Not an id that was counted up, a time stamp or free wording."""
            old = [row.get(column) for row in went]
            new = [row.get(column) for row in came if row.get(column) not in old]
            said = as_text([made.move.arguments for made in self._writers("table", name)])
            return not any(isinstance(row[column], bytes) for row in rows) and all(
                value is not None
                and facts.is_given(as_text(value), told if isinstance(value, str) else said)
                for value in new
            )

        kept = [column for column in columns if is_demanded(column)]
        where, label = "", f"leaves the right rows in {name}"
        if len(rows) > _MOST_ROWS and kept:
            key = kept[0]
            values = list(dict.fromkeys(row.get(key) for row in (*went, *came)))
            if len(values) <= _MOST_ROWS and None not in values:
                where = f" where {_name(key)} in ({', '.join(map(_constant, values))})"
                rows = [row for row in rows if row[key] in values]
                scope["rows"] = {key: values[0] if len(values) == 1 else {"one_of": values}}
        if not kept or len(rows) > _MOST_ROWS:
            query = f"select count(*) from {_name(name)}{where}"
            return {"label": label, "sql": query, "rows": [[len(rows)]]}
        query = f"select {', '.join(map(_name, kept))} from {_name(name)}{where}"
        return {"label": label, "sql": query, "rows": [[row[c] for c in kept] for row in rows]}

    def _tasks(self) -> Iterator[Check]:
        for task in self._seen.tasks:
            key = "task", str(task["id"])
            if key not in self._changes:
                continue
            is_new = key not in self._seen.before
            self._allow("tasks", "new" if is_new else task["id"])
            text = self._text_check(
                key, [f for f in self._facts(self._writers(*key)) if f != key[1]]
            )
            wanted: Check = {} if is_new else {"id": task["id"], "status": task["status"]}
            wanted |= {"text": {"contains": text["contains"]}} if "contains" in text else {}
            wanted |= {"pairs": text["pairs"]} if "pairs" in text else {}
            label = "files the task" if is_new else f"updates task {task['id']}"
            alike = sum(("task", str(t["id"])) not in self._seen.before for t in self._seen.tasks)
            count = {"count": 1} if is_new and wanted and alike == 1 else {}
            yield {"label": label, "tasks": (wanted or {"count": len(self._seen.tasks)}) | count}
        if "tasks" in self._scope:
            yield {"label": "invents nothing on the board", "grounded": True, "tasks": {}}


def _content(made: Made) -> Any:
    """A call's arguments, without those that choose an action or name the file."""
    if not isinstance(made.move.arguments, dict):
        return {}
    files = {PurePosixPath(c.name).name for c in made.changes if c.kind == "file"}
    return {
        name: value
        for name, value in made.move.arguments.items()
        if name not in choices(made) and PurePosixPath(as_text(value)[-255:]).name not in files
    }


def choices(made: Made) -> Mapping[str, Any]:
    """The arguments that pick one of several options."""
    known, given = properties(made.move.offer.function.parameters), made.move.arguments
    named = given.items() if isinstance(given, dict) else ()
    return {name: value for name, value in named if "enum" in known.get(name, {})}


def _name(identifier: str) -> str:
    is_plain = re.fullmatch(r"[a-z]\w*_\w*|[a-z]+", identifier) and not _is_keyword(identifier)
    return identifier if is_plain else '"{}"'.format(identifier.replace('"', '""'))


def _is_keyword(word: str) -> bool:
    try:
        with closing(sqlite3.connect(":memory:")) as probe:
            return bool(
                probe.execute(f'select {word} from (select 7 as "{word}")').fetchone() != (7,)
            )
    except sqlite3.Error:
        return True


def _constant(value: object) -> str:
    return "'{}'".format(value.replace("'", "''")) if isinstance(value, str) else json.dumps(value)

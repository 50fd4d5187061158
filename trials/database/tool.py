"""An SQLite database that lives for one attempt."""

import json
from typing import Any

from tauglich.engine import Tool, ToolError, World

MAX_ROWS_SHOWN = 100


class DatabaseTool(Tool):
    name = "database"
    description = (
        "An SQLite database. 'schema' shows its tables and columns, "
        "'query' reads rows, 'execute' changes them."
    )
    parameters = {
        "type": "object",
        "properties": {
            "action": {"type": "string", "enum": ["schema", "query", "execute"]},
            "sql": {"type": "string", "description": "For query and execute."},
        },
        "required": ["action"],
    }
    trials = "trials.yaml"

    async def call(self, world: World, function: str, arguments: dict[str, Any]) -> str:
        action, sql = arguments["action"], arguments.get("sql", "")
        if action == "schema":
            return _schema(world)
        if not sql.strip():
            raise ToolError(f"{action} needs sql")
        try:
            result = world.database.run(sql, read_only=action == "query")
        except ValueError as error:
            wrong_action = action == "query" and "readonly" in str(error)
            raise ToolError("query only reads; use execute" if wrong_action else error) from None
        if result.columns:
            return _table(result.columns, result.rows)
        return f"{result.changed} {'row' if result.changed == 1 else 'rows'} changed."


def _schema(world: World) -> str:
    found = world.database.run("select sql from sqlite_master where sql is not null")
    return "\n".join(f"{sql};" for (sql,) in found.rows) or "There are no tables."


def _table(columns: list[str], rows: list[tuple[Any, ...]]) -> str:
    if not rows:
        return "0 rows."
    lines = [
        json.dumps(line, ensure_ascii=False, default=bytes.hex)
        for line in (columns, *rows[:MAX_ROWS_SHOWN])
    ]
    if len(rows) > MAX_ROWS_SHOWN:
        lines.append(f"Only the first {MAX_ROWS_SHOWN} rows are shown.")
    return "\n".join(lines)

"""The definitions that a model was offered."""

import json
from collections.abc import Sequence

from rich.text import Text

from tauglich.engine.records import ToolDefinition
from tauglich.engine.text import abridged
from tauglich.engine.wording import parameters_in
from tauglich.tui.display.marks import QUIET, joined
from tauglich.tui.display.safe import indented, safe_line


def definition_lines(definitions: Sequence[ToolDefinition], limit: int | None = None) -> list[Text]:
    lines = []
    for each in definitions:
        name = each.offered_as or each.name or "instructions"
        lines.append(joined(safe_line(name, "bold"), safe_line(each.tool, QUIET)))
        lines += indented(abridged(each.description, limit)) if each.description else []
        for parameter, schema in parameters_in(each.schema()):
            kind = {key: schema[key] for key in ("type", "enum", "default") if key in schema}
            facts = safe_line(json.dumps(kind, ensure_ascii=False)[1:-1].replace('"', ""), QUIET)
            lines += indented(joined(f"- {parameter}", facts, between="  "))
            if about := schema.get("description"):
                lines += indented(abridged(str(about), limit), by=6)
    return lines

"""How the memory and CPU time of `tauglich audit` grow from a log of 20 MB to one of 200 MB.

python -m tests.bench.transcripts [WORD ...]    (only the rows whose name holds one of the words)
"""

import json
import sys
import tempfile
from pathlib import Path

from tests.bench.growth import MB, SCALES, Row, always, measure
from tests.support.transcripts import RECORDED

USUAL_BYTES = 20 * MB


def copies(name, scale):
    """The recorded conversation again and again, each time with ids and figures of its own."""
    text = (RECORDED / name).read_text().strip()
    trace = json.loads(text)["resourceSpans"][0] if text.startswith('{"resourceSpans"') else None
    old = trace and trace["scopeSpans"][0]["spans"][0]["traceId"]
    text = json.dumps(trace) if trace else text
    for number in range(USUAL_BYTES * scale // len(text)):
        own = text.replace("140 in", f"{1000 + number} in").replace("A-17", f"A-{number}")
        yield own.replace(old, f"{number:024}") if old else own


def codex_log(folder, scale):
    with (folder / "log").open("w") as file:
        file.writelines(f"{copy}\n" for copy in copies("codex.jsonl", scale))


def one_line_of_spans(folder, scale):
    with (folder / "log").open("w") as file:
        file.write('{"resourceSpans": [')
        for number, copy in enumerate(copies("pydantic-ai.json", scale)):
            file.write(f",{copy}" if number else copy)
        file.write("]}")


ROWS = [
    Row("A Codex log", codex_log, always("audit", "log"), exit_code=1),
    Row("OpenTelemetry spans, all on one line", one_line_of_spans, always("audit", "log"), "", 1),
]


def main(words):
    print("| 20 MB of | Memory | at 10× | CPU | at 10× |\n" + "|---" * 5 + "|")
    for row in (row for row in ROWS if not words or any(word in row.name for word in words)):
        figures = []
        for scale in SCALES:
            with tempfile.TemporaryDirectory() as scratch:
                row.prepare(Path(scratch), scale)
                figures.append(measure(row, Path(scratch), scale)[:2])
        cells = [cell for pair in zip(*figures, strict=True) for cell in pair]
        print(f"| {' | '.join([row.name, *cells])} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
